"""An ordinary evening through the buttons alone, as the manual counts it: four pages of votes and four kill posts."""

from datetime import datetime

from fengyun.workbook._actions.creating import create
from fengyun.workbook._sheets.schema import POSTS
from fengyun.workbook._sheets.table import writable_table
from fengyun.workbook._storage import clipboard
from support.excel import Excel
from support.forum import Board
from support.games import judged, sheets_of
from support.simulation import NAMES

ROLES = ["联杀"] * 5 + ["独刺"] * 3 + ["剑侠"] * 2 + ["明蛋", "孤杀", "暗蛋"] + ["游侠"] * 23
CODE_NAMES = [
    "南乡子",
    "采桑子",
    "更漏子",
    "渔歌子",
    "卜算子",
    "虞美人",
    "钗头凤",
    "少年游",
    "沁园春",
    "满园春",
    "满庭芳",
    "破阵子",
    "长相思",
]
ROSTER = [{"马甲": n, "身份": r, "代号": c} for n, r, c in zip(NAMES, ROLES, CODE_NAMES + [""] * 23, strict=True)]
ROUNDS = """轮次,截止时间,每人票数,票出人数,联杀帖,独刺帖,剑帖,投票楼
1,2026-01-06 21:00:00,1,1,0,0,0,{}
2,2026-01-07 21:00:00,2,3,2,1,1"""


def test_from_the_close_of_the_vote_to_the_next_vote_thread(tmp_path, monkeypatch):
    copied = []
    monkeypatch.setattr(clipboard, "copy_text", copied.append)
    votes = [(n + 2, name, f"2026-1-6 20:{n:02}:30", f"票{NAMES[-1]}") for n, name in enumerate(NAMES)]
    with Board([(1, "哨子", "2026-1-5 21:10:01", "请投票"), *votes], per_page=10) as board:
        sheets = sheets_of("风云76", {"当前时间": "2026-1-6 21:00:20"}, 名单=ROSTER, 进程=ROUNDS.format(board.address))
        create(tmp_path / "局.xlsm", sheets)
        excel = Excel(tmp_path / "局.xlsm")
        excel.press("import_ballots")
        assert len(board.requests) == 7
    excel.press("resolve")
    excel.press("copy_next_post")
    # Three clicks and one 是, with no other dialog and no change of tab. Pasting and posting make six.
    assert (len(excel.dialogs), excel.book.front) == (1, "首页")
    assert "要紧" not in excel.dialogs[0] and "注意" not in excel.dialogs[0]
    assert "第1轮结果" in copied[0] and NAMES[-1] in copied[0]

    for _ in range(3):
        excel.press("copy_next_post")
    assert all("约帖" in text for text in copied[1:]) and len(copied) == 4
    book = excel.live()
    posts = writable_table(book.read(), POSTS)
    rows = [{"轮次": 2, "出帖人": CODE_NAMES[n], "目标": NAMES[20 + n]} for n in (0, 1, 5, 8)]
    book.write([edit for row in rows for edit in posts.append(row)], [])
    for _ in range(5):
        excel.press("copy_next_post")
    assert all(any(f"{row['出帖人']} 贴 {row['目标']}" in text for text in copied[4:8]) for row in rows)
    assert "第2轮投票楼" in copied[8] and len(excel.dialogs) == 1
    game = judged(excel.live().read(), None)
    assert game.verdict.rounds[0].round.result_posted == datetime(2026, 1, 6, 21, 0, 20) and game.critical == ()
