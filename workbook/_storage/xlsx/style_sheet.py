"""A workbook's styles.xml. Entries are only ever appended, and only when no equal one is there."""

from datetime import datetime

from ..._render.styles import FONT, LINE, Look
from ..date_serials import DateParts, date_parts_of_styles
from .package import Package
from .xml_text import Element, document, root_of
from .zip_file import parsed

_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs")
_PLAIN = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"'
# What Excel takes the first entries of each list to be.
_FIRST_ENTRIES = {
    "numFmts": (),
    "fonts": (f'<font><sz val="11"/><name val="{FONT}"/></font>',),
    "fills": tuple(f'<fill><patternFill patternType="{pattern}"/></fill>' for pattern in ("none", "gray125")),
    "borders": ("<border><left/><right/><top/><bottom/><diagonal/></border>",),
    "cellStyleXfs": (f"{_PLAIN}/>",),
    "cellXfs": (f'{_PLAIN} xfId="0"/>',),
}
_MOMENT_FORMAT = r"yyyy\-mm\-dd\ hh:mm:ss"
_WHOLE_MOMENT = DateParts.DAY | DateParts.CLOCK | DateParts.SECONDS
_FIRST_CUSTOM_FORMAT = 164


class StyleSheet:
    def __init__(self, package: Package) -> None:
        self._archive = package.archive
        self._part = package.part("styles") or package.add_part("styles", "styles", Element("styleSheet")).part
        xml = self._archive.read_small(self._part)
        tree = parsed(xml)
        self._date_parts = dict(enumerate(date_parts_of_styles(tree)))
        self._format_numbers = [int(entry.attrib["numFmtId"]) for entry in tree.findall(".//{*}numFmt")]
        self._root = root_of(xml)
        self._lists = {name: self._root.child(name).children() for name in _ORDER}
        for name, entries in self._lists.items():
            entries += map(self._root.new, _FIRST_ENTRIES[name][len(entries) :])
        self._numbers: dict[tuple[str, Element], int] = {}
        for name, entries in self._lists.items():
            for number, entry in enumerate(entries):
                self._numbers.setdefault((name, entry), number)
        self._grown = False

    def number_of(self, look: Look) -> int:
        emphasis = "<b/>" * look.bold + "<u/>" * look.underline
        face = f'<sz val="{look.size:g}"/><color rgb="FF{look.color}"/><name val="{FONT}"/><charset val="134"/>'
        font = self._number("fonts", self._root.new(f"<font>{emphasis}{face}</font>"))
        fill = border = 0
        if look.fill:
            colors = f'<fgColor rgb="FF{look.fill}"/><bgColor indexed="64"/>'
            pattern = f'<fill><patternFill patternType="solid">{colors}</patternFill></fill>'
            fill = self._number("fills", self._root.new(pattern))
        if look.ruled:
            sides = (f'<{s} style="thin"><color rgb="FF{LINE}"/></{s}>' for s in ("left", "right", "top", "bottom"))
            border = self._number("borders", self._root.new(f"<border>{''.join(sides)}<diagonal/></border>"))
        style = (
            f'<xf numFmtId="0" fontId="{font}" fillId="{fill}" borderId="{border}" xfId="0"'
            ' applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1">'
            f'<alignment horizontal="{look.align}" vertical="center" wrapText="1"'
            f' indent="{look.indented:d}"/></xf>'
        )
        return self._number("cellXfs", self._root.new(style))

    def suited_to(self, style: int, value: str | float | datetime | None) -> int:
        """The style itself, or its twin in another number format if this one would disguise the value."""
        shows = self._date_parts.get(style, DateParts.NUMBER)
        if isinstance(value, datetime) and shows != _WHOLE_MOMENT:
            number_format = self._moment_format()
        elif isinstance(value, int) and shows is not DateParts.NUMBER:
            number_format = 0
        else:
            return style
        styles = self._lists["cellXfs"]
        model = styles[style] if style < len(styles) and styles[style].name == "xf" else styles[0]
        twin = self._number("cellXfs", model.with_attributes(numFmtId=number_format, applyNumberFormat=1))
        self._date_parts[twin] = _WHOLE_MOMENT if number_format else DateParts.NUMBER
        return twin

    def save(self) -> None:
        if self._grown:
            filled = ((self._root.child(name), entries) for name, entries in self._lists.items() if entries)
            lists = (old.with_attributes(count=len(entries)).with_content(entries) for old, entries in filled)
            self._archive.write(self._part, document(self._root.with_children(_ORDER, *lists)))

    def _moment_format(self) -> int:
        for entry in self._lists["numFmts"]:
            if entry.get("formatCode") == _MOMENT_FORMAT:
                return int(entry.get("numFmtId"))
        number = max([_FIRST_CUSTOM_FORMAT - 1, *self._format_numbers]) + 1
        self._number("numFmts", self._root.new(f'<numFmt numFmtId="{number}" formatCode="{_MOMENT_FORMAT}"/>'))
        return number

    def _number(self, name: str, entry: Element) -> int:
        if (name, entry) not in self._numbers:
            self._numbers[name, entry] = len(self._lists[name])
            self._lists[name].append(entry)
            self._grown = True
        return self._numbers[name, entry]
