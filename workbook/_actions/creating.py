"""Making a workbook file."""

import os
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path

from ...engine._model.rules import BEIJING, Rules
from .._errors import UnusableError
from .._journal.side_file import side_file
from .._pages.tabs import tabs_needed
from .._sheets.archiving import archive_edits
from .._sheets.assessment import assess
from .._sheets.grid import Sheets, edited
from .._sheets.next_season import next_season
from .._sheets.presets import preset_sheets
from .._sheets.readers.rules_sheet import setting_edits
from .._situation.remarks import Question, Remark, caution
from .._situation.situation import Situation
from .._storage.beside import Beside
from .._storage.book import free_name
from .._storage.build.new_workbook import TAB_ORDER, build
from .._storage.file_book import FileBook, create_file
from .._storage.kept_states import History
from .outcome import Asking, Outcome, refuse
from .viewing import pages_of

_NAME_BYTES = 210  # of the 255 that a file's name may have; the files kept beside it need the rest


def tomorrow_in_beijing() -> date:
    return datetime.now(BEIJING).date() + timedelta(days=1)


def doubt_about(start: date, now: datetime | None = None) -> Question | None:
    """A first day in the past is right only for an old game, so it is never refused."""
    if start >= (now or datetime.now(BEIJING)).date():
        return None
    past = f"第一轮截止的 {start.year}年{start.month}月{start.day}日 已经过去了。"
    return Question("这是补录一局旧的吗？", (caution(past),))


def new_game(path: Path, source: str | Path, start: date | None = None, title: str = "") -> str:
    """Begin a game from a preset, given by name, or from an old game's workbook. Gives what to do next.

    `start` is the day on which the first round's vote closes, by default tomorrow. `title` replaces 本局名称.
    """
    start = start or tomorrow_in_beijing()
    if isinstance(source, str):
        create(path, _titled(preset_sheets(source, start), title))
        return "请打开它，照「首页」的提示往下做。"
    create(path, _titled(next_season(FileBook(source).read(), Beside(source), start), title))
    return (
        f"规则、身份、进程、措辞和词谱沿用「{source.name}」，没有带上玩家和任何秘密。"
        f"{'' if title else '请改好「规则」表里的本局名称；'}上一局中途调整过进程的，请核对「进程」表。"
    )


def next_game(before: Situation) -> Asking:
    """The button's `new --like`. The new workbook goes beside this one."""
    path, start = free_name(before.path.with_stem(f"{before.path.stem}-下一局")), before.now.date() + timedelta(days=1)

    def answered(yes: bool) -> Outcome:
        if not yes:
            return refuse(before, "没有开新局。")
        create(path, next_season(before.sheets, before.around, start))
        return Outcome(
            before, f"已新建：{path}。请打开它，改好「规则」表的本局名称和「进程」表的日期（暂定明天截止第一轮）。"
        )

    terms = Remark("沿用本局的规则、身份、进程、措辞和词谱，不带玩家和任何秘密。本局不受影响。")
    return Asking(Question(f"在这个文件夹里新建「{path.name}」？", (terms,)), answered)


def _titled(sheets: Sheets, title: str) -> Sheets:
    return edited(sheets, setting_edits(sheets, {Rules.edition: title})) if title else sheets


def create(path: Path, sheets: Sheets) -> None:
    """An .xlsm gets buttons, and an .xlsx none. Never overwrites."""
    if path.suffix.lower() not in (".xlsm", ".xlsx"):
        raise UnusableError(f"「{path}」的扩展名不对：带按钮的请用 .xlsm，不带按钮的请用 .xlsx。")
    if len(os.fsencode(path.stem)) > _NAME_BYTES:
        raise UnusableError(f"名字太长了，最多 {_NAME_BYTES // 3} 个汉字。")
    if side_file(path).exists() and not path.exists():
        raise UnusableError(f"旁边还留着上一局的「{side_file(path).name}」。请把它移走，或换一个文件名。")
    if (history := History(path).folder).is_dir() and not path.exists():  # it is that of a game which was deleted
        with suppress(OSError):
            history.rename(free_name(history.with_name(f"{history.name}（上一局）")))
    game = assess(sheets, Beside(path))
    sheets = edited(sheets, archive_edits(sheets, (entry.note(game.verdict.now) for entry in game.entries_due)))
    hidden = set(TAB_ORDER) - tabs_needed(game)
    create_file(path, build(sheets, pages_of(sheets, path), macros=path.suffix.lower() == ".xlsm", hidden=hidden))
