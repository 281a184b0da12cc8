"""抽签: dealing roles and code names onto the roster."""

import secrets

from ...engine._model.rules import Rules
from ...engine._play.draw import draw_lots, read_proof
from .._sheets.readers.rules_sheet import setting_edits
from .._sheets.schema import NOTICES, ROSTER
from .._sheets.table import writable_table
from .._situation.situation import Situation
from .outcome import Outcome, applied, refuse, summary

_SHORTEST_SAFE_SEED = 12  # characters; a shorter one might be found by trying seeds against the fingerprint


def draw(before: Situation, seed: str | None = None) -> Outcome:
    roster, rules = before.reading.roster, before.verdict.game.rules
    if roster.dealt or any(player.code_name for player in roster.players.values()):
        return refuse(before, "名单上已经有身份或代号，抽签不会覆盖。要重抽，请先自己清空这两列。")
    if before.set_up_errors:
        return refuse(before, f"不能抽签：{summary(before)}")
    # The seed of an earlier draw would deal the same roles again, which may be the very ones that leaked.
    earlier = read_proof(rules.proof)
    typed = "" if earlier and earlier.seed == rules.seed else rules.seed
    if seed and typed and seed != typed:
        return refuse(before, "「规则」表里已经有另一个抽签种子。请清掉它，或者就用它来抽。")
    chosen = "".join((seed or typed).split()) or secrets.token_hex(16)
    if not (lots := draw_lots(chosen, roster.players, before.verdict.game.roles)):
        return refuse(before, f"名单上只有 {len(roster.players)} 人，不够分。请添上玩家，或在「身份」表减少人数。")

    table = writable_table(before.sheets, ROSTER)
    edits = setting_edits(
        before.sheets, {Rules.seed: chosen, Rules.fingerprint: lots.fingerprint, Rules.proof: lots.proof}
    )
    for name, seat in lots.deal.items():
        edits += table.set(roster.players[name].source.row, {"身份": seat.role, "代号": seat.code_name or None})
    weak = "种子太短，别人可能凭指纹猜出全部身份，建议清空后重抽。" if len(chosen) < _SHORTEST_SAFE_SEED else ""
    seats = sum(role.count for role in before.verdict.game.roles)
    short = f"（注意：满员是 {seats} 人）" if seats != len(lots.names) else ""
    message = (
        f"已给 {len(lots.names)} 人{short}抽好身份，通知在「私信」表。{weak}指纹已写入开局公告：{lots.fingerprint}"
    )
    return applied(before, edits).saying(message, NOTICES)
