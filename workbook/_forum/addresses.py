"""The addresses of a board, a section and a thread, in the forms that a browser's address bar shows."""

import re
from dataclasses import dataclass
from urllib.parse import SplitResult, parse_qsl, urlencode, urljoin, urlsplit

from .._errors import UnusableError
from .._sheets.table import excerpt

_STATIC = re.compile(r"(?<![^/])thread-(?P<tid>\d+)(?:-\d+(?P<rest>-\d+)?)?(?P<end>\.html?)?$")
_ARCHIVER = re.compile(r"/archiver/(?:index\.php)?\??tid-(?P<tid>\d+)")
_SECTION = re.compile(r"(?:[?&]fid[=-]|/forum-)(?P<fid>\d{1,9})\b")
_LONGEST_EDITOR = 8_000  # the usual web servers refuse a longer address


@dataclass(frozen=True)
class Section:
    root: str  # the board's own address, ending in /
    fid: int
    typeid: int = 0  # the category (主题分类) of new threads, if the address was a category's

    @property
    def host(self) -> str:
        return urlsplit(self.root).netloc

    def thread(self, tid: int) -> str:
        return f"{self.root}forum.php?mod=viewthread&tid={tid}"

    def post(self, tid: int, pid: int) -> str:
        return f"{self.root}forum.php?mod=redirect&goto=findpost&ptid={tid}&pid={pid}"

    def conversation(self, uid: int) -> str:
        return f"{self.root}home.php?mod=space&do=pm&subop=view&touid={uid}"

    def editor(self, message: str = "", tid: int | None = None, charset: str = "utf-8") -> str:
        """The form for a new thread or a reply. It is left empty if an address cannot carry the message."""
        action = f"reply&tid={tid}" if tid else "newthread"
        empty = f"{self.root}forum.php?mod=post&action={action}&fid={self.fid}"
        filled = f"{empty}&{urlencode({'message': message}, encoding=charset, errors='xmlcharrefreplace')}"
        return filled if message and len(filled) <= _LONGEST_EDITOR else empty


def section_of(address: str) -> Section:
    parts = _split(address)
    if not (found := _SECTION.search(parts.geturl())):
        raise UnusableError(f"「{excerpt(address, 60)}」不是版块的网址。请打开版块，或者它的发帖页，再从地址栏复制。")
    category = re.search(r"[?&]typeid=(\d{1,9})\b", parts.geturl())
    return Section(_root(parts), int(found["fid"]), int(category[1]) if category else 0)


def is_thread_address(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)https?://\S*(?:[?&]p?tid[=-]\d|thread-\d)\S*", text.strip()))


def thread_id(address: str) -> int | None:
    found = re.search(r"(?:[?&]p?tid[=-]|/thread-)(\d{1,18})", address)
    return int(found[1]) if found else None


def first_page(address: str) -> str:
    """The thread from its first floor, whole, in order and up to date, whichever of its pages or views was copied."""
    parts = _split(address)
    is_a_view = dict(parse_qsl(parts.query)).get("mod") in ("viewthread", "redirect")
    tid = thread_id(parts.geturl())
    if not (tid and (is_a_view or _STATIC.search(parts.path) or _ARCHIVER.search(address))):
        return first_page_as_written(address)
    return f"{_root(parts)}forum.php?mod=viewthread&tid={tid}&from=fengyun"  # any `from` skips the guests' cache


def first_page_as_written(address: str) -> str:
    """For a board that has no forum.php, and for what is no thread."""
    parts = _split(address)
    if static := _STATIC.search(parts.path):
        return parts._replace(path=static.re.sub(r"thread-\g<tid>-1\g<rest>\g<end>", parts.path), query="").geturl()
    query = dict(parse_qsl(parts.query))
    whole = {name: value for name, value in query.items() if name not in ("page", "authorid", "ordertype")}
    return (parts if whole == query else parts._replace(query=urlencode(whole))).geturl()


def _root(parts: SplitResult) -> str:
    return urljoin(parts.geturl(), ".").removesuffix("archiver/")


def _split(address: str) -> SplitResult:
    try:
        parts = urlsplit(address.strip())._replace(fragment="")
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username
    except ValueError:
        is_usable = False
    if not is_usable or re.search(r"\s", address.strip()):
        raise UnusableError(
            f"「{excerpt(address, 60)}」不是网址。请从浏览器的地址栏复制，以 http:// 或 https:// 开头。"
        )
    return parts._replace(netloc=parts.netloc.lower())
