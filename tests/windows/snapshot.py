"""What a referee would see in the stand-in, in a form that JSON carries from Windows unchanged."""

import re

from fengyun.workbook._sheets.schema import HOME, MESSAGE_CELL

_TOKEN = re.compile("：[0-9a-f]{8}")  # the history's random name for a step


def snapshot(excel):
    seen = {"front": excel.book.front, "dialogs": excel.dialogs, "open books": len(excel.books)}
    seen |= {"status bar": excel.statuses, "message": excel[HOME][MESSAGE_CELL]}
    for sheet in excel.book.sheets:
        seen[sheet.name] = {"hidden": sheet.hidden, "merges": sorted(sheet.merges), "shapes": len(sheet.shapes)}
        seen |= {f"{sheet.name}{place}": repr(cell) for place, cell in sheet.cells.items()}
    return {key: _TOKEN.sub("：token", value) if key.startswith("存档(") else value for key, value in seen.items()}
