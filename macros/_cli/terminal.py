"""Printing for the command line, in Chinese, on any console."""

import codecs
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from ...engine._model.findings import Finding
from ...engine._model.phrasing import listed
from ...workbook._errors import UnusableError
from ...workbook._pages.all_pages import all_pages
from ...workbook._pages.announcements_page import public_posts
from ...workbook._pages.checks_page import level_name
from ...workbook._pages.home_page import state_of
from ...workbook._sheets.limits import SOURCE_BYTES, TEXT_LENGTH
from ...workbook._situation.remarks import Question
from ...workbook._situation.situation import Situation
from .._attendants import in_a_terminal

# What a console's code page lacks is written as JSON would write it, so that --json stays valid and loses nothing.
codecs.register_error(
    "json-escape",
    lambda e: (json.dumps(e.object[e.start : e.end])[1:-1], e.end) if isinstance(e, UnicodeEncodeError) else ("?", 0),
)


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            speaks_chinese = "风".encode(stream.encoding, "ignore")
            stream.reconfigure(encoding=stream.encoding if speaks_chinese else "utf-8", errors="json-escape")


def say(text: str) -> None:
    print(text, flush=True)


def complain(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def ask(question: Question) -> bool:
    """Ask only where someone can answer. A script's call is its own confirmation."""
    if not in_a_terminal():
        return True
    say(str(question))
    answer = str(click.prompt("确定请输入 y，取消请直接回车", default="", show_default=False))
    return answer.strip().lower() in ("y", "yes", "是")


def report(situation: Situation) -> Iterator[str]:
    yield state_of(situation)
    for result in situation.verdict.rounds:
        if result.closed or result.exits:
            out = listed((f"{exit.player}（{exit.role}，{exit.cause}）" for exit in result.exits), "无人")
            yield f"第{result.round.number}轮{'' if result.closed else '暂定'}出局：{out}"
    settled = [finding for finding in situation.findings if situation.is_settled(finding)]
    yield from (finding_line(finding) for finding in situation.findings if not situation.is_settled(finding))
    if settled:
        yield f"已结算的轮次另有 {len(settled)} 条提醒，见「检查」表。"


def finding_line(finding: Finding) -> str:
    return f"{level_name(finding)}　{finding.place}　{finding.message}"


def posts(situation: Situation, bbcode: bool) -> Iterator[str]:
    for part in public_posts(situation):
        yield from (*(part.bbcode if bbcode else part.plain), "", "─" * 20, "")


def page(situation: Situation, name: str) -> Iterator[str]:
    for row in next(page for page in all_pages(situation, "") if page.name == name).rows:
        yield "　".join(str(cell.value).replace("\n", " ") for cell in row.cells if cell.value != "")


def read_poem(file: Path | None) -> str:
    """The text of a file, or of standard input, in any usual encoding."""
    from ...workbook._importing import decoded, file_bytes

    if file and file != Path("-"):
        data = file_bytes(file)
    else:
        if sys.stdin.isatty():
            complain(f"请贴入诗词，最后另起一行按 {'Ctrl+Z 再回车' if sys.platform == 'win32' else 'Ctrl+D'}：")
        data = sys.stdin.buffer.read(SOURCE_BYTES)
    text = decoded(data) or ""
    if len(text) > TEXT_LENGTH:
        raise UnusableError(f"内容太长，最多 {TEXT_LENGTH} 字。请一次只给一个帖子。")
    if not text.strip():
        raise UnusableError("没有读到任何文字。请把诗词存成 txt 文件再试。")
    return text
