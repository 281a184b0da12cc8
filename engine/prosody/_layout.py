"""Cut a post into pieces, and mark those that its layout alone shows are not verse."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from ._tables import simplified

TITLE, PREFACE, NOTE, SIGNATURE = "标题", "序", "注", "署名"

_NUMBER = r"[一二三四五六七八九十两兩\d]{1,3}"
FORM = r"[五七]言?(?:排律|律[诗詩]?|[绝絕]句?|排)|排律|[绝絕]句|律[诗詩]"
_DOT = "·•・‧∙●◎．▪"
_LABELS = {
    NOTE: "(?:[自附备備小]?[注註][释釋解]?|按语?|[说說]明|[后後附][记記]|跋|[译譯]文|[赏賞]析|[Pp][Ss]|[用押]?[韵韻]部?|"
    "目[标標]|[贴帖貼]?[杀殺]|[时時][间間]|日期|字[数數])",
    PREFACE: "(?:[小并並自]?序言?|[题題][记記]|[小]?引言?|前言)",
    SIGNATURE: "(?:作者|代[号號]|署名|落款|[马馬]甲|出[帖贴貼]人|[报報][道到]人|[杀殺]手|文|[Bb][Yy])",
    TITLE: "(?:[标標]?[题題]目?|[词詞]牌名?|[调調]寄)",
    "": r"(?:正文|[内內]容|[诗詩词詞][曰云]|[上下][阕闋片]|(?:第.[轮輪])?(?:[杀殺补補][帖贴貼]|[报報][道到][帖贴貼]?))",
}


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of a line that ends at a space, a full stop or the line's end."""

    text: str
    clauses: tuple[str, ...]
    line: int
    """Its line's number, so that a step of two or more is a blank line."""
    role: str = ""
    """What it is, when it cannot be verse."""
    signs: bool = False
    """It is one of the names that may sign the post."""

    @property
    def length(self) -> int:
        return sum(map(len, self.clauses))

    @property
    def bare(self) -> bool:
        """Without the punctuation of a sentence."""
        return not _patterns().punctuation.search(self.text)

    @property
    def closed(self) -> bool:
        return bool(_patterns().full_stop.search(self.text))

    def light_pauses(self) -> list[int]:
        """The characters followed by 、, which need not end a line."""
        if "、" not in self.text:
            return []
        marked = _patterns().han_run.finditer(self.text)
        found, count = [], 0
        for clause in marked:
            count += len(clause[0])
            if self.text[clause.end() : clause.end() + 1] == "、":
                found.append(count - 1)
        return found


class _Patterns:
    """Compiled on first use: a class of all the Han characters alone takes milliseconds."""

    def __init__(self) -> None:
        self.han_run = re.compile("[〇々\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]+")
        self.look_alike = re.compile("[\u2f00-\u2fd5\uf900-\ufaff]")
        self.line_break = re.compile(r"<br\s*/?>|</p>|</div>|(?:_x000D_|\r)\n?", re.IGNORECASE)
        self.markup = re.compile(
            r"\[/?[A-Za-z]+(?:=[^\[\]\n]{0,80})?\]|</?[A-Za-z][^<>\n]{0,200}>|[\u200b-\u200f\u2060\ufeff\ufe00-\ufe0f\xad]"
        )
        self.quote = re.compile(r"\[quote\]((?:(?!\[/?quote\]).){0,2000})\[/quote\]", re.DOTALL | re.IGNORECASE)
        self.long_note = re.compile(r"^[ \t　]*[（(][^（()）]{1,400}[）)]", re.MULTILINE)
        self.bracket = re.compile(
            r"[（(][^（()）]*[）)]|【[^【】]*】|〖[^〖〗]*〗|〔[^〔〕]*〕|[\[［][^\[\]［］]*[\]］]"
            r"|(?:^|(?<=[\s。！？]))[《〈<][^《》〈〉<>]*[》〉>]"
        )
        self.label = re.compile(
            r"[\W_]{0,8}?(?:" + "|".join(f"({words})" for words in _LABELS.values()) + r")"
            rf"(?:{_NUMBER}|[①-⑳])?\s{{0,4}}(?:[:：/／]|[】〗〕\]][:：]?|$)"
        )
        self.numbered = re.compile(r"[\[(（【]?(?:\d|[①-⒛*※])")
        self.board_line = re.compile(
            r"本[帖贴貼]最[后後]由.{0,80}[编編][辑輯]|[发發]表[于於]\s?\d|^[来來]自.{0,20}客[户戶]端"
        )
        self.heading = re.compile(
            rf"\W*(?:(?:{FORM})(?:{_NUMBER}首)?(?!\w)|(?:[其之]{_NUMBER}|第{_NUMBER}首|又一?首|前[调調题題])(?![\w，,。]))"
            rf"|[^，。,！？]{{2,12}}[{_DOT}][^，。,！？{_DOT}]|[^，。,！？]{{0,20}}(?:[二三四五两兩]首|[并並]序)\W*$"
        )
        self.ordinal = re.compile(r"(?:[其之][一二三四五六七八九十]|[一二三四五六七八九十](?=[、.．]))[、.．:：]")
        self.piece = re.compile(r"[^\s。！？!?]+[。！？!?”’」』]*")
        self.spaced_out = re.compile(r"(?:\w\W?\s+){3,}\w\W?")
        self.punctuation = re.compile(r"[，。！？；,!?;､｡]|(?<!\d)\.")
        self.full_stop = re.compile(r"[。！？!?.｡]\W*$")
        self.dash = re.compile(r"[—–－\-~～]{2,}|^[—–－]")


@cache
def _patterns() -> _Patterns:
    return _Patterns()


def han(text: str) -> str:
    """All the Han characters of a text."""
    return "".join(_patterns().han_run.findall(_standard_glyphs(text)))


def plain_pieces(text: str) -> list[Piece]:
    """A post in which nothing is taken for a title or a note."""
    return [piece for number, line in enumerate(_cleaned(text).splitlines()) for piece in _split(line, number, ())]


def pieces_of(text: str, signatures: Sequence[str]) -> list[Piece]:
    patterns = _patterns()
    names = [simplified(name) for name in map(han, signatures) if name]
    text = _cleaned(patterns.quote.sub(lambda quote: "\n注：" + " ".join(quote[1].split()) + "\n\n", text))
    text = patterns.long_note.sub(lambda note: note[0].replace("\n", " "), text)
    pieces: list[Piece] = []
    heading = ""  # the label that the next lines fall under
    for number, line in enumerate(map(str.strip, text.splitlines())):
        if not line:
            heading = (
                heading if heading and pieces and pieces[-1].text.rstrip(":：】]") == pieces[-1].clauses[0] else ""
            )
        elif heading and not patterns.heading.match(line):
            pieces += _whole(line, number, heading)
            heading = heading if heading == NOTE else ""
        else:
            found, heading = _read_line(line, number, names, after_note=bool(pieces) and pieces[-1].role == NOTE)
            pieces += found
    return pieces


def _read_line(line: str, number: int, names: Sequence[str], after_note: bool) -> tuple[list[Piece], str]:
    """The pieces of a line, and the role of the lines below it when it is a label such as 注释： alone."""
    patterns = _patterns()
    if patterns.board_line.search(line) or (patterns.numbered.match(line) and (after_note or "：" in line[:16])):
        return _whole(line, number, NOTE), ""
    if (label := patterns.label.match(line)) and label.lastindex:
        role, rest = list(_LABELS)[label.lastindex - 1], line[label.end() :]
        if not role:
            return [*_whole(label[0], number, NOTE), *_unbracket(rest, number, names)], ""
        if rest or len(han(line)) > 1 or label[0][-1] in ":：】]":
            found = _whole(line, number, role)
            return found, role if found and not rest and role in (NOTE, PREFACE) else ""
    return list(_unbracket(line, number, names)), ""


def _unbracket(line: str, number: int, names: Sequence[str]) -> Iterator[Piece]:
    """A bracket that opens a sentence may be a title. Any other is a note, and the verse runs on round it."""
    verse, notes, position = "", [], 0
    for bracket in _patterns().bracket.finditer(line):
        verse += line[position : bracket.start()]
        position = bracket.end()
        opens = not verse or verse[-1] in "。！？ 　"
        if bracket[0][0] == "《" and _runs_on(bracket[0], line[position : position + 8]):
            verse += bracket[0]
        elif opens and (bracket[0][0] in "《〈<【〖" or not verse) and not _patterns().punctuation.search(bracket[0]):
            yield from _split(verse, number, names)
            yield from _whole(bracket[0], number, NOTE if _is_gloss(bracket[0]) else TITLE)
            verse = ""
        else:
            notes += _whole(bracket[0], number, TITLE if _patterns().heading.match(bracket[0]) else NOTE)
    yield from _split(verse + line[position:], number, names)
    yield from notes


def _runs_on(book: str, rest: str) -> bool:
    """《离骚》读罢总堪伤，begins a line of verse, where 《春望》国破山河在，begins with a title."""
    following = re.match(r"(\w+)[，。,]", rest)
    return following is not None and len(following[1]) + len(book) - 2 in (4, 5, 7) and len(following[1]) != 5


def _is_gloss(bracket: str) -> bool:
    return bracket[0] in "（([［〔" and not re.fullmatch(_NUMBER, bracket[1:-1]) and han(bracket)[-1:] in "阕片韵韻部注"


def _split(line: str, number: int, names: Sequence[str]) -> Iterator[Piece]:
    patterns = _patterns()
    line = line.strip()
    if patterns.spaced_out.fullmatch(line):
        line = "".join(line.split())
    if ordinal := patterns.ordinal.match(line):
        yield from _whole(ordinal[0], number, TITLE)
        line = line[ordinal.end() :]
    line, signature = _cut_signature(line, names)
    line = re.sub(rf"\s*([{_DOT}])\s*", r"\1", line) if any(dot in line for dot in _DOT) else line
    for text in patterns.piece.findall(_close_up(line)):
        if clauses := tuple(patterns.han_run.findall(text)):
            role = TITLE if patterns.heading.match(text) and (len(text) <= 40 and text[-1] not in "。！？") else ""
            yield Piece(text, clauses, number, role, bool(names) and simplified("".join(clauses)) in names)
    for piece in _whole(signature, number, SIGNATURE if patterns.dash.match(signature) else ""):
        yield replace(piece, signs=True)


def _close_up(line: str) -> str:
    """Keep a punctuation mark with the clause before it."""
    return re.sub(r"(?<=\S)\s+(?=[，。、！？；,.!?;])", "", line) if " " in line or "　" in line else line


def _cut_signature(line: str, names: Sequence[str]) -> tuple[str, str]:
    """Part a line from the name that ends it, after a dash or as one of `names`."""
    for dash in _patterns().dash.finditer(line):
        before, after = line[: dash.start()], line[dash.start() :]
        if (
            len(after) <= 40
            and (not before or before[-1] in "。！？ 　")
            and not _patterns().punctuation.search(after[:-1])
        ):
            return before, after
    for name in names:
        before = line[: -len(name)]
        if (
            simplified(line[-len(name) :]) == name
            and before
            and (not before[-1].isalpha() or len(before) >= 14 and before.isalpha())
        ):
            return before, line[-len(name) :]
    return line, ""


def _whole(text: str, number: int, role: str) -> list[Piece]:
    clauses = tuple(_patterns().han_run.findall(text))
    return [Piece(text, clauses, number, role)] if clauses else []


def _cleaned(text: str) -> str:
    patterns = _patterns()
    return patterns.markup.sub("", patterns.line_break.sub("\n", _standard_glyphs(text).replace("&nbsp;", " ")))


def _standard_glyphs(text: str) -> str:
    """Text copied from a PDF has radicals and compatibility forms in place of the ordinary characters."""
    return _patterns().look_alike.sub(lambda glyph: unicodedata.normalize("NFKC", glyph[0]), text)
