"""What a click in LibreOffice starts: the button's own command, over the stand-in for Excel."""

import sys
import traceback
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from fengyun.workbook._sheets.schema import HOME, MESSAGE_CELL
from support.excel import Excel

folder = Path(sys.argv[1])
try:
    excel = Excel(folder / "game.xlsm")
    with excel.calling():
        exec((folder / "command.txt").read_text(encoding="utf-8"))
    answer = f"{excel.book.front}\n{excel[HOME][MESSAGE_CELL]}"
except Exception:
    answer = traceback.format_exc()
(folder / "answer.txt").write_text(answer, encoding="utf-8")
