"""The rules of a game as its 哨子 tells them: each setting's own sentence, and what no setting says."""

from collections.abc import Iterator

from ...engine._model.phrasing import listed
from ...engine._model.records import Game
from ...engine._model.rules import Rules
from ...engine._powers.unions import Part, Union

# The paragraphs in order, each with what comes before its settings' sentences. Any other group follows them.
_LEADS = {
    "报道": "报道不得编辑，要改请重新跟帖。",
    "杀帖": "每帖须署代号。",
    "白条": "",
    "举报": "",
    "格律": "",
    "投票": "",
    "联合": "",
    "胜负": "一方全部出局，另一方获胜。",
}


def rules_in_sentences(game: Game) -> str:
    """One paragraph a subject."""
    rules, holders = game.rules, _union_holders(game)
    paragraphs = {"身份": "".join(_powers(game)), **_LEADS}
    for setting in rules.in_force:
        paragraphs[setting.group] = paragraphs.get(setting.group, "") + rules.sentence(setting, **holders)
    if Part.JOINS_BLACK in holders:
        paragraphs["联合"] += f"{holders[Part.JOINS_BLACK]}要等自己出局才能加入杀刺。"
    drawing = [role.name for role in game.roles if any(power.draws_duel() for power in role.powers)]
    if rules.duel_table and drawing:
        paragraphs["胜负"] += f"但那时白方若是{'或'.join(drawing)}，则为平局。"
    return "\n".join(f"【{subject}】{text}" for subject, text in paragraphs.items() if text)


def sign_up_terms(rules: Rules) -> str:
    length = rules.sentence(Rules.sign_up_length) + rules.sentence(Rules.counting) if rules.sign_up_length else ""
    return length + rules.sentence(Rules.sign_up_faults) + _LEADS["报道"] + rules.sentence(Rules.sign_up_rewrite_window)


def how_to_vote(rules: Rules, votes_each: int) -> str:
    """A board refuses a reply of under 10 bytes. The words before the name are that long in any encoding."""
    example = listed(["某某"] * min(votes_each, 3))
    way = f"请在本楼跟帖，写全「本轮我投票给 {example}」，太短的回帖论坛不收。"
    if rules.board_ballots_void:
        way = rules.sentence(Rules.board_ballots_void)
    return way + rules.sentence(Rules.edited_ballots_void) + rules.sentence(Rules.repeat)


def _powers(game: Game) -> Iterator[str]:
    for role in (role for role in game.roles if role.count):
        if role.name in role.knows:
            yield f"{role.name}互相认识。"
        if others := listed(name for name in role.knows if name != role.name):
            yield f"{role.name}知道{others}是谁。"
        if role.disguise:
            yield f"{role.name}由报道楼层决定，本人只当自己是{role.disguise}。"
        yield from (power.notice(role, game.rules).replace("你", role.name) for power in role.powers)


def _union_holders(game: Game) -> dict[str, str]:
    """The roles in each part of the unions. There are none unless black can unite, since all others wait for that."""
    holders = {part: listed(role.name for role in game.roles if role.power(Union) == Union(part)) for part in Part}
    has_trigger = game.rules.unite_when_out is not None or game.rules.unite_after_round is not None
    if not has_trigger or not holders[Part.BLACK]:
        return {}
    return {part: names for part, names in holders.items() if names}
