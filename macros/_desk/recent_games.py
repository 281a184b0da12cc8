"""The games last opened on this computer. Only their paths are kept, and losing the list loses nothing."""

import json
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path

_KEPT = 8


def _list_file() -> Path:
    # Roaming, because on Windows the local folder of this name is where the program is installed.
    return user_config_path("fengyun", appauthor=False, roaming=True) / "recent.json"


def recent_games() -> list[Path]:
    """The latest first, without those that are gone."""
    try:
        return [path for path in map(Path, json.loads(_list_file().read_text("utf-8"))) if path.is_file()]
    except (OSError, ValueError, TypeError):
        return []


def remember(path: Path) -> None:
    paths = list(dict.fromkeys((path, *recent_games())))[:_KEPT]
    with suppress(OSError):
        _list_file().parent.mkdir(parents=True, exist_ok=True)
        _list_file().write_text(json.dumps(list(map(str, paths))), "utf-8")
