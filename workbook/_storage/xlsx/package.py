"""Which part of a workbook's zip is which, and the bookkeeping when one is added or removed."""

import posixpath
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

from ....engine._model.names import fold
from ..._errors import UnusableError
from ..._sheets import limits
from .xml_text import Element, decoded, document, escaped, root_of
from .zip_file import OTHER_FORMAT, ZipParts, parsed, too_large

_LONGEST_TITLE = 100  # Excel allows 31
_TYPES = "[Content_Types].xml"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_WORKBOOK_ORDER = (
    *("fileVersion", "fileSharing", "workbookPr", "workbookProtection", "bookViews", "sheets", "functionGroups"),
    *("externalReferences", "definedNames", "calcPr"),
)


class Relationship(NamedTuple):
    id: str
    type: str
    part: str

    @property
    def kind(self) -> str:
        return self.type.rpartition("/")[2]


class Tab(NamedTuple):
    title: str
    part: str
    has_cells: bool = True  # a chart sheet has none
    hidden: bool = False


class Package:
    def __init__(self, data: bytes) -> None:
        self.archive = ZipParts(data)
        main = next((link for link in self.links_of("") if link.kind == "officeDocument"), None)
        if main is None or not main.part.endswith(".xml"):
            raise UnusableError(OTHER_FORMAT)
        self._main = main.part
        self._link_namespace = main.type.rpartition("/")[0]
        book = parsed(self.archive.read_small(self._main))
        self._namespace, _, name = book.tag[1:].partition("}")
        if name != "workbook":
            raise UnusableError(OTHER_FORMAT)
        self.date1904 = any(options.get("date1904") in ("1", "true") for options in book.findall("{*}workbookPr"))
        self._links = {link.id: link for link in self.links_of(self._main)}
        self.tabs = self._tabs(book.findall("{*}sheets/{*}sheet"))

    def _tabs(self, sheets: list[ElementTree.Element]) -> list[Tab]:
        if len(sheets) > limits.PARTS:
            raise too_large(f"工作表超过 {limits.PARTS} 张")
        tabs = []
        for sheet in sheets:
            link_id = next((value for key, value in sheet.items() if key.endswith("}id")), "")
            link = self._links.get(link_id)
            title = decoded(sheet.attrib["name"][:_LONGEST_TITLE])
            part, has_cells = (link.part, link.kind == "worksheet") if link else ("", False)
            tabs.append(Tab(title, part, has_cells, hidden=sheet.get("state", "visible") != "visible"))
        parts = [tab.part.lower() for tab in tabs if tab.has_cells]
        if len(set(parts)) < len(parts):
            raise ValueError("two sheets in one part")
        return tabs

    def part(self, kind: str) -> str | None:
        """The workbook's one part of a kind, such as "styles"."""
        return next((link.part for link in self._links.values() if link.kind == kind), None)

    def tab(self, name: str) -> Tab | None:
        """The sheet of this name, or else the one whose title differs only in spaces or script."""
        tabs = [tab for tab in self.tabs if tab.title == name]
        tabs = tabs or [tab for tab in self.tabs if fold(tab.title) == fold(name)]
        if len(tabs) > 1:
            raise UnusableError(f"里有 {len(tabs)} 张表的名字都像「{name}」，分不清用哪张。请只留一张叫「{name}」。")
        if tabs and not tabs[0].has_cells:
            raise UnusableError(f"里的「{name}」不是普通的工作表。请给它改个名字。")
        return tabs[0] if tabs else None

    def add_tab(self, title: str) -> Tab:
        """Add an empty sheet. It goes last, because defined names count sheets by position."""
        link = self.add_part("worksheet", "worksheets/sheet", Element("worksheet", content="<sheetData/>"))
        book = root_of(self.archive.read(self._main))
        sheets = book.child("sheets")
        number = max((int(sheet.get("sheetId")) for sheet in sheets.children()), default=0) + 1
        declared = f' xmlns:r="{self._link_namespace}"'
        target = f'{"" if declared in book.attributes else declared} r:id="{link.id}"'
        sheet = book.new(f'<sheet name="{escaped(title)}" sheetId="{number}"{target}/>')
        sheets = sheets.with_content(f"{sheets.content}{sheet}")
        self.archive.write(self._main, document(book.with_children(_WORKBOOK_ORDER, sheets)))
        self.tabs.append(Tab(title, link.part))
        return self.tabs[-1]

    def unhide(self, names: Iterable[str]) -> None:
        if positions := [self.tabs.index(tab) for tab in map(self.tab, names) if tab and tab.hidden]:
            book = root_of(self.archive.read(self._main))
            sheets = book.child("sheets")
            entries = sheets.children()
            for position in positions:
                entries[position] = entries[position].with_attributes(state=None)
                self.tabs[position] = self.tabs[position]._replace(hidden=False)
            self.archive.write(self._main, document(book.with_children(_WORKBOOK_ORDER, sheets.with_content(entries))))

    def add_part(self, kind: str, stem: str, root: Element) -> Relationship:
        folder = posixpath.dirname(self._main)
        names = (f"{stem}{n}.xml" for n in count(1))
        target = next(name for name in names if posixpath.join(folder, name) not in self.archive)
        key = next(key for n in count(1) if (key := f"rId{n}") not in self._links)
        link = self._links[key] = Relationship(key, f"{self._link_namespace}/{kind}", posixpath.join(folder, target))
        self.archive.write(link.part, document(root.with_attributes(xmlns=self._namespace)))
        self._unlist(_TYPES, "PartName", f"/{link.part}")
        self._list(_TYPES, f'<Override PartName="/{link.part}" ContentType="{_CONTENT_TYPE.format(kind)}"/>')
        self._list(_links_part(self._main), f'<Relationship Id="{key}" Type="{link.type}" Target="{target}"/>')
        return link

    def remove_linked(self, source: str, kind: str) -> None:
        """Remove the parts of a kind that a part links to."""
        for link in self.links_of(source):
            if link.kind == kind:
                self.archive.remove(link.part)
                self._unlist(_TYPES, "PartName", f"/{link.part}")
                self._unlist(_links_part(source), "Id", link.id)

    def drop_calculation_chain(self) -> None:
        """Excel rebuilds a missing chain, but calls the file corrupt if it lists a cell that has no formula."""
        self.remove_linked(self._main, "calcChain")

    def recalculate_on_opening(self) -> None:
        book = root_of(self.archive.read(self._main))
        options = book.child("calcPr")
        if options.get("fullCalcOnLoad") not in ("1", "true"):
            options = options.with_attributes(fullCalcOnLoad=1)
            self.archive.write(self._main, document(book.with_children(_WORKBOOK_ORDER, options)))

    def links_of(self, source: str) -> list[Relationship]:
        if _links_part(source) not in self.archive:
            return []
        links = []
        for link in parsed(self.archive.read_small(_links_part(source)))[: limits.PARTS]:
            part = posixpath.normpath(posixpath.join("/", posixpath.dirname(source), link.attrib["Target"])).lstrip("/")
            part = part if part in self.archive else unquote(part)
            links.append(Relationship(link.attrib["Id"], link.attrib["Type"], part))
        return links

    def _list(self, part: str, entry: str) -> None:
        root = root_of(self.archive.read_small(part))
        self.archive.write(part, document(root.with_content(f"{root.content}{root.new(entry)}")))

    def _unlist(self, part: str, attribute: str, value: str) -> None:
        root = root_of(self.archive.read_small(part))
        kept = [entry for entry in root.children() if entry.get(attribute) != value]
        self.archive.write(part, document(root.with_content(kept)))


def _links_part(source: str) -> str:
    folder, name = posixpath.split(source)
    return posixpath.join(folder, "_rels", f"{name}.rels")
