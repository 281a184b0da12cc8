"""撤销上一步 and restoring a kept state. Both only add to 存档, so what was sent stays sent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile
from operator import eq
from typing import NamedTuple

from ...engine._model.phrasing import listed
from .._errors import UnusableError
from .._journal.entries import JournalEntry, OfResult, Reopened, Restored, ToAnnounce, Undone, WentBack, entry_of
from .._journal.journal import without
from .._posts.draft import Genre, Key, Trait
from .._posts.timing import State
from .._sheets.archiving import read_journal
from .._sheets.assessment import Assessment, assess
from .._sheets.grid import Edit, edited
from .._sheets.reverting import changes_told, plain, restoring, undoing
from .._situation.older_copy import is_another_game, lacks_rows_of, lost_states
from .._situation.remarks import Question, Remark, caution, urgent
from .._situation.situation import Situation
from .._storage.beside import Beside
from .._storage.kept_states import History, KeptState
from .._storage.old_backups import old_backups
from .outcome import Asking, Outcome, applied, if_agreed, refuse, summary

_ELSEWHERE = "要回到更早的样子，请到「历史」里选一条恢复。"


class WayBack(NamedTuple):
    edits: Sequence[Edit]
    gone: Sequence[JournalEntry]  # they stop counting
    back: Sequence[JournalEntry]  # they go on record again

    def __bool__(self) -> bool:
        """Whether it changes anything."""
        return bool(self.edits) or Counter(_marks(self.gone)) != Counter(_marks(self.back))


def undo(before: Situation) -> Outcome | Asking:
    """Take back the latest step that still stands."""
    if lost_states(before):
        return refuse(before, "这个文件比历史里的旧，没有撤销。请先处理「检查」表里的那条提醒。")
    history, undone = History(before.path), {entry.token for entry in before.reading.journal.of(Undone)}
    for step in history.states():
        if not step.label.step_from or step.label.token in undone:
            continue
        if not (start := history.state(step.label.step_from)) or is_of_another_game(before, step):
            break
        try:
            edits = undoing(plain(before.sheets), step.sheets, start.sheets)
        except UnusableError as obstacle:
            return refuse(before, f"不能撤销「{step.name}」：{obstacle}，撤销会丢掉这些改动。{_ELSEWHERE}")
        if way := _way_back(before, edits, _played(before, step), _played(before, start)):
            outcome = _taken(before, way, Undone, step)
            outcome = outcome.saying(f"已撤销「{step.name}」。{summary(outcome.situation)}")
            question = Question(f"撤销「{step.name}」？", tuple(_effects(before, outcome)))
            return if_agreed(question, outcome, before, "没有撤销，一切照旧。")
    return refuse(before, f"没有可以撤销的步骤了。{_ELSEWHERE}")


def restore(before: Situation, id: str | None = None) -> Outcome | Asking:
    state = kept_state(before, id)
    if not (way := way_to(before, state)) and state not in lost_states(before):
        return refuse(before, f"现在就是「{state.name}」时的样子，不用恢复。")
    outcome = _taken(before, way, Restored, state)
    outcome = outcome.saying(f"已恢复到「{state.name}」；要反悔，请点「撤销上一步」。{summary(outcome.situation)}")
    question = Question(f"恢复到「{state.name}」？", tuple(_effects(before, outcome)))
    return if_agreed(question, outcome, before, "没有恢复，一切照旧。")


def merge_state(before: Situation, id: str | None = None) -> Outcome | Asking:
    """Add the rows and the facts that only the state has, and leave all else as it is."""
    from .._merging.merge_plan import plan_merge

    state = kept_state(before, id)
    theirs = assess(state.sheets, Beside(before.path.with_name(f"历史第{state.id}条")), before.now)
    plan = plan_merge(before, theirs)
    facts = without(_facts_lacking(before, state), _marks(plan.entries))
    outcome = _taken(before, WayBack(plan.edits, (), (*facts, *plan.entries)), Restored, state)
    outcome = outcome.saying(f"已把「{state.name}」并了进来。{summary(outcome.situation)}")
    lines = (Remark(line.text) for line in plan.comparison.lines)
    question = Question(f"把「{state.name}」并进现在这一份？", (Remark(plan.comparison.headline), *lines))
    return if_agreed(question, outcome, before, "没有合并，一切照旧。")


def recover(before: Situation) -> Outcome | Asking:
    """Answer `older-copy`: offer to restore the state that the file lacks, and then to merge it in."""
    if not isinstance(offer := restore(before), Asking):
        return offer
    other_way = Remark("这一份里也有新填的内容、两边都想留的，请选「否」，接着可以合并。")
    question = Question(offer.question.title, (*offer.question.remarks, other_way))
    return Asking(question, lambda yes: offer.answered(True) if yes else merge_state(before))


def all_states(game: Situation) -> Iterator[KeptState]:
    return chain(History(game.path).states(), old_backups(game.path))


def kept_state(game: Situation, id: str | None) -> KeptState:
    """With no id, the one that an older copy has displaced."""
    named = lost_states(game) if id is None else (state for state in all_states(game) if state.id == id)
    if not (state := next(iter(named), None)):
        raise UnusableError("历史里没有这一条。请重新看一下「历史」，选定一条再试。")
    if is_of_another_game(game, state):
        raise UnusableError(f"「{state.name}」是同名的另一局，没有恢复。那一局的工作簿在「{state.file.parent}」里。")
    return state


def is_of_another_game(game: Situation, state: KeptState) -> bool:
    """A state whose whole record the file has is an earlier one of this game, even from before a second draw."""
    is_earlier = state.label.token and not lacks_rows_of(game.reading.journal, state)
    return not is_earlier and is_another_game(game, state)


def way_to(present: Situation, state: KeptState) -> WayBack:
    way = _way_back(present, restoring(plain(present.sheets), state.sheets), present, _played(present, state))
    return WayBack(way.edits, way.gone, (*_facts_lacking(present, state), *way.back))


def _played(present: Situation, state: KeptState) -> Assessment:
    return assess(state.sheets, Beside(state.file), present.now)


def _facts_lacking(present: Situation, state: KeptState) -> list[JournalEntry]:
    """What outlives going back, from this state and from those that an older copy has displaced."""
    have = _marks(present.reading.journal.entries)
    lacking: list[JournalEntry] = []
    for each in (*reversed(lost_states(present)), state):
        facts = (e for e in read_journal(each.sheets).entries if not (e.WITHDRAWN or isinstance(e, WentBack)))
        lacking += without(facts, have + _marks(lacking))
    return lacking


def _way_back(present: Situation, edits: Sequence[Edit], leaving: Assessment, target: Assessment) -> WayBack:
    """A result that is out stays on record, and is reopened, so that closing again brings a 更正 or nothing."""
    left, wanted = _revocable(leaving), _revocable(target)
    shared = len(list(takewhile(bool, map(eq, _marks(left), _marks(wanted)))))
    standing = _revocable(present)
    gone = without(left[shared:], _marks(without(left, _marks(standing))))
    unrecorded = {entry.round for entry in gone if _is_of_result(entry)} - {e.round for e in wanted if _is_of_result(e)}
    out = {number for number in unrecorded if _is_out(present, number)}
    last_word = {entry.round: entry for entry in standing if isinstance(entry, OfResult)}
    reopened = [Reopened(number) for number in sorted(out) if not isinstance(last_word.get(number), Reopened)]
    gone = [entry for entry in gone if not (entry.round in out and _is_of_result(entry))]
    return WayBack(edits, gone, (*wanted[shared:], *reopened))


def _revocable(game: Assessment) -> list[JournalEntry]:
    """With what the journal is owed, as it will read once written."""
    owed = (entry_of(entry.note(game.verdict.now)) for entry in game.entries_due)
    return [entry for entry in (*game.reading.journal.entries, *owed) if entry and entry.WITHDRAWN]


def _is_of_result(entry: JournalEntry) -> bool:
    return isinstance(entry, OfResult) or (isinstance(entry, ToAnnounce) and entry.text == ToAnnounce.RESULT)


def _is_out(present: Situation, number: int) -> bool:
    key = Key(number, Genre.RESULT)
    return key in present.mail.log.told or present.mail.timing.state(key) is State.PAST


def _marks(entries: Sequence[JournalEntry]) -> list[str]:
    return [entry.mark for entry in entries]


def _taken(before: Situation, way: WayBack, kind: type[WentBack], state: KeptState) -> Outcome:
    entry = kind(len(before.verdict.rounds) or 1, state.name, state.label.token or "-", tuple(_marks(way.gone)))
    return applied(before, way.edits, (*before.entries_due, entry, *way.back))


def _effects(before: Situation, outcome: Outcome) -> Iterator[Remark]:
    after, cells = outcome.situation, plain(before.sheets)
    yield from map(Remark, changes_told(cells, edited(cells, outcome.edits)))
    sent = list(before.mail.log.told.values())
    old_draw, new_draw = (game.verdict.game.rules.fingerprint for game in (before, after))
    if before.reading.roster.dealt and (old_draw != new_draw or not after.reading.roster.dealt):
        if told := [mark.title for mark in sent if mark.key.has(Trait.NEEDS_THE_DRAW)]:
            yield urgent(f"这次抽签的身份通知或指纹已经发出去了（{listed(told[:3])}，共 {len(told)} 条），收不回来。")
    reopened = before.reading.journal.published.keys() - after.reading.journal.published.keys()
    for number in sorted(reopened):
        if _is_out(before, number):
            yield caution(f"第{number}轮的结果已经发出。重新结算后若有不同，会列出更正帖，不会再发一遍。")
        else:
            yield Remark(f"第{number}轮改回没有结算。")
    if sent:
        yield Remark("发过的帖子仍算已发；其实没发的，请点「撤销已发」。")
