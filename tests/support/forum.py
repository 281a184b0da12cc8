"""A round-2 import on an empty 投票 sheet, and threads made up in Discuz!'s shapes."""

import csv
import re
import subprocess
import threading
import zlib
from contextlib import contextmanager, suppress
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

from fengyun.engine._model.findings import Source
from fengyun.engine._model.names import NameBook
from fengyun.engine._model.records import Round
from fengyun.engine._model.rulebook import Counting, Machine
from fengyun.engine._model.rules import BEIJING
from fengyun.workbook._importing import FloorsRead, Material, from_file, plan_ballots, plan_sign_ups
from fengyun.workbook._sheets.grid import Grid, edited
from fengyun.workbook._sheets.schema import BALLOTS, HEADER_ROW, ROSTER, SIGN_UPS
from support.tools import need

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
# The rules that an import consults, as 诗词32 and 风云76 set them.
MACHINE_RULES = SimpleNamespace(machine_prevails=Machine.RECORD, board_ballots_void=True, zone=BEIJING)
BOARD_RULES = SimpleNamespace(machine_prevails=Machine.TIME, board_ballots_void=False, zone=BEIJING)
VERSE_RULES = SimpleNamespace(counting=Counting.BODY, sign_up_length=40, sign_up_faults=2, zone=BEIJING)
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


def run(*materials, sheets=None, names=NAMES, rules=BOARD_RULES, channel=None, last_floor=None, round=ROUND, at=None):
    """The plan, and the sheets once it is written. A string is imported as text."""
    sheets = sheets or blank_sheets()
    materials = [Material("文本", each) if isinstance(each, str) else each for each in materials]
    plan = plan_ballots(
        materials,
        sheets,
        round=round,
        names=names,
        rules=rules,
        channel=channel,
        last_floor=last_floor,
        at=at,
        floors_before=FloorsRead(),
    )
    return plan, edited(sheets, plan.edits)


def sign_up_plan(materials, sheets, *, names, start_roster, rules=VERSE_RULES):
    return plan_sign_ups(
        materials, sheets, names=names, rules=rules, start_roster=start_roster, floors_before=FloorsRead()
    )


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


def box(floor, author, when, body, *, pid=None, uid=None, label=None, above="", below=""):
    """A post of a saved page. Unless they are given, its pid follows its floor and its uid its author."""
    pid, uid = pid or 500 + floor, uid or zlib.crc32(author.encode())
    return (
        f'<table id="pid{pid}"><tr><td class="pls">'
        f'<div class="authi"><a href="space-uid-{uid}.html">{author}</a></div></td>'
        f'<td class="plc"><a id="postnum{pid}">{label or f"{floor}#"}</a>'
        f'<div class="authi"><em id="authorposton{pid}">发表于 {when}</em></div>{above}'
        f'<table><tr><td class="t_f" id="postmessage_{pid}">{body}</td></tr></table>{below}</td></tr></table>'
    )


def saved(*posts, footer=""):
    """A saved page of posts given as (floor, author, time, body in HTML), or as `box` makes them."""
    pids = (500 + (post[0] if isinstance(post[0], int) else n) for n, post in enumerate(posts, 1))
    boxes = (post if isinstance(post, str) else box(*post, pid=pid) for post, pid in zip(posts, pids, strict=True))
    return f"<html><body>{''.join(boxes)}{footer}</body></html>"


@contextmanager
def own_display(monkeypatch):
    """An X server for this test alone, so that its clipboard is nobody else's."""
    command = [need("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
            monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
            yield
        finally:
            server.terminate()


class Board(ThreadingHTTPServer):
    """A board on loopback with one thread, number 77. `faults` maps a page's number to what answers in its place."""

    def __init__(self, posts, per_page=2):
        super().__init__(("127.0.0.1", 0), _BoardHandler)
        self.pages = [posts[n : n + per_page] for n in range(0, len(posts), per_page)]
        self.faults, self.requests, self.needs_login = {}, [], False
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.address = f"{self.root}/forum.php?mod=viewthread&tid=77"

    def page(self, number):
        link = f'<a class="nxt" href="forum.php?mod=viewthread&amp;tid=77&amp;page={number + 1}">下一页</a>'
        pager = f'<div class="pg">{link}</div>' if number < len(self.pages) else ""
        comments = '<div class="pg"><a href="javascript:;" class="nxt">下一页</a></div>'
        return saved(*self.pages[number - 1], footer=f"{comments}{pager}<p>GMT+8, 2026-1-6 21:01</p>")

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


LOGIN_WALL = '<html><body><div id="messagetext"><p>抱歉，您尚未登录，没有权限访问该版块</p></div></body></html>'


class _BoardHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        board, cookie = self.server, self.headers["Cookie"]
        board.requests.append((self.path, cookie))
        number = int(found[1]) if (found := re.search(r"(?:page=|thread-77-)(\d+)", self.path)) else 1
        with suppress(ConnectionError):
            if number in board.faults:
                board.faults[number](self)
            elif board.needs_login and "auth=1" not in (cookie or ""):
                self.send(LOGIN_WALL)
            else:
                self.send(board.page(number))

    def send(self, html, status=200, **headers):
        data = html.encode("gbk")
        self.send_response(status)
        usual = {"Content-Type": "text/html; charset=gbk", "Content-Length": len(data), "Set-Cookie": "sid=1"}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


# The vote of the seven players in support.games, in round 1.
VOTE_THREAD = [
    (1, "哨子", "2026-1-6 09:00:01", "请投票"),
    *((n, voter, f"2026-1-6 20:00:0{n}", "票丁") for n, voter in enumerate("甲乙丙丁戊己庚", 2)),
]
