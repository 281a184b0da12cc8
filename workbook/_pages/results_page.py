"""结果: each round's outcome with its reasons, newest first, a round to a printed page."""

from textwrap import wrap

from ...engine._advice.quotation import Quotation, quotation_in
from ...engine._model.phrasing import listed, when
from ...engine._model.records import Ballot, Channel, Game
from ...engine._model.rulebook import Side, Weight
from ...engine._model.rules import Rules
from ...engine._model.verdict import Count, PostState, RoundResult, TallyLine, Verdict
from ...engine._play.public_view import public_void
from .._forum.bbcode import inert, without_layout
from .._render.page import Cell, Page, PageBuilder
from .._render.styles import Style
from .._sheets.assessment import Assessment
from .._sheets.schema import RESULTS
from .._situation.next_step import read_so_far
from .parts import alarms, effect_of, head_count, of_side, role_cell

_POST_STYLES = {PostState.STANDS: Style.MID, PostState.PENDING: Style.WARN}
_LONGEST_ROW = 600  # characters; a row of a sheet can be only so tall


def results_page(assessment: Assessment) -> Page:
    verdict, game = assessment.verdict, assessment.verdict.game
    page = PageBuilder(RESULTS, (8, 14, 10, 10, 72))
    page.heading(f"{game.rules.edition} · 结果", "本表含有未公开的身份，只给哨子看；要发到论坛的内容在「公告」表。")
    alarms(page, assessment)
    if ending := verdict.ending:
        page.line(f"{ending.winner.headline}　{ending.reason}", Style.BAND_GOOD)
    if not verdict.rounds:
        page.line("还没有结果。请先照「首页」的提示把名单准备好。")
    for n, result in enumerate(reversed(verdict.rounds)):
        # A round that has not begun is one line, so that the result just closed stays in sight.
        if not result.closed and not (verdict.under_way or result.rulings or result.round.closed):
            page.line(f"第{result.round.number}轮还没有杀帖和投票，{when(result.round.deadline)} 截止。", Style.NOTE)
            continue
        page.gap(8)
        _round(page, verdict, result, held_up=bool(assessment.errors_in(result.round.number)))
        if n < len(verdict.rounds) - 1:
            page.page_break()
    return page.build()


def _round(page: PageBuilder, verdict: Verdict, result: RoundResult, *, held_up: bool) -> None:
    game, round = verdict.game, result.round
    state, style = ("已结算", Style.BAND) if result.closed else ("未结算，以下只是暂时的形势", Style.BAND_OPEN)
    if held_up:
        state, style = "有错误，以下不能发布", Style.BAND_ALERT
    page.line(f"第{round.number}轮　{when(round.deadline)} 截止　{state}", style)
    on_record = game.history.published.get(round.number)
    is_final = result.closed and (not on_record or on_record.is_like(result.published))
    _exits(page, game, result, is_final=is_final)
    if result.count:
        _tally(page, result, result.count, read_so_far(verdict, result))
        _uncounted(page, verdict, result, result.count, held_up=held_up)
    elif round.votes_each:
        page.line("胜负已分，本轮不再投票。", Style.NOTE)
    _posts(page, game, result)
    for text in verdict.texts:
        if text.cited and text.round == round.number:
            _quotation(page, game.rules, quotation_in(text))
    _aftermath(page, game, result)


def _exits(page: PageBuilder, game: Game, result: RoundResult, *, is_final: bool) -> None:
    label = "出局" if result.closed else "暂定出局"
    page.section(f"{label} {len(result.exits)} 人" if result.exits else f"无人{label}")
    if result.exits:
        page.header("方式", "马甲", ("身份", 2), "原因")
    for exit in sorted(result.exits, key=lambda exit: exit.cause.rank):
        role = role_cell(game, exit.player, exit.role, span=2)
        page.row(Cell(exit.cause, Style.BAD), Cell(exit.player, Style.NAME), role, exit.reason)
        if is_final:  # else neither the role nor the exit is public
            reply = f"{exit.player}第{result.round.number}轮出局（{exit.cause}），身份是{exit.role}。{exit.reason}"
            page.clip("复制答复", inert(reply))
    for revival in result.revivals:
        powers = game.players[revival.player].role.powers
        note = "".join(power.when_revived(game.rules, result.round.number) for power in powers if not revival.saved)
        page.row(Cell("复活", Style.GOOD), Cell(revival.player, Style.NAME), Cell(revival.reason + note, span=3))
    for sentence in result.defaults:
        page.line(sentence, Style.WARN_TEXT)


def _tally(page: PageBuilder, result: RoundResult, count: Count, read: str) -> None:
    counted = sum(ballot.weight is not Weight.NONE for ballot in count.ballots)
    terms = f"每人 {result.round.votes_each} 票，票出 {result.round.places} 人"
    page.section(f"计票　{terms}；有效票 {counted} 张　{read}".strip())
    if count.tally:
        page.header("名次", "马甲", "全票", "半票", "投票人（按先后）")
    for rank, line in enumerate(count.tally, 1):
        style = Style.BAD if rank <= count.cut else Style.MID
        untold = rank < count.cut and not any(line.tie_break in exit.reason for exit in result.exits)
        tie = f"\n{line.tie_break}" if line.tie_break and untold else ""
        cells = (Cell(value, style) for value in (rank, line.player, line.full, line.half or ""))
        page.row(*cells, _voters(line) + tie)
        if rank == count.cut:
            page.line(f"▲ 出局线　{count.cut_reason}", Style.BAD_TEXT)
    if not count.cut:
        page.line(count.cut_reason, Style.NOTE)
    if count.absent:
        label = "没有投票" if result.closed else "还没投票"
        page.row(Cell(f"{label} {len(count.absent)} 人", Style.WARN, 2), Cell(listed(count.absent), span=3))


def _voters(line: TallyLine) -> str:
    def voter(ballot: Ballot, weight: Weight) -> str:
        marks = ("半" if weight is Weight.HALF else "") + ("托" if ballot.channel is Channel.PROXY else "")
        return f"{ballot.voter}（{marks}）" if marks else ballot.voter

    return listed(voter(vote.ballot, vote.weight) for vote in line.votes)


def _uncounted(page: PageBuilder, verdict: Verdict, result: RoundResult, count: Count, *, held_up: bool) -> None:
    if not (remarked := [judged for judged in count.ballots if judged.remark]):
        return
    page.section("废票和没有计入的票")
    page.header("楼层", "投票人", ("投给", 2), "原因")
    public = () if held_up else public_void(verdict, result)
    for judged in sorted(remarked, key=lambda judged: judged.weight is not Weight.NONE):
        ballot = judged.ballot
        where = "托票" if ballot.channel is Channel.PROXY else ballot.floor or "查看"
        link = Cell(where, Style.LINK, link=ballot.source.at("投票人"))
        page.row(link, Cell(ballot.voter, Style.MID), Cell(listed(ballot.names), Style.MID, 2), judged.remark)
        if (ballot.voter, judged.remark) in public:
            floor = f"（{ballot.floor} 楼）" if ballot.floor else ""
            page.clip("复制答复", inert(f"{ballot.voter}第{ballot.round}轮的票{floor}：{judged.remark}"))


def _posts(page: PageBuilder, game: Game, result: RoundResult) -> None:
    if not result.posts:
        return
    page.section("杀帖")
    page.header("状态", "代号", ("目标", 2), "出帖人（保密）和说明")
    for judged in result.posts:
        author = game.players[judged.post.author]
        iou = "白条，" if judged.post.iou and judged.lands else ""
        notes = [note for note in (effect_of(game, result, judged), judged.reason and iou + judged.reason) if note]
        page.row(
            Cell(judged.state, _POST_STYLES.get(judged.state, Style.FADED)),
            Cell(author.signature, Style.MID),
            Cell(judged.post.target, Style.MID, 2),
            f"{author.name}（{author.role.name}）" + (f"：{'；'.join(notes)}。" if notes else ""),
        )


def _quotation(page: PageBuilder, rules: Rules, quotation: Quotation) -> None:
    page.section("引用核对" + ("　【】里的话见于「举报原文」" if quotation.passages else ""))
    reply = inert(without_layout(quotation.reply(rules)))
    page.line(reply, Style.WARN_TEXT if quotation.exceeds(rules) else Style.LINE_TO_COPY)
    page.clip("复制答复", reply)
    if quotation.passages:
        for piece in wrap(quotation.marked(), _LONGEST_ROW):
            page.line(piece, Style.CELL)


def _aftermath(page: PageBuilder, game: Game, result: RoundResult) -> None:
    page.section(f"{'存活' if result.closed else '暂时存活'} {head_count(game, result.after.alive)}")
    for side in Side:
        names = listed(of_side(game, result.after.alive, side), "无")
        page.row(Cell(f"{side}方", Style.BLACK if side is Side.BLACK else Style.HEAD), Cell(names, span=4))
    for change in game.players.substitutions:
        if change.round == result.round.number:
            page.row(Cell(change.kind, Style.COOL), Cell(f"本轮起，{change.old}→{change.new}", span=4))
    for alliance in result.alliances:
        page.row(Cell("联合", Style.COOL), Cell(f"{alliance.name}：{alliance.reason}", span=4))
    for ruling in result.rulings:
        party = f"{ruling.side}方" if ruling.side else ruling.player
        subject = f"{party}→{ruling.target}" if ruling.target else party
        text = "　".join(filter(None, (ruling.kind, subject))) + (f"。理由：{ruling.reason}" if ruling.reason else "")
        page.row(Cell("裁定", Style.WARN), Cell(text, span=4))
