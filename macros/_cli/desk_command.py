"""The command that opens the desk."""

from datetime import datetime
from pathlib import Path

import click

from .options import PATH, command, now_option
from .terminal import say


@command()
@click.argument("file", type=PATH, metavar="[文件]", required=False)
@click.option("--no-browser", is_flag=True, help="不自动打开浏览器。")
@click.option("--login", is_flag=True, help="打开时先登录论坛。")
@now_option
def desk(file: Path | None, no_browser: bool, login: bool, now: datetime | None) -> None:
    """打开看板：在网页里开局、录入、结算，不用宏。"""
    from .._desk.server import serve

    serve(file, say, open_browser=not no_browser, now=now, form="login" if login else "")
