"""Remake the pictures in docs/pictures/ from the demo game. Usage: python docs/pictures.py

Needs LibreOffice, poppler, ImageMagick and a Chinese font. The sheets are drawn by LibreOffice, not by Excel.
"""

import subprocess
import tempfile
from pathlib import Path
from zipfile import ZipFile

from fengyun.workbook._actions.creating import create
from fengyun.workbook._sheets.demo import demo_sheets
from fengyun.workbook._sheets.grid import edited
from fengyun.workbook._sheets.schema import BALLOTS, POSTS, RULES, RULINGS, SCHEDULE
from fengyun.workbook._sheets.table import writable_table

PICTURES = Path(__file__).with_name("pictures")


def fourth_evening(*, misspelt=False):
    """The demo game wound back to just before round 4 closes."""
    sheets, edits = demo_sheets(), []
    for sheet in (BALLOTS, POSTS, RULINGS, SCHEDULE, RULES):
        table = writable_table(sheets, sheet)
        for entry in table:
            row, number = entry.source.row, entry.cells.get("轮次", 0)
            if sheet is SCHEDULE:
                edits += table.set(row, {"已结算": None}) if number >= 4 else []
            elif number > 4:
                edits += table.set(row, dict.fromkeys(entry.cells))
            elif entry.cells.get("设置") == "当前时间":
                edits += table.set(row, {"值": "2026-1-9 20:59:59"})
            elif misspelt and number == 4 and entry.cells.get("投票人") == "疏影":
                edits += table.set(row, {"投票人": "书影"})
            elif misspelt and number == 4 and entry.cells.get("投票人") == "青衫客":
                edits += table.set(row, {"时间": entry.cells["时间"].replace(year=2027)})
    return edited(sheets, edits)


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def printed(sheets, folder, name):
    """The workbook as a PDF, with its buttons set to print."""
    made, book = folder / f"{name}-made.xlsm", folder / f"{name}.xlsm"
    create(made, sheets)
    with ZipFile(made) as source, ZipFile(book, "w") as copy:
        for part in source.namelist():
            copy.writestr(part, source.read(part).replace(b"<x:PrintObject>False", b"<x:PrintObject>True"))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder, book)
    return book.with_suffix(".pdf")


def picture(pdf, first_words, name, share=0.92):
    """The top `share` of the first page that begins with these words, without its margins."""
    pages = run("pdftotext", "-layout", pdf, "-").split("\f")
    number = str(next(n for n, page in enumerate(pages, 1) if "".join(page.split()).startswith(first_words)))
    run("pdftoppm", "-r", "120", "-f", number, "-l", number, "-png", "-singlefile", pdf, pdf.with_name(name))
    trim = ("-crop", f"100%x{share:.0%}+0+0", "-trim", "+repage", "-bordercolor", "white", "-border", "12")
    run("convert", pdf.with_name(f"{name}.png"), *trim, "+dither", "-colors", "128", "-strip", PICTURES / f"{name}.png")


def main(folder):
    PICTURES.mkdir(exist_ok=True)
    finished = printed(demo_sheets(), folder, "finished")
    picture(finished, "第4轮", "results")
    picture(finished, "公告", "announcements")
    picture(finished, "格律", "verse", 0.5)
    picture(finished, "诗词32·复盘", "review", 0.532)
    picture(printed(fourth_evening(), folder, "evening"), "诗词32·哨子", "home")
    picture(printed(fourth_evening(misspelt=True), folder, "misspelt"), "检查", "checks")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
