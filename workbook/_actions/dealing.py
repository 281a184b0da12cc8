"""抽签: dealing roles and code names onto the roster."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from ...engine._advice.forecast import forecast
from ...engine._model.rules import Rules
from ...engine._play.draw import draw_lots, read_proof
from .._sheets.grid import Edit
from .._sheets.readers.rules_sheet import setting_edits
from .._sheets.schema import NOTICES, ROSTER
from .._sheets.table import writable_table
from .._situation.draw_question import on_the_draw
from .._situation.opening_steps import has_begun
from .._situation.remarks import Question, Remark, caution
from .._situation.situation import Situation
from .outcome import Asking, Outcome, applied, if_agreed, refuse, summary
from .rescheduling import adjust_schedule

_SHORTEST_SAFE_SEED = 12  # characters; a shorter one might be found by trying seeds against the fingerprint
_AGAIN = "所有人的身份都会重分。已经发出的开局公告和身份通知，程序会写好更正。只是有人顶替的，不用重抽，请用「换人」。"


def draw(before: Situation, seed: str | None = None, *, adjust: bool = False) -> Outcome | Asking:
    """With `adjust`, a schedule that does not fit the head count gets its question afterwards."""
    roster = before.reading.roster
    if roster.dealt or any(player.code_name for player in roster.players.values()):
        return refuse(before, "名单上已经有身份或代号，抽签不会覆盖。要重抽，请先自己清空这两列。")
    return _offer(before, Outcome(before), seed, [], adjust=adjust)


def redraw(
    before: Situation, seed: str | None = None, *, adjust: bool = False, joining: Sequence[str] = ()
) -> Outcome | Asking:
    """Deal afresh, to those on the roster and to those `joining` it."""
    table, edits = writable_table(before.sheets, ROSTER), list[Edit]()
    for entry in table:
        edits += table.set(entry.source.row, {"身份": None, "代号": None})
    for name in joining:
        edits += table.append({"马甲": name})
    cleared = applied(before, edits)
    if has_begun(before):
        return refuse(before, "已经开始出帖或投票，不能重新抽签了。有人顶替的，请用「换人」。")
    told = [Remark(f"添上：{'、'.join(joining)}。")] if joining else []
    return _offer(before, cleared, seed, [*told, caution(_AGAIN)], adjust=adjust)


def _offer(
    before: Situation, cleared: Outcome, seed: str | None, told: Sequence[Remark], *, adjust: bool
) -> Outcome | Asking:
    """`cleared` takes the game from `before` to where nobody has a role."""
    undealt = cleared.situation
    players, rules = undealt.reading.roster.players, undealt.verdict.game.rules
    if undealt.set_up_errors or not undealt.reading.schedule.rounds:
        return refuse(before, f"不能抽签：{summary(undealt)}")
    # The seed of an earlier draw would deal the same roles again, which may be the very ones that leaked.
    earlier = read_proof(rules.proof)
    typed = "" if earlier and earlier.seed == rules.seed else rules.seed
    if seed and typed and seed != typed:
        return refuse(before, "「规则」表里已经有另一个抽签种子。请清掉它，或者就用它来抽。")
    chosen = "".join((seed or typed).split()) or secrets.token_hex(16)
    if not (lots := draw_lots(chosen, players, undealt.verdict.game.roles)):
        return refuse(before, f"名单上只有 {len(players)} 人，不够分。请添上玩家，或在「身份」表减少人数。")

    table = writable_table(undealt.sheets, ROSTER)
    edits = setting_edits(
        undealt.sheets, {Rules.seed: chosen, Rules.fingerprint: lots.fingerprint, Rules.proof: lots.proof}
    )
    for name, seat in lots.deal.items():
        edits += table.set(players[name].source.row, {"身份": seat.role, "代号": seat.code_name or None})
    last_edits = {(edit.sheet, edit.row, edit.column): edit for edit in (*cleared.edits, *edits)}
    weak = "种子太短，别人可能凭指纹猜出全部身份，建议清空后重抽。" if len(chosen) < _SHORTEST_SAFE_SEED else ""
    message = f"已给 {len(players)} 人抽好身份，通知在「私信」表。{weak}指纹已写入开局公告：{lots.fingerprint}"
    outcome = applied(before, last_edits.values()).saying(message, NOTICES)

    remarks = [*told, *on_the_draw(undealt, outcome.situation)]
    if (ahead := forecast(outcome.situation.verdict)) and ahead.proposal:
        remarks.append(Remark("现在的进程和这个人数对不上，抽完签可以照建议调整（采纳进程）。"))
        outcome = replace(outcome, then=adjust_schedule) if adjust else outcome
    question = Question(f"给这 {len(players)} 人{'重新' if told else ''}抽签？", tuple(remarks))
    return if_agreed(question, outcome, before, "没有抽签，一切照旧。")
