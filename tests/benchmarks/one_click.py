"""One click in a fresh process, for speed.py: prints its CPU seconds, less the stand-in's own, and its calls.

Usage: python one_click.py WORKBOOK ACTION
"""

import gc
import sys
import time
from pathlib import Path

from fengyun.macros import buttons

buttons.import_xlwings()
start_up = time.process_time()
assert not {"pandas", "numpy"} & set(sys.modules)

sys.path.insert(0, str(Path(__file__).parents[1]))
from support import excel as stand_in  # noqa: E402

excel = stand_in.Excel(sys.argv[1])
excel.live()  # loads xlwings' Windows engine over a mock of pywin32
for module in [name for name in sys.modules if name.startswith("xlsxwriter")]:
    del sys.modules[module]  # a click that needs it pays for its import
gc.freeze()  # the stand-in's objects would slow each collection
in_excel = 0.0


def timed(method):
    def run(*arguments):
        global in_excel
        before = time.process_time()
        answer = method(*arguments)
        gc.freeze()
        in_excel += time.process_time() - before
        return answer

    return run


stand_in.Book.__init__, stand_in.Book.survey = timed(stand_in.Book.__init__), timed(stand_in.Book.survey)
excel["首页"]["A4"] = "正在计算……"  # as the macro does
began = time.process_time()
calls = excel.press(sys.argv[2])
print(start_up + time.process_time() - began - in_excel, calls)
