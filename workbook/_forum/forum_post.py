"""What every reader gives: a post of a thread, or a line of a record."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto

from ...engine._model.records import Channel
from .._sheets.stamps import agree, moment_of, stamp_of

USE_THE_HTML = "请在论坛页面全选、复制，不要粘贴，直接点导入。"
# What players add to a short post, to reach the board's least length.
FILLER = (
    r"凑[够个点下]?(?:十个?)?字[数节]?|字数补丁|补字数?|十个?字节?|谢谢|多谢|抱歉|对不[起住]|不好意思|得罪|不解释|没商量"
    r"|完毕|以上|如[上下]|如题|理由|直觉|随便|盲投|跟风|晚安|[两二]位|[哈呵嘿嘻吧了啦啊呀哦喽咯呗嘞]"
)


class Route(Enum):
    """How a material came, which decides what the moment of its import says of its age."""

    GIVEN = auto()  # pasted, copied or named by the referee
    FETCHED = auto()
    STAND_IN = auto()  # found on the clipboard, where it may have lain for hours


@dataclass(frozen=True, slots=True)
class Post:
    author: str  # empty if none was found
    text: str  # the author's own words: no quote, signature or noise
    when: str = ""  # as shown, which may be 3 分钟前
    floor: int | None = None
    edited: bool = False
    opening: bool = False  # the thread's first post
    by_starter: bool = False
    quotes: bool = False
    copied: bool = False  # from copied text, which does not mark where a signature begins
    original: bool = False  # every floor above it is at hand, and none says what it begins with
    floor_label: str = ""  # as shown, such as 沙发 or 来自 8#
    doubt: str = ""  # why it may have been misread
    unsure: bool = False  # so much in doubt that nothing may be taken from it
    pid: int | None = None  # the post's lasting number on the board, which grows with time
    uid: int | None = None  # its author's
    edited_at: datetime | None = None  # as its edit mark says, to the minute
    shielded: bool = False  # a moderator has hidden it from the players
    # Only a record has the rest.
    raw: str = ""  # the whole line
    listed: bool = False  # the text is a list of names, not free wording
    caption: bool = False  # a title or a header
    round: int | None = None
    titled_round: int | None = None  # as the nearest title above it says, which is less sure than a column
    channel: Channel | None = None
    struck: bool = False

    def precedes(self, other: "Post") -> bool:
        """Whether it was certainly written first. Floors cannot tell, since they move when a post is deleted."""
        if self.pid and other.pid:
            return self.pid < other.pid
        first, second = moment_of(self.when), moment_of(other.when)
        if first and second:
            return first < second and not agree(stamp_of(self.when), stamp_of(other.when))
        return self.opening


@dataclass(frozen=True)
class Contents:
    """All that one material holds."""

    label: str
    posts: tuple[Post, ...]
    thread: bool  # else a table or a run of lines
    note: str = ""  # what was assumed in reading it
    warning: str = ""  # what it may lack
    zone: timedelta | None = None  # of its times, if the page says
    continues: bool = False  # the page has a link to a next one
    partial: bool = False  # there may be later posts, though no link says so
    one_author: bool = False  # a 只看该作者 view
    made: datetime | None = None  # as the page's footer says, to the minute
    route: Route = Route.GIVEN
    comments: tuple[Post, ...] = ()  # the 点评 below the posts
    unknown: bool = False  # neither a Discuz! thread nor a record, so nothing was taken from it
