"""The first step of a round: kill posts, 烟花 and expulsions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from .._model.columns import Heading
from .._model.phrasing import quoted
from .._model.play import Play
from .._model.records import KillPost, Ruling, RulingKind
from .._model.rulebook import Cause, DefaulterVotes, Weight
from .._model.rules import Rules
from .._model.verdict import Exit, PostResult, PostState, Revival
from .._powers.power import powers_of
from .debts import forfeited, judge_debts


class Opening(NamedTuple):
    """Where the posts and expulsions leave the players."""

    exits: tuple[Exit, ...]
    revivals: tuple[Revival, ...]
    spared: frozenset[str]  # a 复活 ruling cancelled their exit
    alive: tuple[str, ...]
    defaulters: frozenset[str]  # out for a failed post, yet on the public list, and votes for them count
    weights: dict[str, Weight]
    no_vote: dict[str, str]  # why each of this round's other exits has none


def judge_posts(play: Play) -> tuple[PostResult, ...]:
    posts = [post for post in play.posts if _possible(play, post)]
    rulings = _post_rulings(play, posts)
    results = []
    for post in posts:
        ruling = rulings.get(post)
        upheld = ruling and ruling.kind is RulingKind.UPHOLD_POST
        if not upheld and (late := forfeited(play, post)):
            result = late
        elif ruling:
            reason = f"经哨子裁定{'有效' if upheld else '无效'}{play.rules.cite('裁定')}"
            result = PostResult(post, PostState.STANDS if upheld else PostState.VOID, reason)
        else:
            result = judge_debts(play, post)
        results.append(result)
    _check_limits(play, results)
    return with_effects(play, results)


def with_effects(play: Play, posts: Sequence[PostResult]) -> tuple[PostResult, ...]:
    """Say of each post what it does, given those that stand beside it."""
    players, shields = play.game.players, dict[str, list[str]]()
    for result in posts:
        author = players[result.post.author]
        if result.lands and any(power.shields() for power in author.role.powers):
            shields.setdefault(result.post.target, []).append(author.signature)
    results = []
    for result in posts:
        post, verb = result.post, players[result.post.author].role.verb
        saved_by = () if verb else tuple(shields.get(post.target, ()))
        on_bomb = not verb and not saved_by and backfires(play, post.target, post.author)
        results.append(replace(result, verb=verb, saved_by=saved_by, backfires=on_bomb))
    return tuple(results)


def posts_made(posts: Iterable[PostResult]) -> list[KillPost]:
    return [result.post for result in posts if result.state not in (PostState.FORFEITED, PostState.VOID)]


def _check_limits(play: Play, posts: Iterable[PostResult]) -> None:
    made = Counter(play.before.posts_made)
    for post in posts_made(posts):
        author, remedy = play.game.players[post.author], "请核对；不算数的，请删掉或裁定「杀帖无效」。"
        who = f"{author.name}是{author.role.name}"
        if author.role.posts_left(made[post.author]) == 0:
            problem = f"{who}，已经出过 {made[post.author]} 帖，不能再出。"
            play.fail("over-limit", post.source.at("出帖人"), problem, remedy)
        for power in powers_of(author):
            if objection := power.objection(play, post):
                play.fail("barred-target", post.source.at("目标"), f"{who}，{objection}。", remedy)
        made[post.author] += 1


def _possible(play: Play, post: KillPost) -> bool:
    author = play.game.players[post.author]
    if author.role.quota is None:
        problem = f"{author.name}是{author.role.name}，不能出杀帖。"
        play.fail("cannot-post", post.source.at("出帖人"), problem, "请核对出帖人，或「名单」上的身份。")
        return False
    parties: dict[Heading, str] = {"出帖人": post.author, "目标": post.target}
    gone = [(heading, name) for heading, name in parties.items() if name not in play.before.alive]
    for heading, name in gone:
        problem = f"{heading}{name}在第{post.round}轮开始前已经出局。"
        overtaken = "删掉这一行，另约一篇" if heading == "出帖人" else "让作者另选一个目标"
        remedy = f"请核对轮次和{heading}；是提前交的稿子的，请{overtaken}。"
        play.fail("already-out", post.source.at(heading), problem, remedy)
    return not gone


def _post_rulings(play: Play, posts: Sequence[KillPost]) -> dict[KillPost, Ruling]:
    ruled: dict[KillPost, Ruling] = {}
    for ruling in play.ruled(RulingKind.VOID_POST, RulingKind.UPHOLD_POST):
        place = ruling.source.at("对象")
        meant = [post for post in posts if post.author == ruling.player and ruling.target in ("", post.target)]
        if not meant:
            problem = f"第{ruling.round}轮找不到{ruling.player}出的这篇杀帖。"
            play.fail("no-such-post", place, problem, "请核对轮次；对象要填出帖人，不是被贴的人。")
        elif len({post.target for post in meant}) > 1:
            problem = f"{ruling.player}本轮出了不止一帖，不知道裁定的是哪一帖。"
            play.fail("ambiguous-ruling", place, problem, f"请写成「{ruling.player}→{meant[0].target}」。")
        elif any(ruled.setdefault(post, ruling).kind is not ruling.kind for post in meant):
            play.fail("conflicting-rulings", place, "同一篇杀帖既被裁定有效，又被裁定无效。", "请删掉其中一条。")
    return ruled


def open_round(play: Play, posts: Sequence[PostResult], revivable: Iterable[str]) -> Opening:
    """Apply all posts at once, then the expulsions. A ruling cancels the exits of the `revivable`."""
    landed = [result for result in posts if result.kills]
    penalties = list(_penalties(play, posts))
    exits: dict[str, Exit] = {}
    for exit in sorted([*_kills(play, landed), *penalties], key=lambda exit: exit.cause.rank):
        exits.setdefault(exit.player, exit)
    victims = {result.post.target for result in landed}
    revivals = {
        result.post.target: _revival(play, result)
        for result in posts
        if result.state in (PostState.FAILED, PostState.VOID) and not result.verb and result.post.target not in victims
    }
    for result in (result for result in posts if result.saved_by and result.state is not PostState.FORFEITED):
        reason = f"被贴，但得到{quoted(result.saved_by)}相救，复活{play.rules.cite('救')}。"
        revivals[result.post.target] = Revival(result.post.target, reason, saved=True)
    spared = {name: exits.pop(name) for name in revivable if name in exits}
    for name, exit in spared.items():
        unseen = exit.cause in (Cause.EXPELLED, Cause.SUICIDE)
        revivals.setdefault(name, ruled_revival(play, name)._replace(secret=unseen))

    alive = tuple(name for name in play.before.alive if name not in exits)
    weights, no_vote = dict.fromkeys(alive, Weight.FULL), {}
    expelled = {exit.player for exit in penalties}
    for name in exits:
        weight, why = _vote_of_exit(play, name in expelled, name in victims)
        if weight is Weight.NONE:
            no_vote[name] = why
        else:
            weights[name] = weight
    defaulters = _defaulters(play, posts, exits)
    return Opening((*exits.values(),), (*revivals.values(),), frozenset(spared), alive, defaulters, weights, no_vote)


def _defaulters(play: Play, posts: Sequence[PostResult], exits: Mapping[str, Exit]) -> frozenset[str]:
    counted = [Cause.SUICIDE, *([Cause.EXPELLED] if play.rules.defaulter_votes is DefaulterVotes.COUNTED else [])]
    ruled_out = {ruling.player for ruling in play.ruled(RulingKind.EXPEL, RulingKind.QUIT)}
    authors = {result.post.author for result in posts if result.penalty} - ruled_out
    return frozenset(name for name in authors if name in exits and exits[name].cause in counted)


def _vote_of_exit(play: Play, expelled: bool, posted: bool) -> tuple[Weight, str]:
    rules = play.rules
    if expelled:
        return Weight.NONE, f"投票人本轮已出局，没有票权{rules.cite('投票权')}"
    if posted:
        return rules.victim_vote, f"投票人本轮被贴，没有票权{rules.cite(Rules.victim_vote)}"
    return rules.firework_author_vote, f"投票人本轮烟花出局，没有票权{rules.cite(Rules.firework_author_vote)}"


def _answer(play: Play, target: str, authors: Iterable[str]) -> list[Exit]:
    """What the target's powers make of being posted."""
    holder, signed = play.game.players[target], [play.game.players[name] for name in authors]
    return [exit for power in powers_of(holder) for exit in power.when_posted(play, holder, signed)]


def backfires(play: Play, target: str, author: str) -> bool:
    return bool(_answer(play, target, [author]))


def _kills(play: Play, landed: Sequence[PostResult]) -> Iterator[Exit]:
    for target in dict.fromkeys(result.post.target for result in landed):
        authors = dict.fromkeys(result.post.author for result in landed if result.post.target == target)
        signed = quoted(play.game.players[name].signature for name in authors)
        killed = play.exit(target, Cause.POSTED, f"被{signed}贴杀{play.rules.cite('贴杀')}。")
        yield from _answer(play, target, authors) or [killed]


def _penalties(play: Play, posts: Sequence[PostResult]) -> Iterator[Exit]:
    for result in posts:
        if result.penalty:
            outcome = "按自杀论" if result.penalty is Cause.SUICIDE else "判罚出局"
            rewards = "，并取消下场奖励" if result.loses_rewards else ""
            author = play.game.players[result.post.author]
            reason = f"以「{author.signature}」出的{author.role.post_name}{result.reason}，{outcome}{rewards}。"
            yield play.exit(result.post.author, result.penalty, reason)
    for ruling in play.ruled(RulingKind.EXPEL, RulingKind.QUIT):
        if ruling.player not in play.before.alive:
            continue
        if ruling.kind is RulingKind.EXPEL:
            yield play.exit(ruling.player, Cause.EXPELLED, f"经哨子裁定，判罚出局{play.rules.cite('裁定')}。")
        else:
            yield play.exit(ruling.player, Cause.SUICIDE, f"主动退出，按自杀论{play.rules.cite('退出')}。")


def _revival(play: Play, result: PostResult) -> Revival:
    signature = play.game.players[result.post.author].signature
    lapse = "，杀帖失效" if result.state is PostState.FAILED else ""
    return Revival(result.post.target, f"「{signature}」的杀帖{result.reason}{lapse}，被贴人复活。")


def ruled_revival(play: Play, name: str) -> Revival:
    return Revival(name, f"经哨子裁定复活{play.rules.cite('裁定')}。")
