"""An older copy of the workbook has landed on the file, so that it lacks what its history has."""

from collections import Counter
from collections.abc import Iterator

from ...engine._model.findings import Finding, Place, critical
from .._errors import UnusableError
from .._journal.entries import Acknowledged, Restored
from .._journal.journal import Journal
from .._sheets.assessment import Assessment, assess
from .._sheets.schema import ARCHIVE
from .._storage.kept_states import History, KeptState


def lost_states(game: Assessment) -> list[KeptState]:
    """Those that the file lacks entries of, newest first, until they are restored, merged or acknowledged."""
    history, journal = History(game.around.path), game.reading.journal
    if not (latest := next(history.states(), None)):
        return []
    settled = {entry.token for entry in journal.of(Restored)} | {entry.key for entry in journal.of(Acknowledged)}
    candidates = filter(None, (latest, *map(history.state, latest.label.lacks)))
    lacking = (state for state in candidates if lacks_rows_of(journal, state))
    unsettled = (state for state in lacking if settled.isdisjoint((state.label.token, game.key_of(_finding(state)))))
    return [state for state in unsettled if not is_another_game(game, state)]


def lacks_rows_of(journal: Journal, state: KeptState) -> bool:
    return bool(Counter(state.label.marks.split()) - Counter(journal.marks))


def is_another_game(game: Assessment, state: KeptState) -> bool:
    """A state that cannot be read is no use to this game either."""
    from .._merging.same_game import why_another_game

    try:
        return bool(why_another_game(game, assess(state.sheets, game.around, game.verdict.now)))
    except UnusableError:
        return True


def older_copy_findings(game: Assessment) -> Iterator[Finding]:
    return map(_finding, lost_states(game))


def _finding(state: KeptState) -> Finding:
    problem = (
        f"这个文件比历史里的「{state.name}」（第 {state.id} 条）旧，少了那时已有的记录："
        "可能是网盘或微信里的旧文件盖了上来，也可能是在 Excel 里点过按钮却没有保存。"
    )
    remedy = "请恢复到那一条，或者把它并进来（表格里点「下一步」即可）；就要用现在这一份的，请点「确认提醒」。"
    return critical("older-copy", Place(ARCHIVE.name), problem, remedy)
