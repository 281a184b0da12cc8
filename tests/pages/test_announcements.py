"""公告 holds public facts and nothing else."""

import random
import re
from datetime import datetime, timedelta
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fengyun.engine._play.draw import Draw, Seat
from fengyun.workbook._forum.bbcode import split_post
from fengyun.workbook._pages.announcements_page import announcements_page, public_posts
from fengyun.workbook._posts.mail import Mail
from fengyun.workbook._posts.outbox import outbox
from fengyun.workbook._posts.sent_log import sent_entry
from fengyun.workbook._posts.wording import Listing, harmless
from support import acting
from support.games import NO_VOTE, OPEN_VOTE, SEVEN, MemoryBook, found, judge, judged, sheets_of, words
from support.simulation import simulate

BALLOTS = "轮次,时间,投票人,票一,方式\n1,10:00:01,甲,丁,\n1,10:01:01,乙,甲,\n1,10:02:01,丙,丁,"


def post(game, title):
    return "\n".join(next(part for part in public_posts(game) if title in part.title).plain)


def all_marked(game):
    mail = Mail(game)
    now = game.verdict.now
    notes = (sent_entry(draft.key.id, draft, mail.parts(draft), 1, now).note(now) for draft, _ in mail.public)
    return [{"轮次": note.round, "项目": note.item, "内容": note.content} for note in notes]


@settings(max_examples=30)
@given(
    st.sampled_from(["诗词32", "风云76", "非官方示例"]),
    st.integers(0, 10_000),
    st.integers(1, 4),
    st.booleans(),
    st.integers(0, 23),
)
def test_redealing_hidden_roles_changes_nothing_public(rules, seed, rounds, leave_open, hours_left):
    tables = simulate(rules, seed, rounds=rounds, leave_open=leave_open)
    now = tables["进程"][rounds - 1]["截止时间"] - timedelta(hours=hours_left)
    if seed % 3:
        seat = tables["名单"][seed % len(tables["名单"])]["马甲"]
        tables["换人"] = [{"轮次": rounds, "原马甲": seat, "新马甲": "替补", "方式": ("换人", "改名")[seed % 3 - 1]}]
    if seed % 2:  # the posts of another game went out, so there is much to correct
        tables["存档"] = all_marked(judged(sheets_of(rules, **simulate(rules, seed + 1, rounds=1)), now))
    game = judged(sheets_of(rules, **tables), now)
    verdict = game.verdict
    if verdict.ending:
        return
    # A result reveals those who went out. A post's target stays put too, since hitting him shows if he is a bomb.
    fixed = {exit.player for result in verdict.closed_rounds for exit in result.exits}
    fixed |= {p.post.target for result in verdict.rounds for p in result.posts}
    fixed |= {p.post.author for result in verdict.rounds for p in result.posts if p.backfires}
    fixed = set(map(verdict.game.players.first_name, fixed))
    rng = random.Random(seed)
    hidden = [row for row in tables["名单"] if row["马甲"] not in fixed]
    dealt = [{**seat, "马甲": row["马甲"]} for row, seat in zip(hidden, rng.sample(hidden, len(hidden)), strict=True)]
    roster = dealt + [row for row in tables["名单"] if row["马甲"] in fixed]
    rng.shuffle(roster)
    redealt = judged(sheets_of(rules, **{**tables, "名单": roster}), now)
    assert public_posts(redealt) == public_posts(game)
    assert [item for item in outbox(redealt.mail) if not item.to] == [item for item in outbox(game.mail) if not item.to]


@pytest.mark.parametrize(
    ("seed", "case"),
    list(
        enumerate(
            product(["comes", "goes", "takes a row", "changes role", "is ruled on"], ["抽签凭据", "已发", "身份"])
        )
    ),
)
def test_a_change_after_posts_went_out_does_not_show_the_role_of_whom_it_concerns(seed, case):
    """`record` is all that remembers the first roster: the draw, the opening post's mark or the start of play."""
    (change, record), rules = case, ("诗词32", "风云76")[seed % 2]
    tables, rng = simulate(rules, seed, rounds=1), random.Random(seed)
    now = tables["进程"][0]["截止时间"] + timedelta(minutes=5)
    names = (*(row["马甲"] for row in tables["名单"]), "子", "丑")
    lots = Draw("种子", names, (Seat("游侠"),) * len(names))
    proof = {"抽签凭据": lots.proof if record == "抽签凭据" else ""}

    def public(own, other):
        """The change concerns 子. 丑 has the other role, so that the first head counts are the same either way."""
        seats = [{"马甲": "丑", "身份": other}, {"马甲": "子", "身份": own}]
        book = MemoryBook(sheets_of(rules, proof, **{**tables, "名单": seats + tables["名单"]}))
        book.type("裁定", 0, 轮次=1, 裁定="免自杀", 对象="丑")
        book.type("裁定", 0, 轮次=1, 裁定="免自杀", 对象="子")
        for row in all_marked(judged(book.sheets, now)) if record == "已发" else ():
            book.type("存档", 0, **row)
        if record == "身份":
            acting.recompute(book, now)
        if change in ("goes", "takes a row"):
            book.type("名单", 2, 马甲=None, 身份=None)
            book.type("裁定", 2, 轮次=None, 裁定=None, 对象=None)
        if change in ("comes", "takes a row"):
            book.type("名单", 0, 马甲="寅", 身份=own)
            book.type("裁定", 0, 轮次=1, 裁定="免自杀", 对象="寅")
        if change == "changes role":
            book.type("名单", 1 + (own == "独刺"), 身份="剑侠")
        if change == "is ruled on":
            book.type("裁定", 0, 轮次=1, 裁定="警告", 对象="子")
        game = judged(book.sheets, now)
        assert not game.errors and game.verdict.closed_rounds
        return public_posts(game), [item for item in outbox(game.mail) if not item.to]

    another = rng.choice(["游侠", "联杀", "明蛋"])
    assert public("独刺", another) == public(another, "独刺")


def test_the_secret_settings_wait_for_the_finale():
    secrets = {"暗蛋楼层": 4321, "抽签种子": "sesame", "抽签凭据": "sesame|甲|游侠"}
    during = words(announcements_page(judge("风云76", secrets, 进程=NO_VOTE)))
    after = words(announcements_page(judge("风云76", secrets, 进程=NO_VOTE, 裁定="轮次,裁定\n1,判平")))
    assert "4321" not in during and "sesame" not in during
    assert "4321" in after and "sesame|甲|游侠" in after


def test_a_pending_proxy_changes_nothing():
    plain = judge(进程=OPEN_VOTE, 投票=BALLOTS)
    proxied = judge(进程=OPEN_VOTE, 投票=BALLOTS + "\n1,9:00:01,甲,戊,托票\n1,11:00:01,己,戊,托票")
    assert public_posts(proxied) == public_posts(plain)
    assert "己" in post(plain, "票况").split("尚未投票")[1]


def test_a_revival_waits_for_the_referee_and_does_not_name_the_author():
    def game(confirmed, now):
        posts = f"轮次,出帖人,目标,白条,确认复活\n1,甲,戊,是,{confirmed}"
        return judge(进程=OPEN_VOTE, 投票=BALLOTS, 杀帖=posts, now=datetime(2026, 1, 6, now))

    assert announcements_page(game("", 13)) == announcements_page(game("", 11)) == announcements_page(game("是", 11))
    confirmed = game("是", 13)
    assert "戊" in post(confirmed, "复活") and "甲" not in post(confirmed, "复活")
    assert "甲" in re.search("都要投票.*", post(confirmed, "投票楼"))[0]
    assert "甲 1 票" in post(confirmed, "票况")


def test_a_firework_reveals_both_and_a_plain_kill_neither():
    game = judge(进程=OPEN_VOTE, 杀帖="轮次,出帖人,目标\n1,甲,庚\n1,乙,丙")
    assert "庚是明蛋，与出帖人甲（联杀）" in post(game, "花心动")
    assert post(game, "花想容") == "【第1轮杀帖】花想容 贴 丙"
    assert "丙、庚本轮已出局，还有半票" in post(game, "投票楼")


def test_rulings_give_away_neither_their_reason_nor_who_is_behind_a_code_name():
    rulings = "轮次,裁定,对象,理由\n1,警告,花心动,甲私下串联\n1,杀帖无效,乙,乙抄袭"
    text = post(judge(进程=NO_VOTE, 杀帖="轮次,出帖人,目标\n1,乙,丁", 裁定=rulings), "结果")
    before_survivors = text.split("场上还有")[0]
    assert "给予花心动警告" in text and "花想容" in text
    assert "甲" not in before_survivors and "乙" not in before_survivors


def test_pardoning_an_author_does_not_unmask_him():
    game = judge(进程=NO_VOTE, 杀帖="轮次,出帖人,目标,白条\n1,甲,丁,是", 裁定="轮次,裁定,对象\n1,复活,甲")
    assert "甲" not in post(game, "结果").split("场上还有")[0]


def test_an_error_withholds_what_it_may_have_made_wrong():
    titles = [part.title for part in public_posts(judge(进程=OPEN_VOTE, 投票=BALLOTS + "\n1,11:00:01,赓,丁,"))]
    assert [title.split("】")[1] for title in titles] == ["第1轮投票楼", "报道楼", "开局公告"]
    assert len(public_posts(judge(投票=BALLOTS + "\n1,11:00:01,赓,丁,"))) == 2


def test_players_text_cannot_become_bbcode_or_a_field_and_no_cell_has_two_lines():
    name = "[b]丁[/b]"
    posts = [{"轮次": 1, "出帖人": "甲", "目标": name, "正文": "[img]x[/img]\r\n{目标}\t[/td]"}]
    game = judge(名单=SEVEN.replace("丁", name), 进程=NO_VOTE, 杀帖=posts)
    page = announcements_page(game)
    assert post(game, "杀帖").endswith("［b］丁［/b］\n{目标}")
    code = "".join(line for part in public_posts(game) for line in part.bbcode)
    assert "[img]" not in code and name not in code
    assert not [cell for row in page.rows for cell in row.cells if re.search("[\n\r\t]", str(cell.value))]


def test_the_referee_may_reword_a_post_and_use_bbcode():
    game = judge(进程=OPEN_VOTE, 措辞=[{"条目": "投票楼", "措辞": "第{轮次}轮\n[color=red]快投：{候选}[/color]"}])
    part = public_posts(game)[-1]
    assert part.plain == ("第1轮", "快投：丙、丁、庚、己、甲、戊、乙")
    assert part.bbcode[1].startswith("[color=red]快投")


def test_an_unknown_field_warns_and_falls_back():
    game = judge(进程=OPEN_VOTE, 措辞=[{"条目": "投票楼", "措辞": "{身份表}"}])
    assert found(game, "unknown-field")
    assert "到点即算迟到" in post(game, "投票楼")


@given(
    st.lists(st.text("风云。a[", max_size=900), max_size=6), st.integers(0, 60), st.sampled_from([1000, 2500, 10_000])
)
def test_parts_fit_the_limit_lose_nothing_and_close_their_tables(lines, rows, limit):
    cells = tuple((f"玩家{n}", "票" * (n * 7 % 50)) for n in range(rows))
    table = Listing("得票", ("马甲", "票"), cells, tuple("".join(row) for row in cells))
    lines = [harmless(line) for line in lines]
    parts = split_post(["标题", *lines, table, table], limit)
    for part in parts:
        code = "\r\n".join(part.bbcode)
        assert max(len(code.encode()), len("\r\n".join(part.plain).encode())) <= limit
        assert code.count("[table") == code.count("[/table]")
    whole = "".join(line for part in parts for line in part.plain[1:])
    assert whole == "".join(lines) + ("得票：" + "".join(table.lines)) * 2


@pytest.mark.parametrize("rules", ["诗词32", "风云76"])
def test_a_finished_game_has_every_kind_of_post(rules):
    tables = simulate(rules, 2)
    titles = " ".join(part.title for part in public_posts(judged(sheets_of(rules, **tables))))
    assert all(kind in titles for kind in ("开局公告", "第1轮结果", "杀帖", "大结局"))


def test_short_columns_keep_a_width_beside_a_long_one():
    def table(voters):
        listing = Listing("得票", ("马甲", "得票", "投票人"), (("甲", "9 票", voters),), ("",))
        return "".join(split_post(["结果", listing], 10_000)[0].bbcode)

    assert [table(voters).count("[td=12%]") for voters in ("乙", "乙、" * 30)] == [0, 2]
