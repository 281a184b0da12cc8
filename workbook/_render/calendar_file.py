"""Deadlines as an .ics file. An event's id outlasts a change of its time, so that importing it again moves it."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from uuid import NAMESPACE_URL, uuid5

from icalendar import Alarm, Calendar, Event

from ...engine._advice.deadlines import Deadline
from ...engine._model.rules import Rules

_WARNING = timedelta(minutes=-10)


def calendar_file(rules: Rules, deadlines: Iterable[Deadline], now: datetime) -> bytes:
    def in_utc(moment: datetime) -> datetime:
        return moment.replace(tzinfo=rules.zone).astimezone(UTC)

    calendar = Calendar(version="2.0", prodid="-//fengyun//ZH")
    for deadline in deadlines:
        title, time = f"{rules.edition} 第{deadline.round}轮{deadline.what}", in_utc(deadline.time)
        uid = uuid5(NAMESPACE_URL, f"fengyun:{title}")
        revision = int(in_utc(now).timestamp()) // 60  # a calendar keeps the event with the higher one
        event = Event.new(uid=uid, summary=title, start=time, end=time, stamp=in_utc(now), sequence=revision)
        event.add_component(Alarm.new_display(title, _WARNING))
        calendar.add_component(event)
    return bytes(calendar.to_ical())
