"""The 杀帖, 裁定 and 报道 sheets."""

import re
from datetime import datetime
from typing import get_args

from ....engine._model.columns import Heading, PostTime
from ....engine._model.findings import Finding
from ....engine._model.names import fold
from ....engine._model.phrasing import when
from ....engine._model.records import Hearing, KillPost, Makeup, Round, Ruling, RulingKind, SignUp
from ....engine._model.rulebook import Side
from ..dates import Stamp
from ..grid import Sheets
from ..schema import POSTS, RULINGS, SIGN_UPS
from ..table import Entry, open_table
from ..values import as_floor, as_text
from .roster_sheet import Roster
from .schedule_sheet import DAY, Schedule

_POST_TIMES: tuple[PostTime, ...] = get_args(PostTime)
_ARROW = re.compile(r"\s*(?:[-—－=]*[>＞]|[→➔➜⇒])\s*")


def read_posts(sheets: Sheets, roster: Roster, schedule: Schedule, findings: list[Finding]) -> tuple[KillPost, ...]:
    return tuple(filter(None, (_post(entry, roster, schedule) for entry in open_table(sheets, POSTS, findings) or ())))


def _post(entry: Entry, roster: Roster, schedule: Schedule) -> KillPost | None:
    round = schedule.round_of(entry)
    author, _ = roster.signed(entry, "出帖人", entry.text("出帖人", required=True))
    target = roster.one(entry, "目标", entry.text("目标", required=bool(round and round.closed)))
    stamps = {heading: stamp for heading in _POST_TIMES if (stamp := entry.stamp(heading))}
    text, makeup, rewrite = entry.text("正文"), entry.text("补帖正文"), entry.text("重写正文")
    cited = entry.text("举报原文")
    iou, confirmed, refused, hearing = entry.flag("白条"), entry.flag("确认复活"), entry.flag("拒收"), _hearing(entry)
    if not round or entry.broken:
        return None
    if not target:
        problem, remedy = "这一帖还没有填目标，暂时不算。", "结算前请补上；放弃贴杀的，请删掉这一行。"
        entry.warn("no-target", "目标", problem, remedy)
        return None
    times = {heading: _during(round, entry, heading, stamp) for heading, stamp in stamps.items()}
    return KillPost(
        round=round.number,
        author=author,
        target=target,
        submitted=times.get("提交时间"),
        text=text,
        iou=iou or (refused and not rewrite and "重写时间" not in times),
        refused=refused,
        complained=times.get("举报时间") if hearing is Hearing.UPHELD else None,
        complaint=hearing,
        makeup=Makeup("补帖时间", times.get("补帖时间"), makeup),
        rewrite=Makeup("重写时间", times.get("重写时间"), rewrite),
        revival_confirmed=confirmed,
        source=entry.source,
        rough_times=frozenset(heading for heading, stamp in stamps.items() if stamp.rough),
        cited=cited,
    )


def _hearing(entry: Entry) -> Hearing:
    hearing = entry.choice("举报结果", Hearing)
    if hearing is Hearing.UPHELD and "举报时间" not in entry.cells:
        entry.fail("missing-value", "举报时间", "举报成立，却没有填举报时间。", "请补上，时限由它而定。")
    return hearing or Hearing.UPHELD


def _during(round: Round, entry: Entry, heading: Heading, stamp: Stamp) -> datetime:
    entry.warn_of_midnight(heading, stamp)
    moment = stamp.dated(round.deadline)
    if not moment:
        moment = datetime.combine(round.deadline.date(), stamp.clock)
        return moment - DAY if moment >= round.deadline else moment
    if moment < round.opens and heading != "提交时间":  # a target may well come ahead of its round
        problem = f"{heading}是 {when(moment)}，那时第{round.number}轮还没开始。"
        entry.warn("before-round", heading, problem, "请核对日期。")
    return moment


def read_rulings(sheets: Sheets, roster: Roster, schedule: Schedule, findings: list[Finding]) -> tuple[Ruling, ...]:
    entries = open_table(sheets, RULINGS, findings) or ()
    return tuple(filter(None, (_ruling(entry, roster, schedule) for entry in entries)))


def _ruling(entry: Entry, roster: Roster, schedule: Schedule) -> Ruling | None:
    round = schedule.round_of(entry)
    kind, reason = entry.choice("裁定", RulingKind, required=True), entry.text("理由")
    player, target, side, by_code_name = "", "", None, False
    if kind is RulingKind.DEFEAT:
        side = entry.choice("对象", Side, required=True)
    elif kind and kind is not RulingKind.DRAW:
        typed = entry.text("对象", required=True)
        if kind in (RulingKind.VOID_POST, RulingKind.UPHOLD_POST) and not roster.names.match(typed):
            typed, *rest = _ARROW.split(typed, maxsplit=1)
            target = roster.one(entry, "对象", "".join(rest))
        player, by_code_name = roster.signed(entry, "对象", typed)
        if not player and not entry.broken:
            entry.fail("missing-value", "对象", "箭头前面没有写出帖人。", "请写成「出帖人→目标」。")
    if not round or not kind or entry.broken:
        return None
    return Ruling(round.number, kind, reason, entry.source, player, target, side, by_code_name)


def read_sign_ups(
    sheets: Sheets, roster: Roster, dropped: frozenset[str], near: datetime, findings: list[Finding]
) -> tuple[SignUp, ...]:
    """`near` supplies the year, where a date has none."""
    sign_ups = []
    for entry in open_table(sheets, SIGN_UPS, findings) or ():
        if fold(name := as_text(entry.cells.get("马甲", ""))) in dropped:
            entry.warn("unknown-name", "马甲", f"{name}已从名单上去掉，他的报道不算。", "这一行可以删掉。")
            continue
        hearing = _hearing(entry)
        sign_up = SignUp(
            player=roster.account(entry, "马甲"),
            floor=entry.read("楼层", as_floor),
            time=stamp.dated(near) if (stamp := entry.stamp("时间")) else None,
            text=entry.text("正文"),
            edited=entry.flag("已编辑"),
            complained=_complaint(entry, near) if hearing is Hearing.UPHELD else None,
            complaint=hearing,
            source=entry.source,
        )
        entry.warn_of_doubt()
        if not entry.broken:
            sign_ups.append(sign_up)
    return tuple(sign_ups)


def _complaint(entry: Entry, near: datetime) -> datetime | None:
    stamp = entry.stamp("举报时间")
    moment = stamp.dated(near) if stamp else None
    if stamp and not moment:
        problem = "举报时间没有日期，算不出重新报道的期限，暂时不算。"
        entry.warn("no-date", "举报时间", problem, "请补上日期。")
    return moment
