"""Thin triggers: the VBA source, the button handlers and the command line."""

import atexit
import gc

# Nearly all that a click or a command allocates lives until it ends. Searching that for garbage, as often as Python
# does by default and once more at exit, would take a tenth of its time.
gc.set_threshold(100_000)
atexit.register(gc.freeze)
