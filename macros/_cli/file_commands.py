"""The commands that make and mend workbooks, and those that need none."""

from datetime import date
from pathlib import Path

import click

from ...workbook import _actions
from ...workbook._errors import UnusableError
from ...workbook._sheets.presets import preset_names
from ...workbook._storage.book import free_name
from . import terminal
from .options import DONE, HAS_ERRORS, PATH, as_day, command, file_argument, out_option
from .terminal import complain, say


@command()
@click.argument("file", type=PATH, metavar="[文件]", required=False)
def demo(file: Path | None) -> None:
    """生成一局打完的示例。"""
    from ...workbook._actions.creating import create
    from ...workbook._sheets.demo import demo_sheets

    file = file or free_name(Path("风云示例.xlsm"))
    create(file, demo_sheets())
    say(f"示例已生成：{file.resolve()}\n请用 Excel 或 WPS 打开，先看「结果」表。")


@command()
@file_argument
@click.option("--rules", type=click.Choice(preset_names()), help="用哪一届的规则。")
@click.option("--like", "old", type=PATH, metavar="旧文件", help="沿用这一局的规则、身份、进程和措辞，不带玩家。")
@click.option("--start", type=as_day, metavar="日期", help="第一轮投票截止的那一天；不写则是明天。")
def new(file: Path, rules: str | None, old: Path | None, start: date | None) -> None:
    """新建工作簿：.xlsm 带按钮，.xlsx 不带。"""
    from ...workbook._actions.creating import doubt_about, new_game
    from .._desk.launcher import write_launcher

    source = rules or old
    if source is None:
        raise UnusableError(f"缺少 --rules，可选：{'、'.join(preset_names())}。也可以用 --like 沿用一局旧的。")
    if rules and old:
        raise UnusableError("--rules 和 --like 只能选一个。")
    advice = new_game(file, source, start)
    say(f"已新建：{file.resolve()}\n{advice}")
    if start and (doubt := doubt_about(start)):
        say(doubt.remarks[0].text)
    try:
        say(f"用 WPS 或不能启用宏时，双击「{write_launcher(file).name}」打开看板。")
    except UnusableError as refusal:
        complain(str(refusal))


@command()
@click.argument("file", type=PATH, metavar="[文本文件]", required=False)
def poem(file: Path | None) -> None:
    """检查诗词格律；不给文件则读键盘输入。"""
    from ...engine.prosody import check_post
    from ...workbook._pages.verse_page import verse_text

    say(verse_text(check_post(terminal.read_poem(file))))


@command()
@click.argument("proof", metavar="抽签凭据")
@click.argument("fingerprint", metavar="[指纹]", required=False)
def verify(proof: str, fingerprint: str | None) -> int:
    """核对抽签：由大结局公布的凭据算出指纹和身份。"""
    from ...engine._play.draw import read_proof

    if not (lots := read_proof(proof.rpartition("：")[2] if "凭据" in proof.partition("|")[0] else proof)):
        raise UnusableError("这不是完整的抽签凭据。请把大结局里那一行原样复制，前后加上英文引号。")
    say("\n".join(f"{name}　{seat.role}　{seat.code_name}".rstrip() for name, seat in lots.deal.items()))
    say(f"指纹：{lots.fingerprint}")
    if fingerprint is None:
        return DONE
    same = fingerprint.strip().lower() == lots.fingerprint
    say("与开局公布的指纹一致。" if same else "与开局公布的指纹不一致！")
    return DONE if same else HAS_ERRORS


@command()
@file_argument
@click.option("--no-relink", is_flag=True, help="只检查，不改动文件。")
def doctor(file: Path, no_relink: bool) -> int:
    """查明按钮为什么不能用，并让它改用这台电脑的 Python。"""
    from ...workbook._storage import doctor

    diagnosis = doctor.diagnose(file)
    if diagnosis.needs_relink and not no_relink:
        doctor.relink(file)
        say("按钮原来连着别处的 Python，已改成这台电脑上的。")
        diagnosis = doctor.diagnose(file)
    say("\n".join(diagnosis.lines))
    return DONE if diagnosis.well else HAS_ERRORS


@command()
@file_argument
@out_option
def upgrade(file: Path, out: Path | None) -> None:
    """把全部内容搬进一个新工作簿，恢复按钮。"""
    from ...workbook._storage.upgrade.upgrading import upgrade

    out = out or free_name(file.with_name(f"{file.stem}-新.xlsm"))
    notes = upgrade(file, out, _actions.pages_of)
    say("\n".join((f"已搬到：{out.resolve()}", "原文件没有改动；以后请用新的这个。", *notes)))
