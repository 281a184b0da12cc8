"""Every page of a thread, from its address."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from .._errors import UnusableError
from .addresses import first_page, first_page_as_written
from .board_errors import SessionExpired, Unreachable
from .bookmarklet import BOOKMARKLET_NAME
from .connection import Connection, Fetched
from .material import Material, decoded, refuse_too_many_tags
from .threads.thread_html import outline

if TYPE_CHECKING:
    from .session import Session

MOST_PAGES = 60
MOST_BYTES = 40_000_000  # of all the pages together, most of which are read twice
MOST_SECONDS = 90.0  # likewise
NO_POSTS = "页面上没有帖子，可能需要登录或验证"
_BY_HAND = f"可以在浏览器里打开帖子，点「{BOOKMARKLET_NAME}」书签（见「导入」表），或者逐页全选、复制，再导入。"
_OWN_THREAD = ".authi a[href*='mod=viewthread'][href*=authorid], a[id^=postnum][href*=ptid]"


class FetchError(UnusableError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}什么也没有导入。{_BY_HAND}")
        self.cause = cause


class ExpiredFetch(FetchError, SessionExpired):
    """The thread is for members, and the board no longer honours the login."""


def from_address(
    address: str, session: Session | None = None, progress: Callable[[str], None] | None = None
) -> list[Material]:
    """All the pages, or none: a page that cannot be read is named. The login serves only on its own host."""
    pages = thread_pages(address, session, progress)
    return [Material(f"网页第 {number} 页", decoded(page.data) or "") for number, page in enumerate(pages, 1)]


def thread_pages(
    address: str, session: Session | None = None, progress: Callable[[str], None] | None = None
) -> list[Fetched]:
    connection = Connection(first_page(address))
    if session and session.account:
        if session.section.root.startswith("https:") and urlsplit(connection.origin).netloc == session.section.host:
            address = re.sub("(?i)^http:", "https:", address.strip())
        if session.connection.reaches(first_page(address)):
            connection = session.connection
    is_a_member = session is not None and connection is session.connection
    fetch = _Fetch(connection, is_a_member, progress, time.monotonic() + MOST_SECONDS)
    try:
        return fetch.pages(address)
    except Unreachable as why:
        where = f"{urlsplit(connection.origin).netloc} 的第 {fetch.number} 页"
        raise FetchError(f"读不了 {where}：{why.cause}。") from why


@dataclass
class _Fetch:
    connection: Connection
    is_a_member: bool
    progress: Callable[[str], None] | None
    deadline: float
    number: int = 1  # of the page being read
    size: int = 0
    is_thread: bool = False  # else the address may be a machine's table

    def pages(self, address: str) -> list[Fetched]:
        page, following = self._first(address)
        pages = {page.address: page}
        while following:
            self.number += 1
            if following in pages:
                raise Unreachable("「下一页」绕回了读过的页面")
            if len(pages) == MOST_PAGES:
                raise Unreachable(f"帖子超过了 {MOST_PAGES} 页")
            address = following
            pages[address], following = self._page(address, "正在读")
        # A deletion moves a later post onto a page that was read already. Going backwards, none slips past.
        for address in reversed(list(pages)[:-1]):
            self.number -= 1
            pages[address], _ = self._page(address, "正在复核")
        return list(pages.values())

    def _first(self, address: str) -> tuple[Fetched, str]:
        start, as_written = first_page(address), first_page_as_written(address)
        try:
            page, following = self._page(start, "正在读")
        except Unreachable as why:
            if why.status != 404 or start == as_written:
                raise
            start = as_written
            page, following = self._page(start, "正在读")
        # Under an unknown rewrite rule this may be any page of the thread, but its posts link to the usual address.
        if start == as_written and (usual := page.link(_OWN_THREAD)) and first_page(usual) != first_page(address):
            return self._page(first_page(usual), "正在读")
        return page, following

    def _page(self, address: str, doing: str) -> tuple[Fetched, str]:
        """The page, and the address of the next if there is one."""
        if self.progress:
            self.progress(f"{doing}第 {self.number} 页")
        page = self.connection.get(address, self.deadline - time.monotonic())
        self.size += len(page.data)
        if self.size > MOST_BYTES:
            raise Unreachable("内容太大")
        refuse_too_many_tags(page.data.count(b"<"), f"网页第 {self.number} 页")
        if not (html := decoded(page.data)):
            raise Unreachable("那不是网页")
        shown = outline(html)
        if self.is_a_member and page.reader == 0 and (shown.refusal or "mod=logging" in page.address):
            raise ExpiredFetch("论坛的登录已经过期，请重新登录。")
        if shown.refusal:
            raise Unreachable(
                f"论坛提示「{shown.refusal}」" + ("" if self.is_a_member else "，可能要先在程序里登录论坛")
            )
        if self.is_thread and not shown.has_posts:
            raise Unreachable(NO_POSTS)
        self.is_thread = shown.has_posts
        if re.search(r"(?i)<html\b", html) and not re.search("(?i)</(?:body|html)>", html):
            raise Unreachable("页面只传来了一半")
        return page, page.resolved(shown.next_link) if shown.next_link else ""
