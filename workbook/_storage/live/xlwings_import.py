"""Importing xlwings for a click: quickly, and with no harm to other programs."""

import atexit
import sys
from types import ModuleType

# xlwings imports each of these if it can, which takes most of a second. No click uses them.
_UNUSED = ("pandas", "numpy", "matplotlib", "plotly", "polars", "PIL")


def import_xlwings() -> ModuleType:
    kept_out = [name for name in _UNUSED if name not in sys.modules]
    for name in kept_out:
        sys.modules[name] = None  # type: ignore[assignment]  # an import of it now fails
    try:
        import xlwings
    finally:
        for name in kept_out:
            del sys.modules[name]
    if windows := sys.modules.get("xlwings._xlwindows"):
        # At exit it would kill every Excel that has no window, whoever started it and whatever it has not saved.
        atexit.unregister(windows.cleanup)
    return sys.modules[xlwings.__name__]
