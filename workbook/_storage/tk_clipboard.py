"""A stand-in for xclip, run as a script: prints the clipboard in the form named, or else copies standard input.

Exits with 1 if the clipboard lacks that form, and with 2 if there is no clipboard.
"""

import os
import re
import sys
from contextlib import suppress


def _main(form: str | None) -> int:
    try:
        import tkinter

        window = tkinter.Tk()
    except Exception:  # no Tk, or no display
        return 2
    window.withdraw()
    with suppress(tkinter.TclError):
        if form:
            content = window.clipboard_get(type=form)
            in_hex = re.fullmatch(r"(?:0x[0-9a-f]{1,2}\s*)++", content)  # how Tk gives a form that it does not know
            data = bytes(int(byte, 16) for byte in content.split()) if in_hex else content.encode("utf-8", "replace")
            sys.stdout.buffer.write(data)
            return 0
        window.clipboard_clear()
        window.clipboard_append(sys.stdin.buffer.read().decode())
        ours = window.clipboard_get()
        window.winfo_pointerxy()  # a round trip, after which the X server knows the new owner
        # Under X the owner serves the text, so a child stays until something else is copied.
        if sys.platform != "win32":
            if os.fork():
                os._exit(0)
            os.setsid()
        while window.clipboard_get() == ours:
            window.after(1000, window.quit)
            window.mainloop()
    return 1


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1] if sys.argv[1:] else None))
