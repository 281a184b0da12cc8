"""A player's target, 白条 and texts gather in one row of 杀帖. Only a change of target replaces what a cell holds."""

from dataclasses import dataclass, field
from datetime import datetime

from ....engine._model.columns import Heading
from ....engine._model.names import visible
from ....engine._model.records import KillPost
from ....engine._model.rulebook import Complaints
from ....engine._model.texts import counted_words
from ....engine._play.debts import rewrite_due
from ....engine._play.quotas import allowances
from ....engine.prosody import check_post
from ....engine.prosody._parsing.sections import body_of
from ..._forum.conversation import Message
from ..._sheets.assessment import Assessment
from ..._sheets.schema import POSTS, YES
from ..._sheets.table import open_table
from .asking import Request
from .proposal import NoRow, Proposal
from .rounds_meant import UNSURE, in_play, post_round, round_at

_TEXTS: tuple[Heading, ...] = ("正文", "补帖正文", "重写正文")
Cells = dict[Heading, str | int]


@dataclass
class _Row:
    round: int
    author: str
    number: int | None = None  # on the sheet
    post: KillPost | None = None  # as the engine has it, once it has a target
    cells: Cells = field(default_factory=dict)  # the filled ones, with the proposed
    proposed: Cells = field(default_factory=dict)
    messages: list[Message] = field(default_factory=list)


class Posts:
    """The rows on the sheet, and those proposed so far."""

    def __init__(self, assessment: Assessment) -> None:
        self._verdict, self._game = assessment.verdict, assessment.verdict.game
        roster, posts = assessment.reading.roster, {post.source.row: post for post in self._game.posts}
        self._rows: list[_Row] = []
        for entry in open_table(assessment.sheets, POSTS, []) or ():
            round, post = assessment.reading.schedule.round_of(entry), posts.get(entry.source.row)
            author, _ = roster.signed(entry, "出帖人", entry.text("出帖人"))
            cells: Cells = {h: entry.text(h) for h in entry.cells if h != "白条" or entry.flag(h)}
            if post:
                cells["目标"] = post.target
            if round:
                self._rows.append(_Row(round.number, author, entry.source.row, post, cells))

    @property
    def proposals(self) -> list[Proposal]:
        changed = (row for row in self._rows if row.proposed)
        return [Proposal(tuple(row.messages), self._summary(row), POSTS, row.number, row.proposed) for row in changed]

    def take(self, message: Message, moment: datetime, request: Request, text: str) -> None:
        role, number = self._game.players[message.author].role, round_at(self._game, moment)
        if not role.quota:
            raise NoRow(f"{message.author}的身份不能出帖。")
        if request.verb not in (None, role.verb):
            raise NoRow(f"{message.author}是{role.name}，不能{request.verb or '贴杀'}。")
        current = self._his(message.author, number)
        nearby = (*current, *self._his(message.author, number + 1))
        held = [str(row.cells[heading]) for row in nearby for heading in _TEXTS if heading in row.cells]
        if visible(text) in map(visible, held):
            text = ""
        elif text and body_of(text) in map(body_of, held):
            raise NoRow("这一篇已经在「杀帖」表里了，只是标题、署名或标点不同。")
        if not text and (request.makeup or request.rewrite or not (request.target or request.iou)):
            return
        payment = self._payment(current, moment, request, text) if text else None
        row, cells = payment or self._entry(message.author, moment, request, text)
        if not cells:
            return
        round, standing = in_play(self._verdict, row.round, message.author)
        if "目标" in cells and cells["目标"] not in standing.alive:
            raise NoRow(f"{cells['目标']}已经出局了。")
        if not row.cells:
            if not any(row.author in quota.writers for quota in allowances(self._game, round, standing, ())):
                raise NoRow(f"第{row.round}轮没有{role.name}的名额。")
            cells = {"轮次": row.round, "出帖人": row.author, **cells}
            self._rows.append(row)
        row.cells.update(cells)
        row.proposed.update(cells)
        row.messages.append(message)
        if row.post and row.proposed.get("目标") == row.post.target:  # he changed it, and changed it back
            del row.proposed["目标"], row.proposed["提交时间"]

    def _his(self, sender: str, number: int) -> list[_Row]:
        author = self._game.players.name_in(number, sender)
        return [row for row in self._rows if (row.round, row.author) == (number, author)]

    def _payment(self, rows: list[_Row], moment: datetime, request: Request, text: str) -> tuple[_Row, Cells] | None:
        """The debt that a text pays. One that he does not name must be the only one, and not yet overdue."""
        rules, is_named = self._game.rules, request.makeup or request.rewrite
        debts: list[tuple[_Row, Heading, Heading]] = []
        for row in rows:
            round, complained = self._game.rounds[row.round - 1], row.post and row.post.complained
            is_meant = request.target in ("", row.cells.get("目标")) and request.round in (None, row.round)
            if not is_meant or request.next_round:
                continue
            owes_makeup = "白条" in row.cells and "补帖正文" not in row.cells
            if owes_makeup and not request.rewrite and (is_named or moment <= round.at(rules.iou_due)):
                debts.append((row, "补帖时间", "补帖正文"))
            may_rewrite = bool(is_named and row.post and row.post.refused)
            if complained and rules.complaints is not Complaints.FAIL and moment >= complained.replace(second=0):
                may_rewrite = is_named or moment <= rewrite_due(rules, round, complained)
            if may_rewrite and "重写正文" not in row.cells and not (request.makeup and "白条" in row.cells):
                debts.append((row, "重写时间", "重写正文"))
        if len(debts) > 1:
            raise NoRow("他欠的不止一篇，看不出这是哪一篇。")
        if not debts:
            if is_named:
                raise NoRow("像是补帖或重写，但「杀帖」表里他这一轮没有待补的白条，也没有待重写的帖子。")
            return None
        row, time_heading, text_heading = debts[0]
        cells: Cells = {time_heading: f"{moment:%Y-%m-%d %H:%M}", text_heading: text}
        return row, {heading: value for heading, value in cells.items() if heading not in row.cells}

    def _entry(self, sender: str, moment: datetime, request: Request, text: str) -> tuple[_Row, Cells]:
        """The row that a target, a 白条 or a first text belongs in, and what is new to it."""
        game, stamp = self._game, f"{moment:%Y-%m-%d %H:%M}"
        number = post_round(game, moment, request)
        author, target = game.players.name_in(number, sender), game.players.name_in(number, request.target)
        rows = self._his(sender, number)
        row, *others = [row for row in rows if row.cells.get("目标") == target] or rows or [_Row(number, author)]
        if others:
            raise NoRow(f"他第{number}轮有不止一帖，看不出说的是哪一帖。")
        submitted = row.post.submitted if row.post else None
        is_outdated = submitted and moment < submitted.replace(second=0)
        is_placed = request.next_round or request.round or ("目标" in row.cells and not is_outdated)
        if number > round_at(game, moment) and not is_placed:
            for former in self._his(sender, number - 1):
                if request.change or (not target and former.cells.keys().isdisjoint(_TEXTS)):
                    raise NoRow(f"也可能说的是他第{number - 1}轮的那一帖，{UNSURE}")
        cells: Cells = {}
        if text:
            if request.iou or "白条" in row.cells or "正文" in row.cells:
                raise NoRow(f"他第{number}轮已经交过正文或打了白条，要不要换成这一篇，请哨子定。")
            cells["正文"] = text
        if request.iou and "白条" not in row.cells:
            if "正文" in row.cells:
                raise NoRow(f"他第{number}轮已经交过正文，又说打白条。")
            cells["白条"] = YES
        if target and target != row.cells.get("目标") and not is_outdated:
            if "目标" in row.cells and not (request.change and self._may_change(number, moment)):
                raise NoRow(f"他第{number}轮已经报了{row.cells['目标']}，是改人选还是另出一帖、还能不能改，请哨子定。")
            cells |= {"目标": target, "提交时间": stamp}
        if cells and not target and not row.cells:
            cells["备注"] = f"{stamp} 的私信"
        return row, cells

    def _may_change(self, number: int, moment: datetime) -> bool:
        """Later, the first target may be public already, and a change would turn a timely post into a late one."""
        round = self._game.rounds[number - 1]
        return moment <= (self._game.targets_due(round) or round.opens)

    def _summary(self, row: _Row) -> str:
        rules, author = self._game.rules, self._game.players[row.author]
        parts = [f"{author.role.verb or '贴'}{row.cells['目标']}" if "目标" in row.cells else "还没有人选"]
        if row.post and "目标" in row.proposed:
            parts.append(f"原来是{row.post.target}")
        if "白条" in row.proposed:
            parts.append("打白条")
        for heading in filter(row.proposed.__contains__, _TEXTS):
            text, signatures = str(row.proposed[heading]), tuple(filter(None, (author.code_name, author.name)))
            parts.append(f"{heading} {len(counted_words(rules, text, signatures))} 字")
            if rules.post_faults is not None:
                parts.append(check_post(text, signatures=signatures, standard=self._game.standard).verdict)
        return f"第{row.round}轮 {row.author}的{author.role.post_name}：{'；'.join(parts)}"
