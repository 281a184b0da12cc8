"""The public posts of the rounds. Only the public view reaches this module, so it has no secret to leak."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from ...engine._model.phrasing import listed, score, when
from ...engine._model.records import RulingKind
from ...engine._model.seats import Handover
from ...engine._play.public_kill_posts import PublicPost
from ...engine._play.public_view import Finale, PublicCount, PublicGame, PublicRound, PublicVote, PublicVoter
from .._forum.bbcode import Block, Listing
from .draft import Draft, Fact, Facts, Genre, Key, named, of_each, stated
from .typesetting import typeset
from .wording import Fields, Verbatim, Wording, listing

IOU_LABEL = "白条补交时间"
_HANDOVERS = "箭头表示中途换人或改名。抽签在此之前，所以凭据里写的是箭头左边开局时的马甲。"
_SAVED = "得救"  # tells this revival from a later one of the same player
_RULINGS = {
    RulingKind.CAUTION: "给予{}警告",
    RulingKind.QUIT: "{}退出本局，按自杀论",
    RulingKind.EXPEL: "{}判罚出局",
    RulingKind.EXCUSE: "{}本轮不算自杀",
    RulingKind.UPHOLD_POST: "「{}」的帖子有效",
}


@dataclass(frozen=True)
class Announcer:
    wording: Wording
    how_to_vote: Callable[[int], str]  # from the number of votes that each player has
    makeup_length: int | None
    proof: str  # of the draw; empty until the finale

    def drafts(self, game: PublicGame) -> Iterator[Draft]:
        for round in game.rounds:
            for old, new, kind in round.substitutions:
                key = Key(round.number, Genre.SUBSTITUTION, substitution_of(new))
                yield self._draft(
                    key, {"方式": kind, "变动": handover(old, new, kind)}, {"原马甲": stated(old), "方式": stated(kind)}
                )
            for post in round.posts:
                yield from self._kill_post(round, post)
            if round.closed:
                yield Draft(Key(round.number, Genre.RESULT), partial(self._result, round), _result_facts(round))
            else:
                yield from self._during(round)
        if finale := game.finale:
            facts = {
                "胜负": stated(finale.ending.winner.headline),
                "身份": of_each((each.player, each.role) for each in finale.players),
                "原因": stated(finale.ending.reason),
                "结局": of_each((each.player, each.fate) for each in finale.players),
                "暗蛋楼层": stated(finale.hidden_bomb_floor),
            }
            yield Draft(Key(len(game.rounds), Genre.FINALE), partial(self._finale, finale), facts)

    def _draft(self, key: Key, fields: Fields, facts: Facts, *, idle: bool = False) -> Draft:
        return Draft(key, partial(self.wording.blocks, key.genre, {"轮次": key.round, **fields}), facts, idle=idle)

    def _kill_post(self, round: PublicRound, post: PublicPost) -> Iterator[Draft]:
        """The post, then what its debts brought."""
        about = frozenset([post.signature, post.target])
        fields = _post_fields(round, post)
        facts: Facts = {"代号": stated(post.signature), "目标": named([post.target])}

        def write() -> list[Block]:
            text = {"正文": typeset(post.text, post.poems), "补交时间": when(post.text_due) if post.text_due else ""}
            blocks = self.wording.blocks("救帖" if post.verb else Genre.KILL, {**fields, **text})
            return blocks + self._firework(round, post)

        # A refused post is a 白条 only until its rewrite comes, which is a post of its own.
        text: Facts = {IOU_LABEL: stated(post.text_due)} if post.text_due or not post.refused else {}
        text = text if post.refused else {**text, **_text_facts(post.text)}
        key = Key(round.number, Genre.KILL, about)
        out = [] if post.verb else [post.target, *([post.firework.author] if post.firework else [])]
        all_facts = {**facts, **_firework_facts(round, post), **text}
        yield Draft(key, write, all_facts, idle=post.void, declares=dict.fromkeys(out, True))

        if complaint := post.complaint:
            due = complaint.rewrite_due
            terms: Fields = {"重写时间": when(due), "字数": self.makeup_length} if due else {}
            key = Key(round.number, Genre.COMPLAINT, about)
            yield self._draft(key, {**fields, **terms}, {**facts, "重写时间": stated(due)}, idle=complaint.overruled)
        for makeup in post.makeups:
            key = Key(round.number, Genre.REWRITE if makeup.answers_complaint else Genre.MAKEUP, about)
            words, idle = typeset(makeup.text, post.poems), post.void or not makeup.accepted
            yield self._draft(key, {**fields, "正文": words}, {**facts, **_text_facts(makeup.text)}, idle=idle)

    def _during(self, round: PublicRound) -> Iterator[Draft]:
        def key(genre: Genre, *about: str) -> Key:
            return Key(round.number, genre, frozenset(about))

        for signature in round.forfeits:
            yield self._draft(key(Genre.FORFEIT, signature), {"代号": signature}, {})
        for post in round.posts:
            if post.verb and post.lapsed:
                yield from self._lapsed_save(round, post)
        for revival in round.revivals:
            news = f"{revival.player}：{revival.reason}"
            about = (revival.player, *([_SAVED] if revival.saved else []))
            yield replace(
                self._draft(key(Genre.REVIVAL, *about), {"复活": news, "须投": _duty(round)}, {}),
                declares={revival.player: False},
            )
        for (name, kind), times in sorted(Counter(round.rulings).items()):
            announced = times if kind is RulingKind.CAUTION else 1
            for n in range(1, announced + 1):
                ruling = _RULINGS[kind].format(name) + (f"，这是本轮第 {n} 次" if n > 1 else "")
                yield self._draft(key(Genre.RULING, name, f"{kind}{n}"), {"裁定": ruling}, {})
        if round.vote:
            yield self._vote_thread(round, round.vote)
        if (count := round.count) and (count.tally or count.void):
            fields = {"未投票": listed(count.absent), "截止时间": when(round.deadline, seconds=True), **_count(count)}
            yield self._draft(key(Genre.COUNT), fields, {})

    def _lapsed_save(self, round: PublicRound, save: PublicPost) -> Iterator[Draft]:
        """The kill posts that it had cancelled take effect, so the revival that was announced is undone here."""
        is_saved = any(revival.saved and revival.player == save.target for revival in round.revivals)
        kills = [] if is_saved else [p for p in round.posts if p.target == save.target and not (p.verb or p.lapsed)]

        def write() -> list[Block]:
            fields = {**_post_fields(round, save), "被贴人": save.target if kills else ""}
            fireworks = (block for post in kills for block in self._firework(round, post))
            return [*self.wording.blocks(Genre.LAPSE, fields), *fireworks]

        yield Draft(Key(round.number, Genre.LAPSE, frozenset([save.signature, save.target])), write)
        if not is_saved:
            yield Draft(Key(round.number, Genre.REVIVAL, frozenset([save.target, _SAVED])), write, idle=True)

    def _firework(self, round: PublicRound, post: PublicPost) -> list[Block]:
        if not (firework := post.firework):
            return []
        roles = {"目标身份": firework.bomb_role, "出帖人": firework.author, "出帖人身份": firework.author_role}
        return self.wording.blocks("烟花", {**_post_fields(round, post), **roles})

    def _vote_thread(self, round: PublicRound, vote: PublicVote) -> Draft:
        fields: Fields = {
            "每人票数": round.votes_each,
            "票出人数": round.places,
            "平票": vote.ties,
            "须投": "要投票" if vote.compulsory else "可以投票",
            "不投票": "不投或迟到的算自杀" if vote.compulsory else "不投票不受处罚",
            "投法": self.how_to_vote(round.votes_each),
            "截止时间": when(round.deadline, seconds=True),
            "托票截止": when(vote.proxies_end) if vote.proxies_end else "",
            "人数": len(vote.candidates),
            "候选": listed(vote.candidates),
            "全票": listed(vote.candidates),
            "半票": listed(vote.half),
            "可不投": listed(vote.optional),
            "裁定": _rulings(round),
        }
        # Whoever leaves or joins the list during the round gets a post of his own, so only its start is a fact here.
        facts = {
            **{label: stated(fields[label]) for label in ("每人票数", "票出人数")},
            "截止时间": stated(round.deadline),
            "托票截止": stated(vote.proxies_end),
            "本轮开始时在场的人": named(round.starters),
        }
        return self._draft(Key(round.number, Genre.VOTE), fields, facts)

    def _result(self, round: PublicRound) -> list[Block]:
        exits = ((exit.player, exit.role, exit.cause, exit.reason) for exit in round.exits)
        table = listing("出局", ("马甲", "身份", "方式", "原因"), exits, "〔{2}〕{0}，身份是{1}。{3}")
        fields: Fields = {
            "轮次": round.number,
            "出局": table or "本轮无人出局。",
            "复活": listing("复活", ("马甲", "原因"), ((r.player, r.reason) for r in round.revivals), "{}：{}"),
            **(_count(round.count) if round.count else {}),
            "裁定": _rulings(round),
            **survivors(round),
            "剩余身份": listed(f"{role} {count} 人" for role, count in round.roles_left),
        }
        return self.wording.blocks(Genre.RESULT, fields)

    def _finale(self, finale: Finale) -> list[Block]:
        rows = ((p.names, p.role + (f"「{p.code_name}」" if p.code_name else ""), p.fate) for p in finale.players)
        fields: Fields = {
            "胜负": finale.ending.winner.headline,
            "原因": finale.ending.reason,
            "身份表": listing("全部身份", ("马甲", "身份", "结局"), rows, "{}：{}，{}"),
            "暗蛋楼层": finale.hidden_bomb_floor,
            "暗蛋去向": _hidden_bombs(finale),
            "换人说明": _HANDOVERS if any(each.names != each.player for each in finale.players) else "",
            "抽签凭据": Verbatim(self.proof),
        }
        return self.wording.blocks(Genre.FINALE, fields)


def substitution_of(new: str) -> frozenset[str]:
    """What the posts on a substitution are about. It is no bare name, which would be read as the seat."""
    return frozenset([f"→{new}"])


def handover(old: str, new: str, kind: Handover) -> str:
    return f"{old}改名为{new}" if kind is Handover.RENAMED else f"{old}退出本局，由{new}接替"


def _duty(round: PublicRound) -> str:
    if not round.vote:
        return ""
    return "必须投票" if round.vote.compulsory else "可以投票"


def _post_fields(round: PublicRound, post: PublicPost) -> Fields:
    return {
        "轮次": round.number,
        "代号": post.signature,
        "目标": post.target,
        "帖名": post.name,
        "动作": post.verb or "贴",
    }


def _firework_facts(round: PublicRound, post: PublicPost) -> Facts:
    """None where a save has lapsed: that changes the outcome, but the post was right when it went up."""
    if any(other.verb and other.lapsed and other.target == post.target for other in round.posts):
        return {}
    firework = post.firework
    shown = [(post.target, firework.bomb_role), (firework.author, firework.author_role)] if firework else []
    return {"烟花": stated("有" if firework else "没有"), "身份": of_each(shown)}


def survivors(round: PublicRound) -> Fields:
    """Who is left after a result, and why the cut fell where it did."""
    cut_reason = round.count.cut_reason if round.count else ""
    return {"存活人数": len(round.alive), "存活": listed(round.alive, "无"), "出局线": cut_reason}


def _text_facts(text: str) -> Facts:
    lines = (" ".join(line.split()) for line in text.splitlines())
    return {"正文": tuple(Fact(line) for line in lines if line)}


def _result_facts(round: PublicRound) -> Facts:
    tally, void = (round.count.tally, round.count.void) if round.count else ((), ())
    return {
        "出局": of_each((exit.player, exit.cause) for exit in round.exits),
        "身份": of_each((exit.player, exit.role) for exit in round.exits),
        "复活": named(revival.player for revival in round.revivals),
        "得票": of_each((line.player, line.full) for line in tally if line.full),
        "半票": of_each((line.player, line.half) for line in tally if line.half),
        "计入的票": tuple(
            Fact("托票" if voter.by_proxy else "", (voter.name, line.player)) for line in tally for voter in line.voters
        ),
        "有票不计的人": named(dict.fromkeys(voter for voter, _ in void)),
        "裁定": of_each(round.rulings),
    }


def _count(count: PublicCount) -> dict[str, str | Listing | None]:
    rows = ((line.player, score(line.full, line.half), listed(map(_voter, line.voters))) for line in count.tally)
    voters = [voter for line in count.tally for voter in line.voters]
    legend = ["「半」是半票"] if any(voter.half for voter in voters) else []
    if any(voter.by_proxy for voter in voters):
        legend.append("「托」是托给哨子的票，投票楼里看不到")
    return {
        "票数": listing("得票", ("马甲", "得票", "投票人（按先后）"), rows, "{} {}：{}"),
        "标记": "；".join(legend) + "。" if legend else "",
        "废票": listing("不计的票", ("投票人", "原因"), count.void, "{}：{}"),
    }


def _voter(voter: PublicVoter) -> str:
    marks = listed(mark for mark, applies in (("半", voter.half), ("托", voter.by_proxy)) if applies)
    return f"{voter.name}（{marks}）" if marks else voter.name


def _rulings(round: PublicRound) -> str:
    return "；".join(_RULINGS[kind].format(name) for name, kind in sorted(set(round.rulings)))


def _hidden_bombs(finale: Finale) -> str:
    if not finale.hidden_bombs:
        return ""
    first, floor = finale.hidden_bombs[0]
    holders = listed(f"{at} 楼的{holder.names}" for holder, at in finale.hidden_bombs)
    if floor == finale.hidden_bomb_floor:
        return f"踩中的是 {holders}。"
    whys = [] if any(at == finale.hidden_bomb_floor for _, at in finale.passed_over) else ["那一楼不是玩家的报道"]
    for player, at in finale.passed_over:
        where = "那一楼" if at == finale.hidden_bomb_floor else f"{at} 楼"
        has_a_role = player.code_name and player.role != first.role
        whys.append(
            f"{where}的{player.names}已是{player.role}" if has_a_role else f"{where}{player.names}的报道不能作数"
        )
    return f"{'，'.join(whys)}，于是顺延给 {holders}。"
