"""Choosing a file or a folder on the page. A browser's own chooser does not tell where the file is."""

import os
import string
import sys
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ...workbook._storage.disk import BACKUP_FOLDER

_WORKBOOKS = (".xlsx", ".xlsm")
SUFFIXES = {"folder": (), "workbook": _WORKBOOKS, "source": (".html", ".htm", ".txt", ".csv", ".tsv", ".xlsx")}
_MOST_LISTED = 500


@dataclass(frozen=True)
class Listing:
    folder: Path
    folders: list[Path]
    files: list[Path]
    problem: str = ""


def games_folder() -> Path:
    return platformdirs.user_documents_path() / "风云"


def places() -> dict[str, Path]:
    usual = {
        "桌面": platformdirs.user_desktop_path(),
        "文档": platformdirs.user_documents_path(),
        "下载": platformdirs.user_downloads_path(),
        "个人文件夹": Path.home(),
    }
    drives = {f"{letter} 盘": Path(f"{letter}:\\") for letter in string.ascii_uppercase[2:] if sys.platform == "win32"}
    return {name: path for name, path in (usual | drives).items() if _is_folder(path)}


def listing(near: Path, suffixes: tuple[str, ...]) -> Listing:
    """What is in the folder, or in the nearest one above it that exists."""
    folder = next((path for path in (near, *near.parents) if _is_folder(path)), Path.home())
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$", "$")))
    except OSError:
        return Listing(folder, [], [], "这个文件夹打不开，请换一个。")
    folders = [path for path in paths if _is_folder(path) and path.name != BACKUP_FOLDER]
    files = [path for path in paths if path.suffix.lower() in suffixes and path not in folders]
    crowded = f"这里的东西太多，只列出了前 {_MOST_LISTED} 个。" if max(len(folders), len(files)) > _MOST_LISTED else ""
    return Listing(folder, folders[:_MOST_LISTED], files[:_MOST_LISTED], crowded)


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises for a place that may not be looked at)
