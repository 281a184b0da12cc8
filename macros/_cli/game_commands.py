"""The commands that referee a game. Each calls the same action as its button."""

import json
from datetime import datetime
from functools import partial
from pathlib import Path

import click

from ...workbook import _actions
from ...workbook._actions import Action
from ...workbook._errors import UnusableError
from ...workbook._results import result_of, unusable_result
from ...workbook._sheets.schema import ANNOUNCEMENTS, HISTORY, IMPORT_REPORT, OUTPUT_SHEETS
from ...workbook._sheets.values import as_round
from ...workbook._situation.situation import read_situation
from ...workbook._storage.file_book import FileBook
from .._attendants import InTerminal, in_a_terminal
from . import terminal
from .options import (
    DONE,
    HAS_ERRORS,
    PATH,
    UNUSABLE,
    command,
    file_argument,
    json_option,
    now_option,
    out_option,
    yes_option,
)
from .running import action_command, exit_code, run_action
from .terminal import ask, complain, say


@command("next")
@file_argument
@json_option
@now_option
def next_(file: Path, as_json: bool, now: datetime | None) -> int:
    """说出现在该做的一件事，不改动文件。"""
    situation = read_situation(FileBook(file), now)
    step = situation.step
    say(json.dumps({"step": step.do, "text": step.text}, ensure_ascii=False) if as_json else step.text)
    return HAS_ERRORS if situation.errors else DONE


@command()
@click.argument("files", type=PATH, metavar="文件...", nargs=-1, required=True)
@json_option
@now_option
def check(files: tuple[Path, ...], as_json: bool, now: datetime | None) -> int:
    """只检查，不改动文件。"""
    worst = DONE
    for file in files:
        try:
            situation = read_situation(FileBook(file), now)
        except UnusableError as refusal:
            complain(str(refusal))
            if as_json and len(files) > 1:  # keeps each line beside its file
                say(unusable_result(str(refusal)).to_json())
            worst = UNUSABLE
            continue
        say(result_of(situation).to_json() if as_json else "\n".join((f"「{file}」", *terminal.report(situation))))
        worst = max(worst, HAS_ERRORS if situation.errors else DONE)
    return worst


@command()
@file_argument
@out_option
@json_option
@now_option
def recompute(file: Path, out: Path | None, as_json: bool, now: datetime | None) -> int:
    """重新计算，更新各张结果表。"""
    outcome = _actions.perform(FileBook(file, out), _actions.recompute, ask, now)
    situation = outcome.situation
    say(result_of(situation).to_json() if as_json else "\n".join((*terminal.report(situation), outcome.message)))
    return HAS_ERRORS if situation.errors else DONE


@command()
@file_argument
@yes_option
@json_option
@now_option
@click.option("--send", is_flag=True, help="结算后接着把结果发到论坛。")
def resolve(file: Path, send: bool, yes: bool, as_json: bool, now: datetime | None) -> int:
    """结算当前这一轮；有错误则拒绝。"""
    if send and not (yes or in_a_terminal()):
        raise UnusableError("这里没法提问。要结算并发出去，请加上 -y。")
    action = partial(_actions.read_and_resolve, attendant=InTerminal(), and_send=send)
    return run_action(file, action, now, yes=yes, as_json=as_json)


@action_command
@click.option("--round", "first", type=as_round, metavar="轮次", help="撤销这一轮和以后各轮；不写则只撤最近一轮。")
def reopen(first: int | None) -> Action:
    """撤销结算，以便改判。"""
    return partial(_actions.reopen, first=first)


@action_command
def reclose() -> Action:
    """改判以后，从结果有变或撤销了的那一轮起，一次重新结算。"""
    return _actions.resolve_again


@action_command
def adjust() -> Action:
    """采纳首页建议的进程；结算晚了的，顺延余下各轮。"""
    return _actions.adjust_schedule


@action_command
@click.argument("cells", metavar="[位置...]", nargs=-1)
def acknowledge(cells: tuple[str, ...]) -> Action:
    """确认要紧的提醒已经核对过；位置写成 杀帖!H5，不写则逐条确认。"""
    return partial(_actions.acknowledge, keys=cells)


@action_command
@click.argument("subjects", metavar="[对象...]", nargs=-1)
def accept(subjects: tuple[str, ...]) -> Action:
    """采纳待办里建议的裁定；不写对象则逐条询问。"""
    return partial(_actions.accept_ruling, subjects=subjects)


@command()
@file_argument
@click.argument(
    "sheet",
    type=click.Choice([s for s in OUTPUT_SHEETS if s not in (IMPORT_REPORT, HISTORY)]),
    metavar="[表名]",
    default=ANNOUNCEMENTS,
)
@click.option("--bbcode", is_flag=True, help="公告带论坛代码。")
@now_option
def show(file: Path, sheet: str, bbcode: bool, now: datetime | None) -> int:
    """显示一张表（默认是公告），不改动文件。"""
    situation = read_situation(FileBook(file), now)
    say("\n".join(terminal.posts(situation, bbcode) if sheet == ANNOUNCEMENTS else terminal.page(situation, sheet)))
    for finding in situation.alarms:
        complain(terminal.finding_line(finding))
    return HAS_ERRORS if situation.errors else DONE


@command()
@file_argument
@out_option
def export(file: Path, out: Path | None) -> int:
    """导出可以分享的复盘（.xlsx 或 .html）。"""
    return _exported(_actions.export_review(read_situation(FileBook(file)), out))


@command()
@file_argument
@out_option
@now_option
def calendar(file: Path, out: Path | None, now: datetime | None) -> int:
    """把各个时限导出成手机日历（.ics），带提醒，不含马甲。"""
    return _exported(_actions.export_calendar(read_situation(FileBook(file), now), out))


def _exported(outcome: _actions.Outcome) -> int:
    (say if outcome.done else complain)(outcome.message)
    return DONE if outcome.done else exit_code(outcome)


@command()
@file_argument
@click.option("--no-browser", is_flag=True, help="不自动打开浏览器。")
@click.option("--once", is_flag=True, help="只生成一次网页就退出。")
@click.option("--launcher", is_flag=True, help="只在工作簿旁边生成可以双击的启动文件。")
@now_option
def watch(file: Path, no_browser: bool, once: bool, launcher: bool, now: datetime | None) -> None:
    """不用宏：每次保存后在网页里看结果。"""
    from .._desk import watch as watching
    from .._desk.launcher import write_launcher

    if launcher:
        FileBook(file).read()
        say(f"双击它即可打开看板：{write_launcher(file)}")
    else:
        watching.watch(
            file, lambda: _actions.preview(_actions.follow(FileBook(file), now)), open_browser=not no_browser, once=once
        )
