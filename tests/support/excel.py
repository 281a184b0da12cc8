"""A stand-in for Excel's COM objects, under xlwings' own Windows engine.

    excel = Excel(path)
    calls = excel.press("recompute")

Every property read, property write, method call and step of an enumeration counts as one call, since each is a round
trip to Excel. Only the members that the product uses exist, and they coerce values as Excel is documented to.
The macros that Excel would run for Python are imitated here; tests/buttons/test_vba.py runs the real ones.
"""

import atexit
import importlib.util
import re
import sys
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from unittest import mock

import openpyxl
import xlsxwriter
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.utils.datetime import to_excel
from openpyxl.worksheet.merge import MergedCellRange

from fengyun.macros import buttons
from fengyun.workbook._render.toolbars import BUTTONS
from fengyun.workbook._storage import clipboard
from fengyun.workbook._storage.build.vba import macros_on_buttons, modules_of
from fengyun.workbook._storage.live.live_book import LiveBook
from fengyun.workbook._storage.live.xlwings_import import import_xlwings

xlwings = import_xlwings()

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
ERRORS = {"#DIV/0!": -2146826281, "#N/A": -2146826246, "#REF!": -2146826265, "#VALUE!": -2146826273}
_OK, _CANCEL, _YES, _NO = 1, 2, 6, 7
BUTTON, PICTURE, TEXT_BOX = 8, 13, 17  # kinds of shape


class ComError(Exception):
    hresult = -2147352567


@cache
def _engine():
    """A private copy of xlwings._xlwindows, with pywin32 mocked out."""
    names = "pywintypes win32api win32con pythoncom win32com win32com.client win32gui win32process win32timezone"
    modules = {name: mock.MagicMock(__file__="") for name in [*names.split(), "xlwings._win32patch"]}
    modules["pywintypes"].configure_mock(com_error=ComError, error=OSError, TimeType=datetime)
    modules["win32timezone"].TimeZoneInfo.utc.return_value = UTC
    modules["win32con"].configure_mock(MB_OK=0, MB_OKCANCEL=1, MB_YESNOCANCEL=3, MB_YESNO=4)
    modules["win32con"].configure_mock(MB_ICONWARNING=48, MB_ICONINFORMATION=64)
    spec = importlib.util.spec_from_file_location("xlwings._mocked", Path(xlwings.__file__).with_name("_xlwindows.py"))
    engine = importlib.util.module_from_spec(spec)
    windows = {name: mock.MagicMock() for name in ("oledll", "windll", "PyDLL")}
    with mock.patch.dict(sys.modules, modules, PIL=None), mock.patch.multiple("ctypes", create=True, **windows):
        spec.loader.exec_module(engine)
    atexit.unregister(engine.cleanup)  # it would end stray Excel processes
    return engine


class Com:
    """Counts each use of a capitalised member, and fails those listed in `Excel.failing`."""

    def __getattribute__(self, name):
        if name[0].isupper():
            object.__getattribute__(self, "excel").count(name)
        return object.__getattribute__(self, name)

    def __setattr__(self, name, value):
        if name[0].isupper():
            self.excel.count(name)
        object.__setattr__(self, name, value)


@dataclass(frozen=True)
class Cell:
    value: str | float | bool | int | None = None  # an int is an error
    number_format: str = "General"
    formula: str = ""
    look: tuple = ()
    link: str | None = None
    struck: bool = False


def _stored(cell, results):
    formula = cell.value if cell.data_type == "f" else ""
    if formula:
        cell = results()[cell.parent.title][cell.coordinate]
    value = cell.value
    if isinstance(value, datetime | date | time | timedelta):
        value = to_excel(value, cell.parent.parent.epoch)
    if cell.data_type == "e":
        value = ERRORS[value]
    elif type(value) is int:
        value = float(value)
    elif value is None and formula:
        value = ""
    look = (cell.font.sz, cell.font.b, cell.fill.fgColor.rgb) if cell.has_style else ()
    link = cell.hyperlink.location if cell.hyperlink else None
    return Cell(value, cell.number_format, formula, look, link, bool(cell.font.strike))


def _typed(value, cell):
    """What a cell holds once it is given a value, which Excel reads as if typed."""
    cell = replace(cell, formula="")
    if not isinstance(value, str):
        return replace(cell, value=float(value))
    if value.startswith("'") or cell.number_format == "@" or not value:
        return replace(cell, value=value.removeprefix("'") or None)
    if value[0] in "=+":
        return replace(cell, value=ERRORS["#VALUE!"], formula=value)
    if re.fullmatch(r"-?\d+(\.\d+)?", value):
        return replace(cell, value=float(value))
    if clock := re.fullmatch(r"(\d+):(\d+)", value):
        return replace(cell, value=(int(clock[1]) * 60 + int(clock[2])) / 1440, number_format="h:mm")
    return replace(cell, value={"TRUE": True, "FALSE": False, **ERRORS}.get(value.upper(), value))


class Range(Com):
    def __init__(self, sheet, top, left, bottom, right):
        self.excel, self.sheet = sheet.excel, sheet
        self.rows, self.columns = range(top, bottom + 1), range(left, right + 1)

    Worksheet = property(lambda self: self.sheet)
    Count = property(lambda self: len(self.rows) * len(self.columns))
    Row = property(lambda self: self.rows[0])
    Column = property(lambda self: self.columns[0])
    Rows = property(lambda self: Items(self.excel, self.rows))
    Columns = property(lambda self: Items(self.excel, self.columns))
    ColumnWidth = property(lambda self: self.sheet.widths.get(self.columns[0], 8.43))
    RowHeight = property(lambda self: self.sheet.heights.get(self.rows[0]) or 15.0)
    Interior = property(lambda self: Interior(self.excel, self.sheet.cell(self.rows[0], self.columns[0])))
    Font = property(lambda self: Font(self.excel, [cell for line in self.places() for cell in line], self.sheet))
    Value2 = property(lambda self: self.block(lambda cell: cell.value))
    Formula = property(lambda self: self.block(lambda c: c.formula or ("" if c.value is None else str(c.value))))

    def __call__(self, row, column):
        return Range(self.sheet, row, column, row, column)

    def places(self):
        assert len(self.rows) * len(self.columns) <= 1_000_000, "Excel would take minutes over this many cells"
        return [[(row, column) for column in self.columns] for row in self.rows]

    def block(self, read):
        block = tuple(tuple(read(self.sheet.cell(*place)) for place in line) for line in self.places())
        return block[0][0] if len(self.rows) == len(self.columns) == 1 else block

    def dated(self, cell):
        if type(cell.value) is not float or not is_date_format(cell.number_format):
            return cell.value
        if self.excel.times_as_numbers and "ss" in cell.number_format:  # as in xlwings' issue 2105
            return cell.value
        if cell.value > 2_958_465:
            raise ComError("Overflow")
        epoch = datetime(1904, 1, 1) if self.sheet.book.date1904 else datetime(1899, 12, 30)
        return (epoch + timedelta(milliseconds=round(cell.value * 86_400_000))).replace(tzinfo=UTC)

    @property
    def Value(self):
        return self.block(self.dated)

    @Value.setter
    def Value(self, data):
        self.sheet.check_unprotected()
        data = data if isinstance(data, list) else [[data]]
        if len(data) > 1 and self.sheet.filtered.intersection(self.rows):
            data = [data[0]] * len(data)  # one of the ways in which an array goes astray under a filter
        for places, line in zip(self.places(), data, strict=True):
            for place, value in zip(places, line, strict=True):
                self.sheet.cells[place] = _typed(value, self.sheet.cell(*place))

    @property
    def NumberFormat(self):
        formats = {self.sheet.cell(*place).number_format for line in self.places() for place in line}
        return formats.pop() if len(formats) == 1 else None

    @NumberFormat.setter
    def NumberFormat(self, code):
        self.sheet.check_unprotected()
        for line in self.places():
            self.sheet.cells |= {place: replace(self.sheet.cell(*place), number_format=code) for place in line}

    Address = property(lambda self: self.address())

    def address(self):
        top, bottom = self.rows[0], self.rows[-1]
        left, right = get_column_letter(self.columns[0]), get_column_letter(self.columns[-1])
        if len(self.columns) == LAST_COLUMN:
            return f"${top}:${bottom}"
        if len(self.rows) == LAST_ROW:
            return f"${left}:${right}"
        return f"${left}${top}" + ("" if (top, left) == (bottom, right) else f":${right}${bottom}")

    def touches(self, area):
        left, top, right, bottom = range_boundaries(area)
        return top <= self.rows[-1] and bottom >= self.rows[0] and left <= self.columns[-1] and right >= self.columns[0]

    def merges(self):
        bounds = map(range_boundaries, filter(self.touches, self.sheet.merges))
        return [(top, left, bottom, right) for left, top, right, bottom in bounds]

    def merged(self):
        return (len(self.rows) == len(self.columns) == 1 or None) if self.merges() else False

    MergeCells = property(merged)

    @property
    def MergeArea(self):
        assert len(self.rows) == len(self.columns) == 1
        return Range(self.sheet, *self.merges()[0]) if self.merges() else self

    def Merge(self):
        self.sheet.merges.add(self.address().replace("$", ""))

    def UnMerge(self):
        self.sheet.check_unprotected()
        self.sheet.merges = {area for area in self.sheet.merges if not self.touches(area)}

    def set_break(self, kind):
        self.sheet.breaks = {*self.sheet.breaks, self.rows[0] - 1} if kind == -4135 else set()

    PageBreak = property(fset=set_break)

    def Clear(self):
        self.sheet.check_unprotected()
        self.sheet.merges = {area for area in self.sheet.merges if not self.touches(area)}
        inside = [(row, column) for row, column in self.sheet.cells if row in self.rows and column in self.columns]
        for place in inside:
            del self.sheet.cells[place]
        if len(self.rows) < LAST_ROW:  # these cells lose their columns' formats too
            self.sheet.cells |= {place: Cell() for line in self.places() for place in line}

    def Copy(self, Destination=None):
        if not Destination:
            clipboard.copy_text(f"{self.Value2}\r\n")
            return
        assert (len(self.rows), len(self.columns)) == (LAST_ROW, LAST_COLUMN)
        Destination.sheet.check_unprotected()
        for part in ("cells", "merges", "heights", "widths"):
            setattr(Destination.sheet, part, copy(getattr(self.sheet, part)))


class Interior(Com):
    def __init__(self, excel, cell):
        self.excel, self.rgb = excel, cell.look[2][2:] if cell.look else None

    ColorIndex = property(lambda self: 1 if self.rgb else -4142)
    Color = property(lambda self: float(int.from_bytes(bytes.fromhex(self.rgb), "little")))


class Font(Com):
    def __init__(self, excel, places, sheet):
        self.excel, self.struck = excel, {sheet.cell(*place).struck for place in places}

    Strikethrough = property(lambda self: any(self.struck) if len(self.struck) == 1 else None)


class Hyperlink(Com):
    def __init__(self, book, place):
        self.excel, self.book, self.place = book.excel, book, place

    Address = ""
    SubAddress = property(lambda self: self.place)

    def Follow(self):
        sheet = next(sheet for sheet in self.book.sheets if self.place.startswith(f"'{sheet.name}'!"))
        sheet.hidden = sheet.hidden and not self.book.has_macro("OpenHiddenSheet")


class Shape(Com):
    def __init__(self, sheet, kind):
        self.excel, self.sheet, self.kind = sheet.excel, sheet, kind

    Type = property(lambda self: self.kind)

    def Delete(self):
        self.sheet.shapes.remove(self)


class Pictures(Shape):
    def Delete(self):
        self.sheet.shapes = [shape for shape in self.sheet.shapes if shape.kind != PICTURE]


class Sheet(Com):
    def __init__(self, book, name):
        self.excel, self.book, self.name = book.excel, book, name
        self.cells, self.merges, self.heights, self.widths, self.column_formats = {}, set(), {}, {}, {}
        self.formatted_to = (1, 1)  # the row and column to which empty cells stretch the used range
        self.breaks, self.filtered, self.protected = set(), set(), False
        self.hidden, self.shapes = False, []

    def load(self, source, results):
        for row in source.iter_rows():
            for cell in row:
                if cell.value is not None or cell.has_style:
                    self.cells[cell.row, cell.column] = _stored(cell, results)
        self.hidden = source.sheet_state != "visible"
        self.merges = {str(area) for area in source.merged_cells.ranges}
        self.breaks = {page_break.id for page_break in source.row_breaks.brk}
        self.heights = {number: row.height for number, row in source.row_dimensions.items()}
        for column in source.column_dimensions.values():
            for number in range(column.min, column.max + 1):
                self.widths[number], self.column_formats[number] = column.width, column.number_format
        return self

    def cell(self, row, column):
        return self.cells.get((row, column)) or Cell(number_format=self.column_formats.get(column, "General"))

    def __getitem__(self, address):
        return self.cell(*range_boundaries(address)[1::-1]).value

    def __setitem__(self, address, value):
        """Type into a cell, as the referee would."""
        place = range_boundaries(address)[1::-1]
        self.cells[place] = _typed(value, self.cell(*place))

    def values(self):
        return {place: cell.value for place, cell in self.cells.items() if cell.value not in (None, "")}

    def check_unprotected(self):
        if self.protected:
            raise ComError("The cell is on a protected sheet")

    Name = property(lambda self: self.name, lambda self, name: setattr(self, "name", name))
    Visible = property(lambda self: 0 if self.hidden else -1, lambda self, shown: setattr(self, "hidden", not shown))
    Parent = property(lambda self: self.book)
    Index = property(lambda self: self.book.sheets.index(self) + 1)
    Cells = property(lambda self: Range(self, 1, 1, LAST_ROW, LAST_COLUMN))

    Shapes = property(lambda self: Items(self.excel, self.shapes))
    UsedRange = property(lambda self: self.used())

    def used(self):
        rows, columns = zip(*self.cells or [(1, 1)], strict=True)
        bottom, right = self.formatted_to
        return Range(self, min(rows), min(columns), max(*rows, bottom), max(*columns, right))

    def Range(self, address):
        left, top, right, bottom = range_boundaries(address)
        return Range(self, top, left or 1, bottom, right or LAST_COLUMN)

    def Evaluate(self, formula):
        left, top, right, bottom = range_boundaries(re.fullmatch(r"COUNTA\((.*)\)", formula)[1])
        return float(sum(top <= row <= bottom and left <= column <= right for row, column in self.values()))

    def Pictures(self):
        return Pictures(self, PICTURE)

    def Hyperlinks(self, number):
        return Hyperlink(self.book, [cell.link for _, cell in sorted(self.cells.items()) if cell.link][number - 1])

    def Activate(self):
        if not self.hidden:
            self.book.front = self.name

    def Copy(self, Before, After):
        twin = copy(self)
        twin.book = (Before or After).book
        twin.book.sheets.insert(twin.book.sheets.index(Before or After) + bool(After), twin)

    def Move(self, Before):
        self.book.sheets.remove(self)
        self.book.sheets.insert(self.book.sheets.index(Before), self)


class Items(Com):
    def __init__(self, excel, items):
        self.excel, self.items = excel, items

    Count = property(lambda self: len(self.items))

    def __call__(self, key):
        self.excel.count("Item")
        found = [item for number, item in enumerate(self.items, 1) if key in (number, item.name)]
        if not found:
            raise ComError("Invalid index")
        return found[0]

    def __iter__(self):
        for item in list(self.items):
            self.excel.count("Next")
            yield item

    def Add(self, Before):
        self.items.insert(self.items.index(Before), sheet := Sheet(Before.book, f"Sheet{len(self.items)}"))
        return sheet

    def Open(self, path, *options):
        self.items.append(Book(self.excel, Path(path)))
        return self.items[-1]


@lru_cache(maxsize=3)
def _loaded(data):
    # Redrawing the borders of merged cells would take openpyxl most of the time.
    with mock.patch.multiple(MergedCellRange, format=lambda self: None, _get_borders=lambda self: None):
        return openpyxl.load_workbook(BytesIO(data))


class Book(Com):
    def __init__(self, excel, path):
        self.excel, self.name, self.full_name, self.front = excel, path.name, str(path), None
        written = _loaded(path.read_bytes())
        self.date1904 = written.epoch.year == 1904
        results = cache(lambda: openpyxl.load_workbook(path, data_only=True))
        self.sheets = [Sheet(self, sheet.title).load(sheet, results) for sheet in written]
        self.macros = modules_of(path).get("Buttons", "") if path.suffix == ".xlsm" else ""
        for sheet in self.sheets:
            if self.macros and sheet.name in BUTTONS:
                sheet.shapes = [Shape(sheet, BUTTON) for _ in macros_on_buttons(path, sheet.name)]
        excel.opened.append(path)

    def has_macro(self, name):
        return f" {name}(" in self.macros

    def survey(self, most_cells):
        answers = []
        for sheet in self.sheets:
            used = sheet.used()
            values = used.block(used.dated) if len(used.rows) * len(used.columns) <= most_cells else None
            answers.append((sheet.name, 0 if sheet.hidden else -1, used.address(), used.merged(), values))
        return tuple(answers)

    Name = property(lambda self: self.name)
    FullName = property(lambda self: self.full_name)
    Date1904 = property(lambda self: self.date1904)
    Application = property(lambda self: self.excel)
    Worksheets = property(lambda self: Items(self.excel, self.sheets))

    def Activate(self):
        pass

    def SaveCopyAs(self, path):
        """The values alone."""
        with xlsxwriter.Workbook(path, {"in_memory": True, "strings_to_formulas": False}) as workbook:
            for sheet in self.sheets:
                target = workbook.add_worksheet(sheet.name)
                for (row, column), value in sheet.values().items():
                    target.write(row - 1, column - 1, value)

    def Close(self, SaveChanges):
        self.excel.books.remove(self)


class Excel(Com):
    """Excel with one file open. Nothing is ever saved; `excel["投票"]` is a sheet as it now stands."""

    Hwnd, ScreenUpdating, DisplayAlerts, Version = 1, True, True, "16.0"
    Workbooks = property(lambda self: Items(self, self.books))
    Selection = property(lambda self: self.selected)
    StatusBar = property(lambda self: self.statuses[-1], lambda self, text: self.statuses.append(text))

    def __init__(self, path):
        self.excel = self
        self.calls, self.failing, self.opened = 0, set(), []
        self.dialogs, self.agrees, self.times_as_numbers = [], True, False
        self.statuses, self.typing = [False], []  # all that the status bar has shown; what he will type when asked
        self.book = Book(self, Path(path))
        self.books = [self.book]
        self.selected = Range(self.book.sheets[0], 1, 2, 1, 2)

    def select(self, sheet, row):
        self.selected = Range(self[sheet], row, 2, row, 2)

    def InputBox(self, Prompt, Title):
        if len(Prompt) > 255:
            return ERRORS["#VALUE!"]
        self.dialogs.append(Prompt)
        return self.typing.pop(0) if self.typing else False

    def Run(self, macro, *arguments):
        file, name = re.fullmatch(r"'(.*)'!(\w+)", macro).groups()
        book = next(book for book in self.books if book.name == file.replace("''", "'"))
        if not book.has_macro(name):
            raise ComError("Cannot run the macro")
        if name == "SayStarting":
            return None
        with suppress(ComError):  # the macro gives nothing when it fails
            return book.survey(*arguments)

    def count(self, member):
        self.calls += 1
        if member in self.failing:
            raise ComError(member)

    def __getitem__(self, name):
        return next(sheet for sheet in self.book.sheets if sheet.name == name)

    def _message_box(self, window, text, title, style):
        self.dialogs.append(text)
        yes, no = {0: (_OK, _OK), 1: (_OK, _CANCEL), 3: (_YES, _NO), 4: (_YES, _NO)}[style & 7]
        return yes if self.agrees else no

    def _xlwings_book(self):
        _engine().win32api.MessageBox = self._message_box
        return xlwings.Book(impl=_engine().Book(self.book))

    def live(self):
        return LiveBook(self._xlwings_book())

    @contextmanager
    def calling(self):
        """Make this book the one that xlwings' Book.caller() finds."""
        self._xlwings_book().set_mock_caller()
        try:
            yield
        finally:
            del xlwings.Book._mock_caller

    def press(self, action):
        """Do what the action's button does, and give the number of calls that it made."""
        before = self.calls
        with self.calling():
            buttons.press(action)
        return self.calls - before
