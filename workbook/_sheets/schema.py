"""The sheets of a workbook and the columns of its input sheets. Saved workbooks depend on these names."""

from dataclasses import dataclass

from ...engine._model.columns import Column, Heading, Kind, OwnHeading
from ...engine._model.records import Channel, Hearing, RulingKind
from ...engine._model.rulebook import QUOTAS, Side
from ...engine._model.rules import SETTINGS
from ...engine._model.seats import Handover
from ...engine._powers import power_columns

FORMAT = 3
YES = "是"
CLAUSE = "条文·"  # a row of 规则 named 条文·烟花 holds the rulebook's clause on that topic
REOPEN = "重开"  # typed under 已结算, it reopens a round where no button can be pressed
DOUBT = "待核对"  # an import puts it at the head of 备注 in a row that it was unsure of
# 投票 starts with the first two.
NAME_HEADINGS = tuple(OwnHeading(f"票{numeral}") for numeral in "一二三四五六七八九十")

# A new input sheet has its hint in row 1 and its header in row 2.
HEADER_ROW = 2

# 首页 shows the last action's message, or its failure, in this cell.
MESSAGE_CELL = "A4"


@dataclass(frozen=True)
class InputSheet:
    name: str
    hint: str
    columns: tuple[Column, ...]
    required: bool = True

    @property
    def headings(self) -> tuple[Heading, ...]:
        return tuple(column.heading for column in self.columns)


_WHEN = "如 2026-1-6 20:58:07；只写 20:58:07 则算在本轮的 24 小时内。"
_ROUND = Column("轮次", Kind.ROUND, 7, "第几轮，填数字。")
_FLOOR = Column("楼层", Kind.NUMBER, 7, "填数字；沙发、板凳、12# 也认得。")
_REMARK = Column("备注", Kind.TEXT, 22, "留给哨子自己记事，不会公开。", required=False)
_IMPORTED = Column("导入记录", Kind.TEXT, 44, "导入时读到的原样，用来避免重复导入。请勿改动。", required=False)
_HEARING = Column(
    "举报结果", Kind.TEXT, 10, "留空即成立。「待审」和「驳回」的举报不起作用。", tuple(Hearing), required=False
)

ROSTER = InputSheet(
    "名单",
    "每位玩家一行。可以只填马甲，再用「抽签」分配身份和代号。本表保密。",
    (
        Column("马甲", Kind.TEXT, 18, "玩家在论坛上的名字。"),
        Column("身份", Kind.ROLE, 10, "从下拉里选；全部留空可用「抽签」。"),
        Column("代号", Kind.TEXT, 14, "杀帖上的署名。游侠不用填。"),
        Column("别名", Kind.TEXT, 26, "大家对他的其他叫法，多个用顿号隔开。"),
        _REMARK,
    ),
)
SIGN_UPS = InputSheet(
    "报道",
    "每个报道帖一行，重新报道另起一行。可在报道楼全选、复制，再点「导入报道」。",
    (
        _FLOOR,
        Column("时间", Kind.TIME, 23, "发帖时间，要带日期，如 2026-1-4 20:58:07。"),
        Column("马甲", Kind.PLAYER, 14),
        Column("正文", Kind.LONG_TEXT, 60, "双击单元格后再粘贴，全文才会留在一格里。留空则不检查。"),
        Column("已编辑", Kind.FLAG, 8, "编辑过的报道无效，须重新跟帖。"),
        Column("举报时间", Kind.TIME, 23, "被举报的时间，要带日期。"),
        _HEARING,
        _REMARK,
        _IMPORTED,
    ),
)
POSTS = InputSheet(
    "杀帖",
    "每个杀帖一行，必填的只有轮次、出帖人和目标。本表保密。",
    (
        _ROUND,
        Column("出帖人", Kind.TEXT, 13, "填代号或马甲都可以；公告里只会出现代号。"),
        Column("目标", Kind.PLAYER, 13),
        Column("提交时间", Kind.TIME, 23, "交来贴杀人选的时间。" + _WHEN),
        Column("正文", Kind.LONG_TEXT, 44, "双击单元格后再粘贴，全文才会留在一格里。留空则不检查。"),
        Column("白条", Kind.FLAG, 7, "是不是先报目标、后补正文？"),
        Column("举报时间", Kind.TIME, 23, "被举报的时间。" + _WHEN),
        Column("补帖时间", Kind.TIME, 23, "补交白条的时间。" + _WHEN),
        Column("补帖正文", Kind.LONG_TEXT, 36),
        Column("重写时间", Kind.TIME, 23, "被举报后交来重写稿的时间。" + _WHEN),
        Column("重写正文", Kind.LONG_TEXT, 36),
        Column("确认复活", Kind.FLAG, 10, "逾期未补的，要不要在结算前就公告被贴人复活？", required=False),
        _HEARING,
        Column("拒收", Kind.FLAG, 7, "是不是因为不合格被哨子退回了？没有重写就以白条论。", required=False),
        Column("举报原文", Kind.LONG_TEXT, 36, "被举报抄袭的，把出处原文贴在这里，再看「结果」表。", required=False),
        _REMARK,
    ),
)
BALLOTS = InputSheet(
    "投票",
    "每张票一行，各轮都记在这里。可在投票机或投票楼的页面全选、复制，再点「导入投票」；托票请手填。",
    (
        _ROUND,
        _FLOOR,
        Column("时间", Kind.TIME, 23, _WHEN),
        Column("投票人", Kind.PLAYER, 14),
        Column("票一", Kind.PLAYER, 14),
        Column("票二", Kind.PLAYER, 14),
        Column("方式", Kind.TEXT, 9, "留空即投票机。", tuple(Channel)),
        Column("已编辑", Kind.FLAG, 8, "投票帖是不是被编辑过？"),
        Column("作废", Kind.FLAG, 7, "作废的票不计，但投票人不算自杀。"),
        _REMARK,
        _IMPORTED,
    ),
)
DOUBTS = InputSheet(
    DOUBT,
    "导入时拿不准、没有写入的帖子，和没有导入的楼层。该录的请手填或再导入；不用录的，在「已核对」下选「是」。",
    (
        Column("轮次", Kind.ROUND, 7, "报道楼的留空。"),
        _FLOOR,
        Column("时间", Kind.TEXT, 20),
        Column("马甲", Kind.TEXT, 14),
        Column("正文", Kind.LONG_TEXT, 36),
        Column("说明", Kind.LONG_TEXT, 56),
        Column("已核对", Kind.FLAG, 8, "是不是看过了、不用录？"),
        _IMPORTED,
    ),
    required=False,
)
RULINGS = InputSheet(
    "裁定",
    "哨子说了算：这里的每一行都优先于程序的判断。理由只显示在「结果」表，不进公告。",
    (
        _ROUND,
        Column("裁定", Kind.TEXT, 12, "从下拉里选。", tuple(RulingKind)),
        Column("对象", Kind.TEXT, 22, "填马甲或代号；一人两帖时写「出帖人→目标」；判负填黑或白；判平留空。"),
        Column("理由", Kind.TEXT, 60),
    ),
)
SUBSTITUTIONS = InputSheet(
    "换人",
    "中途换人或改名记在这里，不要改「名单」。从所填的那一轮起，这个位置连同身份都归新马甲。",
    (
        _ROUND,
        Column("原马甲", Kind.PLAYER, 16),
        Column("新马甲", Kind.TEXT, 16, "不能是已经在场的人。"),
        Column("方式", Kind.TEXT, 9, "换人：原来的账号不再有票权。改名：同一个人，新旧名字都算。", tuple(Handover)),
        _REMARK,
    ),
    required=False,
)
SCHEDULE = InputSheet(
    "进程",
    "每轮一行。加赛就在下面添一行；只在两轮之间调整。不能用按钮时，在「已结算」下选「是」即为结算。",
    (
        _ROUND,
        Column("截止时间", Kind.TIME, 23, "要带日期，如 2026-1-6 21:00:00。到点那一秒已算迟到。"),
        Column("每人票数", Kind.NUMBER, 10, "填 0 表示本轮不投票。"),
        Column("票出人数", Kind.NUMBER, 10),
        *(Column(quota, Kind.NUMBER, 8, "本轮这类杀帖的名额。") for quota in QUOTAS),
        Column("决胜轮", Kind.FLAG, 8, "大结局或加时轮，选「是」。"),
        Column("已结算", Kind.TEXT, 8, "选「是」结算本轮；已结算的轮次要改判，选「重开」。", (YES, REOPEN)),
        Column("结果帖时间", Kind.TIME, 23, "发出本轮结果帖的时间，下一轮交贴杀人选的时限由此起算。"),
        Column("投票楼", Kind.TEXT, 40, "本轮投票楼的网址。填了它，「导入投票」会自己读完每一页。", required=False),
        Column("投票机", Kind.TEXT, 40, "本轮投票机记录的网址；没有的留空。", required=False),
    ),
)
RULES = InputSheet(
    "规则",
    "只改「值」一列。出处标 ◇ 的是规则原文没写明、由程序给出的默认办法。开赛后请勿再改。",
    (
        Column("类别", Kind.TEXT, 8, required=False),
        Column("设置", Kind.TEXT, 22),
        Column("值", Kind.TEXT, 22),
        Column("出处", Kind.TEXT, 9, "规则原文的条目；◇ 表示原文没写明。", required=False),
        Column("说明", Kind.LONG_TEXT, 76, required=False),
    ),
)
ROLES = InputSheet(
    "身份",
    "每种身份一行。换一届规则，改这张表和「规则」「进程」即可。",
    (
        Column("身份", Kind.TEXT, 9),
        Column("阵营", Kind.TEXT, 7, "", tuple(Side)),
        Column("人数", Kind.NUMBER, 7),
        Column("代号", Kind.LONG_TEXT, 30, "多个用顿号隔开。"),
        Column("别称", Kind.LONG_TEXT, 24, "「名单」上这样写也认得，多个用顿号隔开。"),
        Column(
            "出帖",
            Kind.TEXT,
            9,
            "占「进程」里哪一列名额；不能出帖的留空。可以自己起名，如「医帖」，再到「进程」表添上同名的一列。",
            QUOTAS,
        ),
        Column("轮流出帖", Kind.FLAG, 10, "还有同伴没出过帖时，不能再出。"),
        Column("知道", Kind.TEXT, 10, "开局就知道哪些身份的人，多个用顿号隔开。"),
        *power_columns().values(),
    ),
)
WORDING = InputSheet(
    "措辞",
    "公告和私信的措辞，可以随意改写。花括号里的字会换成实际内容，请照「可用内容」一列来写。",
    (
        Column("条目", Kind.TEXT, 16),
        Column("措辞", Kind.LONG_TEXT, 70),
        Column("可用内容", Kind.LONG_TEXT, 40, required=False),
    ),
    required=False,
)
TRIAL = InputSheet(
    "试律",
    "把一首诗词贴在下面（一格或多行都可以），重新计算后到「格律」表最上方看结果。",
    (Column("正文", Kind.LONG_TEXT, 90),),
    required=False,
)
_NOTATION = (
    "用平、仄、中（或○●⊙）写出全词，句末加标点，韵脚后加（韵），如：中平中仄仄平平（韵）。"
    "换韵写（换韵），押回前面的韵或平仄通押写（叶），叠韵写（叠）。可直接从词谱网站粘贴，夹着的例词会略过。"
)
TUNES = InputSheet(
    "词谱",
    "这里填的词谱优先于内置词谱。每个词牌（或每一体）一行。",
    (
        Column("词牌", Kind.TEXT, 14, "别名写在后面，用顿号隔开。"),
        Column("格律", Kind.LONG_TEXT, 80, _NOTATION),
        Column("说明", Kind.TEXT, 24, required=False),
    ),
    required=False,
)
ARCHIVE = InputSheet(
    "存档",
    "每轮结算时由程序记下已发布的结果；日后改动若使结果不同，会据此提醒。请勿改动。",
    (
        Column("轮次", Kind.ROUND, 7),
        Column("项目", Kind.TEXT, 10),
        Column("内容", Kind.LONG_TEXT, 100),
        Column("记录时间", Kind.TIME, 23),
    ),
    required=False,
)

# 粘贴 is no table: whatever is pasted below its one row of options is the text to import.
PASTE = InputSheet(
    "粘贴",
    "复制了论坛页面就可以直接点「导入投票」或「导入报道」；贴在第 5 行起的内容则优先导入。第 3 行的三项通常不用填。",
    (
        Column("导入到第几轮", Kind.NUMBER, 30, "留空即当前这一轮。"),
        Column(
            "来源", Kind.TEXT, 20, "留空则自动判断：表格算投票机，整页帖子算版面。", (Channel.MACHINE, Channel.BOARD)
        ),
        Column("最后有效楼层", Kind.NUMBER, 20, "页面只显示「几分钟前」时，填截止前的最后一楼。"),
    ),
    required=False,
)
PASTE_OPTIONS_ROW, PASTE_FIRST_ROW = 3, 5

INPUT_SHEETS = (
    PASTE,
    BALLOTS,
    DOUBTS,
    POSTS,
    RULINGS,
    ROSTER,
    SUBSTITUTIONS,
    SIGN_UPS,
    SCHEDULE,
    RULES,
    ROLES,
    WORDING,
    TRIAL,
    TUNES,
    ARCHIVE,
)

HOME, CHECKS, RESULTS, STANDING = "首页", "检查", "结果", "态势"
ANNOUNCEMENTS, NOTICES, VERSE, REVIEW = "公告", "私信", "格律", "复盘"
IMPORT_REPORT = "导入"  # rewritten only by an import
HISTORY = "历史"  # rewritten only by its own button
OUTPUT_SHEETS = (HOME, CHECKS, RESULTS, STANDING, ANNOUNCEMENTS, NOTICES, VERSE, REVIEW, IMPORT_REPORT, HISTORY)


def setting_choices() -> dict[str, tuple[str, ...]]:
    """The dropdown of each row of 规则 that has one."""
    return {name: tuple(map(s.shown, s.choices)) for name, s in SETTINGS.items() if s.choices}
