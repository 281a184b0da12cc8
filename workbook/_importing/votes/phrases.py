"""The phrases by which a vote is told from talk about votes. They are matched against masked text."""

import re

from ..._forum.forum_post import FILLER
from .masking import NAME

VERB = rf"(?:把票)?(?:投票|票杀|票选|投|票|选择?(?= ?{NAME}))(?:[一两二12]票|[一二12](?=[: ]))?(?:给|出|死)?了?"
NUMBER = rf"(?<![0-9a-z])(?:\(?[1-9一二三][.、:)]|第[一二三1-3]票:?|[1-9](?= ?{NAME}))"
JOIN = r"、|以及|还有|[和与跟及&+/]"
ONE_VOTE = r"(?<![第投])各?[一1]票"  # as in 甲一票，乙一票
PADDING = rf"{FILLER}|{ONE_VOTE}"

# Before the verb: what still leaves it the writer's own vote, now, and what does not.
OWN_VOICE = re.compile(
    r"(?:我的?|俺|偶|咱|本人|在下|那么?|就是?|先|还是|也|再|来|要|决定|只好|只能|果断|继续|正式|直接|跟|改|重新?|补"
    r"|[本这此]一?轮|今[天晚日]|第.轮|第?[一二两12]|[半全]票?|好|嗯)*"
)
NOT_A_VOTE = re.compile(
    r"[不别没勿莫甭未谁你他她被代替帮托想请撤凭]|如果|要是|假如|万一|打算|准备|考虑|可能|也许|或许|本来|原来|差点|建议|大家"
    rf"|有人|等会|一会|待会|明天|下一?轮|取消|收回|反对|拒绝|为啥|为何|为什么|怎么|{NAME}"
)
HISTORY = re.compile(r"上一?[届轮局次回]|往届|昨[天晚]|前天|去年|当年|曾经")

# Anywhere in a clause.
UNDECIDED = re.compile(rf"\?|[吗么呢](?!\w)|要不要|是不是|干嘛|或|{NAME} ?(?:还是|[改换][成为票投]? ?{NAME}|的)")
ABOUT_HIM = re.compile(r"[是很太挺也就都还不没别的有像才真肯应你他她除]")  # the start of a word after a name
GRAMMAR = re.compile(r"[的是了不没我你他她谁们这那么吗呢完好过错机楼数]|大家|截止|时间|结束|开始|规则|结果|记录")

# A running count, which names players and 票 but is nobody's ballot.
TALLY_TITLE = r"票数|得票|[计唱]票|票[型况]|统计"
TALLY_ITEM = re.compile(rf"{NAME}[ :(]*(?:已?[有得]|共)?(\d+|[一二两三四五六七八九十]+)(?:\.5)? ?票")
TALLY_FILLER = re.compile(rf"{TALLY_TITLE}|目前|现在|当前|截[至止]|为止|本轮|如下|一下|[\d\W_]")

# Anywhere in a post.
ONE_MORE = re.compile(r"再[加来添带给算]|[外另追]加|加上|还有|另外?一[个位票]|第二[个位票]|剩下|顺[便带手]|[捎带搭]上")
SECOND_THOUGHTS = re.compile(
    r"[改换撤]票?|收回|取消|不算|作废|无效|玩笑|才怪|逗你|骗你|不可能|[投票写打]错|为准|暂|重[新投]|如果|要是|假如|建议|打算"
    r"|好不好|行不行|如何|怎么样|[好行对以]吗|[代托][投票]|不[投票]"
)
TYPED_QUOTE = re.compile(  # or the writer disowns the words
    rf"(?m)^(?:>|引用?:|引用|re:|回复).*{NAME}|[“\"‘'「『][^”\"’'」』\n]{{0,4}}{VERB} ?{NAME}"
    r"|(?:楼上|别人|有人|谁|他|她|你)[说投票]的|[说投票]的是谁|不同意|不赞[成同]|不认同|不跟|反对|个[屁鬼头]"
)
WITHDRAWAL = re.compile(
    r"撤[票回销了掉]?|收回|取消|作废|废[了掉]|无效|不[算作]数|不算(?![\w])|不算[了啦哈啊]|别算|反悔|后悔|改主意|当我没|[发写打点选]错"
    r"|手[滑抖误]|划掉|删[掉了除]|请?(?:忽略|无视)|重新?来|换[一个]+人?|改[一下]+|不要了"
)
FOLLOWING = re.compile(rf"(?:(?!{NAME}).)*[跟和与] ?{NAME}", re.DOTALL)  # 跟甲 votes as 甲 did, not for him
OWN_REASON = re.compile(r"理由|因为|原因")
_A_FLOOR = (
    r"(?:第?[\d一二两三四五六七八九十]{1,4} ?(?:楼|#|[lf](?![a-z]))|# ?\d{1,4}|楼上|上楼|上面|前面|沙发|板凳|地板|ls)"
)
ABOUT_VOTING = re.compile(
    r"[票投]|弃权|同[上前]|附议|[如见][题图]|见标题|^(?:1|\+ ?1\d*|加一|↑+同?)\W*$|也一样|我也是\W*$|[算加]我一[个份]"
    r"|^(?:我也?)?跟(?![帖贴])\w{0,3}\W*$|[跟随]着?大(?:[流家]|部队)|队形"
    rf"|(?:跟[着随]?|[同随顶照如按依学抄听排]|同意|赞成|支持|复制) ?{_A_FLOOR}"
    rf"|{_A_FLOOR}.{{0,4}}(?:\+ ?1|加[一1]|一样|相同|一致|同\W*$)"
)
SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|N/A|NULL!|DIV/0!|NUM!)|Err:\d+")
