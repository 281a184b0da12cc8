"""The commands that log in to the board and send to it."""

import sys
from datetime import datetime
from functools import partial
from pathlib import Path

import click

from ...workbook import _actions
from ...workbook._actions.board_access import named_board, sign_in, sign_out
from ...workbook._errors import UnusableError
from ...workbook._situation.remarks import Question
from ...workbook._situation.situation import read_situation
from ...workbook._storage.file_book import FileBook
from .._attendants import InTerminal, in_a_terminal
from .options import DONE, UNUSABLE, command, file_argument, now_option, yes_option
from .terminal import ask, complain, finding_line, say


@command()
@file_argument
@click.option("--user", metavar="用户名", help="论坛上的用户名。")
@click.option("--password-stdin", is_flag=True, help="从标准输入读密码。")
def login(file: Path, user: str | None, password_stdin: bool) -> None:
    """登录「论坛版块」所在的论坛；密码不会存下来。设了安全提问的，请在看板上登录。"""
    session = named_board(read_situation(FileBook(file)))
    if not (user and password_stdin) and not in_a_terminal():
        raise UnusableError("这里没法提问。请写明 --user，并用 --password-stdin 给出密码。")
    name = user or click.prompt(f"{session.section.host} 的用户名")
    if password_stdin:
        password = sys.stdin.readline().rstrip("\r\n")
    else:
        password = click.prompt(f"密码（只发给 {session.section.host}）", hide_input=True)
    say(sign_in(session, name, password, (0, ""), InTerminal()))


@command()
@file_argument
def logout(file: Path) -> None:
    """退出论坛，删掉这台电脑上留着的登录。"""
    say(sign_out(named_board(read_situation(FileBook(file)))))


@command()
@file_argument
@click.argument("ids", metavar="[编号...]", nargs=-1)
@yes_option
@now_option
def send(file: Path, ids: tuple[str, ...], yes: bool, now: datetime | None) -> int:
    """把该发的帖子和私信按先后发到论坛；给了编号则只发那几条。"""

    def confirm(question: Question) -> bool:
        if not (yes or in_a_terminal()):
            say(f"{question}\n\n要发出去，请加上 -y。")
            return False
        return yes or ask(question)

    outcome = _actions.perform(FileBook(file), partial(_actions.send, ids=ids, attendant=InTerminal()), confirm, now)
    (say if outcome.done else complain)(outcome.text)
    for finding in outcome.situation.alarms:
        say(finding_line(finding))
    return DONE if outcome.done else UNUSABLE
