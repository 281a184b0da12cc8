"""What is on the board already: members, and whether this very thread, reply or message has arrived."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from difflib import SequenceMatcher
from typing import Literal
from urllib.parse import quote

from .board_errors import Refused, Unreachable
from .board_forms import refuse_a_notice
from .connection import Fetched, await_the_next_second
from .conversation import Message
from .fetching import FetchError, thread_pages
from .inbox_pages import NEXT, is_before, messages_seen, pages_from, sent_at
from .session import Account, Session

_CLOCKS_DIFFER = timedelta(minutes=15)  # at most, between this computer and the board
_ALIKE = 0.8  # a board may censor a word or turn one into a smiley
_NOT_HIS_WORDS = ".pstatus, .jammer, .attach_nopermission, script, span[style='display:none']"


@dataclass(frozen=True)
class Sighting:
    there: Literal["yes", "no", "cannot tell"]
    link: str = ""  # to it, or to what may be it
    seen: Sequence[Message] = ()  # the messages that were read, whose unread mark is now gone


@dataclass(frozen=True)
class _Entry:
    link: str
    author: Account
    when: datetime | None
    text: str


def uid_of(session: Session, name: str) -> int | None:
    """Of the account with exactly this name. The board itself would ignore case."""
    charset = session.page(f"{session.section.root}home.php?mod=spacecp").charset
    account = _profile(session, f"username={quote(name, encoding=charset, errors='replace')}")
    return account.uid if account and account.name == name else None


def name_of(session: Session, uid: int) -> str | None:
    account = _profile(session, f"uid={uid}")
    return account.name if account else None


def find_thread(
    session: Session, title: str, message: str, since: datetime, *, known: Collection[str] = ()
) -> Sighting:
    """`known` has the links, or else the texts, of what the caller can account for."""
    entries: list[_Entry] = []
    try:
        for tid in _threads_titled(session, title, since):
            address = session.section.thread(tid)
            page = session.page(address)
            if not (posts := _posts(session, tid, [page], since)):
                return Sighting("cannot tell", address)
            entries.append(replace(posts[0], link=address))
        sighting = _among(session, entries, message, since, known, same_title=True)
        return _unless_held(session, sighting, "thread", title)
    except (Unreachable, Refused):
        return Sighting("cannot tell")


def find_reply(session: Session, tid: int, message: str, since: datetime, *, known: Collection[str] = ()) -> Sighting:
    try:
        session.page(f"{session.section.root}home.php?mod=spacecp")  # a guest may be shown less
        posts = _posts(session, tid, thread_pages(session.section.thread(tid), session), since)
        sighting = _among(session, posts[1:], message, since, known) if posts else Sighting("cannot tell")
        return _unless_held(session, sighting, "reply", f"tid={tid}&")
    except (Unreachable, Refused, FetchError):
        return Sighting("cannot tell")


def find_message(session: Session, uid: int, message: str, since: datetime, *, known: Collection[str] = ()) -> Sighting:
    """Only this account's own messages can be seen, never a co-referee's."""
    await_the_next_second()
    return sight_message(session, uid, message, since, known)


def sight_message(session: Session, uid: int, message: str, since: datetime, known: Collection[str] = ()) -> Sighting:
    try:
        seen = messages_seen(session, uid, since - _CLOCKS_DIFFER)
    except (Unreachable, Refused):
        return Sighting("cannot tell")
    address, own = session.section.conversation(uid), session.account or Account("", 0)
    entries = [_Entry(f"{address}#pmlist_{one.id}", own, sent_at(one, since), one.text) for one in seen if one.own]
    return replace(_among(session, entries, message, since, known), seen=seen)


def _among(
    session: Session,
    entries: Iterable[_Entry],
    message: str,
    since: datetime,
    known: Collection[str],
    same_title: bool = False,
) -> Sighting:
    """Yes needs the same words, from this account, since then. No needs nothing that comes close to that."""
    sighting, wanted = Sighting("no"), _words(message)
    others = set(map(_words, known)) - {wanted}
    for entry in entries:
        if entry.link in known or is_before(entry.when, since - _CLOCKS_DIFFER):
            continue
        words = _words(entry.text)
        if words in others:
            continue
        is_fresh = entry.when is not None and not is_before(entry.when, since)
        if words == wanted and entry.author == session.account and is_fresh:
            return Sighting("yes", entry.link)
        if same_title or _alike(words, wanted):
            sighting = Sighting("cannot tell", entry.link)
    return sighting


def _unless_held(session: Session, sighting: Sighting, kind: str, mark: str) -> Sighting:
    """What awaits moderation shows only in his own list, and there only by its thread."""
    if sighting.there != "no":
        return sighting
    address = f"{session.section.root}home.php?mod=space&do=thread&view=me&type={kind}&filter=aduit"
    for link in session.page(address).tags.select("#delform th > a[href]"):
        if mark in f"{link['href']}&" or _words(mark) == _words(link.get_text()):
            return Sighting("cannot tell", address)
    return sighting


def _threads_titled(session: Session, title: str, since: datetime) -> Iterator[int]:
    address = (
        f"{session.section.root}forum.php?mod=forumdisplay&fid={session.section.fid}&filter=author&orderby=dateline"
    )
    earliest = (since - timedelta(days=2)).date()  # the list shows only days, in a zone of its own
    for page in pages_from(session, address, NEXT):
        if not page.tags.select_one("#threadlist"):
            raise Unreachable("看不懂版块的帖子列表")
        for row in page.tags.select("tbody[id^=normalthread_], tbody[id^=stickthread_]"):
            day = re.search(r"\d{4}-\d\d?-\d\d?", str(row.select_one("td.by em")))
            is_old = day is not None and datetime.strptime(day[0], "%Y-%m-%d").date() < earliest
            if is_old and str(row["id"]).startswith("normal"):
                return
            shown = "".join(link.get_text() for link in row.select("a.xst"))
            if not is_old and _words(shown) == _words(title):
                yield int(str(row["id"]).partition("_")[2])


def _posts(session: Session, tid: int, pages: Iterable[Fetched], like: datetime) -> list[_Entry]:
    entries = []
    for page in pages:
        for box in page.tags.find_all("table", id=re.compile(r"^pid\d{1,18}$")):
            pid = int(str(box["id"]).removeprefix("pid"))
            author, body = box.select_one(".authi a[href*=uid]"), box.select_one(f"#postmessage_{pid}")
            if not (author and body and (uid := re.search(r"uid[=-](\d{1,18})", str(author["href"])))):
                continue
            for tag in body.select(_NOT_HIS_WORDS):
                tag.extract()
            when = page.moment(box.select_one(f"#authorposton{pid}"), like)
            account = Account(author.get_text().strip(), int(uid[1]))
            entries.append(_Entry(session.section.post(tid, pid), account, when, body.get_text()))
    return entries


def _profile(session: Session, query: str) -> Account | None:
    page = session.page(f"{session.section.root}home.php?mod=space&{query}&do=profile")
    if re.search("不存在", str(page.tags.select_one("#messagetext"))):
        return None
    refuse_a_notice(page)
    name, uid = page.tags.select_one("#uhd h2.mt"), re.search(r"uid[=-](\d{1,18})", page.link("#uhd .avt a"))
    if not (name and uid):
        raise Refused("看不到这位会员的资料页。")
    return Account(next(name.stripped_strings, ""), int(uid[1]))


def _words(text: str) -> str:
    """What stays the same between BBCode and the page that is made of it."""
    return re.sub(r"(?i)\[/?[a-z*]+(?:=[^\[\]]*)?\]|\W", "", text)


def _alike(one: str, other: str) -> bool:
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    return matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE
