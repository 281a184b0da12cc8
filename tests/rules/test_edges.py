"""Rules that the catalogue of cases does not reach."""

from datetime import datetime

import pytest

from support.games import NO_VOTE, ONE_VOTE, OPEN_VOTE, SEVEN, MemoryBook, found, judge, out, sheets_of

TWO_QUIET_ROUNDS = NO_VOTE + "\n2,2026-01-07 21:00:00,0,0,是"
HEAD = "轮次,楼层,时间,投票人,票一,方式\n"


def votes(**targets):
    """One ballot each, a minute apart, in the order given."""
    return HEAD + "\n".join(f"1,{n + 2},10:0{n}:01,{voter},{name}," for n, (voter, name) in enumerate(targets.items()))


ON_DING = votes(甲="丁", 乙="丁", 丙="丁", 丁="戊", 戊="丁", 己="丁", 庚="戊")
TIED = votes(甲="丁", 乙="丁", 丙="戊", 丁="戊", 戊="己")  # 己 and 庚 are still to vote


def ruling(*lines):
    return "轮次,裁定,对象,理由\n" + "\n".join(lines)


class TestRevivalByRuling:
    def test_it_cancels_a_vote_and_nobody_takes_the_place(self):
        game = judge(投票=ON_DING, 裁定=ruling("1,复活,丁"))
        assert out(game) == {}
        assert [revival.player for revival in game.verdict.rounds[0].revivals] == ["丁"]

    def test_a_victim_is_back_with_a_full_vote_and_can_be_voted_out(self):
        game = judge(投票=ON_DING, 杀帖="轮次,出帖人,目标\n1,甲,丁", 裁定=ruling("1,复活,丁"))
        assert out(game) == {"丁": "票杀"}
        assert game.verdict.rounds[0].count.tally[1].full == 2
        assert found(game, "idle-ruling")

    def test_one_out_earlier_is_back_from_the_start_and_can_be_posted(self):
        posts = "轮次,出帖人,目标\n1,甲,丙\n2,丙,戊"
        game = judge(进程=TWO_QUIET_ROUNDS, 杀帖=posts, 裁定=ruling("2,复活,丙"))
        assert game.errors == ()
        assert out(game, 2) == {"戊": "贴杀"}
        assert "丙" in game.verdict.rounds[1].after.alive

    def test_a_spared_lone_killer_takes_nobody(self):
        roster = SEVEN.replace("丁,游侠", "丁,孤杀")
        assert out(judge("风云76", 名单=roster, 投票=ON_DING, 裁定=ruling("1,复活,丁"))) == {}


class TestRulingsThatWouldForceAGuess:
    POSTS = "轮次,出帖人,目标\n1,甲,丁\n1,甲,戊"

    def test_an_author_of_two_posts_needs_an_arrow(self):
        assert found(judge(进程=NO_VOTE, 杀帖=self.POSTS, 裁定=ruling("1,杀帖无效,甲")), "ambiguous-ruling")

    @pytest.mark.parametrize("typed", ["甲→戊", "花心动 -> 戊", "甲＞戊"])
    def test_the_arrow_picks_one(self, typed):
        assert out(judge(进程=NO_VOTE, 杀帖=self.POSTS, 裁定=ruling(f"1,杀帖无效,{typed}"))) == {"丁": "贴杀"}

    @pytest.mark.parametrize("lines", [("1,判负,黑", "1,判平,"), ("1,杀帖无效,甲→丁", "1,杀帖有效,甲→丁")])
    def test_contradictions_are_errors(self, lines):
        game = judge(进程=NO_VOTE, 杀帖=self.POSTS, 裁定=ruling(*lines))
        assert found(game, "conflicting-rulings")
        assert game.verdict.ending is None


class TestMissingTimes:
    def test_floors_settle_a_tie(self):
        assert out(judge(投票=TIED + "\n1,9,,己,丁,\n1,8,,庚,戊,")) == {"丁": "票杀"}

    def test_rows_settle_it_when_no_ballot_has_a_time_or_floor(self):
        game = judge(投票="轮次,投票人,票一\n1,甲,丁\n1,乙,丁\n1,丙,戊\n1,丁,戊\n1,戊,己\n1,庚,戊\n1,己,丁")
        assert out(game) == {"丁": "票杀"}
        assert found(game, "tie-by-row")

    def test_a_tie_that_nothing_settles_is_an_error_at_the_ballot(self):
        game = judge(投票=TIED + "\n1,,,己,丁,\n1,8,11:00:01,庚,戊,")
        assert [str(error.place) for error in game.errors] == ["投票 C8"]
        assert not game.verdict.rounds[0].closed

    def test_neighbouring_floors_place_an_untimed_ballot_before_a_proxy(self):
        ballots = TIED.replace("1,6,10:04:01,戊", "1,9,10:04:01,戊") + "\n1,8,,己,丁,\n1,,19:00:01,庚,戊,托票"
        game = judge(投票=ballots)
        assert (game.errors, out(game)) == ((), {"戊": "票杀"})

    @pytest.mark.parametrize(("floor", "fate"), [(1, None), (20, "自杀")])
    def test_floors_say_whether_a_dateless_evening_ballot_was_early_or_late(self, floor, fate):
        ballots = votes(甲="丁", 乙="丁", 丙="丁", 丁="戊", 戊="丁", 己="丁") + f"\n1,{floor},21:30:05,庚,戊,"
        game = judge(投票=ballots)
        assert (game.errors, out(game).get("庚")) == ((), fate)

    def test_midnight_may_be_a_date_typed_without_its_time(self):
        assert found(judge(投票=TIED + "\n1,,2026-01-06 00:00:00,己,丁,"), "midnight")

    def test_a_ballot_from_before_its_round_is_an_error(self):
        assert found(judge(投票=ON_DING + "\n1,1,2026-01-05 20:59:59,甲,戊,"), "before-round")


class TestMissingSeconds:
    def test_they_matter_in_a_tie_within_one_minute(self):
        assert found(judge(投票=TIED + "\n1,,20:59,己,丁,\n1,,20:59:30,庚,戊,"), "no-seconds")

    def test_they_do_not_matter_a_minute_apart(self):
        assert not found(judge(投票=TIED + "\n1,,20:58,己,丁,\n1,,20:59,庚,戊,"), "no-seconds")

    @pytest.mark.parametrize(("time", "warned"), [("20:45", True), ("20:45:00", False), ("20:44", False)])
    def test_they_matter_on_an_inclusive_limit(self, time, warned):
        assert bool(found(judge("风云76", 投票=TIED + f"\n1,,{time},己,丁,托票"), "no-seconds")) is warned


class TestOpenRound:
    IOU = "轮次,出帖人,目标,白条\n1,甲,丁,是"

    def test_a_debt_is_pending_until_its_hour(self):
        before = judge(进程=OPEN_VOTE, 杀帖=self.IOU, now=datetime(2026, 1, 6, 11, 59, 59))
        after = judge(进程=OPEN_VOTE, 杀帖=self.IOU, now=datetime(2026, 1, 6, 12))
        assert (out(before), out(after)) == ({"丁": "贴杀"}, {"甲": "判罚"})

    def test_the_clock_closes_nothing_and_kills_nobody(self):
        game = judge(进程=OPEN_VOTE, 投票=TIED, now=datetime(2026, 2, 1))
        assert out(game) == {"戊": "票杀"}
        assert set(game.verdict.rounds[0].count.absent) == {"己", "庚"}

    def test_closing_a_vote_with_no_ballots_is_an_error(self):
        assert [error.code for error in judge().errors] == ["no-ballots"]

    def test_an_error_holds_up_its_round_and_later_ones_only(self):
        game = judge(进程=TWO_QUIET_ROUNDS + "\n3,2026-01-08 21:00:00,0,0,是", 杀帖="轮次,出帖人,目标\n2,甲,无名氏")
        assert [result.closed for result in game.verdict.rounds] == [True, False]


class TestTexts:
    POEM = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"  # 王之涣

    def post(self, rules="诗词32", roster=SEVEN, **cells):
        return judge(rules, 名单=roster, 进程=NO_VOTE, 杀帖=[{"轮次": 1, "出帖人": "甲", "目标": "丁", **cells}])

    def test_a_makeup_that_needs_its_title_to_be_long_enough_stands_with_a_warning(self):
        text = "《登鹳雀楼三首》\n" + "\n".join([self.POEM] * 3) + "\n花花花花花，花花花花花。"
        game = self.post(白条="是", 补帖时间="11:00:01", 补帖正文=text)
        assert out(game) == {"丁": "贴杀"}
        assert "连标题" in found(game, "short-text")[0].problem

    def test_a_makeup_with_no_time_is_not_guessed(self):
        assert found(self.post(白条="是", 补帖正文="花" * 80), "missing-time")

    @pytest.mark.parametrize(("text", "fate"), [("花，" * 500, {"丁": "贴杀"}), ("花 " * 999, {"甲": "自杀"})])
    def test_prose_counts_everything_but_white_space(self, text, fate):
        assert out(self.post("风云76", 白条="是", 补帖时间="11:00:01", 补帖正文=text)) == fate

    def test_a_rewrite_that_repeats_the_original(self):
        game = self.post(正文=self.POEM * 3, 举报时间="10:00:01", 重写时间="11:00:01", 重写正文=self.POEM * 4)
        assert [str(finding.place) for finding in found(game, "repeated-text")] == ["杀帖 K3"]

    def test_signature(self):
        assert found(self.post(正文=self.POEM), "unsigned")
        assert not found(self.post(正文=self.POEM + "\n——花心動"), "unsigned")

    def test_too_many_faults_warn_and_expel_nobody(self):
        game = self.post(正文="白云依山尽，黄水入海流。欲穷千里目，更上一层台。")
        assert found(game, "metre")
        assert out(game) == {"丁": "贴杀"}

    def test_the_prose_edition_checks_no_metre(self):
        assert self.post("风云76", 正文=self.POEM).verdict.verse == ()

    @pytest.mark.parametrize(
        ("names", "warned"), [("乙丙丁戊己庚辛辛辛", False), ("乙丙丁戊己庚辛辛", True), ("甲丙丁戊己庚辛辛辛", True)]
    )
    def test_the_lone_killers_list_needs_eight_names_and_a_killer_matching_the_longest_first(self, names, warned):
        roster = SEVEN.replace("甲,联杀,花心动", "甲,孤杀,") + "\n辛,游侠,\n辛辛,游侠,"
        assert bool(found(self.post("风云76", roster, 正文=names), "name-list")) is warned


class TestQuotas:
    SCHEDULE = "轮次,截止时间,每人票数,票出人数,联杀帖,独刺帖,剑帖,决胜轮,已结算\n1,2026-01-06 21:00:00,0,0,1,1,0,,是"
    TWO = "轮次,出帖人,目标\n1,甲,丁\n1,乙,戊"

    def test_killers_inherit_the_quota_of_assassins_who_are_gone(self):
        game = judge(进程=self.SCHEDULE, 杀帖=self.TWO)
        assert not found(game, "over-quota") and not found(game, "unused-quota")

    def test_not_while_an_assassin_lives(self):
        game = judge(名单=SEVEN + "\n辛,独刺,", 进程=self.SCHEDULE, 杀帖=self.TWO)
        assert found(game, "over-quota") and found(game, "unused-quota")

    def test_no_post_in_a_deciding_round_is_left_to_the_referee(self):
        game = judge(进程=self.SCHEDULE.replace(",,是", ",是,是"))
        assert out(game) == {}
        assert "五.10" in found(game, "unused-quota")[0].remedy


class TestSignUps:
    def owed(self, rows):
        game = judge(
            进程=OPEN_VOTE, 名单="马甲,身份\n甲,联杀\n丁,游侠", 报道="马甲,时间,已编辑,举报时间\n甲,,,\n" + rows
        )
        return [finding.problem for finding in found(game, "sign-up-owed")]

    def test_an_edited_report_must_be_posted_again(self):
        assert "编辑过" in self.owed("丁,,是,")[0]
        assert self.owed("丁,,是,\n丁,,,") == []

    def test_a_complaint_leaves_twelve_hours(self):
        complained = "丁,,,2026-01-04 10:00:00"
        assert "1月4日 22:00" in self.owed(complained)[0]
        assert self.owed(complained + "\n丁,2026-01-04 21:59:00,,") == []
        assert "迟" in self.owed(complained + "\n丁,2026-01-04 22:00:01,,")[0]


def test_an_expired_bomb_is_shown_as_a_former_one():
    schedule = NO_VOTE + "".join(f"\n{n},2026-01-{n + 5:02} 21:00:00,0,0,是" for n in range(2, 6))
    (exit,) = judge(进程=schedule, 杀帖="轮次,出帖人,目标\n5,甲,庚").verdict.rounds[4].exits
    assert exit.role == "游侠（原明蛋）"


def test_the_result_says_when_a_default_decided_and_only_then():
    assert judge(投票=ON_DING).verdict.rounds[0].defaults == ()
    changed_mind = TIED + "\n1,7,11:00:01,己,丁,\n1,8,11:01:01,庚,己,\n1,9,11:02:01,己,戊,"
    (note,) = judge(进程=ONE_VOTE, 投票=changed_mind).verdict.rounds[0].defaults
    assert note == "◇ 规则未写明：「重复投票」现为「首次为准」；若改为「末次为准」，丁不出局，戊会出局。"


@pytest.mark.parametrize("deadline", ["2026-01-06 20:30:00", "2026-01-07 00:30:00"])
def test_the_rules_hours_keep_their_day_when_the_deadline_moves(deadline):
    schedule = ONE_VOTE.replace("2026-01-06 21:00:00", deadline)
    game = judge(进程=schedule, 投票=HEAD + "1,,2026-01-06 15:00:05,庚,丁,托票\n1,,2026-01-06 20:41:00,己,丁,托票")
    assert ("庚" in out(game), "己" in out(game)) == (False, True)


def test_two_ballots_differ_if_their_counted_names_do():
    assert found(judge(投票="轮次,时间,投票人,票一,票二\n1,10:00:01,庚,戊,己\n1,11:00:01,庚,己,戊"), "repeat-ballot")


def test_ballots_that_cannot_count_force_no_guess():
    assert judge(进程=NO_VOTE, 投票=HEAD + "1,,21:30:05,甲,,").errors == ()
    victim = judge("风云76", 杀帖="轮次,出帖人,目标\n1,甲,己", 投票=TIED + "\n1,9,11:00:01,己,,")
    assert victim.errors == ()


def test_without_an_iou_either_text_pays_a_complaint():
    posts = "轮次,出帖人,目标,举报时间,补帖时间,重写时间\n1,甲,丁,8:00:01,11:00:01,13:00:01"
    assert out(judge(进程=NO_VOTE, 杀帖=posts)) == {"丁": "贴杀"}


def test_the_list_of_names_ignores_the_signature_and_respects_spaces():
    roster = "马甲,身份,代号\n孤,孤杀,破阵子\n甲,联杀,\n" + "\n".join(
        f"{n},游侠," for n in ["子", "江上", "数峰", "江上数峰", "听雨", "雨打芭蕉"]
    )
    post = [{"轮次": 1, "出帖人": "孤", "目标": "子", "正文": "甲在江上 数峰之间，夜听雨打芭蕉。——破阵子"}]
    (finding,) = found(judge("风云76", 名单=roster, 进程=NO_VOTE, 杀帖=post), "name-list")
    assert "4 个（数峰、江上、甲、雨打芭蕉）" in finding.problem


def test_an_edition_with_no_role_in_a_union_announces_none():
    roles = [{**role, "联合": None} for role in MemoryBook(sheets_of()).rows("身份")]
    result = judge(settings={"第几轮后必联合": 1}, 身份=roles, 进程=NO_VOTE).verdict.rounds[0]
    assert result.alliances == () and not result.after.black_united
