"""Where an import takes its material from: files, a thread's address, or what was copied."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ....engine._model.names import NameBook
from ..._errors import UnusableError
from ..._forum.addresses import is_thread_address
from ..._forum.fetching import NO_POSTS, FetchError
from ..._forum.forum_post import Route
from ..._forum.material import Material, refuse_over
from ..._forum.threads.thread_html import has_structure
from ..._sheets.limits import SOURCE_BYTES
from ..._sheets.table import excerpt
from ..._storage.clipboard import Copied
from .recognising import Shape, not_recognised, shape_of
from .source_files import from_file

Origin = Path | str | Copied  # a str is an http(s) address
Fetch = Callable[[str], list[Material]]  # the pages at an address

_CLIPBOARD = "剪贴板"


class Gathered(NamedTuple):
    materials: Sequence[Material]
    remark: str = ""  # where they came from, if the referee did not say


def from_origins(origins: Sequence[Origin], names: NameBook, fetch: Fetch) -> list[Material]:
    materials: list[Material] = []
    for origin in origins:
        if isinstance(origin, Copied):
            materials += _from_copied(origin, names, fetch)
        else:
            materials += _fetched(origin, names, fetch) if isinstance(origin, str) else [from_file(origin)]
    return materials


def from_what_is_at_hand(
    address: str, names: NameBook, fetch: Fetch, read_clipboard: Callable[[], Copied] | None
) -> Gathered:
    """The round's thread if it has an address, else the clipboard.

    A copy of the thread may be hours old, so it stands in only if the board refuses. A machine's table comes too.
    """
    if not address and read_clipboard:
        return Gathered(_from_copied(read_clipboard(), names, fetch), "读的是剪贴板。")
    copied, shape = None, Shape.OTHER
    if read_clipboard:
        with suppress(UnusableError):
            copied = _material(read_clipboard())
            shape = shape_of(copied, names)
    try:
        pages = _fetched(address, names, fetch)
    except FetchError as failure:
        if not copied or shape is Shape.OTHER:
            raise
        return Gathered([replace(copied, route=Route.STAND_IN)], f"{failure.cause}改读了剪贴板。")
    if copied and shape is Shape.TABLE:
        return Gathered([*pages, copied], f"读的是楼里的 {len(pages)} 页，和剪贴板里的记录。")
    return Gathered(pages, f"读的是楼里的 {len(pages)} 页。")


def _fetched(address: str, names: NameBook, fetch: Fetch) -> list[Material]:
    pages = [replace(page, route=Route.FETCHED) for page in fetch(address)]
    if shape_of(pages[0], names) is Shape.OTHER:
        raise FetchError(f"读不了 {excerpt(address, 60)}：{NO_POSTS}。")
    return pages


def _from_copied(copied: Copied, names: NameBook, fetch: Fetch) -> list[Material]:
    """A clipboard may hold anything, a password included, and what is no source must not reach the workbook."""
    if is_thread_address(copied.text):
        return _fetched(copied.text, names, fetch)
    material = _material(copied)
    if shape_of(material, names) is Shape.OTHER:
        raise not_recognised(_CLIPBOARD)
    return [material]


def _material(copied: Copied) -> Material:
    has_text = bool(copied.text.strip())
    if not (has_text or copied.html.strip()):
        raise UnusableError("剪贴板里没有文字。请先在论坛页面全选、复制，再导入。")
    content = f"<html>{copied.html}" if has_structure(copied.html) or not has_text else copied.text
    refuse_over(SOURCE_BYTES, len(content), "字", _CLIPBOARD)
    return Material(_CLIPBOARD, content)
