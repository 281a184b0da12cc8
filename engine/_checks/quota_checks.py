"""Posts over quota, out of turn, or never written."""

from collections.abc import Iterator

from .._advice.early_drafts import takes_early_drafts
from .._advice.trial import Trial
from .._model.findings import Finding, critical, warning
from .._model.phrasing import listed
from .._model.records import Game
from .._model.rulebook import ASSASSINS, EITHER, KILLERS
from .._model.rules import Rules
from .._model.verdict import PostState, RoundResult, Verdict
from .._play.quotas import Allowance, allowances, yet_to_post


def _allowances(game: Game, result: RoundResult) -> tuple[Allowance, ...]:
    return allowances(game, result.round, result.before, (judged.post for judged in result.posts))


def over_quota(verdict: Verdict) -> Iterator[Finding]:
    game = verdict.game
    for result in verdict.rounds:
        within = {post: allowance for allowance in _allowances(game, result) for post in allowance.posts}
        so_far = set(result.before.have_posted)
        for post in (judged.post for judged in result.posts if judged.state is not PostState.FORFEITED):
            author, place = game.players[post.author], post.source.at("出帖人")
            if post not in within:
                problem = f"这一帖超出了第{post.round}轮{author.role.name}的名额，仍按有效算。"
                problem += "是不是多录了一行，或写错了出帖人？"
                remedy = "请核对「进程」表；不该生效的，请删掉或裁定「杀帖无效」。"
                if takes_early_drafts(game, result.round):
                    remedy = f"是为下一轮先交的，请把轮次改成 {post.round + 1}。否则{remedy}"
                stakes = Trial(verdict, result).if_entry(post, None)
                yield critical("over-quota", place, problem, remedy, post.round, stakes)
            elif author.role.takes_turns and author.name in so_far:
                if waiting := yet_to_post(game, within[post].writers, result.after.have_posted):
                    problem = f"{author.name}已经出过帖，而{listed(waiting)}还没出过{game.rules.cite('轮流出帖')}。"
                    remedy = "这一帖仍按有效算；不该生效的，请裁定「杀帖无效」。"
                    yield warning("out-of-turn", place, problem, remedy, post.round)
            so_far.add(author.name)


def unused_quotas(verdict: Verdict) -> Iterator[Finding]:
    rules = verdict.game.rules
    for result in verdict.rounds:
        round, remedy = result.round, "如果是漏录，请补到「杀帖」表；如果是放弃贴杀，请确认这条提醒。"
        if round.deciding and not rules.iou_in_final:
            clauses = f"{rules.cite(Rules.target_window)}，另一处却说出帖者出局{rules.cite(Rules.iou_in_final)}"
            remedy = f"决胜轮不出帖，规则一处说不判出局{clauses}。程序不判；要判的话请裁定「判出局」。"
        # Nothing is missed while the vote is on, or once the game is over without one.
        is_due = Trial(verdict, result).vote_is_over and (result.ballots or (round.closed and not result.ending))
        if not is_due:
            continue
        for allowance in _allowances(verdict.game, result):
            if allowance.owed:
                problem = f"第{round.number}轮的{allowance.quota}还有 {allowance.unused} 个名额没有用。"
                yield critical("unused-quota", round.source.at(allowance.quota), problem, remedy, round.number)


def idle_quotas(verdict: Verdict) -> Iterator[Finding]:
    game = verdict.game
    used = {role.quota for role in game.roles}
    used |= {EITHER, KILLERS, ASSASSINS} if used & {KILLERS, ASSASSINS} else set()
    for round in game.rounds:
        for quota in (quota for quota, size in round.quotas.items() if size and quota not in used):
            problem = f"第{round.number}轮有「{quota}」的名额，可没有哪种身份出这种帖。是不是填错了列？"
            remedy = "请改正，或在「身份」表的「出帖」里写上它。"
            yield critical("idle-quota", round.source.at(quota), problem, remedy, round.number)
