"""Moving a game into a fresh workbook, which also restores lost buttons."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from ....engine._model.findings import Finding
from ....engine._model.rules import SETTINGS, Rules
from ..._errors import UnusableError
from ..._journal.side_file import side_file
from ..._render.page import Page
from ..._sheets.archiving import archive_edits, read_journal
from ..._sheets.grid import Edit, Sheets, edited
from ..._sheets.presets import grid_of, preset_names, preset_sheets
from ..._sheets.readers.rules_sheet import read_rules, setting_edits
from ..._sheets.schema import FORMAT, INPUT_SHEETS, PASTE, RULES, WORDING
from ..._sheets.table import open_table
from ..beside import Beside
from ..build.new_workbook import build
from ..build.vba import MODULES, WORKBOOK_EVENTS, modules_of
from ..file_book import FileBook, create_file
from .user_content import UserContent


def upgrade(path: Path, out: Path, pages_of: Callable[[Sheets, Path], Sequence[Page]]) -> list[str]:
    """Write the new workbook, and return notes in Chinese on what it does not have as the old one had it."""
    if out.suffix.lower() not in (".xlsm", ".xlsx"):
        raise UnusableError(f"新文件「{out}」的名字要以 .xlsm（有按钮）或 .xlsx（没有按钮）结尾。")
    found = FileBook(path).read()
    if side_file(out).exists() and not out.exists():
        raise UnusableError(f"旁边还留着另一局的「{side_file(out).name}」。请把它移走，或换一个文件名。")
    sheets = _completed(found)
    sheets = edited(sheets, _format_edits(sheets))
    sheets = edited(sheets, _missing_headings(sheets))
    unreadable: list[Finding] = []
    # Rounds that closed while the old file was open are recorded beside it, under its name.
    sheets = edited(sheets, archive_edits(sheets, read_journal(sheets, Beside(path).waiting_notes(unreadable)).waiting))
    user_content = UserContent(path, sheets)
    pages, macros = pages_of(sheets, out), out.suffix.lower() == ".xlsm"
    data = build(sheets, pages, macros=macros, hidden=user_content.hidden_sheets, extend=user_content.copy_into)
    create_file(out, data)
    return [*_supplied(found), *user_content.notes, *_own_macros(path), *(finding.problem for finding in unreadable)]


def _completed(found: Sheets) -> Sheets:
    """A missing sheet is supplied empty: which rulebook the game had is not for the program to guess."""
    blank = {sheet.name: grid_of(sheet, ()) for sheet in INPUT_SHEETS}
    blank[WORDING.name] = preset_sheets(preset_names()[0], date.today())[WORDING.name]  # the same in every preset
    date1904 = any(grid.date1904 for grid in found.values())
    filled = {name: grid for name, grid in found.items() if grid.rows}
    return {name: replace(grid, date1904=date1904) for name, grid in blank.items()} | filled


def _format_edits(sheets: Sheets) -> list[Edit]:
    """Raise the format's number, and add the rows of newer settings. A newer format is refused here."""
    if not (table := open_table(sheets, RULES, [])) or not any(table):
        return []
    rules = read_rules(sheets, [])
    newer = {s: s.default for s in SETTINGS.values() if not rules.place(s).cell and not s.needs_row}
    return setting_edits(sheets, {**newer, Rules.format: FORMAT})


def _missing_headings(sheets: Sheets) -> Iterator[Edit]:
    """Add the optional columns, such as a newer format's, at the right, so that every cell keeps its address."""
    for sheet in INPUT_SHEETS:
        if sheet is not PASTE and (table := open_table(sheets, sheet, [])):
            missing = {heading: heading for heading in sheet.headings if heading not in table.columns}
            yield from table.set(table.header_row, missing)


def _supplied(found: Sheets) -> Iterator[str]:
    for sheet in INPUT_SHEETS:
        if sheet.name not in found:
            advice = "请从备份里把内容复制回来，否则结果不对。" if sheet.required else ""
            yield f"原文件没有「{sheet.name}」表，已补上一张新的。{advice}"


def _own_macros(path: Path) -> Iterator[str]:
    for name, source in modules_of(path).items():
        code = {line.strip() for line in source.splitlines() if not line.startswith(("Attribute ", "Option "))}
        if name not in MODULES and code - {"", *map(str.strip, WORKBOOK_EVENTS)}:
            yield f"宏「{name}」不是本程序的，没有搬过来，还在原文件里。"
