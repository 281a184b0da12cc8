"""Requests to one host, with its cookies. Nothing else in the program uses the network."""

from __future__ import annotations

import re
import threading
from dataclasses import dataclass, field
from datetime import datetime, timezone
from functools import cached_property
from time import monotonic, sleep
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from .._sheets.dates import TIME
from .._sheets.limits import SOURCE_BYTES
from .._sheets.stamps import stamp_of
from .._sheets.table import excerpt
from .board_errors import Unknown, Unreachable
from .material import refuse_too_many_tags
from .threads.html_text import parsed_html
from .threads.page_zone import FOOTER, zone_in

if TYPE_CHECKING:
    import httpx
    from bs4 import Tag

_SILENCE = 15.0  # seconds that the board may take to answer
_MOST_SECONDS = 45.0  # for one page
_MOST_HOPS = 6  # redirects and reloads
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; fengyun)", "Accept-Encoding": "identity"}
_CHARSETS = {"gbk": "gbk", "gb2312": "gbk", "gb18030": "gb18030", "big5": "cp950"}
_RELOADS = re.compile(r"location(?:\.reload|\.replace|(?:\.href)?\s*=)|http-equiv=.?refresh", re.IGNORECASE)
_SCRIPTED_COOKIE = re.compile(r"""document\.cookie\s*=\s*["']([^"']+)""")
_TOO_LONG = "论坛太久没有回应"


@dataclass(frozen=True)
class Fetched:
    address: str  # after any redirects
    data: bytes = field(repr=False)
    content_type: str

    @cached_property
    def charset(self) -> str:
        declared = re.search(r"(?:charset|encoding)=\W?([\w-]+)", f"{self.content_type} {self.data[:2000]!r}".lower())
        return _CHARSETS.get(declared[1] if declared else "", "utf-8")

    @cached_property
    def text(self) -> str:
        return self.data.decode(self.charset, "replace")

    @cached_property
    def tags(self) -> Tag:
        refuse_too_many_tags(self.data.count(b"<"), "论坛的页面")
        if not (tags := parsed_html(self.text)):
            raise Unreachable("那不是网页")
        return tags

    @cached_property
    def footer(self) -> str:
        return "".join(self.tags.find_all(string=FOOTER)[-1:])

    @property
    def reader(self) -> int | None:
        """The uid that the page was made for: 0 for a guest, and None if it is not Discuz's."""
        found = re.search(r"discuz_uid\s*=\s*'(\d{1,18})'", self.text)
        return int(found[1]) if found else None

    def resolved(self, link: str) -> str:
        """Of the page's base only the folder is taken, since behind a proxy its host may be wrong."""
        base = re.search(r'<base href="(?:https?://[^/"]*)?(/[^"]*)"', self.text)
        return _joined(_joined(self.address, base[1] if base else ""), link)

    def link(self, selector: str) -> str:
        """Where the first such link leads, if there is one."""
        link = self.tags.select_one(selector)
        return self.resolved(str(link.get("href"))) if link else ""

    def moment(self, shown: object, like: datetime) -> datetime | None:
        """The first time in a text or tag of this page, in the zone of `like`."""
        found = TIME.search(str(shown))
        stamp = stamp_of(found[0]) if found else None
        if not (stamp and stamp.day):
            return None
        offset = zone_in(self.footer)
        zone = like.tzinfo if offset is None else timezone(offset)
        return datetime.combine(stamp.day, stamp.clock, zone).astimezone(like.tzinfo)


@dataclass
class Connection:
    origin: str  # any address on the host
    cookies: dict[str, str] = field(default_factory=dict, repr=False)

    def reaches(self, address: str) -> bool:
        """The same host and port, and never from https down to http."""
        own, other = urlsplit(self.origin), urlsplit(address)
        return other.scheme in ("https", own.scheme) and other.netloc.lower() == own.netloc.lower()

    def get(self, address: str, seconds: float = _MOST_SECONDS) -> Fetched:
        deadline = monotonic() + min(seconds, _MOST_SECONDS)
        for _ in range(_MOST_HOPS):
            response, page = self._exchange(address, None, deadline)
            if response.has_redirect_location:
                address = _joined(address, response.headers["location"])
            elif _asks_for_a_reload(page):
                self._keep(_SCRIPTED_COOKIE.findall(page.text))
                await_the_next_second()
            elif response.status_code != 200:
                needs_login = "，可能需要登录" if response.status_code in (401, 403) else ""
                raise Unreachable(f"论坛答复了错误 {response.status_code}{needs_login}", response.status_code)
            else:
                return page
        raise Unreachable("论坛不停地跳转，可能需要登录或验证")

    def post(self, address: str, form: str) -> Fetched:
        """A form goes a second time only if Discuz's own anti-CC guard says that it turned it away."""
        for _ in range(2):
            response, page = self._exchange(address, form, monotonic() + _MOST_SECONDS)
            if response.is_client_error:
                raise Unreachable(f"论坛答复了错误 {response.status_code}", response.status_code)
            if '<div id="attackevasive_1"' not in page.text:
                return page
            await_the_next_second()
        raise Unreachable("论坛的防刷新保护拦下了请求")

    def _exchange(self, address: str, form: str | None, deadline: float) -> tuple[httpx.Response, Fetched]:
        import ssl

        import httpx
        import truststore

        headers = dict(_HEADERS)
        if self.cookies:
            headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        if form is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        # The environment is not asked for proxies or passwords, so that only the board's own host is reached.
        client = httpx.Client(verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), timeout=_SILENCE, trust_env=False)
        alarm = threading.Timer(deadline - monotonic(), client.close)  # for a board that answers drop by drop
        try:
            if not self.reaches(address):
                raise Unreachable(f"它转到了别的地址（{excerpt(address, 60)}），程序没有跟过去")
            headers["Referer"] = str(httpx.URL(self.origin))  # without it the board gives no captcha
            alarm.start()
            with client.stream("GET" if form is None else "POST", address, content=form, headers=headers) as response:
                self._keep(response.headers.get_list("set-cookie"))
                data = bytearray()
                for chunk in response.iter_bytes():
                    data += chunk
                    if len(data) > SOURCE_BYTES or monotonic() >= deadline:
                        raise OverflowError
                return response, Fetched(address, bytes(data), response.headers.get("content-type", ""))
        except (httpx.HTTPError, httpx.InvalidURL, OSError, OverflowError, RuntimeError, ValueError) as fault:
            cause = _TOO_LONG if monotonic() >= deadline else _cause(fault)
            may_have_left = form is not None and not isinstance(fault, httpx.ConnectError | httpx.ConnectTimeout)
        finally:
            alarm.cancel()
            client.close()
        # Raised out here so as not to carry httpx's exception, whose request may hold a password.
        raise Unknown(f"{cause}，不知道论坛收到没有。") if may_have_left else Unreachable(cause)

    def _keep(self, cookies: list[str]) -> None:
        for cookie in cookies:
            name, _, value = cookie.partition(";")[0].strip().partition("=")
            self.cookies.pop(name, None)
            if value not in ("", "deleted") and cookie.isascii():
                self.cookies[name] = value


def await_the_next_second() -> None:
    """The board counts in seconds. Its anti-CC guard wants a new one, and a message is hidden during its own."""
    sleep(1.1)


def _joined(address: str, link: str) -> str:
    try:
        return urljoin(address, link)
    except ValueError:
        raise Unreachable(f"它转到了别的地址（{excerpt(link, 60)}），程序没有跟过去") from None


def _asks_for_a_reload(page: Fetched) -> bool:
    """An anti-CC page: a few lines that set a cookie and reload. No player's words are on it, nor a record's rows."""
    is_bare = len(page.data) < 4000 and page.reader is None and page.text.count("<td") <= 2
    return is_bare and bool(_RELOADS.search(page.text))


def _cause(fault: Exception) -> str:
    import ssl

    import httpx

    if isinstance(fault, OverflowError):
        return "内容太大"
    if isinstance(fault, httpx.TimeoutException):
        return _TOO_LONG
    if not isinstance(fault, httpx.ConnectError):
        return "连接中途断了"
    origin: BaseException | None = fault
    while origin:
        if isinstance(origin, ssl.SSLCertVerificationError):
            return "论坛的安全证书没有通过这台电脑的检查。请核对电脑的日期，再用浏览器打开论坛看看，或者告诉管理员"
        origin = origin.__cause__ or origin.__context__
    return "连不上论坛"
