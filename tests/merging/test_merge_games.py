"""Merging whole games: which are refused, closed rounds, settings, and the command on real files."""

import random
from datetime import date, datetime, timedelta

import pytest

from fengyun.workbook._actions.creating import create
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._sheets.grid import Edit, edited
from fengyun.workbook._storage.file_book import FileBook
from support import acting
from support.cli import fengyun, sheet_text
from support.copies import TWO_ROUNDS, Copies, ballot
from support.games import EVENING, SEVEN, MemoryBook, judged, out, sheets_of
from support.simulation import LONG_AFTER, simulate

CLOSED = TWO_ROUNDS.replace("1,1,\n", "1,1,是\n")
VOTES = [ballot(voter, "己", n, f"19:0{n}:01") for n, voter in enumerate("甲乙丙戊己庚", 2)]
PROXY = ballot("丁", "己", None, "10:00:07", 方式="托票")
NEXT_DAY = ballot("甲", "戊", 2) | {"轮次": 2, "时间": datetime(2026, 1, 7, 9, 0, 1)}


def renamed(old, new):
    header, _, players = SEVEN.partition("\n")
    return f"{header}\n{players.translate(str.maketrans(old, new))}"


@pytest.mark.parametrize(
    ("theirs", "sign"),
    [
        ({"settings": {"抽签指纹": "b" * 64}}, "抽签指纹"),
        ({"rules": "风云76"}, "本局名称"),
        ({"进程": TWO_ROUNDS.replace("2026", "2027"), "settings": {"抽签指纹": "a" * 64}}, "2027-01-06"),
        ({"名单": renamed("甲丁", "丁甲")}, "甲、丁的身份"),
        ({"名单": renamed("甲乙", "乙甲")}, "甲、乙的身份或代号"),
        ({"名单": renamed("甲乙丙丁", "子丑寅卯")}, "只有 3 人"),
    ],
)
def test_another_game_is_refused(theirs, sign):
    copies = Copies({"settings": {"抽签指纹": "a" * 64}}, theirs | {"投票": VOTES})
    with pytest.raises(UnusableError, match=f"不是同一局.*{sign}"):
        copies.merge()
    assert not copies.book.pages


def test_a_copy_from_before_the_draw_takes_nothing_but_may_give():
    undealt = {"名单": "马甲\n" + "\n".join("甲乙丙丁戊己庚"), "报道": "马甲,楼层\n甲,2"}
    with pytest.raises(UnusableError, match="请改用那一份"):
        Copies(undealt, {}).compare()
    assert len(Copies({}, undealt).compare().new) == 1


def test_a_sheet_that_cannot_be_read_does_not_pass_for_empty():
    copies = Copies({}, {"投票": VOTES})
    copies.theirs = edited(copies.theirs, [Edit("投票", 2, 4, "谁")])
    with pytest.raises(UnusableError, match=r"乙\.xlsx.*投票人"):
        copies.compare()


def test_settings_roles_wording_and_deadlines_are_shown_and_left_alone():
    theirs = {
        "settings": {"重复投票": "末次为准", "托票截止": "20点40分", "格式版本": 1},
        "名单": SEVEN.replace("戊,游侠", "戊,虾米").replace("己,游侠", "己,明蛋"),
        "进程": TWO_ROUNDS.replace("01-07", "01-08"),
    }
    copies = Copies({}, theirs)
    other = MemoryBook(copies.theirs)
    other.type("措辞", 1, 措辞="另一种说法")
    copies.theirs, before = other.sheets, copies.book.sheets
    assert [(cell.here.sheet, cell.theirs) for cell in copies.compare().differences] == [
        ("名单", "明蛋"),
        ("进程", "2026-01-08 21:00"),
        ("规则", "末次为准"),
        ("措辞", "另一种说法"),
    ]
    copies.merge()
    assert copies.book.sheets == before


def test_a_cell_that_decides_the_round_shows_in_the_other_copys_exits():
    post = {"轮次": 1, "出帖人": "花心动", "目标": "丁", "白条": "是"}
    comparison = Copies({"杀帖": [post]}, {"杀帖": [post | {"补帖时间": "11:00:03"}]}).compare()
    (tonight,) = comparison.exits
    assert (tonight.merged, tonight.theirs) == (("甲（判罚）",), ("丁（贴杀）",))
    assert "补帖时间：本表没有填" in comparison.text and "对方算出的第1轮却是：丁（贴杀）" in comparison.text


def test_a_merge_closes_no_round_and_copies_no_log():
    theirs = {"进程": f"{CLOSED}\n3,2026-01-08 21:00:00,1,1,是", "投票": VOTES, "存档": "轮次,项目,内容\n1,胜负,无"}
    copies = Copies({}, theirs)
    assert "第1轮对方已经结算" in copies.compare().text
    assert not copies.merge().situation.verdict.closed_rounds
    assert [row.get("已结算") for row in copies.book.rows("进程")] == [None] * 3
    assert "胜负" not in {row["项目"] for row in copies.book.rows("存档")}


def test_a_published_round_changes_only_once_it_is_reopened():
    copies = Copies({"进程": CLOSED, "投票": VOTES}, {"投票": [*VOTES, PROXY, NEXT_DAY]})
    acting.recompute(copies.book, EVENING)
    (held,) = copies.compare().held
    assert "已经发布" in held.reason and "撤销结算" in held.reason
    after = copies.merge().situation
    assert not after.drift and out(after)["丁"] == "自杀" and copies.book.rows("投票")[-1] == NEXT_DAY
    acting.reopen(copies.book, lambda _: True, EVENING)
    copies.merge()
    assert out(acting.resolve(copies.book, lambda _: True, EVENING).situation) == {"己": "票杀"}


def test_a_row_that_restores_a_published_result_comes_in():
    copies = Copies({"进程": CLOSED, "投票": [PROXY, *VOTES]}, {"投票": [PROXY, *VOTES]})
    acting.recompute(copies.book, EVENING)
    copies.book.type("投票", 1, **dict.fromkeys(PROXY))
    assert judged(copies.book.sheets).drift
    assert not copies.merge().situation.drift


def mended(rng, row, names):
    """The row with one cell put right, or put wrong."""
    heading = rng.choice([h for h in ("轮次", "楼层", "时间", "投票人", "票一", "目标") if row.get(h)])
    if heading == "时间":
        return row | {heading: row[heading] - timedelta(seconds=rng.choice([1, 60, 3600, 86400]))}
    if heading in ("轮次", "楼层"):
        return row | {heading: row[heading] + 1}
    return row | {heading: rng.choice([name for name in names if name != row[heading]])}


@pytest.mark.parametrize("seed", range(12))
def test_a_game_split_between_two_copies_and_corrected_comes_together_once(seed):
    rng, rules = random.Random(seed), ("诗词32", "风云76")[seed % 2]
    game = simulate(rules, seed, rounds=3, leave_open=True) | {"rules": rules}
    names = [row["马甲"] for row in game["名单"]]
    real_names = {row["代号"]: row["马甲"] for row in game["名单"]}
    ours, theirs, missing = dict(game), dict(game), {}
    for sheet in ("投票", "杀帖"):
        ours[sheet], theirs[sheet], missing[sheet] = [], [], []
        for row in game[sheet]:
            luck = rng.random()
            (missing if luck < 0.25 and row["轮次"] == 3 else ours)[sheet].append(row)
            if luck < 0.85:
                respelt = row | {"出帖人": real_names[row["出帖人"]]} if sheet == "杀帖" else row
                theirs[sheet].append(mended(rng, respelt, names) if luck > 0.7 else respelt)
        rng.shuffle(theirs[sheet])
    copies = Copies(ours, theirs, LONG_AFTER)
    before = {sheet: copies.book.rows(sheet) for sheet in missing}
    held = copies.compare().held
    copies.merge()
    for sheet, rows in missing.items():
        now, kept_back = copies.book.rows(sheet), [row for row in held if row.place.sheet == sheet]
        assert now[: len(before[sheet])] == before[sheet]
        added = {identity(row) for row in now[len(before[sheet]) :]}
        named = {identity(theirs[sheet][int(row.place.cell[1:]) - 3]) for row in kept_back}
        assert added <= set(map(identity, rows)) <= added | named
        assert sheet == "杀帖" or len(added) == len(rows)  # a ballot with a time is never in doubt here
    once = copies.book.sheets
    copies.merge()
    assert copies.book.sheets == once


def identity(row):
    return tuple(row.get(heading) for heading in ("轮次", "楼层", "时间", "投票人", "票一", "目标"))


def test_the_command_on_files(tmp_path):
    ours, theirs, stranger = (tmp_path / f"{name}.xlsx" for name in "甲乙丙")
    create(ours, sheets_of(名单=SEVEN, 进程=TWO_ROUNDS, 投票=VOTES))
    create(theirs, sheets_of(名单=SEVEN, 进程=TWO_ROUNDS, 投票=[PROXY, *VOTES]))
    fengyun("new", stranger, "--like", ours, "--start", date(2027, 1, 6))
    untouched = {path: path.read_bytes() for path in (ours, theirs)}
    assert "方式 托票" in fengyun("merge", ours, theirs, "--dry-run").out
    assert "就是本表自己" in fengyun("merge", ours, tmp_path / "." / ours.name, "-y", expect=2).err
    assert "不是同一局" in fengyun("merge", ours, stranger, "-y", expect=2).err
    assert "不存在" in fengyun("merge", ours, tmp_path / "无.xlsx", expect=2).err
    assert ours.read_bytes() == untouched[ours]
    assert "添入 1 行" in fengyun("merge", ours, theirs, "-y").out
    assert MemoryBook(FileBook(ours).read()).rows("投票") == [*VOTES, PROXY]
    assert "已合并「乙.xlsx」：添入 1 行" in sheet_text(ours, "首页")
    merged = ours.read_bytes()
    assert "一致" in fengyun("merge", ours, theirs, "-y").out
    assert (ours.read_bytes(), theirs.read_bytes()) == (merged, untouched[theirs])
