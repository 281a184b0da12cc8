"""The command line. Exit 0 when done, 1 when the workbook has errors, 2 when the call or the file is unusable."""

import sys
from typing import NoReturn

import click

from ...workbook._errors import UnusableError
from . import file_commands as other
from . import game_commands as game
from . import opening_commands as opening
from . import terminal
from .board_commands import login, logout, send
from .desk_command import desk
from .history_commands import history, restore, undo
from .import_command import bookmarklet, import_
from .merge_command import merge
from .options import DONE, UNUSABLE
from .post_commands import posts, sent
from .terminal import complain
from .usage import Group, usage_problem

_COMMANDS = [
    desk,
    other.demo,
    other.new,
    game.next_,
    game.check,
    game.recompute,
    game.resolve,
    game.reopen,
    game.reclose,
    undo,
    history,
    restore,
    import_,
    merge,
    bookmarklet,
    login,
    logout,
    posts,
    send,
    sent,
    opening.join,
    opening.drop,
    opening.role,
    opening.postpone,
    opening.draw,
    game.adjust,
    game.acknowledge,
    game.accept,
    game.show,
    game.export,
    game.calendar,
    game.watch,
    other.poem,
    other.verify,
    other.doctor,
    other.upgrade,
]


@click.group(cls=Group, commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fengyun", message="fengyun %(version)s", help="显示版本。")
def cli() -> None:
    """风云的哨子工作簿。每条命令后面加 --help 可看详细用法。"""


def main() -> NoReturn:
    terminal.prepare_streams()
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
        from .._log import log, logged

        with logged() as log_file:
            log.exception("%s failed", sys.argv[1:])
        complain(f"程序出了意外，这一步没有完成。请把这个文件发给维护者：{log_file}")
        status = UNUSABLE
    sys.exit(status or DONE)
