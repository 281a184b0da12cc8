"""What merging another copy would do: the comparison to show, and the edits that a yes makes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...engine._advice.trial import Trial
from ...engine._model.findings import Finding, Place
from ...engine._model.names import in_name_order
from ...engine._model.rulebook import Cause
from ...engine._model.rules import SETTINGS, Rules
from ...engine._model.setting import Setting
from .._errors import UnusableError
from .._journal.entries import JournalEntry
from .._sheets.assessment import Assessment
from .._sheets.dates import Stamp
from .._sheets.grid import Edit
from .._sheets.paste_sheet import has_paste
from .._sheets.schema import ARCHIVE, DOUBT, INPUT_SHEETS, PASTE, RULES, TRIAL, WORDING, InputSheet
from .._sheets.stamps import stamp_text
from .._sheets.table import Table, excerpt, open_table
from .comparison import CellDifference, Comparison, LoneRow, RoundExits
from .copy_rows import CopyRow, RowReader
from .likeness import Pair, key_of
from .merge_log import mark_of, merge_entries, merged_marks
from .row_pairing import pair_rows
from .same_game import why_another_game
from .sent_marks import cells_of_marks, described, sent_only_there
from .trial_merge import admit

# 规则 and 措辞 are compared by what is in force. The others are a copy's own scratch paper and logs.
_NOT_BY_ROW = (RULES.name, WORDING.name, PASTE.name, TRIAL.name, ARCHIVE.name, DOUBT)
_OWN_SETTINGS = (Rules.format, Rules.tune_folder)
_MOST_ERRORS = 5
_LEAD_IN = 6  # characters shown before the point at which two long texts part


@dataclass(frozen=True)
class MergePlan:
    comparison: Comparison
    edits: list[Edit]
    entries: list[JournalEntry]


def plan_merge(ours: Assessment, theirs: Assessment) -> MergePlan:
    other = theirs.around.path.name
    _refuse_strangers(ours, theirs)
    reader, merged_before = RowReader((ours, theirs)), merged_marks(ours.reading.journal)
    new: list[CopyRow] = []
    only_here: list[CopyRow] = []
    held: dict[CopyRow, str] = {}
    differences: list[CellDifference] = []
    for sheet in INPUT_SHEETS:
        if sheet.name in _NOT_BY_ROW:
            continue
        pairing = pair_rows(reader.rows(sheet, _table(ours, sheet)), reader.rows(sheet, _table(theirs, sheet)))
        deleted = merged_before - {mark_of(pair.ours) for pair in pairing.pairs}
        for row in pairing.new:
            if mark_of(row) in deleted:
                held[row] = "这一行以前合并过，后来在本表里删掉或改掉了。还要它的话，请自己手填。"
            else:
                new.append(row)
        held |= {pair.theirs: _doubt(pair) for pair in pairing.unsure}
        held |= dict.fromkeys(pairing.repeated, "对方把这一行填了不止一遍。确是两条的，请自己手填。")
        differences += (difference for pair in pairing.pairs for difference in _cell_differences(pair))
        only_here += pairing.only_here
    trial, objections = admit(ours, new)
    added, sent = list(trial.rows.values()), sent_only_there(ours.reading.journal, theirs.reading.journal)
    filled = cells_of_marks(ours, theirs, sent)
    differences = [difference for difference in differences if difference.here not in filled]
    comparison = Comparison(
        other,
        new=tuple(LoneRow(row.place, row.content) for row in added),
        held=tuple(LoneRow(row.place, row.content, reason) for row, reason in (held | objections).items()),
        differences=(*differences, *_setting_differences(ours, theirs), *_wording_differences(ours, theirs)),
        only_here=tuple(LoneRow(row.place, row.content) for row in only_here),
        exits=tuple(_exits(ours, trial.after, theirs)),
        remarks=tuple(_remarks(ours, trial.after, theirs)),
        sent=tuple(map(described, sent)),
    )
    edits = [*trial.edits, *(edit for edits in filled.values() for edit in edits)]
    return MergePlan(comparison, edits, [*sent, *merge_entries(added, other)])


def _refuse_strangers(ours: Assessment, theirs: Assessment) -> None:
    other = theirs.around.path.name
    for copy in (ours, theirs):
        for sheet in INPUT_SHEETS:
            if sheet.required or sheet.name not in _NOT_BY_ROW:
                _table(copy, sheet)
    if sign := why_another_game(ours, theirs):
        raise UnusableError(f"「{other}」和本表不是同一局，不能合并：{sign}。确是同一局的，请先把这一处改成一致。")
    if theirs.reading.roster.dealt and not ours.reading.roster.dealt:
        raise UnusableError(f"「{other}」已经分好身份，本表还没有。请改用那一份，再把本表合并进去。")


def _table(copy: Assessment, sheet: InputSheet) -> Table | None:
    """None for an optional sheet that the copy lacks. One that cannot be read must not pass for an empty one."""
    findings: list[Finding] = []
    table, grid = open_table(copy.sheets, sheet, findings), copy.sheets.get(sheet.name)
    if table is None and (sheet.required or (grid and grid.rows)):
        problem = findings[0].message if findings else f"「{sheet.name}」表的表头不对，请先改正。"
        raise UnusableError(f"「{copy.around.path.name}」读不全，不能合并：{problem}")
    return table


def _doubt(pair: Pair) -> str:
    return (
        f"分不清它是新的一行，还是本表 {pair.ours.place}（{pair.ours.content}）的另一种填法。"
        "是同一行的，请把两份改成一致；是两行的，请自己手填。"
    )


def _cell_differences(pair: Pair) -> Iterator[CellDifference]:
    """A column of the referee's own is compared only if both copies have it."""
    ours, theirs = pair.ours, pair.theirs
    shared = ours.entry.source.columns.keys() & theirs.entry.source.columns.keys()
    round = f"第{ours.round}轮" if ours.round else ""
    subject = next((excerpt(ours.shown(heading)) for heading in key_of(ours) if heading != "轮次"), "")
    for heading in dict.fromkeys((*ours.values, *theirs.values)):
        is_compared = heading in shared or heading in ours.sheet.headings or heading.endswith("帖")
        if is_compared and heading != "导入记录" and not pair.is_equal(heading):
            what = f"{round}{subject}的{'所投的人' if heading == '票一' else heading}"
            one, other = _contrasted(ours.shown(heading), theirs.shown(heading))
            yield CellDifference(what, ours.entry.source.at(heading), one, theirs.entry.source.at(heading), other)


def _contrasted(one: str, other: str) -> tuple[str, str]:
    """Two texts, cut to where they part if they are long."""
    shorter = min(len(one), len(other))
    start = next((n for n in range(shorter) if one[n] != other[n]), shorter) - _LEAD_IN
    if start > 0 and (excerpt(one), excerpt(other)) != (one, other):
        one, other = "…" + one[start:], "…" + other[start:]
    return excerpt(one), excerpt(other)


def _setting_differences(ours: Assessment, theirs: Assessment) -> Iterator[CellDifference]:
    here, there = ours.reading.game.rules, theirs.reading.game.rules
    for setting in SETTINGS.values():
        if setting not in _OWN_SETTINGS and here[setting] != there[setting]:
            one, other = _contrasted(_typed_setting(ours, setting), _typed_setting(theirs, setting))
            yield CellDifference(setting.name, here.place(setting), one, there.place(setting), other)


def _typed_setting(copy: Assessment, setting: Setting[Any]) -> str:
    value = copy.reading.game.rules[setting]
    if isinstance(value, Stamp):
        return stamp_text(value)
    return "" if value is None else setting.shown(value)


def _wording_differences(ours: Assessment, theirs: Assessment) -> Iterator[CellDifference]:
    for name, text in ours.wording.items():
        if text != theirs.wording[name]:
            one, other = _contrasted(text, theirs.wording[name])
            yield CellDifference(name, Place(WORDING.name), one, Place(WORDING.name), other)


def _exits(ours: Assessment, merged: Assessment, theirs: Assessment) -> Iterator[RoundExits]:
    tonight = len(ours.verdict.closed_rounds) + 1
    is_played = ours.reading.roster.dealt and tonight in ours.reading.schedule.rows
    is_over = ours.verdict.ending and not ours.verdict.open_round
    for number in range(1, tonight + 1 if is_played and not is_over else tonight):
        exits = RoundExits(number, *(_who_goes_out(copy, number) for copy in (ours, merged, theirs)))
        if number == tonight or exits.changes or exits.theirs not in (None, exits.merged):
            yield exits


def _who_goes_out(copy: Assessment, number: int) -> tuple[str, ...] | None:
    """After the deadline, a round is taken as if closed, so that it compares with a copy that has closed it."""
    if copy.errors_in(number) or number > len(copy.verdict.rounds):
        return None
    result = copy.verdict.rounds[number - 1]
    if not result.closed and copy.verdict.now >= result.round.deadline:
        result = Trial(copy.verdict, result).outcome()
    causes: dict[str, str] = {exit.player: exit.cause for exit in result.exits}
    causes |= {name: "没投票" for name in result.facing_suicide if causes.get(name) is Cause.SUICIDE}
    return tuple(f"{name}（{causes[name]}）" for name in in_name_order(causes))


def _remarks(ours: Assessment, merged: Assessment, theirs: Assessment) -> Iterator[str]:
    here, there = ({r.number for r in copy.reading.schedule.rounds if r.closed} for copy in (ours, theirs))
    for number in sorted(there - here):
        yield f"第{number}轮对方已经结算，本表还没有。合并不会替你结算，核对之后请自己点「结算本轮」。"
    for number in sorted(here - there):
        yield f"第{number}轮本表已经结算，对方还没有。"
    published_here, published_there = (copy.reading.game.history.published for copy in (ours, theirs))
    for number in sorted(published_here.keys() & published_there.keys()):
        if published_here[number].exits != published_there[number].exits:
            yield f"两份的「存档」里，第{number}轮发布的出局名单不同！请以论坛上的结果帖为准。"
    for error in [error for error in merged.errors if error not in ours.errors][:_MOST_ERRORS]:
        yield f"添入后本表会多一处错误：{error.place}　{error.problem}"
    for error in theirs.errors[:_MOST_ERRORS]:
        yield f"对方那份有错误：{error.place}　{error.problem}"
    if has_paste(theirs.sheets):
        yield "对方的「粘贴」表里还有没导入的内容，不在比较之列。"
