"""Gathers the licence of everything in the installer. A part that has none stops the build."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

# The name and version of a part, and the folder that holds its licence files.
Part = tuple[str, Path]

LEGAL_NAME = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
PREFACE = "风云的安装包里含有下列软件。各自的许可证原文在同名的文件夹里。"


def write_licences(runtime: Path, site: Path, folder: Path) -> None:
    for name, source in (*conda_parts(runtime), *wheel_parts(site)):
        copy_legal_files(source, folder / name)
    (ours,) = folder.glob("fengyun-*")
    copy_legal_files(site / "fengyun", ours)  # the credits of the verse tables
    (folder / "NSIS").mkdir()
    (folder / "NSIS/LICENSE.txt").write_bytes(subprocess.check_output(["makensis", "-LICENSE"]))
    names = sorted((part.name for part in folder.iterdir()), key=str.lower)
    (folder / "README.txt").write_text("\n".join((PREFACE, "", *names, "")), "utf-8-sig", newline="\r\n")


def conda_parts(runtime: Path) -> Iterator[Part]:
    for record in runtime.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        yield f"{package['name']}-{package['version']}", Path(package["extracted_package_dir"], "info/licenses")


def wheel_parts(site: Path) -> Iterator[Part]:
    for info in site.glob("*.dist-info"):
        wheel = metadata.PathDistribution(info)
        yield f"{wheel.name}-{wheel.version}", info / "licenses" if (info / "licenses").is_dir() else info


def copy_legal_files(source: Path, target: Path) -> None:
    files = [file for file in source.rglob("*") if file.is_file() and LEGAL_NAME.search(file.name)]
    if not files:
        sys.exit(f"Found no licence in {source}")
    for file in files:
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
