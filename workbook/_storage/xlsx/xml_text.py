"""Changes XML as text. A tree library would rename prefixes and drop the declarations that `mc:Ignorable` needs."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

_START_TAG = re.compile(r"""<([^\s/>!?]+)((?:\s+[^\s=/>]+\s*=\s*(?:"[^"]*"|'[^']*'))*+)\s*(/?)>""")
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
_ASIDE = re.compile(r"<!--.*?(?:-->|$)|<!\[CDATA\[(.*?)(?:\]\]>|$)", re.DOTALL)
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_CODED = re.compile(r"_x([0-9A-Fa-f]{4})_")


class Element(NamedTuple):
    tag: str  # with its prefix, if it has one
    attributes: str = ""  # as written, each after a space
    content: str = ""

    def __str__(self) -> str:
        start = f"<{self.tag}{self.attributes}"
        return f"{start}>{self.content}</{self.tag}>" if self.content else f"{start}/>"

    @property
    def name(self) -> str:
        return self.tag.rpartition(":")[2]

    def get(self, attribute: str) -> str:
        """The attribute's value, still escaped; empty if there is none."""
        return next((value[1:-1] for key, value in _ATTRIBUTE.findall(self.attributes) if key == attribute), "")

    def with_attributes(self, **values: str | int | None) -> "Element":
        """With these attributes set, or removed where the value is None."""
        quoted = dict(_ATTRIBUTE.findall(self.attributes))
        quoted |= {key: None if value is None else f'"{value}"' for key, value in values.items()}
        return self._replace(attributes="".join(f" {key}={value}" for key, value in quoted.items() if value))

    def with_content(self, content: "str | Sequence[Element]") -> "Element":
        return self._replace(content=content if isinstance(content, str) else "".join(map(str, content)))

    def children(self) -> list["Element"]:
        return list(_elements(self.content))

    def child(self, name: str) -> "Element":
        """The first child of this name, or an empty one to put in its place."""
        return next((child for child in _elements(self.content) if child.name == name), None) or self.new(f"<{name}/>")

    def new(self, xml: str) -> "Element":
        """A new element in this one's namespace."""
        if prefix := self.tag.removesuffix(self.name):
            xml = re.sub("</?", lambda opening: opening[0] + prefix, xml)
        return next(_elements(xml))

    def with_children(self, order: Sequence[str], *new: "Element", without: Sequence[str] = ()) -> "Element":
        """With new children in place of their namesakes, where the schema's `order` wants them."""
        children = [child for child in self.children() if child.name not in without]
        for element in new:
            earlier = order[: order.index(element.name)]
            after = max((n for n, child in enumerate(children, 1) if child.name in earlier), default=0)
            place = next((n for n, child in enumerate(children) if child.name == element.name), after)
            children[place:] = [element, *(child for child in children[place:] if child.name != element.name)]
        return self.with_content(children)


def root_of(xml: bytes) -> Element:
    text = xml.decode("utf-8")
    if "<!" in text:
        text = _ASIDE.sub(lambda aside: escaped(aside[1] or ""), text)
    for element in _elements(text):
        return element
    raise ValueError("no root element")


def document(root: Element) -> bytes:
    return f"{DECLARATION}{root}".encode()


def _elements(xml: str) -> Iterator[Element]:
    position = 0
    while start := _START_TAG.search(xml, position):
        tag, attributes, empty = start.groups()
        end = start.end() if empty else _end_of(tag, xml, start.end())
        yield Element(tag, attributes, xml[start.end() : end])
        position = end


def _end_of(tag: str, xml: str, position: int) -> int:
    """Where the end tag stands of the element whose content starts at `position`."""
    depth = 1
    while True:
        end = xml.index(f"</{tag}", position)
        while (position := xml.find(f"<{tag}", position, end) + 1) > 0:
            inner = _START_TAG.match(xml, position - 1)
            depth += bool(inner and inner[1] == tag and not inner[3])
        position = end + len(tag) + 2
        depth -= xml[position : position + 1] in "> \t\r\n"
        if not depth:
            return end


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def inline_text(text: str) -> str:
    """The content of a cell of type inlineStr. What XML cannot hold is written as _xHHHH_."""
    coded = _UNWRITABLE.sub(lambda char: f"_x{ord(char[0]):04X}_", escaped(text))
    return f'<is><t xml:space="preserve">{coded}</t></is>'


def decoded(text: str) -> str:
    """Undo _xHHHH_. Two codes may make one character; half of one becomes U+FFFD."""
    if "_x" not in text:
        return text
    units = _CODED.sub(lambda code: chr(int(code[1], 16)), text)
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
