"""What `watch` shows a referee who pastes, closes rounds by typing, and uses Save As."""

import os
import shutil
import sys
from datetime import datetime

import pytest

from fengyun.macros._desk import programs
from fengyun.workbook._actions.creating import create
from fengyun.workbook._journal.side_file import side_file
from fengyun.workbook._sheets.grid import Edit
from fengyun.workbook._storage.file_book import FileBook
from support.acting import preview
from support.forum import PLAYERS, copied
from support.games import sheets_of, words

NAMES = PLAYERS.split()[:9]
ROLES = ["联杀", "联杀", *["游侠"] * 7]
NIGHT = datetime(2026, 1, 6, 21, 5)
CLOSED = "已结算"


def ballot(name, round=1):
    return {"轮次": round, "时间": f"20:1{NAMES.index(name)}:05", "投票人": name, "票一": NAMES[-round], "方式": "版面"}


def game(path, ballots, closed=0):
    roster = [{"马甲": name, "身份": role} for name, role in zip(NAMES, ROLES, strict=True)]
    rounds = [{"轮次": n, "截止时间": datetime(2026, 1, 5 + n, 21), "每人票数": 1, "票出人数": 1} for n in (1, 2, 3)]
    create(path, sheets_of("风云76", 名单=roster, 进程=rounds))
    saved(path, 投票=ballots, 进程=[{**row, CLOSED: "是" if row["轮次"] <= closed else None} for row in rounds])
    return path


def saved(path, **tables):
    """Replace the rows of whole sheets, as typing and saving would."""
    grids = sheets_of("风云76", **tables)
    cells = ((name, n, c, value) for name in tables for n, row in grids[name].rows.items() for c, value in row.items())
    FileBook(path).write([Edit(*cell) for cell in cells], [])


def paste(path, text, option=None):
    lines = [Edit("粘贴", n, 1, line) for n, line in enumerate(text.splitlines(), 5) if line.strip()]
    FileBook(path).write([*lines, Edit("粘贴", 3, 3, option)], [])


def thread(names, body=f"票{NAMES[-1]}"):
    return copied(*((n, name, f"2026-1-6 20:1{NAMES.index(name)}:05", body) for n, name in enumerate(names, 2)))


def shown(path, now=NIGHT):
    return {page.name: words(page) for page in preview(FileBook(path), now)}


@pytest.mark.parametrize("closed", [0, 1])
def test_pasted_ballots_that_were_not_copied_hold_the_round_open(tmp_path, closed):
    path = game(tmp_path / "局.xlsx", [ballot(name) for name in NAMES[:6]], closed)
    paste(path, thread(NAMES[6:8]))
    pages = shown(path)
    assert "没有错误" not in pages["首页"] + pages["检查"]
    assert f"{NAMES[7]}、{NAMES[6]}会被算成自杀" in pages["检查"]
    assert "第1轮结果" not in pages["公告"]
    assert "新的 2 行" in pages["导入"]

    saved(path, 投票=[ballot(name) for name in NAMES])
    pages = shown(path)
    assert "没有错误" in pages["检查"] and "已发布" not in pages["检查"]
    assert ("第1轮结果" in pages["公告"]) == bool(closed)


def test_a_paste_that_cannot_be_read_holds_it_open_too(tmp_path):
    path = game(tmp_path / "局.xlsx", [ballot(name) for name in NAMES[:6]], closed=1)
    paste(path, thread(NAMES[6:]), option="九点前")
    pages = shown(path)
    assert "看不懂「最后有效楼层」" in pages["检查"] and "看不懂「最后有效楼层」" in pages["导入"]
    assert "第1轮结果" not in pages["公告"]


def test_a_doubtful_post_of_one_who_has_not_voted_is_not_passed_over(tmp_path):
    path = game(tmp_path / "局.xlsx", [ballot(name) for name in NAMES[1:]], closed=1)
    paste(path, thread(NAMES[:1], "我票那个写词的"))
    assert f"{NAMES[0]}的帖子" in shown(path)["检查"]


def test_last_rounds_paste_raises_no_alarm_and_offers_no_rows(tmp_path):
    path = game(tmp_path / "局.xlsx", [ballot(name) for name in NAMES], closed=1)
    paste(path, thread(NAMES))
    shown(path)
    saved(path, 投票=[*map(ballot, NAMES), ballot(NAMES[0], 2)])
    pages = shown(path, datetime(2026, 1, 7, 20, 30))
    assert "没有错误" in pages["检查"]
    assert "请复制后贴到" not in pages["导入"]


@pytest.fixture
def played(tmp_path):
    """Round 1 was closed under `watch`, and round 2 has begun."""
    path = game(tmp_path / "局.xlsx", [ballot(name) for name in NAMES], closed=1)
    assert "存档" not in shown(path)["检查"]
    saved(path, 投票=[*map(ballot, NAMES), ballot(NAMES[0], 2)])
    assert "存档" not in shown(path)["检查"]
    return path


def test_save_as_carries_the_record_over_and_both_files_say_so(played):
    copy = shutil.copy(played, played.with_name("局 改.xlsx"))
    saved(copy, 投票=[{**ballot(name), "票一": NAMES[3]} for name in NAMES])
    os.utime(played, (0, 0))
    for _ in range(2):
        assert all(words in shown(copy)["检查"] for words in ("从「局.xlsx」另存来的", "与已发布的不同"))
    assert "「局 改.xlsx」也是这一局" in shown(played)["首页"]
    assert "也是这一局" not in shown(copy)["首页"]


def test_a_record_that_was_left_behind_is_said_to_be_missing(played, tmp_path):
    (tmp_path / "别处").mkdir()
    moved = played.rename(tmp_path / "别处" / played.name)
    for _ in range(2):
        assert "找不到第1轮结算时的记录" in shown(moved)["检查"]
    assert side_file(moved).exists()


def test_windows_is_given_the_pages_path_and_not_a_file_url(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(os, "startfile", opened.append, raising=False)
    programs.open_in_browser(tmp_path / "看板（保密）.html")
    assert opened == [tmp_path / "看板（保密）.html"]


def test_the_page_says_what_stands_in_for_the_buttons(tmp_path):
    home = shown(game(tmp_path / "局.xlsx", [ballot(NAMES[0])]))["首页"]
    assert "保存工作簿就是「重新计算」" in home and "其他按钮都在看板里" in home


def test_sign_ups_can_be_pasted_after_the_draw(tmp_path):
    path = game(tmp_path / "局.xlsx", [])
    paste(path, copied((2, NAMES[0], "2026-1-5 22:00:05", "我来报道。" + "江湖夜雨十年灯。" * 40)))
    pages = shown(path, datetime(2026, 1, 5, 23))
    assert "贴到「报道」表" in pages["导入"]
    assert "1 个报道还不在「报道」表里" in pages["检查"]


def test_last_rounds_last_floor_is_not_used_again(tmp_path):
    path = game(tmp_path / "局.xlsx", [ballot(name) for name in NAMES])
    paste(path, thread(NAMES[:1]), option=30)
    shown(path)
    saved(path, 进程=[{"轮次": 1, CLOSED: "是"}])
    shown(path)
    paste(path, copied((2, NAMES[0], "5 分钟前", f"票{NAMES[-2]}")), option=30)
    assert "「最后有效楼层」还是上一轮填的，没有照办" in shown(path, datetime(2026, 1, 7, 21, 5))["导入"]
