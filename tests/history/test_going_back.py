"""Undo, restore and `older-copy`, on a game in memory whose history is on disk."""

import random
from datetime import date, datetime, time
from functools import partial

import pytest

from fengyun.workbook._actions import drop_players, going_back, redraw
from fengyun.workbook._actions.looking_back import offers
from fengyun.workbook._actions.outcome import applied
from fengyun.workbook._errors import UnusableError
from fengyun.workbook._journal.entries import Provenance, Sent
from fengyun.workbook._merging.merge_plan import plan_merge
from fengyun.workbook._sheets.filled_rows import records
from fengyun.workbook._sheets.grid import Edit, Grid
from fengyun.workbook._sheets.reverting import plain
from fengyun.workbook._sheets.schema import BALLOTS, PASTE_FIRST_ROW
from fengyun.workbook._situation.situation import situation_of
from fengyun.workbook._storage.clipboard import Copied
from fengyun.workbook._storage.kept_states import History
from support import acting
from support.games import sheets_of
from support.outbox import FIRST_VOTE, TEN, THREE_ROUNDS, Referee, ballots
from support.poems import CLIMBING
from support.simulation import NAMES

PLAYERS = "甲乙丙丁戊己庚辛壬癸"
UNDEALT = [{"马甲": name} for name in NAMES[:32]]


class Keeping(Referee):
    def __init__(self, folder, **tables):
        super().__init__(**tables)
        self.path, self.asked = folder / "局.xlsx", []

    @property
    def game(self):
        return situation_of(self.sheets, self.path, self.now)

    @property
    def inputs(self):
        return {name: grid.rows for name, grid in plain(self.sheets).items() if name != "存档"}

    @property
    def alarms(self):
        return {finding.code for finding in self.game.alarms}

    @property
    def history(self):
        return {state.label.title: state.id for state, _ in reversed(list(offers(self.game)))}

    def keep(self, label, sheets):
        History(self.path).add(label, sheets)

    def run(self, action, *answers, **named):
        left = list(answers)

        def confirm(question):
            self.asked.append(question)
            return left.pop(0) if left else True

        return acting.run(self, partial(action, **named), self.now, confirm)

    def undo(self):
        return self.run(going_back.undo)

    def restore(self, title):
        assert self.run(going_back.restore, id=self.history[title]).done

    def proxy(self, voter, name):
        return acting.enter(self, BALLOTS, {"轮次": "1", "投票人": voter, "票一": name, "方式": "托票"}, bool, self.now)

    def take(self, voter, name, clock="20:30:09"):
        table = Copied(text=f"投票人\t票一\t时间\n{voter}\t{name}\t2026-01-06 {clock}")
        return acting.import_ballots(self, self.now, [table])

    def votes(self):
        return [row["投票人"] + row["票一"] for row in self.rows("投票")]

    def reverse_ballots(self):
        rows = self.sheets["投票"].rows
        top, filled = {n: rows[n] for n in rows if n < 3}, [rows[n] for n in rows if n >= 3]
        self.sheets = {**self.sheets, "投票": Grid(top | dict(enumerate(reversed(filled), 3)))}


def act_at_random(referee, rng):
    voter, name = rng.sample(PLAYERS, 2)
    mark = rng.choice(records(referee.sheets, BALLOTS)).mark
    actions = [
        lambda: referee.proxy(voter, name),
        lambda: referee.take(voter, name, f"20:{rng.randrange(60):02}:09"),
        lambda: acting.amend(referee, BALLOTS, mark, {"票一": name, "票三": voter}, bool, referee.now),
        lambda: acting.remove(referee, BALLOTS, mark, bool, referee.now),
        lambda: acting.resolve(referee, bool, referee.now),
        lambda: acting.reopen(referee, bool, referee.now),
        lambda: acting.resolve_again(referee, bool, referee.now),
        lambda: acting.acknowledge(referee, bool, referee.now),
        lambda: acting.adjust_schedule(referee, bool, referee.now),
        lambda: [acting.mark_sent(referee, item.id, referee.now) for item in referee.due[:1]],
        lambda: referee.run(going_back.restore, id=rng.choice([*referee.history.values(), "1"])),
        referee.undo,
    ]
    try:
        rng.choice(actions)()
    except UnusableError:
        assert referee.game.verdict  # a refusal leaves a game


@pytest.mark.parametrize("seed", range(10))
def test_random_actions_all_undone_leave_the_inputs_as_they_were(tmp_path, seed):
    rng, referee = random.Random(seed), Keeping(tmp_path, 投票=FIRST_VOTE)
    inputs = referee.inputs
    for _ in range(10):
        act_at_random(referee, rng)
    sent = referee.game.reading.journal.of(Sent)
    while referee.undo().done:
        assert "older-copy" not in referee.alarms
    after = referee.game
    assert referee.inputs == inputs
    assert after.reading.journal.of(Sent) == sent
    assert not (after.reading.journal.published or after.verdict.game.history.reads or after.acknowledged)


def test_undo_says_what_it_takes_back_and_goes_further_each_time(tmp_path):
    referee = Keeping(tmp_path)
    referee.proxy("甲", "丁"), referee.take("乙", "丁")
    assert not referee.run(going_back.undo, False).done and referee.votes() == ["甲丁", "乙丁"]
    assert "21:02 导入第1轮的票" in referee.asked[-1] and "「投票」去掉 1 行" in referee.asked[-1]
    assert referee.undo().done and referee.votes() == ["甲丁"] and not referee.game.verdict.game.history.reads
    assert referee.undo().done and referee.votes() == []
    assert "没有可以撤销的" in referee.undo().message


def test_undo_keeps_what_was_typed_since_wherever_the_rows_were_sorted(tmp_path):
    referee = Keeping(tmp_path, 投票=FIRST_VOTE[:2])
    acting.remove(referee, BALLOTS, records(referee.sheets, BALLOTS)[0].mark, bool, referee.now)
    referee.proxy("丙", "丁")
    referee.type("投票", 0, 轮次=1, 投票人="戊", 票一="己")
    referee.reverse_ballots()
    assert referee.undo().done and referee.votes() == ["戊己", "乙癸"]
    assert referee.undo().done and referee.votes() == ["戊己", "乙癸", "甲癸"]


@pytest.mark.parametrize("typed", [{"票一": "戊"}, {"备注": "问过本人"}])
def test_undo_refuses_to_lose_typing_in_its_own_row(tmp_path, typed):
    referee = Keeping(tmp_path)
    referee.proxy("甲", "丁")
    referee.type("投票", 1, **typed)
    inputs = referee.inputs
    assert "「投票」表第 3 行后来又改过" in referee.undo().message and referee.inputs == inputs


def test_undo_refuses_once_a_column_has_moved(tmp_path):
    referee = Keeping(tmp_path, 投票=FIRST_VOTE[:2])
    acting.remove(referee, BALLOTS, records(referee.sheets, BALLOTS)[0].mark, bool, referee.now)
    shifted = {n: {column + 1: value for column, value in row.items()} for n, row in referee.inputs["投票"].items()}
    referee.sheets = {**referee.sheets, "投票": Grid(shifted)}
    assert "列后来动过" in referee.undo().message


def test_an_undone_import_gives_back_its_paste(tmp_path):
    referee = Keeping(tmp_path)
    referee.write([Edit("粘贴", PASTE_FIRST_ROW, 1, "2026-01-06 20:30:09 甲 投给 丁")], [])
    inputs = referee.inputs
    acting.import_ballots(referee, referee.now)
    assert referee.votes() == ["甲丁"] and referee.undo().done and referee.inputs == inputs


@pytest.mark.parametrize("told", [False, True])
def test_a_draw_that_has_gone_out_is_undone_only_after_saying_so(tmp_path, told):
    referee = Keeping(tmp_path, 名单=UNDEALT, now=datetime(2026, 1, 5, 10))
    acting.draw(referee, referee.now)
    if told:
        acting.mark_sent(referee, next(item.id for item in referee.due if item.to), referee.now)
    referee.type("名单", 1, 别名="小雨")
    assert referee.undo().done and ("已经发出去了" in referee.asked[-1]) == told
    assert not referee.game.reading.roster.dealt and referee.rows("名单")[0]["别名"] == "小雨"


def test_an_undone_close_that_nobody_saw_leaves_no_trace_in_the_outbox(tmp_path):
    referee = Keeping(
        tmp_path, 投票=FIRST_VOTE, 杀帖="轮次,出帖人,目标\n1,甲,庚", 进程=THREE_ROUNDS.replace("0,0", "1,0")
    )
    due = referee.due
    assert due and referee.close().undo().done and referee.due == due


@pytest.mark.parametrize(("mended", "owed"), [(False, []), (True, ["更正"])])
def test_going_back_past_a_sent_result_brings_a_correction_or_nothing(tmp_path, mended, owed):
    referee = Keeping(tmp_path, 投票=FIRST_VOTE).close()
    referee.send_all()
    while referee.undo().done:
        assert "结果" not in referee.genres
    assert "结果已经发出" in referee.asked[-1] and not referee.game.verdict.closed_rounds
    if mended:
        referee.type("投票", 1, 票一="辛")
    assert referee.close().genres == owed


def test_a_fact_outlives_going_back_unless_its_kind_says_otherwise(tmp_path):
    referee = Keeping(tmp_path)
    referee.run(applied, edits=[Edit("名单", 3, 4, "小甲")], entries=[Provenance(9, "外面的事")])
    assert referee.undo().done and referee.game.reading.journal.last(Provenance).text == "外面的事"


def test_a_restore_brings_back_a_deleted_row_and_can_itself_be_undone(tmp_path):
    referee = Keeping(tmp_path, 投票=FIRST_VOTE).close()
    closed = referee.inputs, referee.game.verdict.game.history.published
    referee.reopen()
    referee.type("投票", 1, **dict.fromkeys(FIRST_VOTE[0]))
    typed = referee.inputs
    assert "「投票」添回 1 行（1 甲 癸）。" in next(offers(referee.game)).changes
    referee.restore("结算第1轮")
    assert (referee.inputs, referee.game.verdict.game.history.published) == closed
    assert referee.undo().done and referee.inputs == typed and not referee.game.reading.journal.published


def test_odd_values_come_back_meaning_the_same(tmp_path):
    odd = [{"轮次": 1.0, "时间": time(20, 30, 5), "投票人": "甲", "票一": "丁", "作废": True, "备注": date(2026, 1, 6)}]
    referee = Keeping(tmp_path, 投票=odd)
    ballots_before = referee.game.verdict.game.ballots
    acting.remove(referee, BALLOTS, records(referee.sheets, BALLOTS)[0].mark, bool, referee.now)
    referee.undo()
    assert referee.game.verdict.game.ballots == ballots_before


def test_old_states_go_but_the_closes_stay(tmp_path):
    rounds = "轮次,截止时间,每人票数,票出人数\n" + "\n".join(f"{n},2026-01-0{5 + n} 21:00:00,0,0" for n in (1, 2, 3, 4))
    referee = Keeping(tmp_path, 进程=rounds)
    for number in (1, 2, 3):
        referee.type("名单", 1, 备注=f"第{number}轮")
        referee.close()
    titles = [state.label.title for state in History(referee.path).states()]
    assert titles == ["结算第3轮", "在表格里改过", "结算第2轮", "结算第1轮", "最早的样子"]
    assert referee.undo().done and "没有可以撤销的" in referee.undo().message


@pytest.fixture
def overwritten(tmp_path):
    """Round 1 was closed and its result sent. Then a copy from before its last ballot landed on the file."""
    referee = Keeping(tmp_path, 投票=FIRST_VOTE[:-1])
    older = referee.sheets
    referee.take("壬", "辛")
    referee.close().send_all()
    referee.sheets = older
    return referee


def test_an_older_copy_is_an_alarm_through_later_writes_until_it_is_restored(overwritten):
    overwritten.proxy("庚", "丁")
    assert "older-copy" in overwritten.alarms and not overwritten.undo().done
    assert acting.take_step(overwritten, bool, overwritten.now).done
    assert overwritten.game.verdict.closed_rounds and not overwritten.due and "older-copy" not in overwritten.alarms


def test_an_older_copy_can_be_merged_with_what_it_displaced(overwritten):
    overwritten.type("裁定", 0, 轮次=1, 裁定="判出局", 对象="庚")
    assert overwritten.run(going_back.recover, False, True).done and "older-copy" not in overwritten.alarms
    assert "壬辛" in overwritten.votes() and overwritten.rows("裁定")
    assert "更正" in overwritten.close().genres and "结果" not in overwritten.genres


def test_an_older_copy_can_be_acknowledged(overwritten):
    acting.acknowledge(overwritten, bool, overwritten.now)
    overwritten.proxy("庚", "丁")
    assert "older-copy" not in overwritten.alarms


def test_a_lost_archive_comes_back_with_a_restore(tmp_path):
    referee = Keeping(tmp_path, 投票=FIRST_VOTE).close()
    referee.send_all()
    referee.sheets = {name: grid for name, grid in referee.sheets.items() if name != "存档"}
    assert referee.run(going_back.recover).done and not referee.alarms and not referee.due


def test_another_game_under_the_same_name_is_left_in_peace(overwritten):
    others = TEN.translate(str.maketrans(PLAYERS, "子丑寅卯辰巳午未申酉"))
    overwritten.sheets = sheets_of(名单=others, 进程=THREE_ROUNDS, 投票=ballots(1, {"子": "丑"}))
    assert "older-copy" not in overwritten.alarms and not overwritten.undo().done
    assert "结算第1轮" not in overwritten.history
    with pytest.raises(UnusableError, match="另一局"):
        overwritten.run(going_back.restore, id="3")


@pytest.mark.parametrize("told", [False, True])
def test_an_undone_reclosing_puts_the_first_result_back_on_record(tmp_path, told):
    referee = Keeping(tmp_path, 投票=FIRST_VOTE).close()
    if told:
        referee.send_all()
    published = referee.game.verdict.game.history.published
    referee.type("投票", 1, 票一="辛")
    acting.resolve_again(referee, bool, referee.now)
    assert referee.game.verdict.game.history.published != published
    assert "重新结算到第1轮" in referee.undo().message and "published-differs" in referee.alarms
    referee.type("投票", 1, 票一="癸")
    assert referee.game.verdict.game.history.published == published and referee.genres.count("结果") == (not told)


def test_an_undone_merge_can_be_made_again_and_what_the_other_sent_stays_sent(tmp_path):
    ours, theirs = (Keeping(tmp_path / name, 投票=FIRST_VOTE[:-1]) for name in ("我", "他"))
    ours.path.parent.mkdir(), theirs.path.parent.mkdir()
    theirs.proxy("壬", "辛")
    theirs.close().send_all()
    plan = plan_merge(ours.game, theirs.game)
    ours.run(applied, edits=plan.edits, entries=plan.entries)
    assert "合并另一份" in ours.undo().message and "壬辛" not in ours.votes()
    assert ours.game.reading.journal.sent == theirs.game.reading.journal.sent
    assert len(plan_merge(ours.game, theirs.game).comparison.new) == 1


def test_a_second_draw_is_kept_for_good_and_can_be_undone(tmp_path):
    referee = Keeping(tmp_path, 名单=UNDEALT, now=datetime(2026, 1, 5, 10))
    acting.draw(referee, referee.now)
    first = referee.inputs
    assert referee.run(redraw).done and next(History(referee.path).states()).label.for_good
    assert "重新抽签" in referee.undo().message and referee.inputs == first and not referee.alarms


def test_players_of_an_undone_import_are_not_taken_for_dropped_ones(tmp_path):
    referee = Keeping(tmp_path, 名单=UNDEALT[:1], now=datetime(2026, 1, 4, 12))
    poem = "".join(CLIMBING.split())
    start, thread = referee.inputs, Copied(text=f"楼层\t时间\t马甲\t正文\n2\t2026-01-04 10:00:05\t新人\t{poem}")
    for _ in range(2):
        acting.import_sign_ups(referee, referee.now, [thread])
        assert referee.run(drop_players, names=["新人"]).done
        assert referee.undo().done and "新人" in referee.game.reading.roster.players
        assert referee.undo().done and referee.inputs == start
