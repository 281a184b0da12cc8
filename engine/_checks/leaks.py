"""Secrets in what is about to be published: code names, and the texts of posts."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from .._model.findings import Finding, critical
from .._model.names import fold
from .._model.records import Game, KillPost
from .._model.seats import Player
from .._model.texts import named_in
from .._model.verdict import Verdict

_HEADER_WORDS = re.compile(
    r"发表于.{0,3}\d|^[^\w]*(?:发[件信送]人|收[件信]人|发自|发给|来自|from|to)\s*[:：]", re.IGNORECASE
)
_SAID = re.compile(r"(?:对.{1,12}?)?(?:说|写道)?\s*[:：]?$")
_TIME = re.compile(r"\d{1,2}[:：]\d\d|\d{4}[-/]\d\d?[-/]\d|(?:秒|分钟|小时|天)前")
_MESSAGE = re.compile(r"(?<!\d)[:：].*")  # what follows the sender's name on a line of a chat
_SENTENCE = re.compile("[，。！？]")  # a story may give a name and an hour too
_LONGEST_HEADER = 60  # characters


def _spellings(player: Player) -> list[str]:
    return [spelling for spelling in (player.name, *player.aliases) if fold(spelling)]


def _holds(text: str, spelling: str) -> bool:
    """A name of one character counts only where it stands apart from other words."""
    key = fold(spelling)
    return key in fold(text) if len(key) > 1 else key in map(fold, re.split(r"\W+", text))


def telling_code_names(verdict: Verdict) -> Iterator[Finding]:
    players = verdict.game.players.values()
    official = {code_name for role in verdict.game.roles for code_name in role.code_names}
    for player in (player for player in players if player.code_name and player.code_name not in official):
        spellings = (*_spellings(player), *verdict.game.players.all_names)
        if name := next((spelling for spelling in spellings if _holds(player.code_name, spelling)), None):
            problem = f"代号「{player.code_name}」里有马甲「{name}」，而代号会随杀帖公布。"
            yield critical("telling-code-name", player.source.at("代号"), problem, "请只填代号，别的话写在「备注」里。")


def _header_in(words: str, target: str, names: Mapping[str, str]) -> str | None:
    """A line that came along when a private message or a chat was copied. `names` is by folded spelling."""
    lines = [line.strip() for line in words.strip().splitlines()]
    speaker = fold(_SAID.sub("", re.split("[:：]", lines[0])[0]))
    if names.get(speaker, target) != target:
        return lines[0][:_LONGEST_HEADER]
    for above, line in pairwise(("", *lines)):
        if _HEADER_WORDS.search(line):
            return line[:_LONGEST_HEADER]
        head = _MESSAGE.sub("", line)
        if len(head) <= _LONGEST_HEADER and _TIME.search(head) and not _SENTENCE.search(head):
            if fold(above) in names or any(_holds(head, spelling) for spelling in names):
                return head
    return None


def _own_name_in(game: Game, post: KillPost, words: str) -> str | None:
    author = game.players[post.author]
    if post.target == author.name or any(power.must_name_players(post.round) for power in author.role.powers):
        return None
    if len(author.name) > 1 and _holds(words, author.name) and author.name in named_in(game, author, words):
        return author.name
    unsigned = words.replace(author.code_name, " ") if author.code_name else words
    former = (change.old for change in game.players.changes_of(author.name) if change.round <= post.round)
    others = (*former, *game.players[game.players.first_name(author.name)].aliases)
    return next((name for name in others if len(name) > 1 and _holds(unsigned, name)), None)


def telling_texts(verdict: Verdict) -> Iterator[Finding]:
    game = verdict.game
    names = {fold(spelling): name for name in game.players.all_names for spelling in _spellings(game.players[name])}
    for post in game.posts:
        if not post.latest_text or game.players[post.author].role.posts_in_secret:
            continue
        heading, words = post.latest_text
        if header := _header_in(words, post.target, names):
            problem = f"这篇杀帖里夹着一行消息头「{header}」，照发可能暴露是谁写的、谁转交的。"
            yield critical("message-header", post.source.at(heading), problem, "请删掉这一行再发。", post.round)
        if name := _own_name_in(game, post, words):
            problem = f"这篇杀帖里出现了出帖人自己的马甲「{name}」，照发可能暴露身份。"
            remedy = "如果是误署了马甲，请改成代号再发。"
            yield critical("names-author", post.source.at(heading), problem, remedy, post.round)
