"""The inner loops of the tour search, which run as they stand on lists or are compiled by numba for arrays.

So they allocate nothing and use only indexing and arithmetic. They share one file because numba's cache
notices changes only in the file of the function that it compiled.

Edge assembly crossover follows Nagata and Kobayashi's (2013) single strategy with entropy-preserving choice.
Here a city is known by its place p in the mother, and has two *ports*: 2p faces back and 2p + 1 faces forward.
An edge joins two ports. A directed edge always joins an odd port to an even one, so one code serves both kinds.
"""

from typing import Any, NamedTuple

Cells = Any
"""A list or an array."""

_CHILDREN = 30
_CLOSEST = 10
"""How many of the near cities a search tries when no bound cuts it short."""


class Roads(NamedTuple):
    size: int
    directed: bool
    cost: Cells
    """By from * size + to."""
    near: Cells
    """For each city, the `width` that are cheapest to go to."""
    width: int
    dust: float
    """A gain this small may be a rounding error."""


class Bench(NamedTuple):
    """Scratch space. Each list has room for six numbers a city."""

    place: Cells
    awake: Cells
    link: Cells
    """The port at the other end of each port's edge, in the child being built."""
    mate: Cells
    """The same for the father."""
    trail: Cells
    depth: Cells
    cycles: Cells
    bounds: Cells
    picks: Cells
    changed: Cells
    cuts: Cells
    far_end: Cells
    loop_of: Cells
    loop_size: Cells
    loop_port: Cells


def _shuffled(seed: int) -> int:
    """Park and Miller's generator, which gives the same numbers compiled or not."""
    return seed * 48271 % 2147483647


def _reverse(tour: Cells, place: Cells, size: int, first: int, length: int) -> None:
    low, high = first % size, (first + length - 1) % size
    for _ in range(length // 2):
        one, other = tour[low], tour[high]
        tour[low], tour[high], place[other], place[one] = other, one, low, high
        low = low + 1 if low + 1 < size else 0
        high = high - 1 if high else size - 1


def _two_opt(roads: Roads, tour: Cells, place: Cells, awake: Cells, a: int) -> bool:
    """Join `a` to a near city by turning round the stretch between them, if that is shorter."""
    size, cost = roads.size, roads.cost
    for step in range(-1, 2, 2):
        b = tour[(place[a] + step) % size]
        for rank in range(roads.width):
            c = roads.near[a * roads.width + rank]
            gain = cost[a * size + b] - cost[a * size + c]
            if gain <= 0:
                break
            d = tour[(place[c] + step) % size]
            if gain + cost[c * size + d] - cost[b * size + d] > roads.dust:
                first, last = (place[b], place[c]) if step > 0 else (place[c], place[b])
                length = (last - first) % size + 1
                if 2 * length > size:
                    first, length = last + 1, size - length
                _reverse(tour, place, size, first, length)
                awake[b] = awake[c] = awake[d] = 1
                return True
    return False


def _swap_stretches(roads: Roads, tour: Cells, place: Cells, awake: Cells, a: int) -> bool:
    """Make a b..c d..e f into a d..e b..c f, if that is shorter. No leg changes its direction."""
    size, cost, start = roads.size, roads.cost, place[a] + 1
    b = tour[start % size]
    for rank in range(roads.width):
        d = roads.near[a * roads.width + rank]
        if cost[a * size + d] >= cost[a * size + b]:
            break
        c, first = tour[place[d] - 1], (place[d] - start) % size
        gain = cost[a * size + b] - cost[a * size + d] + cost[c * size + d]
        for other in range(min(roads.width, _CLOSEST)):
            f = roads.near[c * roads.width + other]
            e, both = tour[place[f] - 1], (place[f] - start) % size
            if both > first and gain - cost[c * size + f] + cost[e * size + f] - cost[e * size + b] > roads.dust:
                _reverse(tour, place, size, start, first)
                _reverse(tour, place, size, start + first, both - first)
                _reverse(tour, place, size, start, both)
                awake[b] = awake[c] = awake[d] = awake[e] = awake[f] = 1
                return True
    return False


def shorten(roads: Roads, bench: Bench, tours: Cells) -> None:
    """Local search on each tour. A city sleeps until one of its edges changes."""
    place, awake = bench.place, bench.awake
    for row in range(len(tours)):
        tour = tours[row]
        for at in range(roads.size):
            place[tour[at]], awake[at] = at, 1
        busy = True
        while busy:
            busy = False
            for city in range(roads.size):
                while awake[city]:
                    if roads.directed:
                        awake[city] = _swap_stretches(roads, tour, place, awake, city)
                    else:
                        awake[city] = _two_opt(roads, tour, place, awake, city)
                    busy = True


def _home(port: int, size: int) -> int:
    """The port that this one is joined to in the mother."""
    if port & 1:
        return port + 1 if port + 1 < 2 * size else 0
    return port - 1 if port else 2 * size - 1


def _lay_over(roads: Roads, bench: Bench, mother: Cells, father: Cells, seed: int) -> int:
    """Give both parents' edges their ports. An edge that they share gets the same ports in both."""
    size, place, link, mate = roads.size, bench.place, bench.link, bench.mate
    for at in range(size):
        place[mother[at]] = at
    for port in range(2 * size):
        link[port], bench.depth[port] = _home(port, size), -1
    first_in = last_out = 0
    for step in range(size):
        before, at, after = place[father[step - 1]], place[father[step]], place[father[step + 1 - size]]
        back, forward = link[2 * at] >> 1, link[2 * at + 1] >> 1
        if roads.directed or before == back or after == forward:
            entry = 2 * at
        elif before == forward or after == back:
            entry = 2 * at + 1
        else:
            seed = _shuffled(seed)
            entry = 2 * at + (seed >> 8 & 1)
        if step:
            mate[entry], mate[last_out] = last_out, entry
        else:
            first_in = entry
        last_out = entry ^ 1
    mate[first_in], mate[last_out] = last_out, first_in
    return seed


def _close_cycle(bench: Bench, count: int, low: int, high: int) -> None:
    start = bench.bounds[count]
    for at in range(low, high):
        port = bench.cycles[start + at - low] = bench.trail[at]
        bench.depth[port] = -2
    bench.bounds[count + 1], bench.picks[count] = start + high - low, count


def _find_cycles(size: int, bench: Bench) -> int:
    """Split the edges that the parents do not share into AB-cycles, which take an edge of each by turns.

    A cycle is a run of ports: the mother joins its first to its second, the father that to the third, and so on.
    It is closed as soon as the walk returns to a city in step, since short cycles make the best children.
    """
    link, mate, trail, depth = bench.link, bench.mate, bench.trail, bench.depth
    count = bench.bounds[0] = 0
    for first in range(1, 2 * size, 2):
        if depth[first] != -1 or link[first] == mate[first]:
            continue
        top, port = 0, first
        while True:
            twin = depth[port ^ 1]
            if twin >= 0 and not twin & 1:
                _close_cycle(bench, count, twin, top)
                count, top = count + 1, twin
            end = link[port]
            trail[top], trail[top + 1], depth[port], depth[end] = port, end, top, top + 1
            top += 2
            twin = depth[end ^ 1]
            if twin >= 0 and twin & 1:
                _close_cycle(bench, count, twin + 1, top)
                count, top = count + 1, twin + 1
            port = mate[end]
            if port == first:
                break
        _close_cycle(bench, count, 0, top)
        count += 1
    return count


def _leg(roads: Roads, mother: Cells, port: int, other: int) -> int:
    """Where in the cost table the edge between two ports is."""
    if port & 1:
        return mother[port >> 1] * roads.size + mother[other >> 1]  # type: ignore[no-any-return]
    return mother[other >> 1] * roads.size + mother[port >> 1]  # type: ignore[no-any-return]


def _find_loops(size: int, bench: Bench, cut_count: int) -> int:
    """Number the loops that the mother's pieces now form, going from piece to piece and not city to city."""
    cuts, far_end, loop_of = bench.cuts, bench.far_end, bench.loop_of
    for piece in range(cut_count):
        low, high = (cuts[piece - 1 if piece else cut_count - 1] + 1) % size, cuts[piece]
        far_end[2 * low], far_end[2 * high + 1], loop_of[high] = 2 * high + 1, 2 * low, -1
    loops = 0
    for piece in range(cut_count):
        if loop_of[cuts[piece]] >= 0:
            continue
        port = first = bench.loop_port[loops] = 2 * cuts[piece] + 1
        members = 0
        while not members or port != first:
            end = far_end[port]
            low, high = (end >> 1, port >> 1) if port & 1 else (port >> 1, end >> 1)
            members += (high - low) % size + 1
            if low > high:
                for at in range(low, size):
                    loop_of[at] = loops
                low = 0
            for at in range(max(low, 0), high + 1):
                loop_of[at] = loops
            port = bench.link[end]
        bench.loop_size[loops] = members
        loops += 1
    return loops


def _cheapest_splice(roads: Roads, bench: Bench, mother: Cells, loop: int) -> tuple[int, int]:
    """A port in the loop and one outside it. Joining them, and their two partners, makes one loop of two."""
    size, cost, near, width, directed = roads.size, roads.cost, roads.near, roads.width, roads.directed
    link, place, loop_of = bench.link, bench.place, bench.loop_of
    least, inside, outside, reach = 0.0, -1, -1, min(width, _CLOSEST)
    while inside < 0:
        port = bench.loop_port[loop]
        for _ in range(bench.loop_size[loop]):
            a = mother[port >> 1]
            for rank in range(reach):
                c = near[a * width + rank] if reach <= width else rank
                at = place[c]
                if loop_of[at] == loop:
                    continue
                for side in range(1 if directed else 4):
                    ours, theirs = (port | 1) ^ (side & 1), 2 * at + (side >> 1)
                    b, d = mother[link[ours] >> 1], mother[link[theirs] >> 1]
                    extra = cost[a * size + c] + cost[d * size + b] - cost[a * size + b] - cost[d * size + c]
                    if inside < 0 or extra < least:
                        least, inside, outside = extra, ours, theirs
            port = link[port] ^ 1
        reach = width if reach < width else size
    return inside, outside


def _build_child(roads: Roads, bench: Bench, mother: Cells, cycle: int) -> int:
    """Trade the mother's edges in one cycle for the father's, and splice the loops that result into one tour.

    Gives the number of ports that it has listed as changed.
    """
    link, cycles, cuts, changed, sizes = bench.link, bench.cycles, bench.cuts, bench.changed, bench.loop_size
    low, high = bench.bounds[cycle], bench.bounds[cycle + 1]
    count = 0
    for at in range(low, high, 2):
        port, other = cycles[at], cycles[at - 1 if at > low else high - 1]
        link[port], link[other], changed[count], changed[count + 1] = other, port, port, other
        cut, slot = (port if port & 1 else cycles[at + 1]) >> 1, count // 2
        while slot and cuts[slot - 1] > cut:
            cuts[slot] = cuts[slot - 1]
            slot -= 1
        cuts[slot] = cut
        count += 2
    loops = _find_loops(roads.size, bench, count // 2)
    for _ in range(loops - 1):
        smallest = 0
        for loop in range(1, loops):
            if sizes[loop] < sizes[smallest]:
                smallest = loop
        a, c = _cheapest_splice(roads, bench, mother, smallest)
        host, port = bench.loop_of[c >> 1], a
        for _ in range(sizes[smallest]):
            bench.loop_of[port >> 1] = host
            port = link[port] ^ 1
        sizes[host] += sizes[smallest]
        sizes[smallest] = roads.size + 1
        b, d = link[a], link[c]
        link[a], link[c], link[b], link[d] = c, a, d, b
        changed[count], changed[count + 1], changed[count + 2], changed[count + 3] = a, b, c, d
        count += 4
    return count


def _judge_and_undo(roads: Roads, bench: Bench, mother: Cells, changes: int, usage: Cells, surprise: Cells) -> float:
    """The length that the child saves for each unit of variety that it would cost the population."""
    saved = variety = 0.0
    for at in range(changes):
        port = bench.changed[at]
        home = _home(port, roads.size)
        if bench.link[port] != home:
            old, new = _leg(roads, mother, port, home), _leg(roads, mother, port, bench.link[port])
            saved += roads.cost[old] - roads.cost[new]
            variety += surprise[usage[new]] - surprise[usage[old] - 1]
            bench.link[port] = home
    return saved / max(-variety, 1e-9) if saved > 2 * roads.dust else 0.0


def _tally(roads: Roads, tour: Cells, usage: Cells, change: int) -> None:
    for at in range(roads.size):
        usage[tour[at - 1] * roads.size + tour[at]] += change
        if not roads.directed:
            usage[tour[at] * roads.size + tour[at - 1]] += change


def assemble(
    roads: Roads, bench: Bench, tours: Cells, fathers: Cells, usage: Cells, surprise: Cells, seed: int
) -> None:
    """Replace each of the tours with its best child, if one is shorter.

    `usage` counts the tours on each edge, and is all zeros before and after. `surprise[k]` is the entropy
    that an edge adds when k + 1 tours use it in place of k.
    """
    for row in range(len(tours)):
        _tally(roads, tours[row], usage, 1)
    for row in range(len(tours)):
        mother, picks = tours[row], bench.picks
        seed = _lay_over(roads, bench, mother, fathers[row], seed)
        count = _find_cycles(roads.size, bench)
        best, best_worth = -1, 0.0
        for trial in range(min(count, _CHILDREN)):
            seed = _shuffled(seed)
            drawn = trial + seed % (count - trial)
            cycle, picks[drawn] = picks[drawn], picks[trial]
            worth = _judge_and_undo(roads, bench, mother, _build_child(roads, bench, mother, cycle), usage, surprise)
            if worth > best_worth:
                best, best_worth = cycle, worth
        if best >= 0:
            _build_child(roads, bench, mother, best)
            _tally(roads, mother, usage, -1)
            port = 1
            for at in range(roads.size):
                bench.trail[at] = mother[port >> 1]
                port = bench.link[port] ^ 1
            for at in range(roads.size):
                mother[at] = bench.trail[at]
            _tally(roads, mother, usage, 1)
    for row in range(len(tours)):
        _tally(roads, tours[row], usage, -1)
