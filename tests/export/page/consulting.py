"""Consultations held twice, by the engine and on the page, and written down in the same form."""

import json
import random

from induce.engine import program
from induce.engine.compiling.attributes import examples_of
from induce.engine.consultation import BLANK_ANSWER, Consultation
from induce.engine.reference import explanations
from induce.values import DAY, Kind, spell

OTHER = "something else"
NOT_RECORDED = False
"""A reply that no text can be taken for, since "" may be on a menu."""
SHARE_NOT_RECORDED = 0.3

# Gives each reply through the page's own controls, and reads what is said off the screen.
ON_THE_PAGE = """replies => {
  const card = document.getElementById("card");
  const all = (selector, within = card) => [...within.querySelectorAll(selector)];
  const depthOf = item => (item ? 1 + depthOf(item.parentNode.closest("li")) : -1);
  const lines = panel => all(`${panel} li`).map(item => [depthOf(item), item.firstChild.textContent]);
  function give(reply) {
    const field = card.querySelector("form input"), choices = all(".choices button");
    if (reply === null) return card.querySelector("#unknown").click();
    if (reply === false) return card.querySelector("#blank").click();
    const other = card.querySelector("#other") ?? choices.at(-1);
    if (!field) return (choices.find(it => it.value === reply) ?? other).click();
    field.value = field.type === "datetime-local" && reply.length === 10 ? `${reply}T00:00` : reply;
    card.querySelector("[type=submit]").click();
  }
  document.body.hidden = true;  // Laying out every step would take most of the time.
  return JSON.stringify(JSON.parse(replies).map(given => {
    document.getElementById("restart")?.click();
    const asked = [];
    while ("asking" in card.dataset) {
      asked.push([card.dataset.asking, all("#blank").length > 0, lines("#why-panel")]);
      if (asked.length > given.length) break;
      give(given[asked.length - 1]);
    }
    const results = all(".result").map(result => ({
      sentences: all(".sentence", result).map(it => it.textContent),
      advice: all(".advice", result).map(it => it.textContent),
      possibilities: all(".possibilities li", result).map(it => it.firstChild.textContent),
    }));
    return {asked, results, how: lines("#how-panel")};
  }));
}"""


def _reply(session, prompt, rng):
    attribute = session.engine.attributes[prompt.attribute]
    if prompt.allows_blank and rng.random() < SHARE_NOT_RECORDED:
        return NOT_RECORDED
    if prompt.kind is Kind.SYMBOL or prompt.choices:
        others = [OTHER] if prompt.kind is Kind.SYMBOL and program.OTHER in attribute.possible else []
        return rng.choice([*prompt.choices, *prompt.choices, *others])
    if attribute.or_date:
        kind = rng.choice([Kind.NUMBER, Kind.DATE]) if prompt.or_date else prompt.kind
        return spell(rng.randrange(19_700, 19_760) * (DAY if kind is Kind.DATE else 1), kind)
    numbers = list(examples_of(attribute).values())
    if prompt.kind is Kind.NUMBER:
        numbers += [0, 1, 1.5, 2, 2.5, 3, 4, -7, rng.randrange(3000), round(rng.uniform(0, 100), 2)]
    elif prompt.kind is Kind.DATE and not any(point % DAY for point in attribute.points):
        numbers = [number // DAY * DAY for number in numbers]
    return spell(rng.choice([number for number in numbers if not prompt.range_fault(number)]), prompt.kind)


def _lines(lines):
    """The terminal pads its labels into a column, and stops indenting at some depth."""
    return [[min(line.depth, 12), " ".join(line.text.split())] for line in lines]


def by_the_engine(session, goals, rng, unknown):
    """Random replies to the questions of `induce consult`, and all that it says."""
    session.answers.clear()
    replies, said = [], {"asked": [], "results": [], "how": []}

    def is_open(goal):
        session.pursue(goal)
        return session.question is not None

    while any(map(is_open, goals)):
        prompt = session.question
        said["asked"].append([prompt.attribute, prompt.allows_blank, _lines(explanations.why(session.session))])
        replies.append(None if rng.random() < unknown else _reply(session, prompt, rng))
        session.answer(BLANK_ANSWER if replies[-1] is NOT_RECORDED else replies[-1])
    for goal in goals:
        session.pursue(goal)
        lines, outcome = session.verdict(), session.outcome
        is_open_class = outcome.value is None or (outcome.guessed and isinstance(outcome.value, str))
        said["results"].append(
            {
                "sentences": lines[:-2] if session.advice else lines,
                "advice": session.advice,
                "possibilities": session.possibilities() if is_open_class else [],
            }
        )
        said["how"] += _lines(explanations.how(session.session))
    return replies, said


def assert_the_page_agrees(evaluate, kb, label, unknowns=(0, 0, 0.2, 0.3, 0.5, 1)):
    """`evaluate` runs a script on the base's page. Each share of "don't know" makes one consultation."""
    rng, session = random.Random(label), Consultation(kb, kb.goals[0])
    replies, expected = zip(*(by_the_engine(session, kb.goals, rng, share) for share in unknowns), strict=True)
    found = json.loads(evaluate(ON_THE_PAGE, json.dumps(replies)))
    for given, command, page in zip(replies, expected, found, strict=True):
        for lines in page["how"], *(why for _, _, why in page["asked"]):
            lines[:] = [[depth, " ".join(text.split())] for depth, text in lines]
        for own, shown in zip(command["results"], page["results"], strict=False):
            # The page also gives the advice for the sub-goals.
            if all(part in "\n\n".join(shown["advice"]) for part in (own["advice"] or "").split("\n\n")):
                shown["advice"] = own["advice"]
        for part in "asked", "results", "how":
            assert page[part] == command[part], (label, given)
    return expected
