"""click, speaking Chinese: its help headings and usage errors are otherwise English."""

import click

_HEADINGS = {"Options": "选项", "Commands": "命令", "Positional arguments": "参数"}


class _Formatter(click.HelpFormatter):
    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, args.replace("[OPTIONS]", "[选项]").replace("COMMAND [ARGS]...", "命令 …"), "用法：")

    def write_heading(self, heading: str) -> None:
        super().write_heading(_HEADINGS.get(heading, heading))


class _Context(click.Context):
    formatter_class = _Formatter


class Command(click.Command):
    context_class = _Context

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        if option := super().get_help_option(ctx):
            option.help = "显示这份说明。"
        return option


class Group(Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def usage_problem(error: click.UsageError) -> str:
    if isinstance(error, click.BadParameter) and error.param:
        param = error.param
        name = max(param.opts, key=len) if isinstance(param, click.Option) else param.human_readable_name
        choices = f"，可选：{'、'.join(param.type.choices)}" if isinstance(param.type, click.Choice) else ""
        problem = (
            f"缺少 {name}{choices}。" if isinstance(error, click.MissingParameter) else f"{name} 的值不对{choices}。"
        )
    elif isinstance(error, click.NoSuchOption):
        problem = f"没有 {error.option_name} 这个选项。"
    else:
        problem = "看不懂这条命令；文件名里有空格的，要加上英文引号。"
    return f"{problem}用法见 {error.ctx.command_path if error.ctx else 'fengyun'} --help"
