"""Output pages as one HTML file that needs nothing from outside."""

import json
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from html import escape
from string import Template

from ...templates import FOLDER
from .._sheets.grid import cell_address
from .page import Cell, Clip, Page, Row
from .styles import AMBER, BLUE, FONT, GREEN, INK, LINE, NAVY, RED, Look, Style

_PIXELS_PER_UNIT = 8.2  # a little roomier than Excel's 7
_TALLEST_GAP = 14  # points; a taller empty row only makes room for buttons, which a page does not have
_CLASSES = {style.name: f"s{n}" for n, style in enumerate(Style)}
_STOPPED = (
    '<p class="alarm" id="stopped" role="alert" hidden><b>已停止更新，下面可能是旧的结果</b>'
    "请重新双击工作簿旁边的「打开看板」，或重新运行 fengyun watch；本页会自己恢复。</p>"
)


def web_page(title: str, pages: Sequence[Page], *, live: bool, notice: str = "") -> str:
    """A `live` page follows the `pulse_script` saved beside it, and takes a `notice` to mean that it is stale."""
    names = [page.name for page in pages]
    stale = live and bool(notice)
    verdict = f"<b>没能重新计算{'，下面是旧的结果，请勿照此发帖' if pages else ''}</b>" if stale else ""
    alarm = f'<p class="alarm" id="notice" role="alert">{verdict}{_text(notice)}</p>' if notice else ""
    fields = {
        "title": _text(title),
        "mode": "live" if live else "static",
        "state": "failed" if stale else "",
        "alarms": alarm + (_STOPPED if live else ""),
        "tabs": "".join(f'<button role="tab">{_text(name)}</button>' for name in names),
        "sections": "".join(_section(page, names) for page in pages),
        "looks": "\n".join(f".{_CLASSES[style.name]} {{ {_css(style.value)} }}" for style in Style),
    }
    version = zlib.crc32("\0".join(fields.values()).encode())
    template = Template((FOLDER / "page.html").read_text(encoding="utf-8"))
    colours = {"ink": INK, "navy": NAVY, "red": RED, "amber": AMBER, "green": GREEN, "blue": BLUE}
    return template.substitute(fields | colours, version=version, font=FONT)


def pulse_script(html: str, status: str, until: float) -> str:
    """Tells an open live page that `html` is the current one, and may be trusted until this Unix time.

    It belongs beside the page, under the same name with the suffix .js.
    """
    version = html.partition('data-version="')[2].partition('"')[0]
    return f"pulse({json.dumps({'version': version, 'status': status, 'until': until})});\n"


def _text(text: str) -> str:
    return escape(re.sub("[\0\ud800-\udfff]", "\ufffd", text))


def _css(look: Look) -> str:
    rules = (
        f"font-size: {look.size:g}pt; color: #{look.color}; text-align: {look.align};",
        "padding-inline: 1px;" if look.align == "center" else "",  # such columns may be one character wide
        "font-weight: bold;" if look.bold else "",
        f"background: #{look.fill};" if look.fill else "",
        f"border: 1px solid #{LINE};" if look.ruled else "",
    )
    return " ".join(filter(None, rules))


def _section(page: Page, names: Sequence[str]) -> str:
    total = sum(page.widths) or 1
    columns = "".join(f'<col style="width:{width / total:.2%}">' for width in page.widths)
    rows = list(_rows(page, names))
    head, body = "".join(rows[: page.frozen_rows]), "".join(rows[page.frozen_rows :])
    hidden = "" if page.name == names[0] else " hidden"
    pinned = ' class="pinned"' if page.frozen_columns else ""
    return (
        f'\n<section role="tabpanel" style="--width:{total * _PIXELS_PER_UNIT:.0f}px"{hidden}>'
        f"<table{pinned}><colgroup>{columns}</colgroup><thead>{head}</thead><tbody>{body}</tbody></table></section>"
    )


def _rows(page: Page, names: Collection[str]) -> Iterator[str]:
    rows = page.rows or (Row((), 0),)
    buttons: dict[int, str] = {}
    for clip in reversed(page.clips):  # floated right, so the first written stands last
        number = min(max(clip.row, 1), len(rows))
        buttons[number] = buttons.get(number, "") + _button(clip)
    for number, row in enumerate(rows, 1):
        own = buttons.get(number, "")
        if row.cells:
            cells = "".join(_cell(cell, names) for cell in row.cells[:-1]) + _cell(row.cells[-1], names, own)
        else:
            height = min(row.height, _TALLEST_GAP)
            cells = f'<td class="gap" colspan="{len(page.widths)}" style="height:{height:g}pt">{own}</td>'
        yield f'\n<tr class="last">{cells}</tr>' if number in page.breaks else f"\n<tr>{cells}</tr>"


def _button(clip: Clip) -> str:
    label = clip.label if "复制" in clip.label else f"复制{clip.label}"
    # As JSON, because an HTML parser would alter carriage returns and control characters.
    text = json.dumps(clip.text, ensure_ascii=False)
    return f'<button class="copy" data-text="{_text(text)}">{_text(label)}</button>'


def _cell(cell: Cell, names: Collection[str], buttons: str = "") -> str:
    text = _text(cell.value) if isinstance(cell.value, str) else f"{cell.value:.15g}"
    if cell.link and cell.link.sheet in names:  # an input sheet has no tab here
        row = cell_address(cell.link.cell.partition(":")[0])[0] if cell.link.cell else ""
        text = f'<a href="#" data-page="{_text(cell.link.sheet)}" data-row="{row}">{text}</a>'
    span = f' colspan="{cell.span}"' if cell.span > 1 else ""
    return f'<td class="{_CLASSES[cell.style.name]}"{span}>{buttons}{text}</td>'
