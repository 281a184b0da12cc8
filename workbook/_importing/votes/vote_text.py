"""Whom a post votes for. Only plain wordings pass unremarked; the rest come back with a doubt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from ....engine._model.names import NameBook, visible
from . import phrases
from .masking import NAME, Masked
from .phrases import JOIN, NUMBER, PADDING, VERB
from .typed_names import is_near_miss, listed_names, name_fragment, resolved, unknown

_LONGEST_POST = 2000
_MOST_WORDS_COMPARED = 6  # with the roster, which is slow
_LIST_PARTS = re.compile(rf"{NAME}|{NUMBER}|{JOIN}|{PADDING}|[\W_]")
_CLAUSE_END = re.compile(
    rf"(?<=[,。!?;\n])|(?<={NAME})(?= [^ \ue000-\uf8ff]{{0,8}}[票投] ?{NAME}|[不别][票投] ?{NAME})"
)
_TOKEN = re.compile(rf"(?P<name>{NAME})|(?P<link>{NUMBER}|{JOIN}|{VERB})|(?P<gap>[\W_])|.", re.DOTALL)


@dataclass(frozen=True)
class ParsedVote:
    """With names and doubts, import it and say so; with doubts alone, leave it to the referee; with neither, chat."""

    names: tuple[str, ...] = ()  # a 马甲 where the roster has one, else as typed
    doubts: tuple[str, ...] = ()
    note: str = ""


def read_list(text: str, voter: str, roster: NameBook, most: int) -> ParsedVote:
    """A cell that should hold only names, so that whatever is no player's name is a misspelt one."""
    typed = listed_names(text, roster)
    if not typed:
        return ParsedVote(doubts=("这一行没有写投给谁。",))
    if not all(map(roster.match, typed)):
        worded = read_vote(text, voter, roster, most)
        outside_brackets = listed_names(re.sub(r"[(（]\w{0,10}[)）]", "", text), roster)
        explains_all = len(worded.names) >= max(len(outside_brackets), 1) and not worded.doubts
        if explains_all or re.search(r"[票投?？]|^\d\.", text):
            return worded
    return _checked(typed, [], roster, most)


def read_vote(text: str, voter: str, roster: NameBook, most: int) -> ParsedVote:
    """`most` is how many names a ballot may have in this round."""
    if not visible(text):
        return ParsedVote(doubts=("帖子里没有文字，可能是图片，或者被屏蔽了。请到论坛上看一眼。",))
    reader = _VoteReader(Masked(phrases.SPREADSHEET_ERROR.sub("", text[:_LONGEST_POST]), roster), roster, most)
    if len(text) > _LONGEST_POST:
        reader.doubts.append(f"帖子太长，只看了前 {_LONGEST_POST} 字。")
    if phrases.SPREADSHEET_ERROR.search(text):
        reader.doubts.append("以 = 或 + 开头的一行被表格当成了公式，原文已丢失。请到论坛上看一眼。")
    words = reader.masked.text
    if own := "".join(mark for mark, name in reader.masked.names.items() if name == voter):
        words = re.sub(rf"(?m)^[{own}][ :]*(?={VERB}[ :]*\S)", "", words)  # 甲：票乙 is 甲's ballot for 乙
    for clause in _clauses(reader.without_tally(words)):
        reader.read(clause)
    return reader.vote()


def signature_doubt(text: str, voter: str, vote: ParsedVote, roster: NameBook, *, copied: bool) -> str:
    """A name on a line of its own below a ballot may be a signature: the writer's own name, or any in copied text."""
    masked = Masked(text[:_LONGEST_POST], roster)
    lines = [line for line in masked.text.split("\n") if line]
    named = [n for n, line in enumerate(lines) if re.search(NAME, line)]
    is_list = bool(named) and named[0] > 0 and re.search(rf"(?:{VERB}|:)$", lines[named[0] - 1])
    for n in named[1:]:
        if re.search(rf"{VERB}|{NUMBER}|^(?:{JOIN})", lines[n]) or re.search(rf"(?:{JOIN})$", lines[n - 1]):
            continue
        for name in (masked.names[mark] for mark in re.findall(NAME, lines[n])):
            if name in vote.names and (name == voter or (copied and not is_list)):
                return f"「{name}」另起一行，可能只是签名；现在也写进了票里。"
    return ""


def quote_doubt(text: str, roster: NameBook) -> str:
    """In copied text, a quote with no head looks like a ballot with talk below it."""
    above, _, talk = Masked(text[:_LONGEST_POST], roster).text.rpartition("\n\n")
    clauses = re.findall(r"[^\W\d]+", _unpadded(talk))
    is_motto = len(clauses) > 1 and {len(clause) for clause in clauses} in ({5}, {7})
    if not above or not clauses or is_motto or phrases.OWN_REASON.match(talk) or phrases.HISTORY.search(talk):
        return ""
    return "" if re.search(NAME, talk) else "票的后面空了一行才是别的话，这张票可能是引用别人的。"


def _clauses(words: str) -> Iterator[str]:
    """Split at punctuation, but keep a list of names with the verb before it: 不票甲，乙 refuses both."""
    clause = ""
    for part in _CLAUSE_END.split(words):
        open_list = re.search(rf"(?:{NAME}|{VERB} ?\w{{0,5}})[ :,;\n]*$", clause[-40:])
        rest = _LIST_PARTS.sub("", part)
        last_name = clause.endswith(",") and re.fullmatch(r"\w{2,4}", rest) and not phrases.GRAMMAR.search(rest)
        if open_list and (not rest or re.match(rf" ?{NUMBER}", part) or (last_name and not re.search(NAME, part))):
            clause += part
        else:
            yield clause
            clause = part
    yield clause


class _Kind(Enum):
    NAME = auto()
    LINK = auto()  # a verb, a number or an "and": a name should follow
    GAP = auto()
    WORD = auto()


def _tokens(clause: str) -> list[tuple[_Kind, str]]:
    tokens: list[tuple[_Kind, str]] = []
    for token in _TOKEN.finditer(re.sub(rf"{phrases.ONE_VOTE}|(?<={NAME})\(\w{{0,10}}\)", " ", clause)):
        kind, last = _Kind[(token.lastgroup or "word").upper()], tokens[-1][0] if tokens else None
        if kind is last is _Kind.WORD:
            tokens[-1] = kind, tokens[-1][1] + token[0]
        elif kind is not _Kind.GAP or last not in (_Kind.LINK, _Kind.GAP):
            tokens.append((kind, token[0]))
    return tokens


def _unpadded(text: str) -> str:
    return re.sub(PADDING, "", text)


@dataclass
class _VoteReader:
    """What has been found in a post so far."""

    masked: Masked
    roster: NameBook
    most: int
    chosen: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    chat: list[str] = field(default_factory=list)
    bare: list[str] = field(default_factory=list)  # clauses with names but no verb
    history: list[str] = field(default_factory=list)
    is_tally: bool = False

    def without_tally(self, words: str) -> str:
        """The words without a running count. Nothing is left of a post that is plainly one."""
        items = list(phrases.TALLY_ITEM.finditer(words))
        titled, several = re.search(phrases.TALLY_TITLE, words), any(item[1] not in "1一" for item in items)
        open_ballot = rf"(?<!得){VERB}[ :]*(?:{NAME}[ 、和]*)?$"
        ends_a_ballot = len(items) == 1 and re.search(open_ballot, words[: items[0].start()])
        if not (items and (titled or several)) or ends_a_ballot:  # 票甲、乙两票
            return words
        rest = phrases.TALLY_ITEM.sub(",", words)
        if titled and several and not re.search(NAME, rest) and not phrases.TALLY_FILLER.sub("", rest):
            self.is_tally = True
            return ""
        self.doubts.append(f"{self.masked.quote(items[0][0])}像是在报票数，没有算作票。")
        return re.sub(phrases.TALLY_TITLE, "", rest)

    def read(self, clause: str) -> None:
        name, verb = re.search(NAME, clause), re.search(VERB, clause)
        if name and phrases.HISTORY.search(clause[: name.start()]):
            self.history.append(clause)
        elif phrases.UNDECIDED.search(clause) or re.search(phrases.TALLY_TITLE, clause):
            self._take_as_talk(clause)
        elif name and verb and not _LIST_PARTS.sub("", clause):  # 甲一票，乙一票
            self._take(clause)
        elif verb and (not name or verb.start() < name.start()):
            self._read_verb(clause, verb.start())
        elif not verb and (name or re.match(NUMBER, clause)):
            self.bare.append(clause)
        elif self.chosen and (word := re.fullmatch(r"\W*(\w+)\W*", clause)) and self._is_near(_unpadded(word[1])):
            self._take(clause)
        else:
            self._take_as_talk(clause)

    def _read_verb(self, clause: str, at: int) -> None:
        lead, rest = _unpadded(clause[:at]), clause[at:]
        *earlier, last = re.split(r"[ :]", lead)
        plain = phrases.OWN_VOICE.fullmatch(re.sub(r"\W", "", last)) and not phrases.NOT_A_VOTE.search(lead)
        if phrases.NOT_A_VOTE.search("".join(earlier)[-4:] + last) or not (plain or re.search(NAME, rest)):
            self._take_as_talk(clause)
            return
        if not plain:
            self.doubts.append(f"{self.masked.quote(clause)}的说法不常见，请看是不是投票。")
        self._take(rest)

    def _take_as_talk(self, clause: str) -> None:
        if re.search(NAME, clause):
            self.doubts.append(f"{self.masked.quote(clause)}提到了玩家，但不像是投给他，没有算作票。")
        self.chat.append(clause)

    def _take(self, clause: str) -> None:
        tokens = [(_Kind.GAP, ""), *_tokens(clause), (_Kind.GAP, "")]
        for (before, _), (kind, text), (after, word) in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if kind is _Kind.NAME and after is _Kind.WORD and phrases.ABOUT_HIM.match(_unpadded(word)):
                self._take_as_talk(text + word)
            elif kind is _Kind.NAME:
                self.chosen.append(self.masked.names[text])
            elif kind is _Kind.WORD and not (before is _Kind.NAME and phrases.ABOUT_HIM.match(_unpadded(text))):
                self._take_word(text, glued=_Kind.NAME in (before, after), expected=before is _Kind.LINK)

    def _take_word(self, text: str, *, glued: bool, expected: bool) -> None:
        """A word in a list of names is padding, a misspelt name or chat."""
        word = re.sub(rf"(?:{PADDING})+$", "", text[:40])
        if not word or (word.isdigit() and not expected):
            return
        room = len(set(self.chosen)) < self.most
        near = self._is_near(word)
        most_characters = 6 if expected else 4
        shaped = 2 <= len(word) <= (12 if word.isascii() else most_characters) and not phrases.GRAMMAR.search(word)
        in_the_list = expected or (bool(self.chosen) and not word.isascii())
        if room and (near or (shaped and in_the_list and not glued)):
            self.chosen.append(self.masked.typed(word))
            return
        self.chat.append(word)
        if glued or word.startswith("是"):
            self.doubts.append(f"名字紧挨着{self.masked.quote(word)}，请看有没有认错。")
        elif near or expected:
            self.doubts.append(f"{self.masked.quote(word)}可能也是一个名字，没有算作票。")

    def _is_near(self, word: str) -> bool:
        return len(self.chat) < _MOST_WORDS_COMPARED and is_near_miss(word, self.roster)

    def _read_bare(self) -> None:
        """Names with no verb are a ballot if they are numbered, or if the post says nothing else."""
        text, numbered = self.masked.text, [clause for clause in self.bare if re.search(NUMBER, clause)]
        if numbered and not self.chosen:
            if self._others(text.partition(numbered[0].strip())[0]):
                self.doubts.append("帖中列了名字，但没有写「票」或「投」，请看是不是投票。")
            taken = numbered
        elif self.chosen or not self.bare or self._others(text) or phrases.FOLLOWING.match(text):
            taken = []
        else:
            taken = [text]
            self.bare.clear()
        for clause in taken:
            self._take(clause)
        for clause in self.bare:
            if clause not in taken:
                self._take_as_talk(clause)

    def _others(self, words: str) -> bool:
        """Whether anything is said but names, right or misspelt, and padding."""
        rest = (word for word in _LIST_PARTS.sub(" ", words).split() if not word.isdigit())
        return not all(n < _MOST_WORDS_COMPARED and is_near_miss(word, self.roster) for n, word in enumerate(rest))

    def vote(self) -> ParsedVote:
        if self.is_tally:
            return ParsedVote(doubts=tuple(self.doubts), note="只是在报票数。")
        self._read_bare()
        if not self.chosen:
            about_names = self.doubts[:3] if self.masked.names else []
            return ParsedVote(doubts=tuple(about_names or self._suspicions() or self.doubts))
        if change := phrases.SECOND_THOUGHTS.search(_unpadded(self.masked.text)):
            self.doubts.append(f"帖中有「{change[0]}」字样，请看这一张算不算。")
        if phrases.TYPED_QUOTE.search(self.masked.text):
            self.doubts.append("像是在引用或反驳别人的票，请看是不是他自己投的。")
        if not self.doubts:
            self.doubts += self._overlooked()
        note = f"{self.masked.quote(self.history[0])}说的是以前的事，没有算作票。" if self.history else ""
        return _checked(self.chosen, self.doubts, self.roster, self.most, note)

    def _overlooked(self) -> list[str]:
        """Why a ballot may have another name in its chat. While there is room for one, a single sign is enough."""
        signs_needed = 1 if len(set(self.chosen)) < self.most else 2
        signs = {c: (phrases.ONE_MORE.search(c), name_fragment(c, self.roster)) for c in self.chat}
        hints = (clause for clause, found in signs.items() if sum(map(bool, found)) >= signs_needed)
        return [f"{self.masked.quote(clause)}里可能还有一个名字，没有算作票。" for clause in hints][:1]

    def _suspicions(self) -> list[str]:
        """Why a post that names nobody may yet be meant as a vote."""
        if withdrawal := phrases.WITHDRAWAL.search(self.masked.text):
            return [f"帖中有「{withdrawal[0]}」字样，像是要收回前面的票；要照办的，请在那张票的「作废」下选「是」。"]
        if self.history or any(map(phrases.ABOUT_VOTING.search, (self.masked.text, _unpadded(self.masked.text)))):
            return ["帖中说到投票，但看不出这一轮投给谁。"]
        words = re.findall(r"\w+", _unpadded(self.masked.text))[:_MOST_WORDS_COMPARED]
        near = [word for word in words if is_near_miss(word, self.roster) or name_fragment(word, self.roster)]
        return [f"{self.masked.quote(word)}里像是有写错或没写全的名字。" for word in near]


def _checked(typed: Sequence[str], doubts: Sequence[str], roster: NameBook, most: int, note: str = "") -> ParsedVote:
    names = tuple(dict.fromkeys(resolved(name, roster) for name in typed))
    strangers = [name for name in names if len(roster.match(name)) != 1 or roster.also_several(name)]
    doubts = [*doubts[:3], *(unknown(name, roster) for name in strangers[:_MOST_WORDS_COMPARED])]
    if not most:
        doubts.append("本轮不投票。")
    elif len(names) > most:
        doubts.append(f"写了 {len(names)} 个名字，本轮每人只有 {most} 票，按规则只算前面的。")
    return ParsedVote(names, tuple(dict.fromkeys(doubts)), note)
