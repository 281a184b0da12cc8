"""A post as plain text and as Discuz BBCode, in parts that fit the board's size limit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_TAG = re.compile(r"\[/?(?:b|i|u|color|size|font|align|quote|hr|url)(?:=[^\]]*)?\]")
_LONGEST_TITLE = 60
_LONG_CELL = 50  # characters
_HARMLESS = str.maketrans({"[": "［", "]": "］", "\t": " "})
_EMBEDDED = re.compile(r"(?i)\[(img|attach|attachimg|audio|media|flash|swf|qq|postbg)(?:=[^\[\]]*)?\][^\[\]]*\[/\1\]")
_LAYOUT = re.compile(
    r"(?i)\[/?(?:[biusp*]|color|backcolor|size|font|align|center|left|right|float|indent|list|table|tr|td|hr|su[bp]"
    r"|quote|code|free|hide|url|email|fly|page|img|attach|attachimg)(?:=[^\[\]]*)?\]"
)
# Any code that is opened and closed, as a plugin's is, also in full-width brackets or as HTML.
_ANY_CODE = re.compile(r"[\[［<](/?)([A-Za-z]{1,12}) ?(?:[= ][^\[\]［］<>\n]{0,200})?[\]］>]")
_SMILEY = re.compile(r"[:;](?=[()'@$A-Za-z])|(?<=\{):")


@dataclass(frozen=True)
class Listing:
    """A table in a post."""

    caption: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    lines: tuple[str, ...]  # the same rows as plain sentences


Block = str | Listing  # a string is one line


class Part(NamedTuple):
    """One forum post, line by line."""

    title: str
    plain: tuple[str, ...]
    bbcode: tuple[str, ...]


class _PostLine(NamedTuple):
    plain: str
    bbcode: str
    table: Listing | None = None  # set on a table's rows


def harmless(text: str) -> str:
    """Text that no board reads as BBCode. No entity escapes a bracket, so full-width ones stand in."""
    return text.translate(_HARMLESS)


def inert(text: str) -> str:
    """A name or a text in which the board finds neither BBCode nor a :) or :D to turn into a picture."""
    return _SMILEY.sub(lambda mark: "：" if mark[0] == ":" else "；", harmless(text))


def without_layout(text: str) -> str:
    """A player's text without his own codes, which would mark him as its author."""
    text = re.sub(r"(?i)<br ?/?>\n?", "\n", _EMBEDDED.sub("", text))
    closed = {name.lower() for slash, name in _ANY_CODE.findall(text) if slash}
    return _LAYOUT.sub("", _ANY_CODE.sub(lambda code: "" if code[2].lower() in closed else code[0], text))


def message(title: str, blocks: Sequence[Block]) -> Part:
    """A private message, which has no heading and no tables."""
    lines = tuple(block for block in blocks if isinstance(block, str))
    return Part(title, tuple(_TAG.sub("", line) for line in lines), lines)


def split_post(blocks: Sequence[Block], limit: int) -> list[Part]:
    """Lay out a post whose fields are already harmless; any BBCode left in it is the referee's own."""
    title = _TAG.sub("", next((block for block in blocks if isinstance(block, str)), ""))[:_LONGEST_TITLE]
    again = _heading(f"{title}（续）")
    # A table that is cut is closed, and opened again with its header, which takes room too.
    room = limit - _size(again.bbcode) - max((_size(_opening(b)) for b in blocks if isinstance(b, Listing)), default=0)
    parts: list[list[_PostLine]] = [[]]
    used, table = 0, None
    for line in _lines(blocks, max(room - 200, 100)):
        size = max(_size(line.bbcode), _size(line.plain))
        size += _size(_opening(line.table) + "[/table]") if line.table and line.table is not table else 0
        if used + size > room - _size("[/table]") and parts[-1]:
            parts.append([again])
            used = 0
        parts[-1].append(line)
        used, table = used + size, line.table
    return [
        Part(
            title + (f"（{n}/{len(parts)}）" if len(parts) > 1 else ""),
            (*(line.plain for line in part),),
            _bbcode(part),
        )
        for n, part in enumerate(parts, 1)
    ]


def _size(line: str) -> int:
    return len(line.encode("utf-8", "replace")) + len("\r\n")


def _heading(text: str) -> _PostLine:
    return _PostLine(_TAG.sub("", text), f"[size=4][b]{text}[/b][/size]")


def _lines(blocks: Sequence[Block], longest: int) -> Iterator[_PostLine]:
    for n, block in enumerate(blocks):
        if isinstance(block, str):
            for piece in _pieces(block.replace("\t", " "), longest):
                yield _PostLine(_TAG.sub("", piece), piece) if n else _heading(piece)
            continue
        yield _PostLine(f"{block.caption}：", f"[b]{block.caption}[/b]")
        for cells, sentence in zip(block.rows, block.lines, strict=True):
            if _size(_row(cells)) <= longest and _size(sentence) <= longest:
                yield _PostLine(sentence, _row(cells), block)
            else:
                yield from (_PostLine(piece, piece) for piece in _pieces(sentence, longest))


def _pieces(text: str, longest: int) -> Iterator[str]:
    """Cut an overlong line, after a full stop where there is one."""
    while _size(text) > longest:
        head = text.encode("utf-8", "replace")[: longest - 2].decode("utf-8", "ignore")
        cut = max(head.rfind(mark) for mark in "。！？；、") + 1 or len(head)
        yield text[:cut]
        text = text[cut:]
    yield text


def _row(cells: Sequence[str]) -> str:
    return "[tr]" + "".join(f"[td]{cell}[/td]" for cell in cells) + "[/tr]"


def _opening(table: Listing) -> str:
    """Beside a long last column, a browser would squeeze the others to a character a line, so they get widths."""
    row = _row([f"[b]{heading}[/b]" for heading in table.headings])
    if any(len(cells[-1]) > _LONG_CELL for cells in table.rows):
        row = row.replace("[td]", "[td=12%]", len(table.headings) - 1)
    return f"[table=98%]{row}"


def _bbcode(lines: Sequence[_PostLine]) -> tuple[str, ...]:
    """As many lines as the plain text has, so that the two stand side by side."""
    tables = [None, *(line.table for line in lines), None]
    return tuple(
        (_opening(line.table) if line.table and tables[n] is not line.table else "")
        + line.bbcode
        + ("[/table]" if line.table and tables[n + 2] is not line.table else "")
        for n, line in enumerate(lines)
    )
