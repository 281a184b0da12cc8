"""复盘: the finished game with nothing hidden. It is meant for sharing, so it holds none of the referee's notes."""

from math import ceil

from ...engine._model.names import in_name_order
from ...engine._model.phrasing import listed
from ...engine._model.records import Game
from ...engine._model.rulebook import Cause, Side
from ...engine._model.seats import Handover
from ...engine._model.verdict import RoundResult, Verdict
from .._render.page import Cell, Page, PageBuilder
from .._render.styles import Style
from .._sheets.schema import REVIEW
from .parts import effect_of, of_side, role_cell
from .standing_page import RoundColumn

_LONGEST_BAR = 28  # marks


def review_page(verdict: Verdict) -> Page:
    game = verdict.game
    page = PageBuilder(REVIEW, (12, 9, 12, 13, 11, 68))
    page.heading(f"{game.rules.edition} · 复盘")
    if not verdict.ending:
        page.line("游戏结束以后，这里会列出全部身份、每轮经过、杀帖作者和每人的投票，并可以导出分享。")
        return page.build()
    page.line(f"{verdict.ending.winner.headline}　{verdict.ending.reason}", Style.BAND_GOOD)
    _chart(page, verdict)
    _timeline(page, verdict)
    _posts(page, verdict)
    page.page_break()
    _players(page, verdict)
    return page.build()


def _chart(page: PageBuilder, verdict: Verdict) -> None:
    """Bars made of text, so that the chart is the same in Excel, in WPS and on a web page."""
    game = verdict.game
    stages = [("开局", tuple(game.players)), *((f"第{r.round.number}轮后", r.after.alive) for r in verdict.rounds)]
    per_mark = ceil(max(len(of_side(game, game.players, side)) for side in Side) / _LONGEST_BAR)
    page.section(f"双方人数（每格 {per_mark} 人）")
    page.header("", ("黑方", 4), "白方")
    for label, alive in stages:
        black, white = (len(of_side(game, alive, side)) for side in Side)
        bars = ["■" * ceil(count / per_mark) for count in (black, white)]
        page.row(
            Cell(label, Style.MID),
            Cell(f"{black} {bars[0]}", Style.BAR_LEFT, 4),
            Cell(f"{bars[1]} {white}", Style.BAR_RIGHT),
        )


def _timeline(page: PageBuilder, verdict: Verdict) -> None:
    page.section("每轮经过")
    for result in verdict.rounds:
        events = "\n".join(_events(verdict.game, result)) or "无人出局"
        page.row(Cell(f"第{result.round.number}轮", Style.NAME), Cell(events, span=5))


def _events(game: Game, result: RoundResult) -> list[str]:
    changes = [change for change in game.players.substitutions if change.round == result.round.number]
    events = {
        **{kind.value: [f"{c.old}→{c.new}" for c in changes if c.kind is kind] for kind in Handover},
        **{cause.value: [f"{e.player}（{e.role}）" for e in result.exits if e.cause is cause] for cause in Cause},
        "复活": [revival.player for revival in result.revivals],
        "联合": [alliance.name for alliance in result.alliances],
    }
    return [f"{what}：{listed(who)}" for what, who in events.items() if who]


def _posts(page: PageBuilder, verdict: Verdict) -> None:
    game = verdict.game
    posts = [(result, judged) for result in verdict.rounds for judged in result.posts]
    page.section("杀帖是谁写的")
    page.header("代号", "轮次", "出帖人", "目标", "目标身份", "结果")
    for result, judged in posts:
        post = judged.post
        outcome = ("烟花" if judged.backfires else "贴杀") if judged.lands else f"{judged.state}：{judged.reason}"
        outcome = effect_of(game, result, judged) or outcome
        names = (game.players[post.author].signature, f"第{post.round}轮", post.author, post.target)
        page.row(*(Cell(name, Style.MID) for name in names), role_cell(game, post.target), outcome)
    forfeits = (f"{p.post.author}（第{p.post.round}轮白条未补）" for _, p in posts if p.loses_rewards)
    page.section(f"取消下场奖励：{listed(forfeits, '无')}")


def _players(page: PageBuilder, verdict: Verdict) -> None:
    game = verdict.game
    columns, votes = [RoundColumn.of(result) for result in verdict.rounds], _votes_cast(verdict)
    page.section("身份和投票")
    page.header("马甲", "身份", "代号", "结局", "投中对方", "每轮投给")
    for role in game.roles:
        for name in in_name_order(name for name, player in game.players.items() if player.role is role):
            fate, cast = verdict.fate(name), ((c.result.round.number, c.cast_by(game.players, name)) for c in columns)
            page.row(
                Cell(game.players.told(name, len(columns)), Style.NAME),
                role_cell(game, name),
                Cell(game.players[name].code_name, Style.MID),
                Cell(fate, Style.GOOD if fate == "存活" else Style.MID),
                Cell(_hits(game, name, votes[name]), Style.MID),
                "　".join(f"〔{number}〕{names}" for number, names in cast if names),
            )


def _votes_cast(verdict: Verdict) -> dict[str, list[str]]:
    """Whom each seat voted for, over the game."""
    votes: dict[str, list[str]] = {name: [] for name in verdict.game.players}
    for judged in (judged for result in verdict.rounds if result.count for judged in result.count.ballots):
        votes[verdict.game.players.first_name(judged.ballot.voter)] += judged.names
    return votes


def _hits(game: Game, name: str, votes: list[str]) -> str:
    friendly = of_side(game, votes, game.players[name].role.side)
    return f"{len(votes) - len(friendly)}／{len(votes)} 票" if votes else ""
