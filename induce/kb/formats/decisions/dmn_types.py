"""The types that a DMN model declares."""

from typing import NamedTuple

from induce.kb.formats.decisions.xml import Element

_BUILT_IN = {
    **dict.fromkeys(("number", "integer", "int", "long", "double", "decimal"), "number"),
    **dict.fromkeys(("date", "dateTime", "date and time"), "date"),
    **{"string": "text", "boolean": "boolean", "time": "time"},
}
"""With the names that Camunda and XML Schema add to FEEL's."""
_WHOLE = ("integer", "int", "long")


def name_of(element: Element) -> str:
    return " ".join(element.get("name").split())


class Type(NamedTuple):
    base: str = ""
    """As in `Variable.type`, or else "structure", "duration in months" or nothing."""
    allowed: str = ""
    whole: bool = False
    is_list: bool = False
    components: tuple[Element, ...] = ()


class Types:
    def __init__(self, root: Element) -> None:
        self._defined = {name_of(it): it for it in root.all("itemDefinition")}

    def named(self, reference: str, within: tuple[str, ...] = ()) -> Type:
        # DMN 1.1 puts the prefix of a namespace before a type.
        name = reference if reference in self._defined else reference.rpartition(":")[2]
        if name in self._defined and name not in within:
            return self.defined_by(self._defined[name], (*within, name))
        base = "duration" if name.lower().endswith("duration") else _BUILT_IN.get(name, "")
        return Type(base, whole=name in _WHOLE)

    def defined_by(self, definition: Element, within: tuple[str, ...] = ()) -> Type:
        components = tuple(definition.all("itemComponent"))
        reference = definition.text_at("typeRef") or definition.get("typeRef")
        inner = Type("structure", components=components) if components else self.named(reference, within)
        allowed = definition.text_at("allowedValues", "text") or definition.text_at("typeConstraint", "text")
        is_list = inner.is_list or definition.get("isCollection") == "true"
        return inner._replace(allowed=allowed or inner.allowed, is_list=is_list)

    def of(self, holder: Element) -> Type:
        variable = holder.first("variable")
        return self.named(variable.get("typeRef") if variable else "")

    def component(self, whole: Type, name: str) -> Type | None:
        """None if the type is known, and has no such part."""
        found = next((it for it in whole.components if name_of(it) == name), None)
        return self.defined_by(found) if found else None if whole.base else Type()
