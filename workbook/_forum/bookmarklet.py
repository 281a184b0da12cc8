"""The bookmarklet that copies a whole thread, for a board that needs a login."""

from urllib.parse import quote

from ...templates import FOLDER

BOOKMARKLET_NAME = "复制全楼"


def bookmarklet() -> str:
    """The `javascript:` address of the bookmark. It has no quotation mark, so a cell copies it unchanged."""
    lines = (line.strip() for line in (FOLDER / "copy_thread.js").read_text("utf-8").splitlines())
    code = "".join(line for line in lines if not line.startswith("//"))
    return "javascript:" + quote(f"void {code}", safe="!$'()*+,-./:;=?@[]_{|}~")
