"""From an empty roster to the draw, and a player who comes or goes after it."""

from datetime import datetime
from functools import partial

import pytest

from fengyun.workbook import _actions
from fengyun.workbook._storage.clipboard import Copied
from support import acting
from support.forum import saved
from support.games import MemoryBook, found, sheets_of
from support.outbox import Referee
from support.simulation import NAMES

EVE = datetime(2026, 1, 4, 12)
PROSE = "江湖夜雨十年灯。" * 80  # the line is 黄庭坚's


class Opener(Referee):
    def __init__(self, heads, rules="诗词32", settings=None, now=EVE, signed_up=0):
        roster = [{"马甲": name} for name in NAMES[:heads]]
        sign_ups = [{"楼层": floor, **row} for floor, row in enumerate(roster[:signed_up], 2)]
        MemoryBook.__init__(self, sheets_of(rules, settings, 名单=roster, 报道=sign_ups))
        self.now = now

    def do(self, action=_actions.take_step, yes=True, **named):
        """Gives the questions that were asked."""
        asked = []
        acting.run(self, partial(action, **named), self.now, lambda text: asked.append(text) or yes)
        return "\n".join(asked)

    def paste(self, names):
        posts = [(n, name, f"2026-1-4 10:{n:02}:30", name + PROSE) for n, name in enumerate(names, 2)]
        page = Copied(text="", html=saved((1, "哨子", "2026-1-4 09:00:01", "报道楼"), *posts))
        return acting.import_either(self, self.now, [page]).message

    @property
    def players(self):
        return list(self.game.reading.roster.players)


def test_a_clean_draw_takes_one_yes_and_a_no_changes_nothing():
    referee = Opener(32, signed_up=32)
    asked = referee.do(yes=False)
    assert "黑方 8 人：联杀 5、独刺 3" in asked and "白方 24 人" in asked and "注意" not in asked
    assert not referee.game.reading.roster.dealt
    assert referee.do() == asked and referee.game.reading.roster.dealt


def test_a_lopsided_draw_gives_the_usual_share_and_then_offers_a_schedule_that_the_opening_announces():
    referee = Opener(13, now=datetime(2026, 1, 5, 22), signed_up=13)
    asked = referee.do()
    assert "白方 5 人" in asked and "黑方该是 3 人" in asked and "把进程改成这样" in asked
    assert "进程调整" not in referee.genres


@pytest.mark.parametrize(
    ("heads", "hour", "said", "unsaid"),
    [
        (25, 22, "抽签", "私信"),
        (26, 20, "1月6日 20 点", "发不出去"),
        (26, 22, "第2轮的约帖（1月6日 21:00）都会发不出去", "不耽误"),
    ],
)
def test_the_boards_daily_limit_is_told_where_it_bites(heads, hour, said, unsaid):
    asked = Opener(heads, now=datetime(2026, 1, 5, hour)).do(_actions.draw, yes=False)
    assert said in asked and unsaid not in asked


def test_a_first_day_in_the_past_is_asked_about_and_can_be_put_off():
    referee = Opener(32, now=datetime(2026, 1, 9, 12))
    assert "已经过了" in referee.do(yes=False)
    assert "推迟 4 天" in referee.do(_actions.postpone)
    assert [round.deadline.day for round in referee.game.reading.schedule.rounds] == list(range(10, 16))
    assert "注意" not in referee.do(yes=False)


def test_the_next_step_drops_the_absent_then_asks_for_the_floor_then_draws():
    referee = Opener(36, "风云76", signed_up=33)
    assert "、".join(NAMES[33:]) in referee.do() and referee.players == NAMES[:33]
    referee.send_all()
    assert referee.game.step.do == "set-up"
    referee.set_rule("暗蛋楼层", 9)
    assert "给这 33 人抽签" in referee.do()


def test_a_typed_roster_gets_its_sign_up_thread_and_an_early_draw_still_gets_its_hidden_role():
    referee = Opener(36, "风云76", {"暗蛋楼层": 3})
    assert [item.key.genre for item in referee.send_all()] == ["报道楼"] and referee.game.step.do == "roster"
    referee.do(_actions.draw)
    referee.now = datetime(2026, 1, 5, 21, 5)
    referee.send_all()
    assert referee.game.step.do == "roster" and "暗蛋" in referee.game.step.text
    referee.paste(NAMES)
    assert referee.game.step.do == "posts" and found(referee.game, "hidden-bomb")


def test_nobody_is_offered_for_dropping_while_most_are_still_to_sign_up():
    assert Opener(32, signed_up=5).game.step.do == "roster"


@pytest.mark.parametrize("with_his_sign_up", [False, True])
def test_a_dropped_player_stays_off_the_roster_until_he_is_put_back(with_his_sign_up):
    referee = Opener(0)
    referee.paste(NAMES[:3])
    referee.type("名单", 2, 马甲=None)
    if with_his_sign_up:
        referee.type("报道", 2, **dict.fromkeys(referee.rows("报道")[1]))
    assert "没有再添" in referee.paste(NAMES[:4])
    assert referee.players == [NAMES[0], *NAMES[2:4]] and not referee.game.alarms
    referee.do(_actions.add_players, text=NAMES[1])
    referee.paste(NAMES[:4])
    assert len(referee.game.verdict.game.sign_ups) == 4


@pytest.mark.parametrize(
    "text",
    [
        "1. 甲一\n2. Li Bai\n3. 007",
        "1\t甲一\r\n2\tLi Bai\r\n3\t007",
        "序号 马甲\n1、甲一 2、Li Bai ③007",
        "@甲一　Li Bai，007 甲一",
    ],
)
def test_a_pasted_list_is_shown_as_read(text):
    referee = Opener(0)
    assert "「甲一」「Li Bai」「007」" in referee.do(_actions.add_players, text=text)
    assert referee.players == ["甲一", "Li Bai", "007"]


def test_a_ready_made_role_is_added_by_name_or_finished_by_the_next_step():
    referee = Opener(32, signed_up=32)
    assert "第2、3、4、5、6轮有狙帖" in referee.do(_actions.add_role, name="狙击")
    referee.type("身份", 0, 身份="医生", 阵营="白", 人数=1)
    assert "用不上" in referee.do(_actions.draw, yes=False)
    assert "医帖" in referee.do() and referee.game.step.do == "draw"


@pytest.mark.parametrize("cells", [{"马甲": "后来人"}, {"马甲": "后来人", "身份": "独刺"}, None])
def test_a_change_of_players_after_the_draw_leads_to_a_new_one(cells):
    referee = Opener(14)
    referee.do(_actions.draw)
    referee.send_all()
    referee.type("名单", 0 if cells else 1, **cells or dict.fromkeys(["马甲", "身份", "代号"]))
    assert referee.game.alarms and "重新抽签" in referee.do()
    assert not referee.game.alarms
    (correction,) = (item for item in referee.due if not item.to and item.key.genre == "更正")
    assert referee.game.verdict.game.rules.fingerprint in correction.text and "重新抽签" in correction.text


def test_a_late_sign_up_is_known_for_one_and_he_joins_by_a_new_draw():
    referee = Opener(14)
    referee.do(_actions.draw)
    assert "不是投票" not in referee.paste(["后来人"])
    assert "添玩家" in found(referee.game, "left-out")[0].message
    assert "给这 15 人重新抽签" in referee.do(_actions.add_players, text="后来人")
    referee.paste(["后来人"])
    assert not referee.game.alarms


def test_there_is_no_new_draw_once_play_has_begun():
    referee = Referee(杀帖="轮次,出帖人,目标\n1,甲,庚")
    for action in (_actions.redraw, _actions.postpone, partial(_actions.add_players, text="子")):
        assert not acting.run(referee, action, referee.now).done


def test_a_latecomer_to_a_game_dealt_by_hand_is_critical_once_the_opening_is_out():
    referee = Referee(now=EVE)
    referee.type("名单", 0, 马甲="子", 身份="游侠")
    assert not referee.game.alarms
    referee.send_all()
    referee.type("名单", 0, 马甲="丑", 身份="游侠")
    assert [finding.code for finding in referee.game.alarms] == ["roster-differs"]
