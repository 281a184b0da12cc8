"""FILE.待写.json: what was entered on the desk while the workbook could not be written."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .._errors import UnusableError
from .disk import read_shared, short_stem, write_private


@dataclass(frozen=True)
class Job:
    """Two are equal if they would do the same."""

    ticket: str = field(compare=False)
    action: str  # the name of a control
    fields: dict[str, str]
    title: str = ""  # what it is, and whom it concerns
    at: str = field(default="", compare=False)  # when the referee clicked
    form: str = ""  # the address of the form in which it was typed
    obstacle: str = ""  # a refusal or a question: it is not written until the referee has seen to that


def jobs_file(workbook: Path) -> Path:
    return workbook.with_name(f"{short_stem(workbook)}{workbook.suffix}.待写.json")


def read_jobs(workbook: Path) -> list[Job]:
    """A damaged file becomes one job that holds its text, so that nothing in it is written over unseen."""
    file = jobs_file(workbook)
    try:
        text = read_shared(file).decode("utf-8-sig", "replace") if file.exists() else "[]"
    except OSError:
        raise UnusableError(f"「{file}」里有还没写入的内容，可是打不开它。请检查它的权限，或把它移走。") from None
    try:
        return [Job(**{**job, "fields": dict(job["fields"])}) for job in json.loads(text)]
    except (ValueError, TypeError, KeyError):
        return [Job("damaged", "", {"text": text}, file.name, obstacle="这个文件损坏了。请照剩下的内容重新记一遍。")]


def keep_jobs(workbook: Path, jobs: Sequence[Job]) -> None:
    file = jobs_file(workbook)
    try:
        if jobs:
            text = json.dumps(list(map(asdict, jobs)), ensure_ascii=False, indent=1)
            write_private(file, text.encode("utf-8", "replace"), like=workbook)
        else:
            file.unlink(missing_ok=True)
    except OSError:
        raise UnusableError(f"没能存到「{file}」。请先在表格里保存并关闭工作簿，并检查磁盘是否已满。") from None
