"""The formats of a referee's own cells and sheets, translated from openpyxl's terms into XlsxWriter's."""

import re
from collections.abc import Container
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.format import Format
    from xlsxwriter.worksheet import Worksheet

_Loaded = Any  # an openpyxl sheet, cell or colour

_BORDERS = {"thin": 1, "medium": 2, "dashed": 3, "dotted": 4, "thick": 5, "double": 6, "hair": 7}
_THEME_SLOTS = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_PADDING = 5 / 7  # a stored width includes it, and XlsxWriter adds it again


class UserFormats:
    def __init__(self, workbook: "Workbook", theme: bytes | None) -> None:
        self._workbook = workbook
        self._formats: dict[int, Format] = {}
        text = (theme or b"").decode("utf-8", "replace")
        slots = (re.search(rf'<a:{slot}>\s*<[^>]*?(?:val|lastClr)="([0-9A-Fa-f]{{6}})"', text) for slot in _THEME_SLOTS)
        self._theme = {number: found[1] for number, found in enumerate(slots) if found}

    def of(self, cell: _Loaded) -> "Format":
        if cell.style_id not in self._formats:
            font, alignment = cell.font, cell.alignment
            properties = {
                "num_format": cell.number_format,
                "font_name": font.name,
                "font_size": font.sz,
                "font_color": self._colour(font.color),
                "bold": font.b,
                "italic": font.i,
                "font_strikeout": font.strike,
                "underline": int(bool(font.u)),
                "bg_color": self.fill_of(cell),
                "align": alignment.horizontal,
                "valign": {"center": "vcenter", "top": "top"}.get(alignment.vertical),
                "text_wrap": alignment.wrap_text,
            }
            for edge in ("left", "right", "top", "bottom"):
                if (side := getattr(cell.border, edge)) and side.style:
                    properties |= {edge: _BORDERS.get(side.style, 1), f"{edge}_color": self._colour(side.color)}
            given = {key: value for key, value in properties.items() if value}
            self._formats[cell.style_id] = self._workbook.add_format(given)
        return self._formats[cell.style_id]

    def fill_of(self, cell: _Loaded) -> str | None:
        return self._colour(cell.fill.fgColor) if cell.fill.fill_type == "solid" else None

    def copy_layout(self, old: _Loaded, target: "Worksheet") -> None:
        """All of a sheet's formatting that is not in its cells."""
        self.copy_widths(old, target)
        for number, row in old.row_dimensions.items():
            if row.height or row.hidden:
                target.set_row(number - 1, row.height, None, {"hidden": row.hidden})
        if (pane := old.sheet_view.pane) and pane.state == "frozen":
            target.freeze_panes(int(pane.ySplit or 0), int(pane.xSplit or 0))
        if colour := self._colour(old.sheet_properties.tabColor):
            target.set_tab_color(colour)
        if old.sheet_state != "visible":
            target.hide()

    def copy_widths(self, old: _Loaded, target: "Worksheet", except_for: Container[int] = ()) -> None:
        for columns in old.column_dimensions.values():
            width = max(columns.width - _PADDING, 0)
            for number in range(columns.min, columns.max + 1):
                if number not in except_for:
                    target.set_column(number - 1, number - 1, width, None, {"hidden": columns.hidden})

    def _colour(self, colour: _Loaded) -> str | None:
        from openpyxl.styles.colors import COLOR_INDEX

        if colour is None:
            return None
        palettes = {"rgb": {colour.value: colour.value}, "theme": self._theme, "indexed": dict(enumerate(COLOR_INDEX))}
        if not (digits := palettes.get(colour.type, {}).get(colour.value)):
            return None
        toward = 255 if colour.tint > 0 else 0
        channels = (round(level + (toward - level) * abs(colour.tint)) for level in bytes.fromhex(digits[-6:]))
        return "#" + bytes(channels).hex().upper()
