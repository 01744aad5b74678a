"""The flow of questions for Mermaid, which GitHub and many wikis draw."""

import re
from collections.abc import Iterable

from induce.export.options import ExportOptions
from induce.export.pictures.flow import flow_of
from induce.export.pictures.labels import wrapped
from induce.kb.model import KnowledgeBase

# Mermaid finds HTML, Markdown, icons, formulas and directives in a label, so all punctuation that might open one
# is written as a character code.
_MARKUP = re.compile(r"[!-&*/;<=>@\[-`{-~]|:(?! )|^[-+]|(?<=[0-9])[.)](?= |$)")


def _label(lines: Iterable[str]) -> str:
    return '"' + "<br>".join(_MARKUP.sub(lambda found: f"#{ord(found[0])};", line) for line in lines) + '"'


def render(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> str:
    flow = flow_of(kb, goal, options.max_boxes)
    # The labels are already wrapped.
    lines = ['%%{init: {"flowchart": {"wrappingWidth": 400}}}%%']
    for at, box in enumerate(flow.boxes):
        opening, closing = "[]" if box.kind in ("question", "calculation", "cut") else "()"
        lines.append(f"n{at}{opening}{_label(box.lines)}{closing}")
    lines += [f"n{arrow.start} -->|{_label(arrow.lines)}| n{arrow.end}" for arrow in flow.arrows]
    for at, box in enumerate(flow.boxes):
        dashes = ",stroke-dasharray:5 4" * (box.kind == "cut")
        lines.append(f"style n{at} fill:{box.fill},stroke:{box.border},color:#1b222c{dashes}")
    if heading := [text for text in (options.title, flow.note) if text]:
        label = _label(line for text in heading for line in wrapped(text, 40))
        lines += [f"note[{label}] ~~~ n0", "style note fill:none,stroke:none"]
    return "flowchart TD\n" + "".join(f"  {line}\n" for line in lines)
