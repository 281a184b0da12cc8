"""Getting a game ready for the draw: its players, its roles and its days."""

import re
from collections.abc import Sequence
from datetime import timedelta

from ...engine._model.names import fold
from ...engine._model.phrasing import listed, when
from .._sheets.adding_roles import ready_role_edits
from .._sheets.grid import Edit
from .._sheets.limits import PLAYERS
from .._sheets.readers.idle_roles import ready_made
from .._sheets.readers.roster_sheet import tidy_name
from .._sheets.schema import ROSTER, SCHEDULE
from .._sheets.table import excerpt, writable_table
from .._sheets.values import is_blank
from .._situation.opening_steps import absentees, has_begun, unfinished_role
from .._situation.remarks import Question, Remark, caution
from .._situation.situation import Situation
from .dealing import redraw
from .outcome import Asking, Outcome, applied, if_agreed, refuse

_BETWEEN_NAMES = re.compile(r"[\r\n\t、，,；;]|(?<![A-Za-z])\s|\s(?![A-Za-z])")  # Li Bai is one name
_NUMBERING = re.compile(r"^(?:[①-⑳]|[(（#]?\d{1,2}(?:$|[.．)）:：楼#](?!\d)))|^(?:序号|马甲)$")
_LONGEST_NAME = 30
_DAY = timedelta(days=1)
_UNCHANGED = "没有改动。"


def add_players(before: Situation, text: str) -> Outcome | Asking:
    """Put the names of a pasted list on the roster. After the draw, that takes a new one."""
    roster, words = before.reading.roster, _BETWEEN_NAMES.split(text)
    unnumbered = (_NUMBERING.sub("", word) for word in words)
    names = {fold(name): name for name in map(tidy_name, unnumbered) if not is_blank(name)}
    if not (new := [name for name in names.values() if not roster.names.match(name)]):
        return refuse(before, "这些马甲都已经在名单上了。" if names else "没有读到马甲。")
    if too_long := next((name for name in new if len(name) > _LONGEST_NAME), None):
        return refuse(before, f"「{excerpt(too_long)}」太长，不像是马甲。请一行写一个。")
    if (heads := len(roster.players) + len(new)) > PLAYERS:
        return refuse(before, f"名单最多 {PLAYERS} 人。")
    if roster.dealt:
        return redraw(before, joining=new)
    table = writable_table(before.sheets, ROSTER)
    edits = [edit for name in new for edit in table.append({"马甲": name})]
    remarks = [Remark("".join(f"「{name}」" for name in new))]
    if len(new) < len(names):
        remarks.append(Remark(f"已经在名单上：{listed(name for name in names.values() if name not in new)}。"))
    if any(_NUMBERING.match(word) for word in words):
        remarks.append(Remark("序号已经去掉。马甲本来就是数字的，请到「名单」表里添。"))
    outcome = applied(before, edits).saying(f"添了 {len(new)} 人，名单上现在有 {heads} 人。")
    return if_agreed(Question(f"把这 {len(new)} 人添到名单上？", tuple(remarks)), outcome, before, _UNCHANGED)


def drop_players(before: Situation, names: Sequence[str] = ()) -> Outcome | Asking:
    """Take these players off the roster, or else all who have not signed up."""
    roster, rounds = before.reading.roster, before.reading.schedule.rounds
    if roster.dealt:
        return refuse(before, "已经分过身份了。有人顶替的，请用「换人」；不玩了的，请裁定「退出」。")
    if unknown := [name for name in names if len(roster.names.match(name)) != 1]:
        return refuse(before, f"名单上认不出「{excerpt(listed(unknown))}」。")
    if not (leaving := {roster.names.match(name)[0]: None for name in names or absentees(before)}):
        return refuse(before, "没有要去掉的人。")
    table, edits = writable_table(before.sheets, ROSTER), list[Edit]()
    for name in leaving:
        edits += table.set(roster.players[name].source.row, dict.fromkeys(table.columns))
    remarks = [Remark(listed(leaving)), Remark("有人顶替的，他报道以后再导入一次，就会添到名单上。")]
    if not names and rounds and before.now < rounds[0].opens:
        remarks.append(caution(f"报道到 {when(rounds[0].opens)} 才截止。"))
    message = f"去掉了{listed(leaving)}，名单上现在有 {len(roster.players) - len(leaving)} 人。"
    outcome = applied(before, edits, before.entries_due).saying(message)
    return if_agreed(Question(f"把这 {len(leaving)} 人从名单上去掉？", tuple(remarks)), outcome, before, _UNCHANGED)


def add_role(before: Situation, name: str = "") -> Outcome | Asking:
    """Add a ready-made role with its quota, or fill in what one on 身份 lacks."""
    name = name or unfinished_role(before)
    if not (edits := ready_role_edits(before.sheets, name)):
        return refuse(before, f"「身份」表里已经有{name}了。")
    if before.reading.roster.dealt and name not in map(ready_made, before.verdict.game.roles):
        return refuse(before, "已经分过身份了，不能再添新的。")
    outcome = applied(before, edits).saying(f"已配好{name}。人数在「身份」表改，名额在「进程」表改。")
    game, rounds = outcome.situation.verdict.game, outcome.situation.reading.schedule.rounds
    role = next(role for role in game.roles if ready_made(role) == name)
    remarks = [Remark("身份：" + listed(f"{each.name} {each.count}" for each in game.roles) + "。")]
    if numbers := listed(str(round.number) for round in rounds if role.quota and round.quotas.get(role.quota)):
        remarks.append(Remark(f"{name}属{role.side}方，第{numbers}轮有{role.quota}。"))
    remarks.append(Remark("给他的通知会写：" + "".join(power.notice(role, game.rules) for power in role.powers)))
    return if_agreed(Question(f"照现成的配好{name}？", tuple(remarks)), outcome, before, _UNCHANGED)


def postpone(before: Situation) -> Outcome | Asking:
    """Move every round by a day, or by as many as it takes for the first to lie ahead."""
    rounds = before.reading.schedule.rounds
    if has_begun(before) or not rounds or len(rounds) != len(before.reading.schedule.rows):
        return refuse(before, "已经开局，或者「进程」表有错，不能整个推迟。请到「进程」表里改。")
    days = max((before.now - rounds[0].opens) // _DAY + 1, 1)
    table, edits = writable_table(before.sheets, SCHEDULE), list[Edit]()
    for round in rounds:
        edits += table.set(round.source.row, {"截止时间": round.deadline + days * _DAY})
    news = f"报道到 {when(rounds[0].opens + days * _DAY)} 截止，第1轮到 {when(rounds[0].deadline + days * _DAY)}。"
    outcome = applied(before, edits).saying(f"各轮都推迟了 {days} 天：{news}")
    return if_agreed(Question(f"各轮都推迟 {days} 天？", (Remark(news),)), outcome, before, _UNCHANGED)
