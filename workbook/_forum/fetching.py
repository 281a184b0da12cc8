"""Every page of a thread, from its address. Nothing else in the program uses the network."""

from __future__ import annotations

import re
import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, parse_qsl, urlencode, urljoin, urlsplit

from .._errors import UnusableError
from .._sheets.limits import SOURCE_BYTES
from .._sheets.table import excerpt
from .bookmarklet import BOOKMARKLET_NAME
from .material import Material, decoded, refuse_too_many_tags
from .threads.thread_html import outline

if TYPE_CHECKING:
    import httpx

MOST_PAGES = 60
MOST_BYTES = 20_000_000  # of all the pages together
MOST_SECONDS = 90.0  # for all the pages together
_SILENCE = 15.0  # seconds that the board may take to answer
_MOST_REDIRECTS = 5
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; fengyun)", "Accept-Encoding": "identity"}
_STATIC = re.compile(r"(?<![^/])thread-(?P<tid>\d+)-\d+-(?P<rest>\d+\.html?)$")
_ARCHIVER = re.compile(r"/archiver/(?:index\.php)?\??tid-(?P<tid>\d+)")
NO_POSTS = "页面上没有帖子，可能需要登录或验证"
_BY_HAND = f"可以在浏览器里打开帖子，点「{BOOKMARKLET_NAME}」书签（见「导入」表），或者逐页全选、复制，再导入。"


def is_thread_address(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)https?://\S*(?:[?&]p?tid[=-]\d|thread-\d+-\d)\S*", text.strip()))


def first_page(address: str) -> str:
    """The thread from its first floor, whole and in order, whichever of its pages or views was copied."""
    try:
        parts = urlsplit(address.strip())._replace(fragment="")
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username
    except ValueError:
        is_usable = False
    if not is_usable or re.search(r"\s", address.strip()):
        raise UnusableError(
            f"「{excerpt(address, 60)}」不是网址。请从浏览器的地址栏复制，以 http:// 或 https:// 开头。"
        )
    query = dict(parse_qsl(parts.query))
    if static := _STATIC.search(parts.path):
        path = f"{parts.path[: static.start()]}thread-{static['tid']}-1-{static['rest']}"
        return parts._replace(path=path, query="").geturl()
    if archived := _ARCHIVER.search(address):
        path = f"{parts.path.partition('/archiver/')[0]}/forum.php"
        return parts._replace(path=path, query=f"mod=viewthread&tid={archived['tid']}").geturl()
    if (tid := query.get("tid") or query.get("ptid")) and query.get("mod") in ("viewthread", "redirect"):
        return parts._replace(query=urlencode({"mod": "viewthread", "tid": tid})).geturl()
    whole = {name: value for name, value in query.items() if name not in ("page", "authorid", "ordertype")}
    return (parts if whole == query else parts._replace(query=urlencode(whole))).geturl()


def from_address(address: str) -> list[Material]:
    """All the pages, or none: a page that cannot be read is named."""
    import httpx

    start = first_page(address)
    # The environment is not asked for proxies or passwords, so that only the thread's own host is reached.
    with httpx.Client(headers=_HEADERS, timeout=_SILENCE, trust_env=False) as client:
        fetch = _Fetch(client, urlsplit(start), time.monotonic() + MOST_SECONDS)
        alarm = threading.Timer(MOST_SECONDS, client.close)  # for a board that sends its headers drop by drop
        alarm.start()
        try:
            return fetch.pages()
        finally:
            alarm.cancel()


class FetchError(UnusableError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}什么也没有导入。{_BY_HAND}")
        self.cause = cause


class _Failure(Exception):
    """Why one page cannot be read, in Chinese."""


@dataclass
class _Fetch:
    client: httpx.Client
    start: SplitResult
    deadline: float
    size: int = 0
    is_thread: bool = False  # else the address may be a machine's table

    def pages(self) -> list[Material]:
        pages: dict[str, Material] = {}  # by address
        address = self.start.geturl()
        while address:
            label = f"网页第 {len(pages) + 1} 页"
            try:
                if address in pages:
                    raise _Failure("「下一页」绕回了读过的页面")
                if len(pages) == MOST_PAGES:
                    raise _Failure(f"帖子超过了 {MOST_PAGES} 页")
                html, following = self._page(address, label)
            except _Failure as why:
                where = f"{self.start.netloc} 的第 {len(pages) + 1} 页"
                raise FetchError(f"读不了 {where}：{why}。") from why
            pages[address], address = Material(label, html), following
        return list(pages.values())

    def _page(self, address: str, label: str) -> tuple[str, str]:
        """The page, and the address of the next if there is one."""
        data, address = self._download(address)
        refuse_too_many_tags(data.count(b"<"), label)
        if not (html := decoded(data)):
            raise _Failure("那不是网页")
        page = outline(html)
        if page.refusal:
            raise _Failure(f"论坛提示「{page.refusal}」，而程序不会替你登录")
        if self.is_thread and not page.has_posts:
            raise _Failure(NO_POSTS)
        self.is_thread = page.has_posts
        if re.search(r"(?i)<html\b", html) and not re.search("(?i)</(?:body|html)>", html):
            raise _Failure("页面只传来了一半")
        return html, urljoin(address, page.next_link) if page.next_link else ""

    def _download(self, address: str) -> tuple[bytes, str]:
        """The bytes, and the address that they came from in the end."""
        import httpx

        try:
            for _ in range(_MOST_REDIRECTS + 1):
                self._stay_on_the_host(urlsplit(address))
                self.client.cookies.clear()
                with self.client.stream("GET", address) as response:
                    if not response.has_redirect_location:
                        return self._body(response), address
                    address = urljoin(address, response.headers["location"])
        except (httpx.HTTPError, httpx.InvalidURL, OSError, RuntimeError, ValueError) as fault:
            if isinstance(fault, httpx.TimeoutException) or time.monotonic() >= self.deadline:
                raise _Failure("论坛太久没有回应") from fault
            raise _Failure("连不上论坛" if isinstance(fault, httpx.ConnectError) else "连接中途断了") from fault
        raise _Failure("论坛不停地跳转，可能需要登录或验证")

    def _stay_on_the_host(self, parts: SplitResult) -> None:
        schemes = ("https", self.start.scheme)
        if parts.scheme not in schemes or parts.netloc.lower() != self.start.netloc.lower():
            raise _Failure(f"它转到了别的地址（{excerpt(parts.geturl(), 60)}），程序没有跟过去")

    def _body(self, response: httpx.Response) -> bytes:
        if response.status_code != 200:
            needs_login = "，可能需要登录" if response.status_code in (401, 403) else ""
            raise _Failure(f"论坛答复了错误 {response.status_code}{needs_login}")
        data = bytearray()
        for chunk in response.iter_bytes():
            data += chunk
            self.size += len(chunk)
            if len(data) > SOURCE_BYTES or self.size > MOST_BYTES:
                raise _Failure("内容太大")
            if time.monotonic() >= self.deadline:
                raise _Failure("论坛太久没有回应")
        return bytes(data)
