"""Lists what the installer unpacks, which is all that it may later remove: `manifest.py PAYLOAD LIST`."""

import sys
from collections.abc import Iterator
from pathlib import Path


def entries(folder: Path, prefix: str = "") -> Iterator[str]:
    """A folder ends in a backslash, and follows what it holds. Its bytecode is one entry, since NSIS reads slowly."""
    if folder.name == "__pycache__":
        yield f"{prefix}*.pyc"
        return
    for path in sorted(folder.iterdir()):
        if path.is_dir():
            yield from entries(path, f"{prefix}{path.name}\\")
            yield f"{prefix}{path.name}\\"
        else:
            yield f"{prefix}{path.name}"


if __name__ == "__main__":
    lines = "".join(f"{entry}\n" for entry in entries(Path(sys.argv[1])))
    Path(sys.argv[2]).write_text(lines, "ascii", newline="\r\n")
