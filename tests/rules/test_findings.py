"""Every code in the catalogue is raised by an example that names it."""

from datetime import datetime
from typing import get_args

import pytest

from fengyun.engine._model.codes import Code
from fengyun.workbook._journal.side_file import side_file
from fengyun.workbook._sheets.grid import BadCell, Edit, cell_address, edited
from fengyun.workbook._sheets.schema import HEADER_ROW
from support import acting
from support.cli import fengyun
from support.games import EVENING, NO_VOTE, ONE_VOTE, OPEN_VOTE, SEVEN, MemoryBook, found, judged, sheets_of, words

PROSE = {"rules": "风云76"}
SECOND = "\n2,2026-01-07 21:00:00,0,0,"
QUOTA = "轮次,截止时间,每人票数,票出人数,联杀帖,已结算\n1,2026-01-06 21:00:00,0,0,2,是"
SNIPER = {"身份": "身份,阵营,出帖,出帖上限\n联杀,黑,联杀帖,1\n剑侠,白\n游侠,白\n明蛋,白"}
POEM = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"  # 王之涣


def votes(*rows):
    return {"投票": "\n".join(("轮次,投票人,票一,时间,楼层,方式,备注", *rows))}


def post(**cells):
    return {"进程": NO_VOTE, "杀帖": [{"轮次": 1, "出帖人": "甲", "目标": "丁", **cells}]}


def ruling(*rows):
    return {"进程": NO_VOTE, "裁定": "\n".join(("轮次,裁定,对象", *rows))}


def archive(item, content):
    return {"存档": [{"轮次": 1, "项目": item, "内容": content}]}


# Each is the cell that the finding points at, as `places` names it,
# and what differs from a game of seven with one closed round.
EXAMPLES = {
    "missing-floors": ("待核对 1 已核对", {"待核对": [{"轮次": 1, "说明": "缺 11-20 楼。", "导入记录": "缺楼 11-20"}]}),
    "missing-value": ("投票 1 投票人", votes("1,,丁")),
    "error-cell": ("杀帖 1 目标", post(目标=BadCell("#N/A"))),
    "unreadable": ("投票 1 时间", votes("1,甲,丁,昨晚")),
    "unknown-name": ("投票 1 票一", votes("1,甲,辛")),
    "ambiguous-name": ("杀帖 1 出帖人", post(出帖人="甲、乙")),
    "no-date": ("报道 1 举报时间", {"报道": "马甲,举报时间\n甲,9:00"}),
    "midnight": ("投票 1 时间", votes("1,甲,丁,2026-01-06 00:00:00")),
    "before-round": ("投票 1 时间", votes("1,甲,丁,2026-01-01 10:00:01")),
    "no-seconds": ("投票 1 时间", PROSE | votes("1,甲,丁,20:45,,托票")),
    "missing-setting": ("规则", {"规则": "设置,值\n本局名称,风云"}),
    "repeated-setting": ("规则 时区 设置", {"规则": "设置,值\n时区,8\n时区,9"}),
    "unknown-setting": ("规则 天气 设置", {"规则": "设置,值\n天气,晴"}),
    "switch-matters": ("规则", {"进程": OPEN_VOTE} | votes("1,甲,丁,19:00:01", "1,甲,戊,19:00:02")),
    "unknown-wording": ("措辞 1 条目", {"措辞": "条目,措辞\n贺词,恭喜"}),
    "unknown-field": ("措辞 1 措辞", {"措辞": "条目,措辞\n结果,{天气}"}),
    "bad-tune": ("词谱 1 格律", {"词谱": "词牌,格律\n浣溪沙,不会写"}),
    "bad-tune-folder": ("规则 钦定词谱文件夹 值", {"settings": {"钦定词谱文件夹": "没有这个文件夹"}}),
    "repeated-role": ("身份 2 身份", {"身份": "身份,阵营\n游侠,白\n游侠,白"}),
    "repeated-player": ("名单 8 马甲", {"名单": SEVEN + "\n甲,游侠,"}),
    "similar-players": ("名单 9 马甲", {"名单": SEVEN + "\n听雨,游侠,\n聽雨,游侠,"}),
    "no-roles": ("名单", {"名单": "马甲\n甲\n乙"}),
    "one-side": ("名单", {"名单": "马甲,身份\n甲,游侠"}),
    "head-count": ("名单", {}),
    "no-code-name": ("名单 8 代号", {"名单": SEVEN + "\n辛,联杀,"}),
    "repeated-code-name": ("名单 8 代号", {"名单": SEVEN + "\n辛,联杀,花心动"}),
    "foreign-code-name": ("名单 8 代号", {"名单": SEVEN + "\n辛,联杀,月照梨花"}),
    "deal-differs": ("名单 1 身份", {"settings": {"抽签凭据": "种子|甲|游侠"}}),
    "hidden-bomb": ("报道 1 楼层", PROSE | {"settings": {"暗蛋楼层": 5}, "报道": "楼层,马甲\n5,丁"}),
    "no-floor": ("报道 1 楼层", PROSE | {"settings": {"暗蛋楼层": 5}, "报道": "楼层,马甲\n,丁"}),
    "sign-up-owed": ("名单 2 马甲", {"报道": "马甲\n甲"}),
    "no-rounds": ("进程", {"进程": []}),
    "unknown-round": ("投票 1 轮次", votes("9,甲,丁")),
    "repeated-round": ("进程 3 轮次", {"进程": NO_VOTE + SECOND + SECOND}),
    "round-gap": ("进程 2 轮次", {"进程": NO_VOTE + SECOND.replace("\n2", "\n3")}),
    "deadline-order": ("进程 2 截止时间", {"进程": NO_VOTE + SECOND.replace("07", "05")}),
    "early-result": (
        "进程 1 结果帖时间",
        {"进程": "轮次,截止时间,每人票数,结果帖时间\n1,2026-1-6 21:00,0,2026-1-6 20:00"},
    ),
    "unplayed": ("投票 1 轮次", {"进程": OPEN_VOTE + SECOND} | votes("2,甲,丁")),
    "hasty-close": ("进程 1 已结算", votes("1,甲,丁")),
    "no-target": ("杀帖 1 目标", post(目标="") | {"进程": OPEN_VOTE}),
    "cannot-post": ("杀帖 1 出帖人", post(出帖人="丁")),
    "already-out": ("杀帖 1 目标", post(轮次=2) | ruling("1,判出局,丁") | {"进程": NO_VOTE + SECOND}),
    "late-target": (
        "杀帖 1 提交时间",
        post(轮次=2, 提交时间="21:30:01")
        | {"进程": "轮次,截止时间,每人票数,已结算,结果帖时间\n1,2026-1-6 21:00,0,是,21:05:01\n2,2026-1-7 21:00,0"},
    ),
    "misplaced-makeup": ("杀帖 1 补帖时间", post(白条="是", 重写时间="11:00:01")),
    "missing-time": ("杀帖 1 补帖时间", post(白条="是", 补帖正文=POEM)),
    "late-complaint": ("杀帖 1 举报时间", post(举报时间="18:00:01")),
    "early-rewrite": ("杀帖 1 重写时间", post(举报时间="15:00:01", 重写时间="14:00:01")),
    "over-quota": ("杀帖 1 出帖人", post()),
    "out-of-turn": ("杀帖 2 出帖人", {"进程": QUOTA, "杀帖": "轮次,出帖人,目标\n1,甲,丁\n1,甲,戊"}),
    "unused-quota": ("进程 1 联杀帖", {"进程": QUOTA}),
    "short-text": ("杀帖 1 正文", post(正文=POEM)),
    "repeated-text": ("杀帖 1 重写正文", post(正文=POEM, 重写正文=POEM)),
    "unsigned": ("杀帖 1 正文", post(正文=POEM)),
    "names-author": (
        "杀帖 1 正文",
        post(出帖人="听雨", 正文=f"{POEM}\n——听雨") | {"名单": SEVEN + "\n听雨,联杀,花间意"},
    ),
    "name-list": ("杀帖 1 正文", PROSE | post(出帖人="辛", 正文="甲和丁") | {"名单": SEVEN + "\n辛,孤杀,破阵子"}),
    "metre": ("杀帖 1 正文", post(正文=POEM.replace("河", "水").replace("层", "座"))),
    "metre-unknown": ("杀帖 1 正文", post(正文="今天我来杀一个人，大家好。")),
    "no-ballots": ("进程 1 已结算", {}),
    "vote-not-held": ("投票 1 轮次", {"进程": NO_VOTE} | votes("1,甲,丁")),
    "empty-ballot": ("投票 1 票一", votes("1,甲,")),
    "ambiguous-time": ("投票 1 时间", votes("1,甲,丁,21:00:30")),
    "no-vote": ("投票 1 投票人", ruling("1,判出局,丁") | {"进程": ONE_VOTE} | votes("1,丁,甲")),
    "surplus-names": ("投票 1 票一", votes("1,甲,丁、戊")),
    "wasted-vote": ("投票 1 票一", post() | {"进程": ONE_VOTE} | votes("1,甲,丁")),
    "repeat-ballot": ("投票 2 投票人", votes("1,甲,丁,19:00:01", "1,甲,戊,19:00:02")),
    "far-too-late": ("投票 1 时间", votes("1,甲,丁,2026-01-07 19:00:01")),
    "future-ballot": ("投票 1 时间", votes("1,甲,丁,20:30:01")),
    "floor-order": ("投票 1 时间", votes("1,甲,丁,19:00:01,2", "1,乙,丁,7:01:01,3")),
    "unsure-order": ("投票 2 时间", votes("1,甲,丁,19:00:01", "1,甲,戊")),
    "unsettled-tie": ("投票 2 时间", votes("1,甲,丁,19:00:01", "1,乙,戊")),
    "tie-by-row": ("投票 2 楼层", votes("1,甲,丁,19:00:01", "1,乙,戊,19:00:01")),
    "doubtful-import": ("投票 1 备注", votes("1,甲,丁,,,,待核对：像是引用")),
    "left-out": ("投票", votes("1,甲,丁") | archive("未导入", "乙：我投丁吧？")),
    "no-such-post": ("裁定 1 对象", ruling("1,杀帖无效,甲")),
    "ambiguous-ruling": ("裁定 1 对象", ruling("1,杀帖无效,甲") | {"杀帖": "轮次,出帖人,目标\n1,甲,丁\n1,甲,戊"}),
    "conflicting-rulings": ("裁定 2 对象", ruling("1,判负,黑", "1,判负,白")),
    "idle-ruling": ("裁定 1 对象", ruling("1,复活,丁")),
    "published-differs": ("进程 1 已结算", {"进程": NO_VOTE} | archive("出局", "丁（游侠，票杀）")),
    "rules-changed": ("规则 被贴者票权 值", archive("规则", "重复投票：末次为准")),
    "schedule-changed": ("进程 1 轮次", {"进程": OPEN_VOTE} | votes("1,甲,丁") | archive("进程", "每人票数：2")),
    "misread-time": ("杀帖 1 补帖时间", post(白条="是", 补帖时间=datetime(2027, 1, 6, 11, 30, 5))),
    "misread-hour": ("规则 托票截止 值", {"settings": {"托票截止": "8:40"}}),
    "telling-code-name": ("名单 8 代号", {"名单": SEVEN + "\n听雨,联杀,花间意（听雨）"}),
    "idle-quota": ("进程 1 孤杀帖", {"进程": QUOTA.replace("联杀帖", "孤杀帖")}),
    "wrong-round": ("裁定 1 轮次", ruling("1,判出局,丁") | archive("出局", "无")),
    "no-debt": ("杀帖 1 确认复活", post(确认复活="是")),
    "untold-revival": ("杀帖 1 确认复活", post(白条="是") | {"进程": ONE_VOTE} | votes("1,乙,戊")),
    "message-header": ("杀帖 1 正文", post(正文=f"乙 发表于 2026-1-6 11:30\n{POEM}")),
    "wrong-voter": ("投票 2 投票人", votes("1,甲,丁,19:00:01", "1,甲,丁,19:00:02")),
    "deal-changed": ("名单 1 身份", archive("身份", "甲：游侠")),
    "over-limit": ("杀帖 2 出帖人", post() | {"杀帖": "轮次,出帖人,目标\n1,甲,丁\n1,甲,戊"} | SNIPER),
    "barred-target": (
        "杀帖 1 目标",
        post(目标="甲") | {"身份": SNIPER["身份"].replace("出帖上限", "目标限制").replace("1", "不自选")},
    ),
    "quoted-text": ("杀帖 1 正文", PROSE | post(正文=POEM, 举报原文=POEM)),
    "roster-differs": ("名单 2 马甲", {"settings": {"抽签凭据": "种子|甲|联杀"}}),
    "floor-unreached": ("规则 暗蛋楼层 值", PROSE | {"settings": {"暗蛋楼层": 9}, "报道": "楼层,马甲\n5,丁"}),
    "idle-role": ("身份 1 出帖", {}),
    "late-close": (
        "进程 2 截止时间",
        {
            "进程": "轮次,截止时间,每人票数,已结算,结果帖时间\n1,2026-1-5 21:00,0,是,2026-1-6 19:30:01"
            "\n2,2026-1-6 21:00,0"
        },
    ),
    "pending-complaint": ("杀帖 1 举报结果", post(举报时间="15:00:01", 举报结果="待审")),
    "seat-taken": ("换人 1 新马甲", {"换人": "轮次,原马甲,新马甲,方式\n1,丁,戊,换人"}),
    "unannounced-exit": ("裁定 1 对象", ruling("1,判出局,花心动") | {"进程": ONE_VOTE} | votes("1,丁,甲")),
    "early-draft": (
        "杀帖 1 轮次",
        PROSE | post(轮次=2) | {"进程": "轮次,截止时间,每人票数,联杀帖\n1,2026-1-6 21:00,0,0\n2,2026-1-7 21:00,0,1"},
    ),
    "voided-ballot": (
        "换人 1 轮次",
        votes("1,丁,甲") | {"进程": OPEN_VOTE, "换人": "轮次,原马甲,新马甲,方式\n1,丁,辛,换人"},
    ),
    "idle-substitution": (
        "换人 1 原马甲",
        ruling("1,判出局,丁") | {"进程": NO_VOTE + SECOND, "换人": "轮次,原马甲,新马甲,方式\n2,丁,辛,换人"},
    ),
}
DAMAGED = {
    "above-header": ("投票 -1 轮次", lambda sheets: edited(sheets, [Edit("投票", 1, 1, 1), Edit("投票", 1, 4, "甲")])),
    "missing-sheet": ("投票", lambda sheets: {name: grid for name, grid in sheets.items() if name != "投票"}),
    "missing-column": ("投票 0 轮次", lambda sheets: edited(sheets, [Edit("投票", 2, 4, None)])),
    "repeated-column": ("投票 0 票一", lambda sheets: edited(sheets, [Edit("投票", 2, 20, "票一")])),
}
OF_IMPORTS = ("vanished-ballot", "late-edit", "struck-row", "stale-import")  # in tests/importing
OF_FILES = ("unusable-file", "archive-unreadable", "archive-unwritable", "archive-missing", "older-copy")


def game(**differences):
    return sheets_of(**{"名单": SEVEN, "进程": ONE_VOTE, **differences})


def places(sheets, code):
    """Where the findings point, as 投票 2 票一 for that column of the second row below the header."""
    return [named(sheets, finding.place) for finding in found(judged(sheets), code)]


def named(sheets, place):
    if not place.cell:
        return place.sheet
    row, column = cell_address(place.cell)
    header = sheets[place.sheet].rows[HEADER_ROW]
    cells = sheets[place.sheet].rows.get(row, {})
    setting = cells.get(2) if place.sheet == "规则" else None  # its rows move as settings are added
    return f"{place.sheet} {setting or row - HEADER_ROW} {header[column]}"


def test_every_code_has_an_example():
    assert sorted([*EXAMPLES, *DAMAGED, *OF_FILES, *OF_IMPORTS]) == sorted(get_args(Code))


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_entry_raises_it(code):
    place, differences = EXAMPLES[code]
    assert place in places(game(**differences), code)


@pytest.mark.parametrize("code", DAMAGED)
def test_a_damaged_sheet_raises_it(code):
    place, damage = DAMAGED[code]
    assert place in places(damage(game()), code)


def test_unusable_file(tmp_path):
    run = fengyun("check", "--json", tmp_path / "a.xlsx", tmp_path / "b.xlsx", expect=2)
    assert run.out.count('"code": "unusable-file"') == 2


def test_archive_unreadable(tmp_path):
    book = MemoryBook(game(进程=NO_VOTE), tmp_path / "game.xlsx")
    side_file(book.path).write_text("{")
    assert "archive-unreadable" in [f.code for f in acting.check(book, EVENING).situation.findings]


def test_archive_unwritable_still_gives_the_pages():
    pages = {page.name: words(page) for page in acting.preview(MemoryBook(game(进程=NO_VOTE)), datetime(2026, 1, 7))}
    assert "没能写到" in pages["检查"] and "第1轮结果" in pages["公告"]
