"""What a player asks of the referee. Each clause must be understood, since any other could take the request back."""

import re
from dataclasses import dataclass

from ....engine._model.names import NameBook, fold
from ....engine._model.seats import Player
from ..._sheets.values import whole_number
from ..votes.masking import NAME, Masked
from ..votes.phrases import JOIN, NUMBER
from ..votes.typed_names import is_near_miss, unknown
from .proposal import NoRow

# All are matched against masked text in which 帖 is written 贴.
_INSTEAD = "[改换][成为]?"
_VOTE_VERB = rf"(?:托(?:个|一下)?票|改托|票|投(?:票|一下)?给?)(?:[ :,\n票—-]|投给?|{_INSTEAD})*"
_VOTE = rf"{_VOTE_VERB}(?:{NUMBER})? ?{NAME}(?:[ ,\n]*(?:{JOIN}|{NUMBER}|[票投])? ?{NAME})*(?:一票)?"
_AIM_VERB = r"(?P<verb>[杀刺剑医查]?贴杀?|刺?杀|刺|救|查验?|验|目标|人选|(?<=白条))(?:目标|人选|对象)?"
TARGET = rf"{_AIM_VERB}(?:[ :\n是为]|{_INSTEAD})*(?P<name>{NAME})"
_PROXY = r"托(?:个|一下)?票(?:给你|给哨子)?|改托|(?:[帮替代]我|代)(?:投票?|票)"
_CHANGE = (
    rf"(?:刚才|之前|前面|上面)那?个?的?(?:不算|作废|[写发]错了)|以(?:此|这[条个次])为准|改主意了|{_INSTEAD}(?:一下)?"
)
_LATER = (
    r"(?:贴子|正文|诗|词|稿子?)?(?:[稍随]后|等会儿?|一会儿?|待会儿?|马上|晚点|明[天早]?(?:[上中]午|早上)?(?:12点|十二点)?之?前?)"
    r"再?就?(?:[发补交奉][上来]?|给你?|到|来|$)"
)
_MAKEUP, _REWRITE = "补交?上?(?:昨[天晚]的)?(?:白条|贴)?", "重写稿?|重新写"
LEAD_IN = r"如下|正文|[杀刺剑医查交]贴|贴子|交稿|稿子"
_ROUND = r"第 ?(\d\d?|[一二三四五六七八九十]{1,3}) ?轮"
_THIS, _NEXT, _TODAY, _TOMORROW = "[这本此]一?轮", "下一?轮", "今[天晚夜日]", "明[天晚日]"
_COURTESY = (
    r"哨[子哥姐兄]?(?:哥哥?|姐姐?)?|裁判|大人|老师|(?:晚上|下午|上午|早上|[你您])?好|(?:麻烦|辛苦|谢谢|[多感]谢|谢了|拜托|有劳|劳驾|打扰)[你您]?"
    r"|不好意思|抱歉|晚安|收到|请?回复|请|查收|过目|帮忙|[我这]是|[我俺](?!们)|要|决定|确定|还是|先|打个?|申请|署名|代号|[附奉]上|早|来"
    r"|^那?就|[的了啦哈啊呀哦吧嗯]"
)
_TROUBLE = (
    r"有[点些个]?急?事儿?|[加值]?夜班|[加值]班|出差|开会|有个?[会课]|应酬|饭局|聚[餐会]|上课|考试|在?外[面地出]|在外|出门|在?路上|开车"
    r"|[坐赶在]?(?:火车|飞机|高铁)上?|[去在]医院|生病|发烧|不舒服|早睡|停电|断网|(?:比较|[太很]|有点)?忙|不在[家线]?|信号不好"
    r"|赶?回不[来去]|赶不(?:回来?|上)|上不[了来][网线]?|[带陪接]孩子"
    # These could also govern the request, as in 不能托票.
    r"|(?:不能|没法|无法|不方便|来不及|没空|没时间)(?:(?:上[网线]|上论坛|来|写完?|亲自|投票?|了)+|$)"
)
_EXCUSE = (
    rf"家里|公司|单位|孩子|晚上|临时|实在|一直|因为|所以|只[好能]|提前|(?:可能|估计|恐怕|怕)?[要得]?(?:{_TROUBLE})"
)
_PAUSE = r"[\s,.。、!;:~()^—…😀-😊🙏🌹-]+"
_ORDER = "_"  # stands for the proxy or the target, so that what leads up to it does not end there
_LONGEST = 200


@dataclass(frozen=True)
class Request:
    votes: tuple[str, ...]
    proxy: bool  # he says that it is one
    target: str
    verb: str | None  # what he would do to the target, as a role's verb; None if he does not say
    change: bool
    iou: bool
    makeup: bool
    rewrite: bool
    introduces: bool  # a text
    round: int | None
    next_round: bool
    days_ahead: frozenset[int]  # 0 for 今晚, 1 for 明天


def read_request(talk: str, sender: Player, names: NameBook) -> Request:
    if len(talk) > _LONGEST:
        raise NoRow("看不出这是不是帖子，或者哪些话是对哨子说的。")
    masked = Masked(re.sub('[「」“”"【】]', " ", talk), names)
    words = masked.text.replace("帖", "贴")
    if re.search(r"\?|[吗么呢](?!\w)", words):
        raise NoRow("这是在问话，请先答复他。")
    votes = re.search(_VOTE, words)
    target = None if votes else re.search(TARGET, words)
    order = votes or target
    named = [masked.names[mark] for mark in re.findall(NAME, order[0])] if order else []
    for name in named:
        if name not in names.names:
            raise NoRow(unknown(name, names))
    if order and not re.match(r"(?:[了啦哈啊呀哦吧]|谢谢)*(?!\w)", words[order.end() :]):
        raise NoRow(f"「{named[-1]}」后面还连着别的话，看不出是不是选他。")
    rest = words.replace(order[0], f"{_ORDER},", 1) if order else words
    own = [mark for mark, name in masked.names.items() if name == sender.name]
    for label in filter(None, (*own, fold(sender.code_name), sender.role.name)):
        rest = rest.replace(label, ",")
    _refuse_what_is_not_understood(rest, masked, names)
    if re.search("明", "".join(re.findall(_LATER, words))) and "白条" not in words:
        raise NoRow("他说明天再交，却没有说打白条。")
    words = re.sub(_LATER, ",", words)
    rounds = {whole_number(number) for number in re.findall(_ROUND, words)}
    if len(rounds) > 1:
        raise NoRow("说到了不止一轮。")

    def says(pattern: str) -> bool:
        return bool(re.search(pattern, words))

    return Request(
        votes=tuple(dict.fromkeys(named)) if votes else (),
        proxy=says(_PROXY),
        target=named[0] if target else "",
        verb=_verb(target["verb"]) if target else None,
        change=says(_CHANGE),
        iou=says("白条") and not says(_MAKEUP),
        makeup=says(_MAKEUP),
        rewrite=says(_REWRITE),
        introduces=says(f"{LEAD_IN}|{_MAKEUP}|{_REWRITE}"),
        round=rounds.pop() if rounds else None,
        next_round=says(_NEXT),
        days_ahead=frozenset(days for days, word in enumerate((_TODAY, _TOMORROW)) if says(word)),
    )


def _verb(word: str) -> str | None:
    if word in ("目标", "人选", ""):
        return None
    return {"救": "救", "医": "救", "查": "查", "验": "查"}.get(word[0], "")


def _refuse_what_is_not_understood(rest: str, masked: Masked, names: NameBook) -> None:
    times = f"{_THIS}|{_NEXT}|{_TODAY}|{_TOMORROW}"
    known = f"{_LATER}|{_EXCUSE}|{_PROXY}|[帮替代]我|{_CHANGE}|{_MAKEUP}|{_REWRITE}|白条|{LEAD_IN}|{times}|{_COURTESY}"
    for clause in re.split(_PAUSE, re.sub(_ROUND, ",", rest)):
        if not re.sub(known, "", clause).strip(_ORDER):
            continue
        word = re.sub(rf"^.*(?:{_VOTE_VERB}|[贴杀救查])", "", clause)
        if _ORDER not in rest and not re.search(NAME, word) and is_near_miss(word, names):
            raise NoRow(unknown(masked.typed(word), names))
        raise NoRow(f"不是明确的托票、人选或帖子：拿不准{masked.quote(clause.replace(_ORDER, '…'))}的意思。")
