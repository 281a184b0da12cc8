"""The public posts. Only the public view and the programme reach this module, so it has no secret to leak."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from ...engine._model.phrasing import listed, score, when
from ...engine._play.public_view import Finale, PublicCount, PublicGame, PublicPost, PublicRound, PublicVote
from .bbcode import Part, harmless, split_post
from .wording import Block, Listing, Wording

Fields = Mapping[str, str | int | Listing | None]


@dataclass(frozen=True, slots=True)
class ScheduleRow:
    """A row of the published schedule."""

    number: int
    deadline: datetime
    votes_each: int
    places: int
    quotas: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Programme:
    """What is public before the game begins."""

    edition: str
    players: tuple[str, ...]  # in name order
    seats: tuple[tuple[str, int], ...]  # each role's head count by the rulebook, not by the roster
    schedule: tuple[ScheduleRow, ...]
    settings: tuple[tuple[str, str], ...]
    fingerprint: str
    proof: str  # empty until the finale


def _listing(caption: str, headings: tuple[str, ...], rows: Iterable[tuple[object, ...]], line: str) -> Listing | None:
    """`line` is a format for one row as a plain sentence."""
    cells = tuple(tuple(harmless(" ".join(str(cell).split())) for cell in row) for row in rows)
    return Listing(caption, headings, cells, tuple(line.format(*row) for row in cells)) if cells else None


@dataclass(frozen=True)
class Announcer:
    programme: Programme
    wording: Wording
    limit: int  # bytes in one post

    def parts(self, game: PublicGame) -> list[Part]:
        """Every post, the one that is wanted next coming first."""
        return [part for blocks in self._posts(game) for part in split_post(blocks, self.limit)]

    def _posts(self, game: PublicGame) -> Iterator[list[Block]]:
        closed = [round for round in reversed(game.rounds) if round.closed]
        current = next((round for round in game.rounds if not round.closed), None)
        begun = current and (current.posts or (current.count and (current.count.tally or current.count.void)))
        latest = [self._result(round) for round in closed[:1]] or [self._opening()]
        if not begun:
            yield from latest
        if game.finale:
            yield self._finale(game.finale)
        if current:
            yield from self._during(current)
        if begun:
            yield from latest
        for n, round in enumerate(closed):
            if n:
                yield self._result(round)
            else:
                yield from (self._kill_post(round, post) for post in round.posts)
        if closed:
            yield self._opening()

    def _during(self, round: PublicRound) -> Iterator[list[Block]]:
        if round.count and (round.count.tally or round.count.void):
            yield self._running_count(round, round.count)
        if round.revivals:
            yield self._fill("复活", {"轮次": round.number, "复活": self._revivals(round)})
        yield from (self._kill_post(round, post) for post in round.posts)
        if round.vote:
            yield self._vote_thread(round, round.vote)

    def _fill(self, entry: str, fields: Fields) -> list[Block]:
        given: Fields = {"局名": self.programme.edition, **fields}
        return self.wording.blocks(entry, {k: harmless(v) if isinstance(v, str) else v for k, v in given.items()})

    def _opening(self) -> list[Block]:
        programme = self.programme
        schedule = (
            (
                f"第{row.number}轮",
                when(row.deadline),
                f"每人 {row.votes_each} 票，票出 {row.places} 人" if row.votes_each else "不投票",
                listed((f"{quota} {size}" for quota, size in row.quotas), "无杀帖"),
            )
            for row in programme.schedule
        )
        fields: Fields = {
            "人数": len(programme.players) or "",
            "玩家": listed(programme.players),
            "身份配置": listed(f"{role} {count} 人" for role, count in programme.seats if count),
            "进程": _listing("进程", ("轮次", "截止", "投票", "杀帖"), schedule, "{}：{} 截止，{}；{}"),
            "规则": _listing("本局规则", ("设置", "本局"), programme.settings, "{}：{}"),
            "指纹": programme.fingerprint,
        }
        return self._fill("开局", fields)

    def _kill_post(self, round: PublicRound, post: PublicPost) -> list[Block]:
        fields = {"轮次": str(round.number), "代号": post.signature, "目标": post.target}
        blocks = self._fill(
            "杀帖", {**fields, "正文": post.text, "补交时间": when(post.text_due) if post.text_due else ""}
        )
        if firework := post.firework:
            shown = {"目标身份": firework.bomb_role, "出帖人": firework.author, "出帖人身份": firework.author_role}
            blocks += self._fill("烟花", fields | shown)
        return blocks

    def _vote_thread(self, round: PublicRound, vote: PublicVote) -> list[Block]:
        fields: Fields = {
            "轮次": round.number,
            "每人票数": round.votes_each,
            "票出人数": round.places,
            "截止时间": when(round.deadline, seconds=True),
            "托票截止": when(vote.proxies_end) if vote.proxies_end else "",
            "全票": listed(vote.candidates),
            "半票": listed(vote.half),
            "可不投": listed(vote.optional),
            "候选": listed(vote.candidates),
            "裁定": self._rulings(round),
        }
        return self._fill("投票楼", fields)

    def _running_count(self, round: PublicRound, count: PublicCount) -> list[Block]:
        fields: Fields = {
            "轮次": round.number,
            "未投票": listed(count.absent),
            "截止时间": when(round.deadline, seconds=True),
        }
        return self._fill("票况", {**fields, **self._count(count)})

    def _result(self, round: PublicRound) -> list[Block]:
        exits = ((exit.player, exit.role, exit.cause, exit.reason) for exit in round.exits)
        fields: Fields = {
            "轮次": round.number,
            "出局": _listing("出局", ("马甲", "身份", "方式", "原因"), exits, "〔{2}〕{0}，身份是{1}。{3}")
            or "本轮无人出局。",
            "复活": self._revivals(round),
            **(self._count(round.count) if round.count else {}),
            "出局线": round.count.cut_reason if round.count else "",
            "裁定": self._rulings(round),
            "存活人数": len(round.alive),
            "存活": listed(round.alive, "无"),
        }
        return self._fill("结果", fields)

    def _finale(self, finale: Finale) -> list[Block]:
        rows = ((p.player, p.role + (f"「{p.code_name}」" if p.code_name else ""), p.fate) for p in finale.players)
        fields: Fields = {
            "胜负": finale.ending.winner.headline,
            "原因": finale.ending.reason,
            "身份表": _listing("全部身份", ("马甲", "身份", "结局"), rows, "{}：{}，{}"),
            "暗蛋楼层": finale.hidden_bomb_floor,
            "抽签凭据": self.programme.proof,
        }
        return self._fill("大结局", fields)

    @staticmethod
    def _count(count: PublicCount) -> Fields:
        rows = (
            (
                line.player,
                score(len(line.full), len(line.half)),
                listed((*line.full, *(f"{voter}（半）" for voter in line.half))),
            )
            for line in count.tally
        )
        return {
            "票数": _listing("得票", ("马甲", "得票", "投票人"), rows, "{} {}：{}"),
            "废票": _listing("废票", ("投票人", "原因"), count.void, "{}：{}"),
        }

    @staticmethod
    def _revivals(round: PublicRound) -> Listing | None:
        return _listing("复活", ("马甲", "原因"), ((r.player, r.reason) for r in round.revivals), "{}：{}")

    @staticmethod
    def _rulings(round: PublicRound) -> str:
        return "；".join(f"{name}，{kind}" for name, kind in round.rulings)
