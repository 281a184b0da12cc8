"""What the commands share: exit codes, arguments and options."""

from contextlib import suppress
from datetime import date, datetime
from functools import partial
from pathlib import Path

import click

from ...workbook._errors import UnusableError
from ...workbook._sheets.dates import as_stamp
from ...workbook._sheets.values import Unreadable
from .usage import Command

DONE, HAS_ERRORS, UNUSABLE = 0, 1, 2


def _moment(text: str) -> datetime:
    try:
        stamp = as_stamp(text)
    except Unreadable as remedy:
        raise UnusableError(f"看不懂「{text}」。{remedy}") from None
    if not stamp.day:
        raise UnusableError(f"「{text}」的年月日不全。请写成 2026-1-6 20:58:07 这样。")
    return datetime.combine(stamp.day, stamp.clock)


def as_day(text: str) -> date:
    """A date with no year is the nearest such."""
    with suppress(Unreadable):
        if moment := as_stamp(f"{text} 12:00").dated(datetime.now()):
            return moment.date()
    raise UnusableError(f"看不懂日期「{text}」。请写成 2026-1-6 这样。")


PATH = click.Path(path_type=Path, readable=False)
file_argument = click.argument("file", type=PATH, metavar="文件")
now_option = click.option("--now", type=_moment, metavar="时间", help='当作现在是这一刻，如 "2026-1-6 20:00"。')
json_option = click.option("--json", "as_json", is_flag=True, help="输出 JSON，每个文件一行。")
yes_option = click.option("-y", "--yes", is_flag=True, help="不再询问。")
out_option = click.option("-o", "--out", type=PATH, metavar="文件", help="写到这个文件。")
command = partial(click.command, cls=Command)
