"""What was published when each round closed, and how today's verdict differs from it.

The archive is a log that only grows. It lives on the 存档 sheet; entries made while the workbook cannot be
written wait in a file beside it. It only ever feeds warnings.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from datetime import datetime
from pathlib import Path

from ...engine._model.findings import Finding, Place, warning
from ...engine._model.names import in_name_order
from ...engine._model.records import Round
from ...engine._model.verdict import RoundResult, Verdict
from .._errors import UnusableError
from .grid import Edit, Grid, Sheets
from .readers.game import Reading
from .schema import ARCHIVE, BALLOTS, HEADER_ROW, REOPEN, RULES
from .table import Table, open_table
from .values import as_round

DRIFT = "published-differs"
_OUTCOME = ("出局", "复活", "得票", "胜负")
_RULES, _SCHEDULE, _LEFT_OUT = "规则", "进程", "未导入"
_NOTHING, _AND = "无", "；"


@dataclass(frozen=True, slots=True)
class Note:
    round: int
    item: str
    content: str
    time: str


@dataclass(frozen=True)
class Archive:
    on_sheet: tuple[Note, ...]
    beside: tuple[Note, ...]  # not yet on the sheet

    def published(self) -> dict[int, dict[str, str]]:
        """Each round's recorded outcome, unless it has been reopened since."""
        rounds: dict[int, dict[str, str]] = {}
        for note in (*self.on_sheet, *self.beside):
            if note.item == REOPEN:
                rounds.pop(note.round, None)
            elif note.item in _OUTCOME:
                rounds.setdefault(note.round, {})[note.item] = note.content
        return rounds

    def latest(self, item: str, round: int | None = None) -> str | None:
        notes = reversed((*self.on_sheet, *self.beside))
        return next((note.content for note in notes if note.item == item and round in (None, note.round)), None)


def side_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.存档.json")


def read_archive(sheets: Sheets, path: Path, findings: list[Finding]) -> Archive:
    on_sheet = []
    for entry in open_table(sheets, ARCHIVE, []) or ():
        if number := entry.read("轮次", as_round):
            stamp = entry.stamp("记录时间")
            time = stamp.dated(datetime.min) if stamp and stamp.day else ""
            on_sheet.append(Note(number, entry.text("项目"), entry.text("内容"), str(time)))
    try:
        kept = _read_beside(path)
    except (OSError, ValueError, TypeError, RecursionError):
        problem = f"工作簿旁边的「{side_file(path).name}」读不了，其中记下的结果无法核对。"
        findings.append(warning("archive-unreadable", Place(ARCHIVE.name), problem, "请从备份恢复，或把它移走。"))
        kept = []
    moved, beside = Counter(on_sheet), []
    for note in kept:
        moved[note] -= 1
        if moved[note] < 0:
            beside.append(note)
    return Archive(tuple(on_sheet), tuple(beside))


def _read_beside(path: Path) -> list[Note]:
    if not side_file(path).exists():
        return []
    rows = json.loads(side_file(path).read_text("utf-8"))
    return [Note(int(n), str(item), str(text), str(datetime.fromisoformat(time))) for n, item, text, time in rows]


def keep_beside(path: Path, notes: Sequence[Note]) -> None:
    file = side_file(path)
    draft = file.with_suffix(".tmp")
    try:
        rows = (json.dumps(astuple(note), ensure_ascii=False) for note in (*_read_beside(path), *notes))
        draft.write_text("[\n" + ",\n".join(rows) + "\n]\n", "utf-8")
        draft.replace(file)
    except (OSError, ValueError, TypeError, RecursionError) as cause:
        raise UnusableError(f"结算的结果没能记到「{file}」。请检查它是否损坏，以及文件夹是否只读。") from cause


def archive_edits(sheets: Sheets, notes: Sequence[Note]) -> list[Edit]:
    """Append to 存档, first making the sheet or its header if they are gone."""
    if not notes:
        return []
    table, edits = open_table(sheets, ARCHIVE, []), []
    if not table:
        grid = sheets.get(ARCHIVE.name, Grid())
        table = Table(ARCHIVE.name, grid, HEADER_ROW, {}, frozenset(), [])
        edits = table.set(HEADER_ROW, {heading: heading for heading in ARCHIVE.headings})
    for note in notes:
        time = datetime.fromisoformat(note.time)
        edits += table.append({"轮次": note.round, "项目": note.item, "内容": note.content, "记录时间": time})
    return edits


def notes_due(archive: Archive, reading: Reading, verdict: Verdict, *, voting: bool = False) -> list[Note]:
    """What the archive should gain. `voting` says that ballots are coming in, which fixes the rules."""
    published, now = archive.published(), str(verdict.now)
    notes = [reopening(number, verdict.now) for number in sorted(reading.schedule.reopened) if number in published]
    fresh = [result for result in verdict.closed_rounds if result.round.number not in published]
    for result in fresh:
        notes += (Note(result.round.number, item, content, now) for item, content in _outcome(result).items())
    rules, recorded = _rules_in_force(reading), archive.latest(_RULES)
    if verdict.rounds and rules != recorded and (fresh or (voting and recorded is None)):
        notes.append(Note(verdict.rounds[-1].round.number, _RULES, rules, now))
    if verdict.open_round:
        coming = verdict.open_round.round
        planned = archive.latest(_SCHEDULE, coming.number)
        between_rounds = verdict.closed_rounds and not verdict.under_way
        if _plan(coming) != planned and (between_rounds or (voting and planned is None)):
            notes.append(Note(coming.number, _SCHEDULE, _plan(coming), now))
    return notes


def reopening(number: int, now: datetime) -> Note:
    return Note(number, REOPEN, "撤销结算，以上记录不再作数", str(now))


def left_out_notes(archive: Archive, number: int, posts: Mapping[str, str], now: datetime) -> list[Note]:
    """For posts, by author, that may be ballots but were not imported."""
    known = {note.content for note in archive.on_sheet if (note.round, note.item) == (number, _LEFT_OUT)}
    contents = (f"{name}：{text}" for name, text in posts.items())
    return [Note(number, _LEFT_OUT, content, str(now)) for content in contents if content not in known]


def _outcome(result: RoundResult) -> dict[str, str]:
    exits = {exit.player: f"{exit.player}（{exit.role}，{exit.cause}）" for exit in result.exits}
    tally = result.count.tally if result.count else ()
    parts = (
        [exits[name] for name in in_name_order(exits)],
        in_name_order(revival.player for revival in result.revivals),
        [f"{line.player} {line.full} 票" + (f"加 {line.half} 半票" if line.half else "") for line in tally],
        [result.ending.winner.headline] if result.ending else [],
    )
    return {item: _AND.join(part) or _NOTHING for item, part in zip(_OUTCOME, parts, strict=True)}


def _rules_in_force(reading: Reading) -> str:
    return _AND.join(f"{name}：{value}" for name, value in reading.options.published)


def _plan(round: Round) -> str:
    return _AND.join((f"截止时间：{round.deadline}", *(f"{name}：{n}" for name, n in round.numbers.items() if n)))


def _difference(then: str, now: str) -> str:
    """原来是…，现在是…, naming only the parts that changed. Their order does not matter."""
    old, new = then.split(_AND), now.split(_AND)
    gone, come = [part for part in old if part not in new], [part for part in new if part not in old]
    return f"原来是「{'、'.join(gone) or _NOTHING}」，现在是「{'、'.join(come) or _NOTHING}」" if gone or come else ""


def check_archive(archive: Archive, reading: Reading, verdict: Verdict) -> Iterator[Finding]:
    yield from _drift(archive, reading, verdict)
    yield from _left_out(archive, verdict)
    if not verdict.rounds:
        return
    cite = verdict.game.rules.cite
    if (then := archive.latest(_RULES)) and (change := _difference(then, _rules_in_force(reading))):
        problem = f"开赛后改了规则{cite('修改规则')}：{change}。"
        yield warning(
            "rules-changed", Place(RULES.name), problem, "改动对已结算的轮次同样起作用；不是有意的，请改回去。"
        )
    if verdict.under_way:
        round = verdict.rounds[-1].round
        if (then := archive.latest(_SCHEDULE, round.number)) and (change := _difference(then, _plan(round))):
            problem = f"第{round.number}轮已经开始，进程却改了{cite('调整进程')}：{change}。"
            remedy = "进程只能在两轮之间调整；如果是本轮开始前就定下的，不用处理。"
            yield warning("schedule-changed", round.source.at("轮次"), problem, remedy, round.number)


def _left_out(archive: Archive, verdict: Verdict) -> Iterator[Finding]:
    absent = {result.round.number: result.count.absent for result in verdict.rounds if result.count}
    for note in archive.on_sheet:
        name, _, text = note.content.partition("：")
        if note.item == _LEFT_OUT and name in absent.get(note.round, ()):
            problem = f"{name}算没有投票，但他有一帖因为拿不准而没有导入：「{text}」。"
            yield warning("left-out", Place(BALLOTS.name), problem, "如果那是一张按时的票，请手填。", note.round)


def _drift(archive: Archive, reading: Reading, verdict: Verdict) -> Iterator[Finding]:
    played = {result.round.number: result for result in verdict.closed_rounds}
    flagged = {round.number: round.closed for round in reading.schedule.rounds}
    remedy = f"是误改的，请改回去；确要改判的，请用「撤销结算」（或在「已结算」下选「{REOPEN}」），重新结算后发更正帖。"
    for number, then in sorted(archive.published().items()):
        if number in reading.schedule.reopened:
            continue
        if number in played:
            now = _outcome(played[number])
            changes = [f"{item}{change}" for item in then if (change := _difference(then[item], now[item]))]
            problem = f"第{number}轮现在算出的结果与已发布的不同！{_AND.join(changes)}。" if changes else ""
        elif flagged.get(number) is False:
            problem = f"第{number}轮的结果已经发布，「已结算」却被清掉了。"
        else:
            problem = f"第{number}轮的结果已经发布，现在却算成游戏在那之前就结束了！" if verdict.ending else ""
        if problem:
            row = reading.schedule.rows.get(number)
            yield warning(DRIFT, row.at("已结算") if row else Place(ARCHIVE.name), problem, remedy, number)
