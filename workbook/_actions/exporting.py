"""Files that leave the referee's hands: 复盘 alone, and the deadlines as a calendar."""

from pathlib import Path

from ...engine._advice.deadlines import deadlines_ahead
from .._errors import UnusableError
from .._pages.review_page import review_page
from .._sheets.schema import CHECKS, REVIEW
from .._situation.situation import Situation
from .._storage.book import free_name
from .._storage.file_book import create_file, overwrite_file
from .outcome import Outcome, refuse, summary


def export_review(situation: Situation, out: Path | None = None) -> Outcome:
    from .._render.web_page import web_page
    from .._storage.build.new_workbook import page_workbook

    if not situation.verdict.ending:
        return refuse(situation, "游戏还没有结束，不能导出复盘：里面有所有人的身份。")
    page, title = review_page(situation.verdict), f"{situation.verdict.game.rules.edition} 复盘"
    usual = (situation.path.with_name(f"{situation.path.stem}-{REVIEW}{suffix}") for suffix in (".xlsx", ".html"))
    files = [out] if out else list(map(_vacated, usual))
    for file in files:
        if file.suffix.lower() == ".xlsx":
            create_file(file, page_workbook([page]))
        elif file.suffix.lower() in (".html", ".htm"):
            create_file(file, web_page(title, [page], live=False).encode())
        else:
            raise UnusableError("复盘只能导出成 .xlsx 或 .html 文件，请改一下文件名。")
    where = str(files[0]) + "".join(f"；适合手机看的是 {file}" for file in files[1:])
    if situation.alarms:
        return Outcome(situation).saying(f"复盘已导出，但先别分享！{situation.alarms[0].problem}文件是 {where}", CHECKS)
    return Outcome(situation, f"复盘已导出，可以分享：{where}")


def _vacated(file: Path) -> Path:
    """The plain name is the one that gets shared, so an earlier export steps aside."""
    try:
        if file.exists():
            file.rename(free_name(file.with_stem(f"{file.stem}-旧版勿发")))
    except OSError:
        raise UnusableError(f"上次导出的「{file.name}」挪不开，可能还开着。请关掉它，再导出一次。") from None
    return file


def export_calendar(situation: Situation, out: Path | None = None) -> Outcome:
    from .._render.calendar_file import calendar_file

    file = out or situation.path.with_name(f"{situation.path.stem}-日历.ics")
    if file.suffix.lower() != ".ics":
        raise UnusableError("日历只能导出成 .ics 文件，请改一下文件名。")
    if situation.errors:
        return refuse(situation, f"不能导出日历：{summary(situation)}")
    if not (coming := deadlines_ahead(situation.verdict, situation.reading.schedule.rounds)):
        return refuse(situation, "这一局已经没有还没到的时限了。")
    overwrite_file(file, calendar_file(situation.verdict.game.rules, coming, situation.now))
    how = "把它发到手机上，用「日历」打开，到时会提醒。里面没有任何马甲；时限变了，再导一次就会更新。"
    return Outcome(situation, f"已导出 {len(coming)} 个时限：{file}。{how}")
