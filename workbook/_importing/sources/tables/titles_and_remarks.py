"""What a record says beside its ballots: columns with unknown headings, and titles that name a round."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from .....engine._model.names import NameBook, fold
from ...._forum.material import Rows
from ...._sheets.table import excerpt
from ...._sheets.values import as_flag, as_round, maybe
from .headers import Header

_ROUND = re.compile(r"第[\d一二两三四五六七八九十]{1,3}(?:轮|回合)|round\d{1,2}")
_LONGEST_TITLE = 60
_TELLING = re.compile(
    r"[无失]效|废|撤[销回票]|取消|删除|不[算计]|失败|[托代][票投]|委托|版面|迟到|超时|[逾过]期|编辑|修改|[改补重][票投]|重复"
    r"|弃[权票]|invalid|void|cancel|delete|proxy|^late$"
)
_VERDICT = re.compile(r"有效|状态|计[票入]|审核|备注|说明|附注|^注$|valid|status|note|remark|comment")  # as a heading
_IN_ORDER = re.compile(r"有效票?|正常|(?:投票|提交)?成功|通过|已(?:投票?|提交|计[票入]|确认)|[无/—-]+|ok|valid")


def round_named(title: str, roster: NameBook) -> int | None:
    """The round of a title such as 第二轮投票记录. A line that names a player is no title."""
    words = fold(title[: _LONGEST_TITLE + 1])
    found = _ROUND.search(words)
    if not found or len(title) > _LONGEST_TITLE or any(roster.scan(words)):
        return None
    return maybe(as_round, found[0])


def unread_doubts(header: Header, body: Rows, voters: Sequence[str], roster: NameBook) -> list[str]:
    """For each row, what may matter in its cells under unknown headings."""
    doubts = [""] * len(body)
    for n, column in enumerate(zip_longest(*body, fillvalue="")):
        if n < len(header.fields) and header.fields[n]:
            continue
        title = header.titles[n] if n < len(header.titles) else ""
        flags = [maybe(as_flag, cell) if cell and not cell.isdigit() else None for cell in column]
        yeses, noes = flags.count(True), flags.count(False)
        rarer = yeses < noes if yeses and noes else None
        for row, (cell, flag) in enumerate(zip(column, flags, strict=True)):
            if doubts[row] or not cell:
                continue
            if roster.match(cell) not in ((), roster.match(voters[row])):
                doubts[row] = f"「{excerpt(cell)}」所在那一列的表头不认识，没有算作票。"
            elif _is_telling(title, cell, is_odd=flag is not None and flag is rarer):
                where = f"「{title}」一栏" if title else "这一行"
                doubts[row] = f"{where}写着「{excerpt(cell)}」，没有照办。请看「作废」「方式」「已编辑」要不要改。"
    return doubts


def _is_telling(title: str, cell: str, *, is_odd: bool) -> bool:
    """`is_odd` says that the cell is a yes in a column of noes, or the reverse."""
    word, flag = fold(cell), maybe(as_flag, cell)
    if _IN_ORDER.fullmatch(word):
        return False
    if _TELLING.search(title):  # such as 是否迟到
        return flag is not False
    if _VERDICT.search(title):
        return flag is not True
    return is_odd or bool(_TELLING.search(word))
