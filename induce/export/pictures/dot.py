"""The flow of questions for Graphviz."""

from collections.abc import Iterable

from induce.export.options import ExportOptions
from induce.export.pictures.flow import flow_of
from induce.export.pictures.labels import wrapped
from induce.kb.model import KnowledgeBase

_STYLES = {
    "question": "filled",
    "calculation": "filled",
    "conclusion": "filled,rounded",
    "dead end": "filled,rounded",
    "cut": "filled,dashed",
}
# Graphviz reads both backslash escapes and HTML entities in a label.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def _label(lines: Iterable[str], flush_left: bool = False) -> str:
    ending = "\\l" if flush_left else "\\n"
    return '"' + ending.join(line.translate(_ESCAPES) for line in lines) + ending * flush_left + '"'


def render(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> str:
    flow = flow_of(kb, goal, options.max_boxes)
    heading = [*(wrapped(options.title, 80) if options.title else []), *([flow.note] if flow.note else [])]
    lines = [
        'graph [fontname="Helvetica", nodesep=0.3, ranksep=0.35, pad=0.2]',
        'node [shape=box, fontname="Helvetica", fontsize=12, margin="0.16,0.09", penwidth=1.3]',
        'edge [fontname="Helvetica", fontsize=11, color="#8a94a3", fontcolor="#333c48", arrowsize=0.7]',
        *([f"label={_label(heading)}", "labelloc=t"] if heading else []),
        *(
            f'n{at} [label={_label(box.lines, box.kind == "calculation")}, style="{_STYLES[box.kind]}", '
            f'fillcolor="{box.fill}", color="{box.border}"]'
            for at, box in enumerate(flow.boxes)
        ),
        *(f"n{it.start} -> n{it.end} [label={_label(f' {line} ' for line in it.lines)}]" for it in flow.arrows),
    ]
    return "digraph rules {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"
