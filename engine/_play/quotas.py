"""Who may write a round's posts. Breaking a quota is only ever a warning."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from .._model.phrasing import listed
from .._model.play import Play
from .._model.records import Game, KillPost, Round
from .._model.rulebook import Quota
from .._model.verdict import PostResult, PostState, Standing

_HEIRS = {Quota.KILLERS: Quota.ASSASSINS, Quota.ASSASSINS: Quota.KILLERS}


@dataclass(frozen=True, slots=True)
class Allowance:
    """One quota of one round, with the posts that fill it."""

    quota: Quota
    size: int
    writers: tuple[str, ...]
    posts: tuple[KillPost, ...]

    @property
    def unused(self) -> int:
        return self.size - len(self.posts)


def writers_of(game: Game, quota: Quota, alive: Iterable[str]) -> tuple[str, ...]:
    holders = {name: game.players[name].role.quota for name in alive}
    if quota is Quota.EITHER:
        return tuple(name for name, held in holders.items() if held in _HEIRS)
    if quota in _HEIRS and game.rules.quotas_inherited and quota not in holders.values():
        quota = _HEIRS[quota]
    return tuple(name for name, held in holders.items() if held is quota)


def allowances(game: Game, round: Round, standing: Standing, posts: Iterable[KillPost]) -> tuple[Allowance, ...]:
    """The round's quotas that someone alive may fill. 杀刺帖 is filled last, since either group may take it."""
    left, made = list(posts), []
    for quota in sorted(round.quotas, key=lambda quota: quota is Quota.EITHER):
        if round.quotas[quota] and (writers := writers_of(game, quota, standing.alive)):
            taken = [post for post in left if post.author in writers][: round.quotas[quota]]
            left = [post for post in left if post not in taken]
            made.append(Allowance(quota, round.quotas[quota], writers, tuple(taken)))
    return tuple(made)


def yet_to_post(game: Game, writers: Iterable[str], have_posted: Collection[str]) -> tuple[str, ...]:
    return tuple(name for name in writers if game.players[name].role.takes_turns and name not in have_posted)


def check_quotas(play: Play, results: Sequence[PostResult]) -> None:
    filled = allowances(play.game, play.round, play.before, (result.post for result in results))
    within = {post: allowance for allowance in filled for post in allowance.posts}
    posted = [result.post for result in results if result.state is not PostState.FORFEITED]
    everyone = play.before.have_posted | {post.author for post in posted}
    so_far = set(play.before.have_posted)
    for post in posted:
        author, place = play.game.players[post.author], post.source.at("出帖人")
        if post not in within:
            problem = f"这一帖超出了第{post.round}轮{author.role.name}的名额，仍按有效算。"
            play.warn("over-quota", place, problem, "请核对「进程」表；不该生效的，请删掉或裁定「杀帖无效」。")
        elif author.role.takes_turns and author.name in so_far:
            if waiting := yet_to_post(play.game, within[post].writers, everyone):
                problem = f"{author.name}已经出过帖，而{listed(waiting)}还没出过{play.rules.cite('轮流出帖')}。"
                play.warn("out-of-turn", place, problem, "这一帖仍按有效算；不该生效的，请裁定「杀帖无效」。")
        so_far.add(author.name)
    if play.closed:
        for allowance in filled:
            if allowance.unused:
                _warn_of_unused(play, allowance)


def _warn_of_unused(play: Play, allowance: Allowance) -> None:
    problem = f"第{play.round.number}轮的{allowance.quota}还有 {allowance.unused} 个名额没有用。"
    remedy = "如果是漏录，请补到「杀帖」表；如果是放弃贴杀，不用处理。"
    if play.round.deciding and not play.rules.iou_in_final:
        clauses = f"{play.rules.cite('交人选时限')}，另一处却说出帖者出局{play.rules.cite('决胜轮允许白条')}"
        remedy = f"决胜轮不出帖，规则一处说不判出局{clauses}。程序不判；要判的话请裁定「判出局」。"
    play.warn("unused-quota", play.round.source.at(allowance.quota), problem, remedy)
