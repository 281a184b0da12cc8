"""私信, 首页, 检查, 结果 and 态势."""

from datetime import datetime

from fengyun.engine._advice.todo import tasks
from fengyun.engine._model.findings import Place
from fengyun.workbook._pages.all_pages import all_pages
from fengyun.workbook._posts.outbox import outbox
from support.games import NO_VOTE, OPEN_VOTE, SEVEN, judge, judged, sheets_of, words

ROSTER = """马甲,身份,代号
甲,联杀,南乡子
乙,联杀,采桑子
丙,独刺,虞美人
丁,孤杀,破阵子
戊,暗蛋,长相思
己,游侠,
庚,明蛋,满庭芳
辛,剑侠,沁园春"""
TIE = """轮次,时间,投票人,票一,方式
1,10:00:01,甲,丁,
1,10:01:01,乙,丁,
1,10:02:01,丙,戊,
1,10:03:01,丁,戊,
1,10:04:01,戊,丁,版面"""


def page(game, name):
    return next(page for page in all_pages(game, "") if page.name == name)


def notices(game, heading):
    return {"、".join(item.to): item.text for item in outbox(game.mail) if item.title.startswith(heading)}


def test_a_role_notice_names_only_those_whom_the_role_knows():
    texts = notices(judge("风云76", 名单=ROSTER, 进程=OPEN_VOTE), "身份通知")
    known = {to: {name for name in texts if name != to and name in text} for to, text in texts.items()}
    assert {to: names for to, names in known.items() if names} == {"甲": {"乙"}, "乙": {"甲"}, "丁": {"甲", "乙"}}


def test_the_hidden_bombs_notice_is_a_plain_players():
    texts = notices(judge("风云76", 名单=ROSTER, 进程=OPEN_VOTE), "身份通知")
    assert texts["戊"].replace("戊", "己") == texts["己"]


def test_a_request_for_posts_names_no_other_writer():
    schedule = "轮次,截止时间,每人票数,票出人数,杀刺帖\n1,2026-01-06 21:00:00,1,1,2"
    texts = notices(judge("风云76", 名单=ROSTER, 进程=schedule), "第1轮约帖")
    assert set(texts) == {"丙", "甲、乙"}
    assert all("1 篇" in text and not set(text) & set("甲乙丙") for text in texts.values())


def test_unions_are_notified_when_due_and_the_lone_killer_only_once_he_is_out():
    game = judge(
        "风云76",
        {"联合所需出局数": 1},
        名单=ROSTER,
        进程=NO_VOTE + "\n2,2026-01-07 21:00:00,0,0,是\n3,2026-01-08 21:00:00,0,0,",
        裁定="轮次,裁定,对象\n1,判出局,甲\n2,判出局,丁",
    )
    first = notices(game, "第1轮后的联合通知")
    assert list(first) == ["丙、甲、乙", "庚、辛"]
    assert "丁" not in "".join(first.values())
    assert list(notices(game, "第2轮后的联合通知")) == ["丙、丁、甲、乙"]


def test_the_to_do_list_has_debts_targets_and_non_voters_with_their_deadlines():
    game = judge(
        进程="轮次,截止时间,每人票数,票出人数,联杀帖,剑帖\n1,2026-01-06 21:00:00,1,1,2,1",
        杀帖="轮次,出帖人,目标,白条,举报时间\n1,甲,丁,是,\n1,乙,戊,,10:00:01",
        now=datetime(2026, 1, 6, 11),
    )
    todo = [(task.topic, task.due and task.due.hour) for task in tasks(game.verdict)]
    assert todo == [("贴杀人选", None), ("补白条", 12), ("重写", 20), ("未投票", 21)]
    assert "1月6日 12:00" in words(page(game, "首页"))


def test_a_new_workbook_has_no_findings_and_says_where_to_begin():
    game = judged(sheets_of("风云76"))
    assert game.findings == ()
    assert "报道楼" in words(page(game, "首页"))


def test_a_finding_links_to_its_cell_and_suggests_by_sound():
    checks = page(judge(进程=OPEN_VOTE, 投票="轮次,投票人,票一\n1,赓,丁"), "检查")
    assert Place("投票", "D3") in [cell.link for row in checks.rows for cell in row.cells]
    assert "是不是「庚」" in words(checks)


def test_the_result_explains_the_cut_and_the_void_ballots_newest_round_first():
    schedule = "轮次,截止时间,每人票数,票出人数,已结算\n1,2026-01-06 21:00:00,1,1,是\n2,2026-01-07 21:00:00,0,0,是"
    text = words(page(judge(名单=SEVEN, 进程=schedule, 投票=TIE), "结果"))
    assert "戊的最后一票在 10:03:01，晚于丁的 10:01:01，后到先出，戊排在前面（规则六.8）" in text
    assert "没有用投票机，是废票，不算自杀（规则六.1）" in text
    assert text.index("第2轮") < text.index("第1轮")


def test_the_standing_shows_who_voted_for_whom():
    rows = {row.cells[0].value: [c.value for c in row.cells[3:]] for row in page(judge(投票=TIE), "态势").rows}
    assert rows["丁"] == ["存活", "戊", "2票"]
    assert rows["戊"] == ["第1轮票杀", "废票", "2票 票杀"]
    assert rows["己"] == ["第1轮自杀", "未投", "自杀"]


def test_a_poem_on_trial_heads_the_verse_sheet():
    lines = ["登鹳雀楼", "白日依山尽，黄河入海流。", "欲穷千里目，更上一层楼。"]  # 王之涣
    text = words(page(judge(进程=OPEN_VOTE, 试律=[{"正文": line} for line in lines]), "格律"))
    assert "试律" in text and "五绝" in text
