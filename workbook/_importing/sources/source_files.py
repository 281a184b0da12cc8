"""A file to import, whatever its name says: text in any usual encoding, a saved page or a workbook."""

import re
from collections.abc import Sequence
from pathlib import Path

from ....engine._model.names import NameBook
from ..._errors import UnusableError
from ..._forum.material import Material, Rows, decoded, refuse_too_many_tags
from ..._sheets.limits import SOURCE_BYTES
from ..._sheets.schema import ROLES, ROSTER, RULES, SCHEDULE
from ..._storage.file_book import read_any
from .cell_texts import rows_of
from .tables.titles_and_remarks import round_named

_FORMATS = "能导入的是 txt、csv、xlsx 和保存下来的网页（html、mht）。"


def from_file(path: Path) -> Material:
    data = file_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        return Material(path.name, _workbook_rows(path))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnusableError(
            f"「{path.name}」是旧版或加了密码的 Office 文件。请另存为不带密码的 xlsx 或 csv，重新选文件导入。"
        )
    if re.search(rb"(?im)^content-type:\s*multipart/related", data[:4000]):
        data = _archived_page(data)
    refuse_too_many_tags(data.count(b"<"), path.name)  # before decoding, which is slow
    text = None if data.startswith(b"%PDF") else decoded(data)
    if text is None:
        raise UnusableError(
            f"「{path.name}」不是文字文件，或者没有存完整、夹着乱码，读不了。请重新保存一次，编码选 UTF-8。{_FORMATS}"
        )
    if not text.strip():
        raise _empty(path.name)
    return Material(path.name, text)


def file_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            problem = "是文件夹，请选里面的文件" if path.is_dir() else "不存在，请检查文件名和路径"
            raise UnusableError(f"「{path}」{problem}。")
        with path.open("rb") as file:
            data = file.read(SOURCE_BYTES + 1)
    except OSError as fault:
        raise UnusableError(f"打不开「{path}」。请关掉正在使用它的程序，或检查读取权限。") from fault
    if len(data) > SOURCE_BYTES:
        limit = f"{SOURCE_BYTES // 1_000_000} MB"
        raise UnusableError(f"「{path.name}」太大（上限 {limit}）。请只留本轮的内容；网页请存为「仅 HTML」。")
    return data


def _empty(name: str) -> UnusableError:
    return UnusableError(f"「{name}」是空的。请再保存一次，重新选文件导入。")


def _archived_page(data: bytes) -> bytes:
    """The page inside an .mht file, which is a MIME message."""
    import email

    for part in email.message_from_bytes(data).walk():
        if part.get_content_type() == "text/html" and isinstance(page := part.get_payload(decode=True), bytes):
            return page
    return b""


def _workbook_rows(path: Path) -> Rows:
    """Every sheet, one below another, under its name if that names a round."""
    rows: list[Sequence[str]] = []
    sheets = read_any(path)
    if sum(sheet.name in sheets for sheet in (ROSTER, SCHEDULE, RULES, ROLES)) > 1:
        raise UnusableError(
            f"「{path.name}」是哨子的工作簿，不是投票记录，不能导入。"
            "要并入另一位哨子录的内容，请在看板的「更多」里合并，或用 fengyun merge。"
        )
    for name, grid in sheets.items():
        if any(map(any, own := rows_of(grid))):
            rows += [(name,), *own] if round_named(name, NameBook(())) else own
    if not rows:
        raise _empty(path.name)
    return rows
