"""The private messages on a page of one conversation, whether it was fetched, saved or copied."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import timezone
from typing import TYPE_CHECKING

from .._errors import UnusableError
from .._sheets.dates import TIME
from .forum_post import Contents, Post
from .threads.html_text import mark_unseen, parsed_html, text_of
from .threads.invisible_text import invisible_tags
from .threads.page_zone import FOOTER, in_zone, zone_in

if TYPE_CHECKING:
    from bs4 import Tag

PICTURE = "（图片）"

_BOX = re.compile(r"""<dl\s[^<>]{0,200}id=["']?pmlist_\d""")
_MOBILE = re.compile(r"""<div\s[^<>]{0,200}class=["'](?:friend|self)_msg""")
_HEADING = re.compile(r"(?m)^\s?共有 ?\d+ ?[条條][与與].{1,40}的交[谈談][记記][录錄]")
_COPY_IT = "请在电脑版论坛打开和这位玩家的对话，全选、复制，不要粘贴到表里，直接导入。"


@dataclass(frozen=True)
class Message:
    id: int  # the board's, which grows with time
    author: str  # 您 for the referee
    uid: int | None
    when: str  # such as 2026-1-6 20:58; empty if the page does not show it
    text: str  # the sender's own words. Those struck out or hidden are marked, as in a post
    own: bool  # the referee sent it
    quoted: str = ""


def is_conversation(text: str) -> bool:
    """Without parsing it. True also of the forms that `read_conversation` refuses, so that it can say why."""
    return bool(_BOX.search(text) or _MOBILE.search(text) or _is_plain_copy(text))


def _is_plain_copy(text: str) -> bool:
    return bool(_HEADING.search(text)) and "<dl" not in text and "只看" not in text  # a post may quote a conversation


def read_conversation(html: str, zone: timezone | None = None) -> list[Message]:
    """Oldest first. Given the game's zone, the times are as its clock shows them."""
    if _is_plain_copy(html):
        raise UnusableError(f"这是纯文字的私信，没有确切时间，也分不清每条从哪里起、是谁发的。{_COPY_IT}")
    if _MOBILE.search(html):
        raise UnusableError(f"这是手机版的私信页面，上面没有发信人。{_COPY_IT}")
    if not (page := parsed_html(html)):
        return []
    boxes = [box for box in page.find_all("dl", id=re.compile(r"^pmlist_\d{1,18}$")) if _is_a_message(box)]
    if not boxes and _BOX.search(html):
        raise UnusableError(f"这是私信的列表，每段对话只有最后一条的开头。{_COPY_IT}")
    # Last first, each taken out once read: an unclosed tag puts the later messages inside an earlier one.
    messages = [_message(box.extract()) for box in reversed(boxes)]
    messages.sort(key=lambda message: message.id)
    if zone is None:
        return messages
    footer = "".join(page.find_all(string=FOOTER)[-1:])
    shown = Contents("", tuple(Post("", "", message.when) for message in messages), False, zone=zone_in(footer))
    return [
        replace(message, when=post.when) for message, post in zip(messages, in_zone(shown, zone).posts, strict=True)
    ]


def _is_a_message(box: Tag) -> bool:
    """The inbox lists its conversations in boxes of the same name, each with only the start of its last message."""
    body = box.select_one("dd.ptm")
    return body is not None and "pm_c" not in body.get_attribute_list("class")


def _message(box: Tag) -> Message:
    body = box.select("dd.ptm")[0]
    sender = body.select_one(":scope > .xw1")
    author = text_of(sender.extract()) if sender else ""
    uid = re.search(r"uid[=-](\d{1,18})", str(sender.get("href", ""))) if sender else None
    when = "".join(_when(tag.extract()) for tag in body.select("span.xg1")[-1:])
    quotes = [tag for tag in body.select(".quote") if not tag.find_parent(class_="quote")]
    quoted = "\n".join(map(text_of, quotes))
    for quote in quotes:
        quote.clear()
    for picture in body.select("img:not([smilieid], [src*=smiley])"):
        picture.replace_with(PICTURE)
    mark_unseen(body, invisible_tags(body))
    own = sender is not None and sender.name != "a"
    number = int(str(box["id"]).removeprefix("pmlist_"))
    return Message(number, author, int(uid[1]) if uid else None, when, text_of(body), own, quoted)


def _when(tag: Tag) -> str:
    exact = [str(span["title"]) for span in tag.select("[title]")]
    found = TIME.search(" ".join([*exact, text_of(tag)]))
    return found[0] if found else ""
