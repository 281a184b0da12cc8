"""The command line. Exit 0 when done, 1 when the workbook has errors, 2 when the call or the file is unusable."""

import sys
from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path
from typing import NoReturn

import click

from ..engine._records import Channel
from ..workbook import _actions
from ..workbook._assessment import assess
from ..workbook._book import Book, UnusableError, free_name
from ..workbook._books.file import FileBook
from ..workbook._preset import preset_names, preset_sheets
from ..workbook._read.values import Unreadable, as_round, as_stamp
from ..workbook._results import result_of, unusable_result
from ..workbook._schema import ANNOUNCEMENTS, IMPORT_REPORT, OUTPUT_SHEETS
from . import _terminal
from ._terminal import ask, complain, say
from ._usage import Group, usage_problem

DONE, HAS_ERRORS, UNUSABLE = 0, 1, 2


def _moment(text: str) -> datetime:
    try:
        stamp = as_stamp(text)
    except Unreadable as remedy:
        raise UnusableError(f"看不懂「{text}」。{remedy}") from None
    if not stamp.day:
        raise UnusableError(f"「{text}」的年月日不全。请写成 2026-1-6 20:58:07 这样。")
    return datetime.combine(stamp.day, stamp.clock)


def _day(text: str) -> date:
    try:
        return _moment(f"{text} 12:00").date()
    except UnusableError:
        raise UnusableError(f"看不懂日期「{text}」。请写成 2026-1-6 这样。") from None


_PATH = click.Path(path_type=Path, readable=False)
_file = click.argument("file", type=_PATH, metavar="文件")
_now = click.option("--now", type=_moment, metavar="时间", help='当作现在是这一刻，如 "2026-1-6 20:00"。')
_json = click.option("--json", "as_json", is_flag=True, help="输出 JSON，每个文件一行。")
_yes = click.option("-y", "--yes", is_flag=True, help="不再询问。")
_out = click.option("-o", "--out", type=_PATH, metavar="文件", help="写到这个文件。")


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fengyun", message="fengyun %(version)s", help="显示版本。")
def cli() -> None:
    """风云的哨子工作簿。每条命令后面加 --help 可看详细用法。"""


def _run(file: Path, action: Callable[[Book], _actions.Outcome], as_json: bool = False) -> int:
    """Write the file only if the action goes through."""
    book = _actions.HeldBook(FileBook(file))
    outcome = action(book)
    if outcome.done:
        book.release()
    if as_json:
        say(result_of(outcome.assessment).to_json())
    elif outcome.done:
        say(outcome.details or outcome.message)
    if not outcome.done:
        complain(outcome.message)
    if not as_json:
        for finding in (*outcome.assessment.errors, *outcome.assessment.drift):
            say(_terminal.finding_line(finding))
    return HAS_ERRORS if outcome.assessment.errors else DONE if outcome.done else UNUSABLE


def _confirm(yes: bool) -> _actions.Confirm:
    return (lambda _: True) if yes else ask


@cli.command()
@click.argument("file", type=_PATH, metavar="[文件]", required=False)
def demo(file: Path | None) -> None:
    """生成一局打完的示例。"""
    from ..workbook._create import create
    from ..workbook._demo import demo_sheets

    file = file or free_name(Path("风云示例.xlsm"))
    create(file, demo_sheets())
    say(f"示例已生成：{file.resolve()}\n请用 Excel 或 WPS 打开，先看「结果」表。")


@cli.command()
@_file
@click.option("--rules", required=True, type=click.Choice(preset_names()), help="用哪一届的规则。")
@click.option("--start", type=_day, metavar="日期", help="第一轮投票截止的那一天；不写则是明天。")
def new(file: Path, rules: str, start: date | None) -> None:
    """新建工作簿：.xlsm 带按钮，.xlsx 不带。"""
    from ..workbook._create import create, tomorrow_in_beijing
    from ._watch import write_launcher

    create(file, preset_sheets(rules, start or tomorrow_in_beijing()))
    say(f"已新建：{file.resolve()}\n请打开它，照「首页」的提示往下做。")
    try:
        say(f"用 WPS 或不能启用宏时，双击「{write_launcher(file).name}」打开看板。")
    except UnusableError as refusal:
        complain(str(refusal))


@cli.command()
@click.argument("files", type=_PATH, metavar="文件...", nargs=-1, required=True)
@_json
@_now
def check(files: tuple[Path, ...], as_json: bool, now: datetime | None) -> int:
    """只检查，不改动文件。"""
    worst = DONE
    for file in files:
        try:
            assessment = assess(FileBook(file).read(), file, now)
        except UnusableError as refusal:
            complain(str(refusal))
            if as_json and len(files) > 1:  # keeps each line beside its file
                say(unusable_result(str(refusal)).to_json())
            worst = UNUSABLE
            continue
        say(result_of(assessment).to_json() if as_json else "\n".join((f"「{file}」", *_terminal.report(assessment))))
        worst = max(worst, HAS_ERRORS if assessment.errors else DONE)
    return worst


@cli.command()
@_file
@_out
@_json
@_now
def recompute(file: Path, out: Path | None, as_json: bool, now: datetime | None) -> int:
    """重新计算，更新各张结果表。"""
    outcome = _actions.recompute(FileBook(file, out), now)
    assessment = outcome.assessment
    say(result_of(assessment).to_json() if as_json else "\n".join((*_terminal.report(assessment), outcome.message)))
    return HAS_ERRORS if assessment.errors else DONE


@cli.command()
@_file
@_yes
@_json
@_now
def resolve(file: Path, yes: bool, as_json: bool, now: datetime | None) -> int:
    """结算当前这一轮；有错误则拒绝。"""
    return _run(file, lambda book: _actions.resolve(book, _confirm(yes), now), as_json)


@cli.command()
@_file
@click.option("--round", "first", type=as_round, metavar="轮次", help="撤销这一轮和以后各轮；不写则只撤最近一轮。")
@_yes
@_now
def reopen(file: Path, first: int | None, yes: bool, now: datetime | None) -> int:
    """撤销结算，以便改判。"""
    return _run(file, lambda book: _actions.reopen(book, _confirm(yes), now, first))


@cli.command("import")
@_file
@click.argument("sources", type=_PATH, metavar="[来源...]", nargs=-1)
@click.option("--round", type=as_round, metavar="轮次", help="导入到第几轮；不写则是当前这一轮。")
@click.option("--source", "channel", type=click.Choice(["投票机", "版面"]), help="来源是谁的记录；不写则自动判断。")
@click.option("--last-floor", type=int, metavar="楼层", help="页面没有确切时间时，截止前的最后一楼。")
@click.option("--sign-ups", is_flag=True, help="导入的是报道楼，不是投票。")
@_now
def import_(
    file: Path,
    sources: tuple[Path, ...],
    round: int | None,
    channel: str | None,
    last_floor: int | None,
    sign_ups: bool,
    now: datetime | None,
) -> int:
    """导入投票或报道；不给来源则读「粘贴」表。"""
    if sign_ups:
        return _run(file, lambda book: _actions.import_sign_ups(book, now, sources))
    how = Channel(channel) if channel else None
    return _run(
        file, lambda book: _actions.import_ballots(book, now, sources, round=round, channel=how, last_floor=last_floor)
    )


@cli.command()
@_file
@click.option("--seed", metavar="种子", help="秘密的种子；不写则随机生成。")
def draw(file: Path, seed: str | None) -> int:
    """抽签分配身份和代号。"""
    return _run(file, lambda book: _actions.draw(book, seed=seed))


@cli.command()
@_file
@_yes
@_now
def adjust(file: Path, yes: bool, now: datetime | None) -> int:
    """采纳首页建议的进程。"""
    return _run(file, lambda book: _actions.adjust_schedule(book, _confirm(yes), now))


@cli.command()
@_file
@click.argument(
    "sheet",
    type=click.Choice([s for s in OUTPUT_SHEETS if s != IMPORT_REPORT]),
    metavar="[表名]",
    default=ANNOUNCEMENTS,
)
@click.option("--bbcode", is_flag=True, help="公告带论坛代码。")
@_now
def show(file: Path, sheet: str, bbcode: bool, now: datetime | None) -> int:
    """显示一张表（默认是公告），不改动文件。"""
    assessment = assess(FileBook(file).read(), file, now)
    say("\n".join(_terminal.posts(assessment, bbcode) if sheet == ANNOUNCEMENTS else _terminal.page(assessment, sheet)))
    for finding in (*assessment.errors, *assessment.drift):
        complain(_terminal.finding_line(finding))
    return HAS_ERRORS if assessment.errors else DONE


@cli.command()
@_file
@_out
def export(file: Path, out: Path | None) -> int:
    """导出可以分享的复盘（.xlsx 或 .html）。"""
    outcome = _actions.export_review(_actions.HeldBook(FileBook(file)), out=out)
    (say if outcome.done else complain)(outcome.message)
    return DONE if outcome.done else HAS_ERRORS if outcome.assessment.errors else UNUSABLE


@cli.command()
@_file
@click.option("--no-browser", is_flag=True, help="不自动打开浏览器。")
@click.option("--once", is_flag=True, help="只生成一次网页就退出。")
@click.option("--launcher", is_flag=True, help="只在工作簿旁边生成可以双击的启动文件。")
@_now
def watch(file: Path, no_browser: bool, once: bool, launcher: bool, now: datetime | None) -> None:
    """不用宏：每次保存后在网页里看结果。"""
    from . import _watch

    if launcher:
        FileBook(file).read()
        say(f"双击它即可打开看板：{_watch.write_launcher(file)}")
    else:
        _watch.watch(file, lambda: _actions.preview(FileBook(file), now), open_browser=not no_browser, once=once)


@cli.command()
@click.argument("file", type=_PATH, metavar="[文本文件]", required=False)
def poem(file: Path | None) -> None:
    """检查诗词格律；不给文件则读键盘输入。"""
    from ..engine.prosody import check_post
    from ..workbook._pages.verse import verse_text

    say(verse_text(check_post(_terminal.read_text(file, "请贴入诗词，"))))


@cli.command()
@click.argument("proof", metavar="抽签凭据")
@click.argument("fingerprint", metavar="[指纹]", required=False)
def verify(proof: str, fingerprint: str | None) -> int:
    """核对抽签：由大结局公布的凭据算出指纹和身份。"""
    from ..engine._draw import read_proof

    if not (lots := read_proof(proof.rpartition("：")[2] if "凭据" in proof.partition("|")[0] else proof)):
        raise UnusableError("这不是完整的抽签凭据。请把大结局里那一行原样复制，前后加上英文引号。")
    say("\n".join(f"{name}　{seat.role}　{seat.code_name}".rstrip() for name, seat in lots.deal.items()))
    say(f"指纹：{lots.fingerprint}")
    if fingerprint is None:
        return DONE
    same = fingerprint.strip().lower() == lots.fingerprint
    say("与开局公布的指纹一致。" if same else "与开局公布的指纹不一致！")
    return DONE if same else HAS_ERRORS


@cli.command()
@_file
@click.option("--no-relink", is_flag=True, help="只检查，不改动文件。")
def doctor(file: Path, no_relink: bool) -> int:
    """查明按钮为什么不能用，并让它改用这台电脑的 Python。"""
    from ..workbook._books import doctor

    diagnosis = doctor.diagnose(file)
    if diagnosis.needs_relink and not no_relink:
        doctor.relink(file)
        say("按钮原来连着别处的 Python，已改成这台电脑上的。")
        diagnosis = doctor.diagnose(file)
    say("\n".join(diagnosis.lines))
    return DONE if diagnosis.well else HAS_ERRORS


@cli.command()
@_file
@_out
def upgrade(file: Path, out: Path | None) -> None:
    """把全部内容搬进一个新工作簿，恢复按钮。"""
    from ..workbook._books.upgrade import upgrade

    FileBook(file).read()
    out = out or free_name(file.with_name(f"{file.stem}-新.xlsm"))
    notes = upgrade(file, out, _actions.pages_of)
    say("\n".join((f"已搬到：{out.resolve()}", "原文件没有改动；以后请用新的这个。", *notes)))


def main() -> NoReturn:
    _terminal.prepare_streams()
    try:
        status = cli.main(prog_name="fengyun", standalone_mode=False, windows_expand_args=False)
    except click.exceptions.NoArgsIsHelpError as bare:
        complain(bare.format_message())
        status = UNUSABLE
    except click.UsageError as misuse:
        complain(usage_problem(misuse))
        status = UNUSABLE
    except UnusableError as refusal:
        complain(str(refusal))
        status = UNUSABLE
    except click.Abort:
        status = UNUSABLE
    except Exception:
        complain(_terminal.crash_line())
        status = UNUSABLE
    sys.exit(status or DONE)
