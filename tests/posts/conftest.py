import pytest

from fengyun.workbook._storage import clipboard


@pytest.fixture(autouse=True)
def copied(monkeypatch):
    """What was put on the clipboard, in place of this machine's own."""
    texts = []
    monkeypatch.setattr(clipboard, "copy_text", texts.append)
    return texts
