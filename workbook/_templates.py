"""Access to the text files in templates/."""

import tomllib
from functools import cache
from typing import Any

from ..templates import FOLDER


@cache
def template(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))
