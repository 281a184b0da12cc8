"""Checks on what players wrote, metre apart: length, signature, the list of names, repeats."""

from collections.abc import Iterator
from dataclasses import dataclass

from .._model.findings import Finding, Place, warning
from .._model.names import fold, visible
from .._model.phrasing import listed
from .._model.records import Game, KillPost, Player
from .._model.rulebook import Counting, Rules
from ..prosody._parsing.sections import body_of, han

BETRAYS_AUTHOR = "names-author"
_SHORTEST_REPEAT = 16  # characters; less may be a stock phrase


@dataclass(frozen=True, slots=True)
class Text:
    label: str
    place: Place
    words: str
    signatures: tuple[str, ...]
    length_setting: str
    least_length: int | None
    most_faults: int | None
    round: int | None = None  # None for a sign-up
    superseded: bool = False  # a later text has taken its place


def whole_length(rules: Rules, words: str) -> int:
    """The length with title, notes and signature counted in."""
    return len(han(words) if rules.counting is Counting.BODY else visible(words))


def texts_of(game: Game) -> tuple[Text, ...]:
    return (*_sign_up_texts(game), *(text for post in game.posts for text in _post_texts(game, post)))


def _sign_up_texts(game: Game) -> Iterator[Text]:
    limits = ("报道字数", game.rules.sign_up_length, game.rules.sign_up_faults)
    latest = {entry.player: entry for entry in game.sign_ups if not entry.edited}
    for entry in game.sign_ups:
        if entry.text:
            label = f"{entry.player}的报道" + (f"（{entry.floor} 楼）" if entry.floor else "")
            superseded = entry is not latest.get(entry.player) and bool(entry.edited or entry.complained)
            yield Text(label, entry.source.at("正文"), entry.text, (entry.player,), *limits, superseded=superseded)


def _post_texts(game: Game, post: KillPost) -> Iterator[Text]:
    rules, author = game.rules, game.players[post.author]
    signatures = tuple(filter(None, (author.code_name, author.name)))
    versions = [
        ("杀帖", "正文", "" if post.iou else post.text, "杀帖字数", rules.post_length),
        ("补帖", "补帖正文", post.makeup.text, "补帖字数", rules.makeup_length),
        ("重写稿", "重写正文", post.rewrite.text, "补帖字数", rules.makeup_length),
    ]
    for n, (kind, heading, words, setting, least) in enumerate(versions):
        if words:
            label = f"第{post.round}轮「{author.signature}」的{kind}"
            superseded = any(later[2] for later in versions[n + 1 :])
            place = post.source.at(heading)
            yield Text(label, place, words, signatures, setting, least, rules.post_faults, post.round, superseded)


def check_texts(game: Game, texts: tuple[Text, ...]) -> Iterator[Finding]:
    bodies = [_body(game.rules, text) for text in texts]
    for text, body in zip(texts, bodies, strict=True):
        if text.least_length and len(body) < text.least_length and not text.superseded:
            yield _too_short(game.rules, text, len(body), text.least_length)
    yield from _repeats(texts, bodies)
    for post in game.posts:
        if shown := post.latest_text:
            yield from _check_signature(game, post, *shown)
            if game.players[post.author].role.list_round == post.round:
                yield from _check_list(game, post, *shown)


def _body(rules: Rules, text: Text) -> str:
    return body_of(text.words, text.signatures) if rules.counting is Counting.BODY else visible(text.words)


def _too_short(rules: Rules, text: Text, length: int, least: int) -> Finding:
    problem = f"{text.label}只有 {length} 字，不足 {least} 字{rules.cite(text.length_setting)}"
    if (whole := whole_length(rules, text.words)) >= least:
        problem += f"；连标题、小注和署名算上才有 {whole} 字"
    remedy = "请核对是否贴全了；确实不够的，由哨子决定是否要他重写。"
    return warning("short-text", text.place, problem + "。", remedy, text.round)


def _repeats(texts: tuple[Text, ...], bodies: list[str]) -> Iterator[Finding]:
    """A text repeats an earlier one if most of its runs of four characters are there too."""
    first_seen: dict[str, int] = {}
    for n, (text, body) in enumerate(zip(texts, bodies, strict=True)):
        plain = fold(han(body))
        runs = {plain[i : i + 4] for i in range(len(plain) - 3)}
        sources = [first_seen[run] for run in runs if first_seen.setdefault(run, n) != n]
        if sources and len(plain) >= _SHORTEST_REPEAT:
            closest = max(sorted(set(sources)), key=sources.count)
            if sources.count(closest) * 2 > len(runs):
                problem = f"{text.label}与{texts[closest].label}（{texts[closest].place}）大半相同。"
                remedy = "帖子须原创，重写须重新创作；请核对是否贴错了。"
                yield warning("repeated-text", text.place, problem, remedy, text.round)


def _named(game: Game, author: Player, words: str) -> set[str]:
    """The players whom a text names, the longest name first, so that none is found inside another or the signature."""
    text, named = " ".join(map(fold, words.split())), set()
    for name in sorted(filter(None, (author.code_name, *game.players)), key=len, reverse=True):
        for spelling in (" ".join(map(fold, name.split())), fold(name)):
            if spelling and spelling in text:
                text = text.replace(spelling, "\0")
                named.add(name)
    return named.intersection(game.players)


def _check_signature(game: Game, post: KillPost, heading: str, words: str) -> Iterator[Finding]:
    author, place = game.players[post.author], post.source.at(heading)
    if author.code_name and fold(author.code_name) not in fold(words):
        problem = f"这篇杀帖里没有署代号「{author.code_name}」{game.rules.cite('署名')}。"
        yield warning("unsigned", place, problem, "如果贴的是全文，请让出帖人补上署名。", post.round)
    if _may_betray(author, post) and fold(author.name) in fold(words) and author.name in _named(game, author, words):
        problem = f"这篇杀帖里出现了出帖人自己的马甲「{author.name}」，照发可能暴露身份。"
        yield warning(BETRAYS_AUTHOR, place, problem, "如果是误署了马甲，请改成代号再发。", post.round)


def _may_betray(author: Player, post: KillPost) -> bool:
    return post.target != author.name and author.role.list_round != post.round and len(author.name) > 1


def _check_list(game: Game, post: KillPost, heading: str, words: str) -> Iterator[Finding]:
    author = game.players[post.author]
    rules, role, named = game.rules, author.role, _named(game, author, words)
    known = not role.knows or any(game.players[name].role.name in role.knows for name in named)
    if rules.listed_names and (len(named) != rules.listed_names or not known):
        problem = (
            f"{role.name}这一帖须恰好点出 {rules.listed_names} 个马甲，其中至少一个是{listed(role.knows, '同伴')}"
            f"{rules.cite('点名人数')}；现在点出 {len(named)} 个（{listed(sorted(named), '无')}）"
        ) + ("。" if known else f"，没有{listed(role.knows)}。")
        yield warning("name-list", post.source.at(heading), problem, "请让他修改后再发。", post.round)
