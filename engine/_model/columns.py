"""The headings of the input sheets, as names that the type checker knows, and what a column is."""

from enum import Enum, auto
from typing import Literal, NamedTuple, NewType

# A heading that is declared elsewhere, as a power's are, or that was read from a sheet.
OwnHeading = NewType("OwnHeading", str)

PostTime = Literal["提交时间", "举报时间", "补帖时间", "重写时间"]
Heading = (
    Literal["轮次", "楼层", "时间", "正文", "已编辑", "备注", "导入记录", "说明"]
    | Literal["马甲", "身份", "代号", "别名", "阵营", "人数", "别称", "出帖", "轮流出帖", "知道"]
    | Literal["出帖人", "目标", "白条", "补帖正文", "重写正文", "确认复活", "举报结果", "拒收", "举报原文", PostTime]
    | Literal["投票人", "票一", "票二", "方式", "作废", "裁定", "对象", "理由"]
    | Literal["截止时间", "每人票数", "票出人数", "决胜轮", "已结算", "结果帖时间", "投票楼", "投票机"]
    | Literal["类别", "设置", "值", "出处", "条目", "措辞", "可用内容", "词牌", "格律", "项目", "内容", "记录时间"]
    | Literal["原马甲", "新马甲", "导入到第几轮", "来源", "最后有效楼层", "已核对"]
    | OwnHeading
)


class Kind(Enum):
    """What a column holds, which gives its number format and its dropdown."""

    TEXT = auto()
    LONG_TEXT = auto()
    PLAYER = auto()  # a 马甲 on 名单
    ROLE = auto()  # a 身份 on 身份
    ALIAS = auto()  # one more name for the row's own role
    NUMBER = auto()
    ROUND = auto()
    TIME = auto()
    FLAG = auto()  # 是 or blank


class Column(NamedTuple):
    heading: Heading
    kind: Kind
    width: float
    hint: str = ""  # at most 255 characters, Excel's limit
    choices: tuple[str, ...] = ()
    required: bool = True  # False where the sheet can be read rightly without it, as for any added since format 1
