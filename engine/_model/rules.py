"""The 规则 sheet: every setting, declared once and in the sheet's order, and the clauses that reasons cite."""

from collections.abc import Mapping
from datetime import time, timedelta, timezone
from typing import Any, Literal

from .findings import Place
from .rulebook import Cause, Complaints, Counting, HalfVotes, Machine, Repeat, Weight
from .setting import Group, Setting, T, ValueType

BEIJING = timezone(timedelta(hours=8))
DEFAULT = "◇"  # in place of a clause: the rulebook is silent, and this is the program's default

# What a reason may cite besides a setting. Each has a row such as 条文·烟花.
Topic = (
    Literal["贴杀", "同时生效", "烟花", "署名", "轮流出帖", "投票权", "投票截止", "托票", "票杀", "后到先出"]
    | Literal["后到的算法", "不投票", "带走", "领票人", "退出", "裁定", "报道不得编辑", "胜负", "双方全灭"]
    | Literal["暗蛋单挑", "调整进程", "修改规则"]
    | Setting[Any]
)

_VOTE, _POSTS, _SIGN_UP, _METRE, _VICTORY = map(Group, ("投票", "杀帖", "报道", "格律", "胜负"))
_GENERAL, _DRAW, _FILE = (Group(name, public=False) for name in ("通用", "抽签", "文件"))


class Rules:
    """One game's values. None switches a limit off; hours fall on the day of a round's deadline."""

    edition = _GENERAL.text("本局名称", "写在公告和私信的标题里。", "Title of posts", fallback="风云")
    round_length: Setting[timedelta] = _GENERAL.of(
        ValueType.SPAN,
        (
            "每轮小时数",
            "第一轮的票最早可以比截止时间早多少小时；以后各轮从上一轮截止算起。",
            "How long before its deadline round 1 opens",
        ),
        default=24,
        fallback=timedelta(hours=24),
    )
    final_survivors = _GENERAL.count(
        "终局人数", "按进程打完应剩几人。首页据此推算进程要不要调整。", "Survivors that the schedule aims at", default=1
    )
    zone: Setting[timezone] = _GENERAL.of(
        ValueType.ZONE,
        ("时区", "论坛时间比世界时早几小时，北京时间是 8。", "Hours ahead of UTC"),
        default=8,
        fallback=BEIJING,
    )
    fixed_now: Setting[object] = _GENERAL.of(
        ValueType.MOMENT,
        ("当前时间", "平时留空。填上日期和时间，就当作现在是那一刻，可用来演练。", "A fixed 'now', for rehearsal"),
    )
    post_bytes = _GENERAL.count(
        "帖子字节上限",
        "论坛一帖最多多少字节（一个汉字按 3 字节算），超出的公告会自动分帖。",
        "Bytes in one forum post",
        default=10000,
    )

    victim_vote = _VOTE.choice(
        Weight,
        "被贴者票权",
        "本轮被贴的人（包括蛋）还能投什么票。他们不投票不算自杀。",
        "Vote of this round's victims",
        what_if=True,
    )
    firework_author_vote = _VOTE.choice(
        Weight,
        "烟花出帖人票权",
        "因烟花出局、自己并没有被贴的出帖人还能投什么票。",
        "Vote of a 烟花 author who was not posted",
        what_if=True,
    )
    repeat = _VOTE.choice(
        Repeat, "重复投票", "同一个人投了不止一张有效票时，算哪一张。", "First or last own ballot counts", what_if=True
    )
    half_votes = _VOTE.choice(
        HalfVotes,
        "半票算法",
        "仅破平票：全票相同时才比半票。折半计入：每张半票加 0.5 票。",
        "Half votes break ties, or add 0.5 each",
        what_if=True,
    )
    board_ballots_void = _VOTE.switch(
        "版面票作废", "没用投票机、只在版面跟帖的票是否作废。作废的不算自杀。", "Board ballots are void", what_if=True
    )
    edited_ballots_void = _VOTE.switch(
        "编辑票作废", "编辑过的投票帖是否作废。作废的不算自杀。", "Edited ballots are void", what_if=True
    )
    machine_prevails = _VOTE.choice(
        Machine,
        "投票机与版面不同时",
        "导入时，同一张票在投票机和版面上不一致：全部听投票机的，还是只有时间听它的。",
        "The machine's whole record prevails, or only its time",
    )
    proxies_end = _VOTE.clock("托票截止", "几点以后不再接受托票。留空则到投票截止为止。", "Proxies end")
    proxies_end_inclusive = _VOTE.switch(
        "卡点的托票有效", "正好在截止那一秒到的托票算不算数。", "That second is still in time", what_if=True
    )

    target_window = _POSTS.span(
        "交人选时限",
        "上一轮结果帖发出后多少分钟内要交贴杀人选，迟了视为放弃。留空则不限。",
        "Minutes after the result post for targets; later ones are forfeited without penalty",
        unit="分钟",
    )
    counting = _POSTS.choice(
        Counting,
        "字数算法",
        "正文汉字：不算标题、署名和标点。全部字符：除空白外都算。",
        "Length counts the body's Han characters, or all but white space",
        what_if=True,
    )
    post_length = _POSTS.limit("杀帖字数", "杀帖最少多少字。不足只提醒，不判罚。", "Length of a post", unit="字")
    makeup_length = _POSTS.limit(
        "补帖字数", "补白条或重写最少多少字。连标题算上都不够的，算没有补。", "Length of a make-up", unit="字"
    )
    iou_due: Setting[time] = _POSTS.of(
        ValueType.CLOCK,
        ("白条补交截止", "白条须在几点之前补交，到点那一秒已算迟。", "A 白条 is due before this"),
        required=True,
        fallback=time.min,
    )
    iou_penalty = _POSTS.choice(
        (Cause.EXPELLED, Cause.SUICIDE),
        "白条未补的处罚",
        "白条没有按时补上，出帖人按什么出局。被贴人复活。",
        "Cause of exit for an unpaid 白条",
    )
    iou_forfeits_rewards = _POSTS.switch(
        "白条未补取消奖励", "白条没有补上，是否取消出帖人的下场奖励（记在「复盘」里）。", "It also forfeits rewards"
    )
    iou_in_final = _POSTS.switch(
        "决胜轮允许白条", "选「否」，则决胜轮的白条立即算没有补。", "A 白条 is allowed in a 决胜轮", what_if=True
    )
    complaints = _POSTS.choice(
        Complaints,
        "举报成立后",
        "限时重写：按下面的时限重写，逾期判罚。直接失效：出帖人判罚，被贴人复活。",
        "An upheld complaint asks for a rewrite, or fails the post at once",
    )
    early_complaints_end = _POSTS.clock(
        "早段举报截止", "在这之前的举报，按「早段重写截止」交稿。留空则不分早晚。", "Complaints before this are early"
    )
    early_rewrite_due = _POSTS.clock("早段重写截止", "早段的举报须在几点之前重写。", "Their rewrite is due before this")
    complaints_end = _POSTS.clock("举报截止", "几点以后的举报不再受理。留空则不限。", "Later complaints are not heard")
    complaints_end_inclusive = _POSTS.switch(
        "卡点的举报有效", "正好在截止那一秒的举报是否受理。", "That second is still heard", what_if=True
    )
    rewrite_due = _POSTS.clock(
        "重写截止", "其余的举报须在几点之前重写。留空则到投票截止为止。", "Other rewrites are due before this"
    )
    revival_disarms = _POSTS.switch(
        "复活后烟花失效", "蛋复活以后，再被贴还会不会烟花。选「是」则不会。", "A revived bomb is disarmed", what_if=True
    )
    quotas_inherited = _POSTS.switch(
        "杀刺互相代出", "联杀或独刺全部出局后，名额是否归另一方。", "联杀 and 独刺 inherit each other's quota"
    )
    listed_names = _POSTS.limit(
        "点名人数",
        "孤杀的点名帖里须恰好有几个马甲（哪一轮见「身份」表）。留空则不查。",
        "Names in 孤杀's list",
        unit="人",
    )

    sign_up_length = _SIGN_UP.limit("报道字数", "报道帖最少多少字。不足只提醒。", "Length of a sign-up", unit="字")
    sign_up_rewrite_window = _SIGN_UP.span(
        "报道重写时限",
        "报道被举报成立后，多少小时内须重新报道。留空则不限。",
        "Hours to sign up again after a complaint",
        unit="小时",
    )
    hidden_bomb_floor = _SIGN_UP.limit(
        "暗蛋楼层",
        "保密。从这一楼起，第一个报道有效的游侠就是暗蛋。名单上已填了暗蛋，则以名单为准。",
        "The 暗蛋's floor; secret",
        type=ValueType.FLOOR,
        public=False,
    )

    post_faults = _METRE.limit(
        "杀帖出律上限", "杀帖最多允许几处出律。留空则不查杀帖的格律。", "Faults allowed in a post", unit="处"
    )
    sign_up_faults = _METRE.limit(
        "报道出律上限", "报道最多允许几处出律。留空则不查报道的格律。", "Faults allowed in a sign-up", unit="处"
    )
    three_oblique = _METRE.switch(
        "三仄尾算出律",
        "句末连用三个仄声是否算一处出律。",
        "Three oblique tones at a line's end are a fault",
        default="否",
    )
    broken_link = _METRE.switch("失粘算出律", "失粘是否算一处出律。", "失粘 is a fault", default="是")
    repeated_rhyme = _METRE.switch(
        "重韵算出律", "同一个字两次作韵脚是否算一处出律。", "A repeated rhyme word is a fault", default="是"
    )
    tune_folder = _METRE.text(
        "钦定词谱文件夹",
        "可以不填。存放《钦定词谱》JSON 文件的文件夹，填了则优先于内置词谱。",
        "A folder of 钦定词谱 JSON",
        public=False,
    )

    unite_when_out = _VICTORY.limit(
        "联合所需出局数",
        "联杀和独刺共出局几人后联合。留空则不因此联合。",
        "Black unites when this many are out",
        unit="人",
    )
    unite_after_round = _VICTORY.limit(
        "第几轮后必联合", "这一轮出结果后，杀刺无论如何都联合。留空则没有这一条。", "Or after this round"
    )
    bomb_joins_once_out = _VICTORY.switch(
        "明蛋出局才联剑",
        "杀刺联合后，明蛋是否还要等自己出局才能与剑联合。",
        "明蛋 joins the swords only once he is out",
    )
    duel_table = _VICTORY.switch(
        "一对一定胜负",
        "黑白各剩一人时是否就此结束：白方是「单挑逼平」的身份则平局，否则黑胜。",
        "One against one ends the game",
    )

    seed = _DRAW.text("抽签种子", "保密。留空则抽签时随机生成；自己填的要长而难猜。", "The draw's seed; secret")
    fingerprint = _DRAW.text("抽签指纹", "抽签时自动填写，随开局帖公布。", "Its fingerprint")
    proof = _DRAW.text(
        "抽签凭据",
        "保密。抽签时自动填写，随大结局公布，任何人都能拿它核对指纹和身份。",
        "Its proof; secret until the finale",
    )

    format = _FILE.limit("格式版本", "请勿改动。", "The workbook's format")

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
    def in_force(self) -> dict[Setting[Any], object]:
        """The rules of the game that have a value."""
        unused = None if self.checks_metre else _METRE.name
        return {s: value for s, value in self.values.items() if s.public and value is not None and s.group != unused}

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
