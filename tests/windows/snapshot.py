"""What a referee would see in the stand-in, in a form that JSON carries from Windows unchanged."""


def snapshot(excel):
    seen = {"front": excel.book.front, "dialogs": excel.dialogs, "open books": len(excel.books)}
    for sheet in excel.book.sheets:
        seen[sheet.name] = {"hidden": sheet.hidden, "merges": sorted(sheet.merges), "shapes": len(sheet.shapes)}
        seen |= {f"{sheet.name}{place}": repr(cell) for place, cell in sheet.cells.items()}
    return seen
