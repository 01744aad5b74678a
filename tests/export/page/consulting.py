"""Consultations held twice, by the engine and on the page, and written down in the same form."""

import json
import random

from induce.infer import explanations
from induce.infer.consultation import Consultation
from induce.infer.verdicts import verdict
from induce.values import DAY, Kind, spell

OTHER = "something else"

# Gives each reply through the page's own controls, and reads what is said off the screen.
ON_THE_PAGE = """replies => {
  const card = document.getElementById("card");
  const all = (selector, within = card) => [...within.querySelectorAll(selector)];
  const depthOf = item => (item ? 1 + depthOf(item.parentNode.closest("li")) : -1);
  const lines = panel => all(`${panel} li`).map(item => [depthOf(item), item.firstChild.textContent]);
  function give(reply) {
    const field = card.querySelector("form input"), choices = all(".choices button");
    if (reply === null) return card.querySelector("#unknown").click();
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
      asked.push([card.dataset.asking, lines("#why-panel")]);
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
    domain = session.engine.domains[prompt.attribute]
    if prompt.kind is Kind.SYMBOL or prompt.choices:
        is_open = not (domain.attribute.closed or domain.is_yes_or_no)
        return rng.choice([*prompt.choices, *prompt.choices, *[OTHER] * is_open])
    if domain.attribute.or_date:
        kind = rng.choice([Kind.NUMBER, Kind.DATE]) if prompt.or_date else prompt.kind
        return spell(rng.randrange(19_700, 19_760) * (DAY if kind is Kind.DATE else 1), kind)
    numbers = list(domain.examples.values())
    if prompt.kind is Kind.NUMBER:
        numbers += [0, 1, 1.5, 2, 2.5, 3, 4, -7, rng.randrange(3000), round(rng.uniform(0, 100), 2)]
    elif prompt.kind is Kind.DATE and not (domain.points % DAY).any():
        numbers = [number // DAY * DAY for number in numbers]
    return spell(rng.choice([it for it in numbers if not prompt.range_fault(it)]), prompt.kind)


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
        said["asked"].append([prompt.attribute, _lines(explanations.why(session, prompt))])
        replies.append(None if rng.random() < unknown else _reply(session, prompt, rng))
        session.answer(replies[-1])
    for goal in goals:
        session.pursue(goal)
        lines, outcome = verdict(session), session.outcome
        is_open_class = outcome.value is None or (outcome.guessed and isinstance(outcome.value, str))
        said["results"].append(
            {
                "sentences": lines[:-2] if session.advice else lines,
                "advice": session.advice,
                "possibilities": session.possibilities() if is_open_class else [],
            }
        )
        said["how"] += _lines(explanations.how(session))
    return replies, said


def assert_the_page_agrees(evaluate, kb, label, unknowns=(0, 0, 0.2, 0.3, 0.5, 1)):
    """`evaluate` runs a script on the base's page. Each share of "don't know" makes one consultation."""
    rng, session = random.Random(label), Consultation(kb, kb.goals[0])
    replies, expected = zip(*(by_the_engine(session, kb.goals, rng, share) for share in unknowns), strict=True)
    found = json.loads(evaluate(ON_THE_PAGE, json.dumps(replies)))
    for given, command, page in zip(replies, expected, found, strict=True):
        for lines in page["how"], *(why for _, why in page["asked"]):
            lines[:] = [[depth, " ".join(text.split())] for depth, text in lines]
        for own, shown in zip(command["results"], page["results"], strict=False):
            # The page also gives the advice for the sub-goals.
            if all(part in "\n\n".join(shown["advice"]) for part in (own["advice"] or "").split("\n\n")):
                shown["advice"] = own["advice"]
        for part in "asked", "results", "how":
            assert page[part] == command[part], (label, given)
    return expected
