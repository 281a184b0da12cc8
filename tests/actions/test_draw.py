from collections import Counter
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fengyun.engine._play.draw import draw_lots, read_proof
from fengyun.workbook._posts.wording import harmless
from support import acting
from support.games import MemoryBook, found, judged, sheets_of, words
from support.simulation import NAMES

SEED = "a long and secret seed"
ROLES = judged(sheets_of("风云76")).verdict.game.roles


def undealt(names=NAMES):
    return MemoryBook(sheets_of("风云76", 名单=[{"马甲": name} for name in names]))


def dealt(book, seed=SEED):
    assert acting.draw(book, seed=seed).done
    return {row["马甲"]: (row["身份"], row.get("代号")) for row in book.rows("名单")}


def test_every_seat_is_dealt_and_the_hidden_bombs_as_a_plain_one():
    seats = dealt(undealt()).values()
    assert Counter(role for role, _ in seats) == {"游侠": 24, "联杀": 5, "独刺": 3, "剑侠": 2, "孤杀": 1, "明蛋": 1}
    assert len({code for _, code in seats if code}) == 12


def test_the_deal_depends_on_the_seed_and_not_on_the_rosters_order():
    assert dealt(undealt()) == dealt(undealt(NAMES[::-1])) != dealt(undealt(), "another secret seed")
    assert dealt(undealt(), None) != dealt(undealt(), None)


def test_anyone_can_check_it_with_sha256_alone():
    book = undealt()
    seats = dealt(book)
    options = judged(book.sheets).verdict.game.rules
    assert sha256(options.proof.encode()).hexdigest() == options.fingerprint
    assert options.fingerprint in words(book.pages["公告"])
    seed, names, roles = options.proof.split("|")
    order = sorted(names.split(","), key=lambda name: sha256(f"{seed}|{name}".encode()).hexdigest())
    assert [":".join(filter(None, seats[name])) for name in order] == roles.split(",")


@pytest.mark.parametrize("cells", [{"身份": "游侠"}, {"代号": "破阵子"}])
def test_it_never_overwrites(cells):
    book = undealt()
    book.type("名单", 5, **cells)
    before = book.sheets
    assert not acting.draw(book).done
    assert book.sheets == before


def test_too_few_players_are_refused():
    assert "不够分" in acting.draw(undealt(NAMES[:12])).message


@given(st.lists(st.text("甲a|,:% []", min_size=1), min_size=13, max_size=16, unique=True), st.text("种|%1", min_size=1))
def test_the_proof_survives_any_names_and_a_forum_post(names, seed):
    lots = draw_lots(seed, names, ROLES)
    assert read_proof(harmless(lots.proof)) == lots


def test_drawing_again_takes_a_new_seed():
    book = undealt()
    first = dealt(book, None)
    for row in range(1, len(NAMES) + 1):
        book.type("名单", row, 身份=None, 代号=None)
    assert dealt(book, None) != first


def test_a_roster_that_departs_from_the_draw_is_warned_of_but_the_hidden_bomb_is_not():
    book = undealt()
    row = 1 + [role for role, _ in dealt(book).values()].index("游侠")
    assert "暗蛋楼层" in words(book.pages["首页"])
    book.type("名单", row, 身份="暗蛋")
    assert not found(judged(book.sheets), "deal-differs")
    book.type("名单", row, 身份="剑侠")
    assert found(judged(book.sheets), "deal-differs")


@pytest.mark.parametrize("spelling", ["抽籤種子", "抽签 种子"])
def test_the_seed_goes_into_its_own_row_however_that_is_spelt(spelling):
    book = undealt()
    row = [row.get("设置") for row in book.rows("规则")].index("抽签种子") + 1
    book.type("规则", row, 设置=spelling)
    dealt(book)
    after = judged(book.sheets)
    assert (after.errors, after.verdict.game.rules.seed) == ((), "".join(SEED.split()))
