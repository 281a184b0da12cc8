"""What a browser or a spreadsheet copied, as something to import."""

import re

from ..._errors import UnusableError
from ..._sheets.limits import SOURCE_BYTES
from ..._storage.clipboard import Copied
from .material import Material, refuse_over

CLIPBOARD = "剪贴板"
# Where the HTML has none of these, as from a text editor, the text keeps the lines and tabs better.
_STRUCTURE = re.compile(r'<(?:table|tr|hr|blockquote)\b|class="[^"]*\b(?:authi|author)\b', re.IGNORECASE)


def from_copied(copied: Copied) -> Material:
    has_text = bool(copied.text.strip())
    if not (has_text or copied.html.strip()):
        raise UnusableError("剪贴板里没有文字。请先在论坛页面全选、复制，再导入。")
    content = f"<html>{copied.html}" if _STRUCTURE.search(copied.html) or not has_text else copied.text
    refuse_over(SOURCE_BYTES, len(content), "字", CLIPBOARD)
    return Material(CLIPBOARD, content)
