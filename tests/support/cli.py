"""The `fengyun` command, run in this process, and workbooks filled in as a referee would."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest import mock

import openpyxl
import pytest

from fengyun.macros._cli import main


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def fengyun(*args, expect=0):
    out, err = io.StringIO(), io.StringIO()
    with mock.patch("sys.argv", ["fengyun", *map(str, args)]), redirect_stdout(out), redirect_stderr(err):
        with pytest.raises(SystemExit) as exit:
            main()
    run = Run(exit.value.code, out.getvalue(), err.getvalue())
    assert "出了意外" not in run.err
    assert run.code == expect, run
    return run


def type_rows(path, name, rows):
    """Add rows below what a sheet holds, and save as another program would."""
    book = openpyxl.load_workbook(path, keep_vba=path.suffix == ".xlsm")
    sheet = book[name]
    columns = {cell.value: cell.column for cell in sheet[2]}
    top = max(row[0].row for row in sheet.iter_rows() if any(cell.value is not None for cell in row))
    for number, row in enumerate(rows, top + 1):
        for heading, value in row.items():
            sheet.cell(number, columns[heading], value)
    book.save(path)


def sheet_text(path, name):
    rows = openpyxl.load_workbook(path, read_only=True)[name].iter_rows(values_only=True)
    return "\n".join(str(value) for row in rows for value in row if value is not None)
