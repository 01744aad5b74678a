"""XML as a tree whose elements know their lines."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from induce.errors import InduceError

_DEEPEST = 200
"""DMN needs about ten levels."""


@dataclass(eq=False)
class Element:
    namespace: str
    tag: str
    attributes: dict[str, str]
    """One in a namespace has that and a space before its name."""
    line: int
    children: list["Element"] = field(default_factory=list)
    text: str = ""

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def first(self, *tags: str) -> "Element | None":
        return next(iter(self.all(*tags)), None)

    def text_at(self, *path: str) -> str:
        if not path:
            return self.text.strip()
        return child.text_at(*path[1:]) if (child := self.first(path[0])) else ""

    def descendants(self) -> Iterator["Element"]:
        for child in self.children:
            yield child
            yield from child.descendants()


def parse_xml(content: bytes, source: str) -> Element:
    parser = expat.ParserCreate(namespace_separator=" ")
    document = Element("", "", {}, 0)
    open_elements: list[tuple[Element, list[str]]] = [(document, [])]

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > _DEEPEST:
            raise InduceError(f"this XML is nested over {_DEEPEST} deep", source, parser.CurrentLineNumber)
        namespace, _, tag = name.rpartition(" ")
        open_elements[-1][0].children.append(element := Element(namespace, tag, attributes, parser.CurrentLineNumber))
        open_elements.append((element, []))

    def end(_: str) -> None:
        element, texts = open_elements.pop()
        element.text = "".join(texts)

    def refuse_entity(name: str, *_: object) -> None:
        cause = f"XML entities are not expanded, so write out &{name}; and remove the DOCTYPE"
        raise InduceError(cause, source, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: open_elements[-1][1].append(text)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(content, True)
    except expat.ExpatError as fault:
        raise InduceError(f"this is not XML: {expat.ErrorString(fault.code)}", source, fault.lineno) from None
    except (LookupError, ValueError):
        raise InduceError("this XML is in an encoding that cannot be read; save it as UTF-8", source) from None
    return document.children[0]
