"""A round-2 import on an empty 投票 sheet, and threads made up in Discuz!'s shapes."""

import csv
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

from fengyun.engine._model.findings import Source
from fengyun.engine._model.names import NameBook
from fengyun.engine._model.records import Round
from fengyun.engine._model.rulebook import Machine
from fengyun.workbook._importing import Material, from_file, plan_ballots
from fengyun.workbook._sheets.grid import Grid, edited
from fengyun.workbook._sheets.schema import BALLOTS, HEADER_ROW, ROSTER, SIGN_UPS

SAMPLES = Path(__file__).parents[1] / "importing" / "samples"
PLAYERS = (
    "听雨 疏影 青衫客 半卷书 云中鹤 江上数峰 竹里馆 拾翠 落梅风 小楼东 踏莎 归去来 "
    "烟波钓叟 枕流 南山樵 一叶舟 晚来秋 松间照 白鹭洲 红豆生 问渠 杏花村 孤山雪 长亭柳 "
    "浣纱女 醉翁 兰若 寒江独钓 芭蕉绿 陌上桑 燕归梁 石上泉 画屏 霜天晓 渡头人 墨池"
)
NAMES = NameBook(PLAYERS.split(), [("钓叟", "烟波钓叟")])
ROUND = Round(
    number=2,
    opens=datetime(2026, 1, 6, 21),
    deadline=datetime(2026, 1, 7, 21),
    votes_each=2,
    places=3,
    quotas={},
    deciding=False,
    closed=False,
    result_posted=None,
    source=Source("进程", 4),
)
# The two rules that an import consults, as 诗词32 and 风云76 set them.
MACHINE_RULES = SimpleNamespace(machine_prevails=Machine.RECORD, board_ballots_void=True)
BOARD_RULES = SimpleNamespace(machine_prevails=Machine.TIME, board_ballots_void=False)
COMPARED = ("楼层", "时间", "投票人", "票一", "票二", "已编辑")


def blank_sheets(**filled):
    """投票, 报道 and 名单; a keyword gives a sheet's rows as dicts by heading."""
    sheets = {}
    for sheet in (BALLOTS, SIGN_UPS, ROSTER):
        grid = {HEADER_ROW: dict(enumerate(sheet.headings, 1))}
        for number, row in enumerate(filled.get(sheet.name, ()), HEADER_ROW + 1):
            grid[number] = {sheet.headings.index(heading) + 1: value for heading, value in row.items()}
        sheets[sheet.name] = Grid(grid)
    return sheets


def sample(name):
    return from_file(SAMPLES / name)


def sample_text(name):
    return sample(name).content


def run(*materials, sheets=None, names=NAMES, rules=BOARD_RULES, channel=None, last_floor=None):
    """The plan, and the sheets once it is written. A string is imported as text."""
    sheets = sheets or blank_sheets()
    materials = [Material("文本", each) if isinstance(each, str) else each for each in materials]
    plan = plan_ballots(
        materials, sheets, round=ROUND, names=names, rules=rules, channel=channel, last_floor=last_floor
    )
    return plan, edited(sheets, plan.edits)


def rows(sheets, *headings, sheet="投票"):
    """The sheet's rows as tuples of text, in the columns named or else in all."""
    grid = sheets[sheet].rows
    columns = {heading: column for column, heading in grid[HEADER_ROW].items()}
    wanted = [columns.get(heading) for heading in headings or columns]
    return [tuple(str(row.get(column, "")) for column in wanted) for n, row in grid.items() if n > HEADER_ROW]


def expected(*headings):
    with (SAMPLES / "expected.csv").open(encoding="utf-8") as file:
        return [tuple(row[heading] for heading in headings or COMPARED) for row in csv.DictReader(file)]


def fates(plan):
    return [str(line.fate) for line in plan.lines]


def copied(*posts):
    """A select-all copy of posts given as (floor, author, time, body)."""
    profile = "\n\n12\n\n主题\t\n340\n\n帖子\t\n905\n\n积分\n高级会员\n\nRank: 4\n\n\n积分905\n发消息\n"
    return "".join(
        f"{author}{profile}{floor}#\n 发表于 {when} | 只看该作者\n{body}\n回复举报\n"
        for floor, author, when, body in posts
    )


def saved(*posts):
    """A saved page of posts given as (floor, author, time, body in HTML)."""
    boxes = (
        f'<table id="pid{n}"><tr><td class="pls">'
        f'<div class="authi"><a href="space-uid-{n}.html">{author}</a></div></td>'
        f'<td class="plc"><a id="postnum{n}">{floor}#</a>'
        f'<div class="authi"><em id="authorposton{n}">发表于 {when}</em></div>'
        f'<table><tr><td class="t_f" id="postmessage_{n}">{body}</td></tr></table></td></tr></table>'
        for n, (floor, author, when, body) in enumerate(posts)
    )
    return f"<html><body>{''.join(boxes)}</body></html>"
