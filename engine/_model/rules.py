"""The 规则 sheet: every setting, declared once and in the sheet's order, and the clauses that reasons cite."""

from collections.abc import Mapping
from datetime import time, timedelta, timezone
from functools import cached_property
from typing import Any, Literal

from .findings import Place
from .rulebook import (
    Absence,
    Cause,
    Complaints,
    Counting,
    DefaulterVotes,
    GoverningBook,
    HalfVotes,
    Machine,
    Repeat,
    Ties,
    Weight,
)
from .setting import Group, Setting, T, ValueType

BEIJING = timezone(timedelta(hours=8))
DEFAULT = "◇"  # in place of a clause: the rulebook is silent, and this is the program's default

# What a reason may cite besides a setting. Each has a row such as 条文·烟花.
Topic = (
    Literal["贴杀", "同时生效", "烟花", "署名", "轮流出帖", "投票权", "投票截止", "托票", "票杀", "后到先出"]
    | Literal["后到的算法", "不投票", "带走", "领票人", "退出", "裁定", "报道不得编辑", "胜负", "双方全灭"]
    | Literal["暗蛋单挑", "调整进程", "修改规则", "换人", "救", "查"]
    | Setting[Any]
)

# Each public group is a paragraph of the opening post.
_VOTE, _POSTS, _IOU, _COMPLAINT = map(Group, ("投票", "杀帖", "白条", "举报"))
_SIGN_UP, _METRE, _UNION, _VICTORY = map(Group, ("报道", "格律", "联合", "胜负"))
_GENERAL, _DRAW, _FILE = (Group(name, public=False) for name in ("通用", "抽签", "文件"))


class Rules:
    """One game's values. None switches a limit off; hours fall on the day of a round's deadline."""

    # fmt: off
    edition = _GENERAL.text("本局名称", fallback="风云", meaning="Title of posts", help="写在公告和私信的标题里。")
    section = _GENERAL.text("论坛版块", meaning="The address of the board's section",
        help="本局所在版块的网址。填了它，就能登录论坛，由程序发帖、收私信。可以不填。")
    sign_up_thread = _GENERAL.text("报道楼", meaning="The address of the sign-up thread",
        help="报道楼的网址。用「发到论坛」发报道楼时会自动填上。可以不填。")
    round_length: Setting[timedelta] = _GENERAL.of(ValueType.SPAN, "每轮小时数", default=24,
        fallback=timedelta(hours=24), meaning="How long before its deadline round 1 opens",
        help="第一轮的票最早可以比截止时间早多少小时；以后各轮从上一轮截止算起。")
    final_survivors = _GENERAL.count("终局人数", default=1, meaning="Survivors that the schedule aims at",
        help="按进程打完应剩几人。首页据此推算进程要不要调整。")
    zone: Setting[timezone] = _GENERAL.of(ValueType.ZONE, "时区", default=8, fallback=BEIJING,
        meaning="Hours ahead of UTC", help="论坛时间比世界时早几小时，北京时间是 8。")
    fixed_now: Setting[object] = _GENERAL.of(ValueType.MOMENT, "当前时间", meaning="A fixed 'now', for rehearsal",
        help="平时留空。填上日期和时间，就当作现在是那一刻，可用来演练。")
    post_bytes = _GENERAL.count("帖子字节上限", default=10000, meaning="Bytes in one forum post",
        help="论坛一帖最多多少字节（一个汉字按 3 字节算），超出的公告会自动分帖。")

    absence = _VOTE.choice(Absence, "不投票的处罚", default="自杀", meaning="Whether those who do not vote go out",
        help="在场的人没有按时投票，是按自杀出局，还是不受处罚。",
        says=("在场的人每轮都要投票，不投或迟到的算自杀。", "在场的人每轮都可以投票，不投不受处罚。"))
    ties = _VOTE.choice(Ties, "平票处理", default="后到先出", meaning="What settles a tie across the cut",
        help="出局线上平票、半票和裁定也分不开时怎么办。都出局：可以超过票出人数。都不出局：名额空着。",
        says=("平票不加时，后到先出。", "平票不加时，先到先出。", "平票不加时，出局线上平票的人都出局。",
              "平票不加时，出局线上平票的人都不出局。"))
    victim_vote = _VOTE.choice(Weight, "被贴者票权", what_if=True, meaning="Vote of this round's victims",
        help="本轮被贴的人（包括蛋）还能投什么票。他们不投票不算自杀。",
        says=("当轮被贴的人仍有全票。", "当轮被贴的人还有半票。", "当轮被贴的人没有票。"))
    firework_author_vote = _VOTE.choice(Weight, "烟花出帖人票权", what_if=True,
        meaning="Vote of a 烟花 author who was not posted", help="因烟花出局、自己并没有被贴的出帖人还能投什么票。",
        says=("因烟花出局的出帖人仍有全票。", "因烟花出局的出帖人还有半票。", "因烟花出局的出帖人没有票。"))
    repeat = _VOTE.choice(Repeat, "重复投票", what_if=True, meaning="First or last own ballot counts",
        help="同一个人投了不止一张有效票时，算哪一张。",
        says=("重复投票的，以第一张有效票为准。", "重复投票的，以最后一张有效票为准。"))
    half_votes = _VOTE.choice(HalfVotes, "半票算法", what_if=True, meaning="Half votes break ties, or add 0.5 each",
        help="仅破平票：全票相同时才比半票。折半计入：每张半票加 0.5 票。",
        says=("半票只在平票时起作用。", "半票按 0.5 票计入总数。"),
        applies=lambda rules: Weight.HALF in (rules.victim_vote, rules.firework_author_vote))
    board_ballots_void = _VOTE.switch("版面票作废", what_if=True, meaning="Board ballots are void",
        help="没用投票机、只在版面跟帖的票是否作废。作废的不算自杀。",
        says=("请用投票机投票，只跟帖的是废票。", "请在投票楼跟帖投票。"))
    edited_ballots_void = _VOTE.switch("编辑票作废", what_if=True, meaning="Edited ballots are void",
        help="编辑过的投票帖是否作废。作废的不算自杀。", says=("投票帖不得编辑，编辑过的无效。", ""))
    defaulter_votes = _VOTE.choice(DefaulterVotes, "判罚失帖人得票", default="作废", what_if=True,
        meaning="Votes for the author of a failed post, where his penalty is 判罚",
        help="杀帖失效而被判罚的人还在公开名单上，投给他的票作废，还是照计并占一个票出名额。按自杀论的总是照计。",
        says=("有人因杀帖失效被判罚的，投给他的票作废。", "有人因杀帖失效被判罚的，投给他的票照计。"))
    machine_prevails = _VOTE.choice(Machine, "投票机与版面不同时",
        meaning="The machine's whole record prevails, or only its time",
        help="导入时，同一张票在投票机和版面上不一致：全部听投票机的，还是只有时间听它的。",
        says=("记录不一致时以投票机为准。", "时间以投票机为准。"))
    proxies_end = _VOTE.clock("托票截止", meaning="Proxies end", help="几点以后不再接受托票。留空则到投票截止为止。",
        says="托票只能托给哨子，受理到 {}。")
    proxies_end_inclusive = _VOTE.switch("卡点的托票有效", what_if=True, meaning="That second is still in time",
        help="正好在截止那一秒到的托票算不算数。",
        says=("正好 {托票截止} 到的托票有效。", "正好 {托票截止} 到的托票已算迟到。"))

    target_window = _POSTS.span("交人选时限", unit="分钟",
        meaning="Minutes after the result post for targets; later ones are forfeited without penalty",
        help="上一轮结果帖发出后多少分钟内要交贴杀人选，迟了视为放弃。留空则不限。",
        says="贴杀人选须在上一轮结果帖发出后 {}内交给哨子，迟了视为放弃。")
    hand_in = _POSTS.clock("交稿时间", since=2, meaning="Posts are wanted by this hour, on the evening that they go up",
        help="杀帖最好在发出当晚的几点前交给哨子。只用来催稿，不判罚。留空则不催。",
        says="稿子请尽量在发帖当晚 {} 前交给哨子。")
    post_length = _POSTS.limit("杀帖字数", unit="字", meaning="Length of a post",
        help="杀帖最少多少字。不足只提醒，不判罚。", says="杀帖不少于 {}。")
    counting = _POSTS.choice(Counting, "字数算法", what_if=True,
        meaning="Length counts the body's Han characters, or all but white space",
        help="正文汉字：不算标题、署名和标点。全部字符：除空白外都算。",
        says=("字数不算标题、署名和标点。", "字数连标点也算。"),
        applies=lambda rules: rules.post_length or rules.makeup_length or rules.sign_up_length)
    quotation_limit = _POSTS.limit("引用上限", type=ValueType.PERCENT, since=2,
        meaning="Percent of a post that may be found in the source that a complaint cites",
        help="杀帖里的引用最多占百分之几，如 10。把出处贴到「杀帖」表的「举报原文」，超过了会提醒。留空则不限。",
        says="引用不得超过全文的 {}。")
    revival_disarms = _POSTS.switch("复活后烟花失效", what_if=True, meaning="A revived bomb is disarmed",
        help="蛋复活以后，再被贴还会不会烟花。选「是」则不会。", says=("蛋复活以后不再烟花。", ""))
    quotas_inherited = _POSTS.switch("杀刺互相代出", meaning="联杀 and 独刺 inherit each other's quota",
        help="联杀或独刺全部出局后，名额是否归另一方。", says=("联杀或独刺全部出局后，名额由另一方代出。", ""))
    listed_names = _POSTS.limit("点名人数", unit="人", meaning="Names in 孤杀's list",
        help="孤杀的点名帖里须恰好有几个马甲（哪一轮见「身份」表）。留空则不查。",
        says="你第{轮次}轮的杀帖须恰好点出 {}的马甲{其中}。")  # NameList says it, of each such role

    iou_due: Setting[time] = _IOU.of(ValueType.CLOCK, "白条补交截止", required=True, fallback=time.min,
        meaning="A 白条 is due before this", help="白条须在几点之前补交，到点那一秒已算迟。",
        says="来不及交稿可以先打白条，在投票截止当天 {} 前补上。")
    makeup_length = _IOU.limit("补帖字数", unit="字", meaning="Length of a make-up",
        help="补白条或重写最少多少字。连标题算上都不够的，算没有补。", says="补交或重写的稿子不少于 {}。")
    iou_penalty = _IOU.choice((Cause.EXPELLED, Cause.SUICIDE), "白条未补的处罚",
        meaning="Cause of exit for an unpaid 白条", help="白条没有按时补上，出帖人按什么出局。被贴人复活。",
        says=("逾期的，被贴人复活，出帖人判罚出局。", "逾期的，被贴人复活，出帖人按自杀论，投给他的票照计。"))
    iou_forfeits_rewards = _IOU.switch("白条未补取消奖励", meaning="It also forfeits rewards",
        help="白条没有补上，是否取消出帖人的下场奖励（记在「复盘」里）。", says=("出帖人的下场奖励也一并取消。", ""))
    iou_in_final = _IOU.switch("决胜轮允许白条", what_if=True, meaning="A 白条 is allowed in a 决胜轮",
        help="选「否」，则决胜轮的白条立即算没有补。", says=("", "决胜轮不许打白条。"))

    complaints = _COMPLAINT.choice(Complaints, "举报成立后",
        meaning="An upheld complaint asks for a rewrite, or fails the post at once",
        help="限时重写：按下面的时限重写，逾期判罚。直接失效：出帖人判罚，被贴人复活。",
        says=("对杀帖的举报成立的，出帖人须限时重写；逾期判罚出局，被贴人复活。",
              "对杀帖的举报成立的，杀帖失效，出帖人判罚出局，被贴人复活。"))
    complaints_end = _COMPLAINT.clock("举报截止", meaning="Later complaints are not heard",
        help="几点以后的举报不再受理。留空则不限。", says="举报受理到 {}。")
    complaints_end_inclusive = _COMPLAINT.switch("卡点的举报有效", what_if=True, meaning="That second is still heard",
        help="正好在截止那一秒的举报是否受理。",
        says=("正好 {举报截止} 的举报仍然受理。", "正好 {举报截止} 的举报已不受理。"))
    rewrite_due = _COMPLAINT.clock("重写截止", meaning="Other rewrites are due before this",
        help="其余的举报须在几点之前重写。留空则到投票截止为止。",
        says="重写最迟须在 {} 前交来。", applies=lambda rules: rules.allows_rewrites)
    early_complaints_end = _COMPLAINT.clock("早段举报截止", meaning="Complaints before this are early",
        help="在这之前的举报，按「早段重写截止」交稿。留空则不分早晚。",
        says="{} 前的举报算早段举报。", applies=lambda rules: rules.allows_rewrites and rules.early_rewrite_due)
    early_rewrite_due = _COMPLAINT.clock("早段重写截止", meaning="Their rewrite is due before this",
        help="早段的举报须在几点之前重写。", says="早段被举报的，须提前到 {} 前重写。",
        applies=lambda rules: rules.allows_rewrites and rules.early_complaints_end)

    sign_up_length = _SIGN_UP.limit("报道字数", unit="字", meaning="Length of a sign-up",
        help="报道帖最少多少字。不足只提醒。", says="报道不少于 {}。")
    sign_up_rewrite_window = _SIGN_UP.span("报道重写时限", unit="小时",
        meaning="Hours to sign up again after a complaint", help="报道被举报成立后，多少小时内须重新报道。留空则不限。",
        says="报道被举报成立的，须在 {}内另作一篇。")
    hidden_bomb_floor = _SIGN_UP.limit("暗蛋楼层", type=ValueType.FLOOR, public=False,
        meaning="The 暗蛋's floor; secret",
        help="保密。从这一楼起，第一个报道有效的游侠就是暗蛋。名单上已填了暗蛋，则以名单为准。")

    post_faults = _METRE.limit("杀帖出律上限", unit="处", meaning="Faults allowed in a post",
        help="杀帖最多允许几处出律。留空则不查杀帖的格律。", says="杀帖出律不得超过 {}。")
    sign_up_faults = _METRE.limit("报道出律上限", unit="处", meaning="Faults allowed in a sign-up",
        help="报道最多允许几处出律。留空则不查报道的格律。", says="报道出律不得超过 {}。")
    three_oblique = _METRE.switch("三仄尾算出律", default="否",
        meaning="Three oblique tones at a line's end are a fault", help="句末连用三个仄声是否算一处出律。",
        says=("三仄尾算出律。", "三仄尾不算出律。"))
    broken_link = _METRE.switch("失粘算出律", default="是", meaning="失粘 is a fault", help="失粘是否算一处出律。",
        says=("失粘算出律。", "失粘不算出律。"))
    repeated_rhyme = _METRE.switch("重韵算出律", default="是", meaning="A repeated rhyme word is a fault",
        help="同一个字两次作韵脚是否算一处出律。", says=("重韵算出律。", "重韵不算出律。"))
    tune_folder = _METRE.text("钦定词谱文件夹", public=False, meaning="A folder or zip of 钦定词谱 and 龙谱 JSON",
        help="可以不填。下载的词谱 zip 文件，或解压后的文件夹，内有《钦定词谱》和龙谱。填了则优先于内置词谱。")
    governing_book = _METRE.choice(GoverningBook, "以哪部词谱为准", default="两谱皆可", public=False,
        meaning="Which of those two books judges",
        help="填了「钦定词谱文件夹」才有用。两谱皆可：合其中一部就算合律。龙谱即龙榆生《唐宋词格律》。")

    unite_when_out = _UNION.limit("联合所需出局数", unit="人", meaning="Black unites when this many are out",
        help="联杀和独刺共出局几人后联合。留空则不因此联合。", says="{杀刺}出局满 {}即联合。")
    unite_after_round = _UNION.limit("第几轮后必联合", meaning="Or after this round",
        help="这一轮出结果后，杀刺无论如何都联合。留空则没有这一条。", says="第{}轮出结果后，{杀刺}无论如何都联合。")
    bomb_joins_once_out = _UNION.switch("明蛋出局才联剑", meaning="明蛋 joins the swords only once he is out",
        help="杀刺联合后，明蛋是否还要等自己出局才能与剑联合。",
        says=("杀刺联合后，{并入剑}要等自己出局才与{剑}联合。", "杀刺联合后，{并入剑}随即与{剑}联合。"))

    duel_table = _VICTORY.switch("一对一定胜负", meaning="One against one ends the game",
        help="黑白各剩一人时是否就此结束：白方是「单挑逼平」的身份则平局，否则黑胜。",
        says=("黑白各剩一人时就此结束，黑方胜。", ""))

    seed = _DRAW.text("抽签种子", meaning="The draw's seed; secret",
        help="保密。留空则抽签时随机生成；自己填的要长而难猜。")
    fingerprint = _DRAW.text("抽签指纹", meaning="Its fingerprint", help="抽签时自动填写，随开局帖公布。")
    proof = _DRAW.text("抽签凭据", meaning="Its proof; secret until the finale",
        help="保密。抽签时自动填写，随大结局公布，任何人都能拿它核对指纹和身份。")

    format = _FILE.limit("格式版本", meaning="The workbook's format", help="请勿改动。")
    # fmt: on

    def __init__(
        self, values: Mapping[Setting[Any], object], clauses: Mapping[str, str], places: Mapping[str, Place]
    ) -> None:
        """`clauses` maps a topic, or a setting's name, to the rulebook's clause or to DEFAULT."""
        self.values, self._clauses, self._places = values, clauses, places
        vars(self).update({setting.attribute: value for setting, value in values.items()})

    def __getitem__(self, setting: Setting[T]) -> T:
        value: T = getattr(self, setting.attribute)
        return value

    def changed(self, setting: Setting[Any], value: object) -> "Rules":
        return Rules({**self.values, setting: value}, self._clauses, self._places)

    def place(self, setting: Setting[Any]) -> Place:
        return self._places.get(setting.name, Place("规则"))

    @property
    def checks_metre(self) -> bool:
        return self.post_faults is not None or self.sign_up_faults is not None

    @property
    def absentees_go_out(self) -> bool:
        return self.absence is Absence.SUICIDE

    @property
    def allows_rewrites(self) -> bool:
        return self.complaints is Complaints.REWRITE

    @cached_property
    def in_force(self) -> dict[Setting[Any], object]:
        """The rules of the game that have a value."""
        unused = None if self.checks_metre else _METRE.name
        return {s: value for s, value in self.values.items() if s.public and value is not None and s.group != unused}

    def sentence(self, setting: Setting[Any], **names: object) -> str:
        """The rule as players are told it. Empty if it is off, or speaks of something that this game lacks."""
        if setting not in self.in_force or not setting.applies(self):
            return ""
        value, says = self[setting], setting.says
        template = says if isinstance(says, str) else says[setting.choices.index(value)]
        others = {other.name: other.shown(value) for other, value in self.in_force.items()}
        try:
            return template.format(setting.shown(value), **others, **names)
        except KeyError:
            return ""

    def is_default(self, topic: Topic) -> bool:
        return self._clause(topic).startswith(DEFAULT)

    def cite(self, topic: Topic) -> str:
        """The clause behind a sentence, in brackets, to follow it."""
        if self.is_default(topic):
            return f"（{DEFAULT}规则未写明，按本局办法）"
        clause = self._clause(topic)
        return f"（规则{clause}）" if clause else ""

    def _clause(self, topic: Topic) -> str:
        return self._clauses.get(topic.name if isinstance(topic, Setting) else topic, "")


SETTINGS: Mapping[str, Setting[Any]] = {s.name: s for s in vars(Rules).values() if isinstance(s, Setting)}
