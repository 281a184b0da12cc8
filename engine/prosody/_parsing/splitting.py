"""Cut a post into pieces, and mark those that labels and brackets alone show are not verse."""

import re
from collections.abc import Iterator, Sequence

from .._datafiles import simplified
from .pieces import NOTE, NUMBER, PREFACE, RULE, SIGNATURE, TITLE, Piece, han, piece_of, punctuated, standard_glyphs
from .shapes import SHI_FORM, names_shi_form, promises_several, tunes_in

_NUMBER = r"[一二三四五六七八九十两兩\d]{1,3}"
_DOT = "·•・‧∙●◎▪"
_HEADING = re.compile(
    rf"\W{{0,8}}(?:(?:{SHI_FORM})(?:{_NUMBER}首)?(?!\w)|(?:[其之]{_NUMBER}|第{_NUMBER}首|又一?首|又$|前[调調题題])(?![\w，,。]))"
    rf"|[^，。,！？]{{2,12}}[{_DOT}][^，。,！？{_DOT}]"
    r"|[^，。,！？]{0,20}(?:[二三四五两兩]首|[并並]序)\W{0,8}$"
)

# Words that label a line, by the role they give it. Those with no role introduce the verse itself.
_LABELS = {
    NOTE: "[自附备備小]?[注註][释釋解]?|按语?|[说說]明|[后後附][记記]|跋|[译譯]文|[赏賞]析|[Pp][Ss]"
    "|[用押]?[韵韻]部?|目[标標]|[贴帖貼]?[杀殺]|[时時][间間]|日期|字[数數]",
    PREFACE: "[小并並自]?序言?|[题題][记記]|小?引言?|前言",
    SIGNATURE: "作者|代[号號]|署名|落款|[马馬]甲|出[帖贴貼]人|[报報][道到]人|[杀殺]手|文|[Bb][Yy]",
    TITLE: "[标標]?[题題]目?|[词詞]牌名?|[调調]寄",
    "": "正文|[内內]容|[诗詩词詞][曰云]|[上下][阕闋片]|(?:第.[轮輪])?(?:[杀殺补補][帖贴貼]|[报報][道到][帖贴貼]?)",
}
_LABEL = re.compile(
    rf"[\W_]{{0,8}}?(?:{'|'.join(f'({words})' for words in _LABELS.values())})"
    rf"(?:{_NUMBER}|[①-⑳])?\s{{0,4}}(?:[:：/／]|[】〗〕\]][:：]?|$)"
)
_NUMBERED = re.compile(r"[\[(（【]?(?:\d|[①-⒛*※])")
_NUMBER_ALONE = re.compile(r"\W{0,3}[IVXⅠ-Ⅻ]{1,4}\W{0,3}")
_FOOTNOTE = re.compile(r"[注註](?:[\d①-⑳一二三四五]{1,2}[ .．、，,]?| )(?<![一二三四五])")
_RULE = re.compile(r"(?:[-—–－_＿=＝*＊~～─━═┄┈+#·•.…☆★◆◇※] ?){3,}+(?:\w{1,10} ?[^\w\s]{3,})?|--|——")
_ORDINAL = re.compile("[其之]?[一二三四五六七八九十][、.．:：]")
_BOARD_LINE = re.compile(r"本[帖贴貼]最[后後]由.{0,80}[编編][辑輯]|[发發]表[于於]\s?\d|^[来來]自.{0,20}客[户戶]端")

_LINE_BREAK = re.compile(r"<br\s?/?>|</p>|</div>|(?:_x000D_|\r)\n?", re.IGNORECASE)
_RULE_TAG = re.compile(r"\[hr\]|<hr\s?/?>", re.IGNORECASE)
_QUOTE = re.compile(r"\[quote\]((?:(?!\[/?quote\]).){0,2000})\[/quote\]", re.DOTALL | re.IGNORECASE)
_MARKUP = re.compile(r"\[/?[A-Za-z]+(?:=[^\[\]\n]{0,80})?\]|</?[A-Za-z][^<>\n]{0,200}>")
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff\ufe00-\ufe0f\xad]")
_LONG_NOTE = re.compile(r"^[ \t　]{0,40}[（(][^（()）]{1,400}[）)]", re.MULTILINE)
_BRACKET = re.compile(
    r"[（(][^（()）]*[）)]|【[^【】]*】|〖[^〖〗]*〗|〔[^〔〕]*〕|[\[［][^\[\]［］]*[\]］]"
    r"|(?:^|(?<=[\s。！？]))[《〈<][^《》〈〉<>]*[》〉>]"
)
_SPACED_OUT = re.compile(r"(?:\w[^\w\s]? +){3,}\w[^\w\s]?")
_LOOSE_MARK = re.compile(rf" ?([{_DOT}]) ?| (?=[，。、！？；,.!?;])")
_DOT_BEFORE_SENTENCE = re.compile(rf"(\w{{2,12}})[{_DOT}](?=.*[。，,]$)")
_PIECE = re.compile(r"^[^\s。！？!?，,：:]{1,20}[：:]|[^\s。！？!?]+[。！？!?”’」』]*")
_DASHED_NAME = re.compile(r"(?:^|(?<=[。！？ ]))(?:[—–－]|[\-~～]{2})[^，。！？]{1,40}。?$")
_SHORTEST_UNPUNCTUATED, _LONGEST_SUBJECT = 14, 13


def pieces_of(text: str, signatures: Sequence[str]) -> list[Piece]:
    names = [simplified(name) for name in map(han, signatures) if name]
    text = _cleaned(_QUOTE.sub(lambda quote: f"\n注：{' '.join(quote[1].split())}\n", text))
    text = _LONG_NOTE.sub(lambda note: note[0].replace("\n", " "), text)
    pieces: list[Piece] = []
    block, label_line = "", 0  # the role that a label such as 注释： gives the lines below it
    divider = ""
    for number, line in _lines(text):
        divider = _divider(line) or divider
        if _RULE.fullmatch(line) and not _HEADING.match(han(line)) and not tunes_in(line):
            pieces += piece_of(line, number, NOTE)
            continue
        count = len(pieces)
        if block and (pieces[-1].line == label_line or pieces[-1].line == number - 1) and not _HEADING.match(line):
            pieces += piece_of(line, number, block)
            block = block if block == NOTE else ""
        else:
            found, block = _read_line(line, number, names, after_note=bool(pieces) and pieces[-1].role == NOTE)
            pieces += found
            label_line = number
        if divider and len(pieces) > count:
            pieces[count], divider = pieces[count]._replace(divider=divider), ""
    return pieces


def _divider(line: str) -> str:
    if _RULE.fullmatch(line):
        return RULE
    return NUMBER if _NUMBERED.match(line) or _NUMBER_ALONE.fullmatch(line) else ""


def plain_pieces(text: str) -> list[Piece]:
    """A post in which nothing is taken for a title or a note."""
    return [piece for n, line in _lines(_cleaned(text)) for part in _PIECE.findall(line) for piece in piece_of(part, n)]


def _cleaned(text: str) -> str:
    text = _LINE_BREAK.sub("\n", standard_glyphs(text).replace("&nbsp;", " "))
    return _INVISIBLE.sub("", _MARKUP.sub("", _RULE_TAG.sub("\n---\n", text)))


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return ((number, " ".join(words)) for number, line in enumerate(text.splitlines()) if (words := line.split()))


def _read_line(line: str, number: int, names: Sequence[str], after_note: bool) -> tuple[list[Piece], str]:
    """The pieces of a line, and the role of the lines below it when it is a label alone."""
    numbered_note = _NUMBERED.match(line) and (after_note or "：" in line[:16])
    if numbered_note or _FOOTNOTE.match(line) or _BOARD_LINE.search(line):
        return piece_of(line, number, NOTE), ""
    if (label := _LABEL.match(line)) and label.lastindex:
        role, rest = list(_LABELS)[label.lastindex - 1], line[label.end() :]
        if not role:
            return [*piece_of(label[0], number, NOTE), *_unbracket(rest.strip(), number, names)], ""
        if len(line) > 1 or role == PREFACE:
            found = piece_of(line, number, role)
            return found, role if found and not rest and role in (NOTE, PREFACE) else ""
    return list(_unbracket(line, number, names)), ""


def _unbracket(line: str, number: int, names: Sequence[str]) -> Iterator[Piece]:
    """A title in brackets parts the verse before it from the verse after; a note lets the verse run on round it."""
    verse, notes, position = "", [], 0
    for bracket in _BRACKET.finditer(line):
        verse += line[position : bracket.start()]
        position = bracket.end()
        role = _bracket_role(bracket[0], verse, line[position : position + 8])
        if _ends_title(bracket[0], verse):
            yield from piece_of(verse + bracket[0], number, TITLE)
            verse = ""
        elif role == TITLE:
            yield from _split(verse, number, names)
            yield from piece_of(bracket[0], number, TITLE)
            verse = ""
        elif role:
            notes += piece_of(bracket[0], number, role)
        else:
            verse += bracket[0]
    yield from _split(verse + line[position:], number, names)
    yield from notes


def _ends_title(bracket: str, before: str) -> bool:
    """秋思（鹧鸪天）, 秋思【七律】, 忆江南（二首） or 登高二首（其一）."""
    if not 0 < len(han(before)) <= _LONGEST_SUBJECT or punctuated(before + bracket) or len(bracket) > 12:
        return False
    counts = promises_several(bracket) or promises_several(before)
    return counts or bool(tunes_in(bracket)) or names_shi_form(bracket)


def _bracket_role(bracket: str, before: str, after: str) -> str:
    if bracket[0] == "《" and (rest := re.match(r"(\w{1,4})[，。,]", after)) and len(rest[1] + bracket) - 2 in (5, 7):
        return ""  # a book named in a line: 《离骚》读罢，
    if bracket[0] in "《〈<【〖":
        return TITLE if before[-1:] in "。！？ " and not re.search("[。：]", bracket) else NOTE
    is_gloss = punctuated(bracket) or re.search("[：:]|[阕闋片韵韻部注].$", bracket) or len(bracket) > 12
    return TITLE if not before and not is_gloss else NOTE


def _split(line: str, number: int, names: Sequence[str]) -> Iterator[Piece]:
    line = _LOOSE_MARK.sub(lambda mark: mark[1] or "", line.strip())
    if _SPACED_OUT.fullmatch(line):
        line = line.replace(" ", "")
    dotted = _DOT_BEFORE_SENTENCE.match(line)
    if dotted and (tunes_in(dotted[1]) or names_shi_form(dotted[1])):
        line = f"{dotted[1]} {line[dotted.end() :]}"  # what follows may be a preface, or the verse itself
    if ordinal := _ORDINAL.match(line):
        yield from piece_of(ordinal[0], number, TITLE)
        line = line[ordinal.end() :]
    dashed = _DASHED_NAME.search(line)
    cut = dashed.start() if dashed else _name_at_end(line, names)
    for text in _PIECE.findall(line[:cut]):
        is_title = len(text) <= 40 and text[-1] not in "。，," and _HEADING.match(text)
        yield from piece_of(text, number, TITLE if is_title else "", bool(names) and simplified(han(text)) in names)
    yield from piece_of(line[cut:], number, SIGNATURE if dashed else "", signs=True)


def _name_at_end(line: str, names: Sequence[str]) -> int:
    """Where a signature starts that has only a comma before it, or nothing in a text without punctuation."""
    for name in names:
        before = line[: -len(name)]
        set_off = not before[-1:].isalpha() or (before.isalpha() and len(before) >= _SHORTEST_UNPUNCTUATED)
        if before and set_off and simplified(line[len(before) :]) == name:
            return len(before)
    return len(line)
