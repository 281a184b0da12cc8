"""An edition that neither preset knows, typed straight onto the sheets."""

from support.games import judge, out

ROLES = """身份,阵营,人数,代号,出帖,知道,烟花轮数,联合,单挑逼平
狼,黑,2,天狼、贪狼,联杀帖,狼,,杀刺,
猎人,白,1,弓,,,1,,是
村民,白,5,,,,,,"""
ROSTER = "马甲,身份,代号\n子,狼,天狼\n丑,狼,贪狼\n寅,猎人,弓\n卯,村民,\n辰,村民,\n巳,村民,\n午,村民,\n未,村民,"
SCHEDULE = """轮次,截止时间,每人票数,票出人数,联杀帖,已结算
1,2027-03-01 12:30:00,1,1,2,是
2,2027-03-03 12:30:00,3,2,1,是"""
SETTINGS = {
    "本局名称": "狼来了",
    "每轮小时数": 48,
    "被贴者票权": "全票",
    "托票截止": "12:00",
    "白条补交截止": "10:00",
    "白条未补的处罚": "自杀",
    "一对一定胜负": "是",
    "条文·贴杀": "第九条",
}
POSTS = (
    "轮次,出帖人,目标,白条,补帖时间\n1,天狼,卯,是,2027-03-01 09:59:59\n1,贪狼,辰,是,2027-03-01 10:00:00\n2,天狼,未,,"
)
BALLOTS = """轮次,时间,投票人,票一,方式
1,2027-02-27 13:00:01,子,巳,
1,9:00:01,卯,巳,
1,9:00:02,寅,午,
1,9:00:03,辰,午,
1,9:00:04,巳,子,
1,9:00:05,未,辰,
1,11:59:59,午,巳,托票
2,9:00:01,子,辰 午 寅,
2,9:00:02,寅,辰 午,
2,9:00:03,辰,午 子,
2,9:00:04,午,辰,"""


def test_other_roles_code_names_hours_and_schedule_need_no_python():
    game = judge(settings=SETTINGS, 身份=ROLES, 名单=ROSTER, 进程=SCHEDULE, 杀帖=POSTS, 投票=BALLOTS)
    assert game.errors == ()
    assert out(game, 1) == {"卯": "贴杀", "丑": "自杀", "巳": "票杀"}
    assert out(game, 2) == {"未": "贴杀", "辰": "票杀", "午": "票杀"}
    assert game.verdict.ending.winner == "平"
    assert game.verdict.rounds[0].exits[0].reason == "被「天狼」贴杀（规则第九条）。"
