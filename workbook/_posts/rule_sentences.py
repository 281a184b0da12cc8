"""The public settings as the sentences of a 哨子. A rule that is switched off goes unsaid."""

from collections.abc import Iterator
from datetime import time

from ...engine._model.phrasing import listed, span
from ...engine._model.records import Game
from ...engine._model.rulebook import Cause, Complaints, Counting, DefaulterVotes, HalfVotes, Machine, Repeat, Weight
from ...engine._model.rules import Rules
from ...engine._powers.unions import Part, Union

_VOTES = {Weight.FULL: "仍有全票", Weight.HALF: "还有半票", Weight.NONE: "没有票"}


def rules_in_sentences(game: Game) -> str:
    """One paragraph a subject."""
    rules = game.rules
    paragraphs = {
        "身份": "".join(_powers(game)),
        "报道": sign_up_terms(rules),
        "杀帖": "".join(_kill_posts(game)),
        "白条": "".join(_ious(rules)),
        "举报": "".join(_complaints(rules)),
        "格律": _metre(rules),
        "投票": "".join(_voting(rules)),
        "联合": "".join(_unions(game)),
        "胜负": "一方全部出局，另一方获胜。" + _duel(game),
    }
    return "\n".join(f"【{subject}】{text}" for subject, text in paragraphs.items() if text)


def sign_up_terms(rules: Rules) -> str:
    terms = _demands("报道", rules, rules.sign_up_length, rules.sign_up_faults) + "报道不得编辑，要改请重新跟帖。"
    window = rules.sign_up_rewrite_window
    return terms + (f"被举报成立的，须在 {span(window)}内另作一篇。" if window else "")


def how_to_vote(rules: Rules, votes_each: int) -> str:
    example = listed(["某某"] * min(votes_each, 3))
    way = "请用投票机投票，只跟帖的是废票。" if rules.board_ballots_void else f"请在本楼跟帖，写明「票 {example}」。"
    editing = "投票帖不得编辑，编辑过的无效。" if rules.edited_ballots_void else ""
    return f"{way}{editing}重复投票的，以{'第一' if rules.repeat is Repeat.FIRST else '最后一'}张有效票为准。"


def _hour(clock: time) -> str:
    return clock.isoformat("seconds" if clock.second else "minutes")


def _until(clock: time, inclusive: bool) -> str:
    return f"{_hour(clock)}（{'含' if inclusive else '不含'}）"


def _demands(what: str, rules: Rules, length: int | None, faults: int | None) -> str:
    counted = "不算标题、署名和标点" if rules.counting is Counting.BODY else "标点也算"
    demands = [f"不少于 {length} 字（{counted}）"] if length else []
    if faults is not None:
        demands.append(f"最多 {faults} 处出律" if faults else "不得出律")
    return f"{what}{'，'.join(demands)}。" if demands else ""


def _powers(game: Game) -> Iterator[str]:
    for role in (role for role in game.roles if role.count):
        if role.knows:
            others = listed(name for name in role.knows if name != role.name)
            yield f"{role.name}互相认识。" if role.name in role.knows else ""
            yield f"{role.name}知道{others}是谁。" if others else ""
        if role.disguise:
            yield f"{role.name}由报道楼层决定，本人只当自己是{role.disguise}。"
        yield from (power.notice(role, game.rules).replace("你", role.name) for power in role.powers)


def _kill_posts(game: Game) -> Iterator[str]:
    rules = game.rules
    yield _demands("杀帖", rules, rules.post_length, rules.post_faults) + "每帖须署代号。"
    if rules.target_window is not None:
        yield f"贴杀人选须在上一轮结果帖发出后 {span(rules.target_window)}内交给哨子，迟了视为放弃。"
    if rules.hand_in:
        yield f"稿子请尽量在发帖当晚 {_hour(rules.hand_in)} 前交给哨子。"
    if rules.quotas_inherited:
        yield "联杀或独刺全部出局后，名额由另一方代出。"


def _ious(rules: Rules) -> Iterator[str]:
    length = f"，不少于 {rules.makeup_length} 字" if rules.makeup_length else ""
    penalty = "按自杀论" if rules.iou_penalty is Cause.SUICIDE else "判罚出局"
    rewards = "并取消下场奖励" if rules.iou_forfeits_rewards else ""
    yield f"来不及交稿可以先打白条，在投票截止当天 {_hour(rules.iou_due)} 前补上{length}；"
    yield f"逾期的，出帖人{penalty}{rewards}，被贴人复活。"
    if rules.revival_disarms:
        yield "蛋复活以后不再烟花。"
    if not rules.iou_in_final:
        yield "决胜轮不许打白条。"


def _complaints(rules: Rules) -> Iterator[str]:
    if rules.complaints_end:
        yield f"对杀帖的举报受理到 {_until(rules.complaints_end, rules.complaints_end_inclusive)}。"
    if rules.complaints is Complaints.FAIL:
        yield "举报成立的，杀帖失效，出帖人判罚出局，被贴人复活。"
        return
    due = f" {_hour(rules.rewrite_due)} " if rules.rewrite_due else "投票截止"
    yield f"举报成立的，出帖人须在{due}前重写"
    if rules.early_complaints_end and rules.early_rewrite_due:
        yield f"，其中 {_hour(rules.early_complaints_end)} 前被举报的须在 {_hour(rules.early_rewrite_due)} 前重写"
    yield "；逾期判罚出局，被贴人复活。"


def _metre(rules: Rules) -> str:
    counts = {"三仄尾": rules.three_oblique, "失粘": rules.broken_link, "重韵": rules.repeated_rhyme}
    faults, allowed = (listed(name for name in counts if counts[name] is wanted) for wanted in (True, False))
    clauses = filter(None, (faults and f"{faults}算出律", allowed and f"{allowed}不算出律"))
    return "，".join(clauses) + "。" if rules.checks_metre else ""


def _voting(rules: Rules) -> Iterator[str]:
    yield "在场的人每轮都要投票，不投或迟到的算自杀。"
    yield how_to_vote(rules, 1).replace("本楼", "投票楼")
    yield "记录不一致时以投票机为准。" if rules.machine_prevails is Machine.RECORD else "时间以投票机为准。"
    if rules.proxies_end:
        yield f"托票只能托给哨子，受理到 {_until(rules.proxies_end, rules.proxies_end_inclusive)}。"
    yield f"当轮被贴的人{_VOTES[rules.victim_vote]}，因烟花出局的出帖人{_VOTES[rules.firework_author_vote]}。"
    if Weight.HALF in (rules.victim_vote, rules.firework_author_vote):
        yield "半票只在平票时起作用。" if rules.half_votes is HalfVotes.BREAK_TIES else "半票按 0.5 票计入总数。"
    counted = rules.defaulter_votes is DefaulterVotes.COUNTED
    yield f"有人因杀帖失效被判罚的，投给他的票{'照计' if counted else '作废'}"
    yield "；按自杀论的，投给他的票照计。" if rules.iou_penalty is Cause.SUICIDE else "。"
    yield "平票不加时，后到先出。"


def _unions(game: Game) -> Iterator[str]:
    rules = game.rules
    holders = {part: listed(role.name for role in game.roles if role.power(Union) == Union(part)) for part in Part}
    triggers = [f"出局满 {rules.unite_when_out} 人"] if rules.unite_when_out is not None else []
    if rules.unite_after_round is not None:
        triggers.append(f"第{rules.unite_after_round}轮出结果")
    if not triggers or not holders[Part.BLACK]:
        return
    yield f"{holders[Part.BLACK]}在{'或'.join(triggers)}后联合。"
    if holders[Part.JOINS_BLACK]:
        yield f"{holders[Part.JOINS_BLACK]}要等自己出局才能加入。"
    if holders[Part.JOINS_SWORDS]:
        condition = "要等自己出局才" if rules.bomb_joins_once_out else "随即"
        yield f"杀刺联合后，{holders[Part.JOINS_SWORDS]}{condition}与{holders[Part.SWORDS]}联合。"


def _duel(game: Game) -> str:
    if not game.rules.duel_table:
        return ""
    drawing = "或".join(role.name for role in game.roles if any(power.draws_duel() for power in role.powers))
    return "黑白各剩一人时，" + (f"白方是{drawing}则为平局，否则黑方胜。" if drawing else "黑方胜。")
