"""The referee's private messages, fetched. `since` has a zone, and every time given back is in that zone."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from .._sheets.stamps import stamp_of
from .board_errors import Unreachable
from .board_forms import refuse_a_notice
from .connection import Fetched
from .conversation import Message, read_conversation
from .fetching import MOST_PAGES
from .session import Session

NEXT = ".pg a.nxt"


@dataclass(frozen=True)
class Conversation:
    name: str
    uid: int
    unread: bool  # opening it clears this, in a browser too, and so does writing to him
    last: datetime | None  # to the minute
    as_of: datetime | None  # when the board listed it, by the board's own clock


def conversations(session: Session, since: datetime) -> list[Conversation]:
    """Those with one other member that were active since then, the latest first. None is opened."""
    found: dict[int, Conversation] = {}
    for page in pages_from(session, f"{session.section.root}home.php?mod=space&do=pm&filter=privatepm", NEXT):
        if not page.tags.select_one("dl[id^=pmlist_], dl[id^=gpmlist_], .emp"):
            raise Unreachable("看不懂论坛的私信列表")
        for row in page.tags.select("dl[id^=pmlist_]"):
            box, name = row.select_one("input[name^=deletepm_deluid]"), row.select_one("dd.ptm > a[href*=uid]")
            if not (box and name):
                continue  # a group chat
            last = page.moment(row.select_one("dd.ptm > span.xg1"), since)
            if is_before(last, since):
                return list(found.values())
            uid, as_of = int(str(box["value"])), page.moment(page.footer, since)
            found.setdefault(uid, Conversation(name.get_text(), uid, "newpm" in row["class"], last, as_of))
    return list(found.values())


def messages_with(session: Session, uid: int, since: datetime) -> list[Message]:
    """Both sides' messages since then, oldest first. This clears the conversation's unread mark."""
    return [one for one in messages_seen(session, uid, since) if not is_before(sent_at(one, since), since)]


def messages_seen(session: Session, uid: int, since: datetime) -> list[Message]:
    """All that is on the pages which reach back to then."""
    address, zone = session.section.conversation(uid), timezone(since.utcoffset() or timedelta())
    pages: list[list[Message]] = []
    for page in pages_from(session, address, ".pg .pgb a[href*='subop=view']"):
        pages.append(read_conversation(page.text, zone))
        if not (pages[-1] or page.tags.select_one(".emp")):
            raise Unreachable("看不懂论坛的私信页面")
        if any(is_before(sent_at(message, since), since) for message in pages[-1]):
            break
    # Pages are counted from the end, so a message that arrives meanwhile can make the reading skip one.
    if len(pages) > 1 and read_conversation(session.page(address).text, zone) != pages[0]:
        return messages_seen(session, uid, since)
    return list(dict.fromkeys(message for messages in reversed(pages) for message in messages))


def sent_at(message: Message, like: datetime) -> datetime | None:
    stamp = stamp_of(message.when)
    return datetime.combine(stamp.day, stamp.clock, like.tzinfo) if stamp and stamp.day else None


def is_before(shown: datetime | None, since: datetime) -> bool:
    """Surely before, given that the board may show no seconds."""
    return shown is not None and shown < since.replace(second=0, microsecond=0)


def pages_from(session: Session, address: str, onward: str) -> Iterator[Fetched]:
    """A list's pages, for as long as the caller wants more. `onward` selects the link to the next."""
    for _ in range(MOST_PAGES):
        page = session.page(address)
        refuse_a_notice(page)
        yield page
        if not (address := page.link(onward)):
            return
    raise Unreachable(f"要读的超过了 {MOST_PAGES} 页")
