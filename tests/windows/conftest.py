"""These tests need the installer that FENGYUN_INSTALLER names, and Wine. `.ci/windows` sees to both."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from buttons.test_click import screen
from windows.wine import Wine


@pytest.fixture(scope="session")
def installer():
    if not (path := os.environ.get("FENGYUN_INSTALLER")):
        pytest.skip("run by .ci/windows")
    return Path(path).resolve()


@pytest.fixture(scope="session")
def wine(installer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wine")
    with screen() as environment:
        wine = Wine(folder, environment["DISPLAY"], installer)
        try:
            wine.boot()
            with wine.started("notepad"):  # Wine closes its desktop, clipboard and all, with the last program
                wine.install()
                wine.call("type_library:register")
                wine.call("desktop:note_what_is_opened", wine.notes)
                yield wine
        finally:
            wine.shut_down()
    shutil.rmtree(folder, ignore_errors=True)  # most of a gigabyte


@pytest.fixture(scope="module")
def windows(wine):
    """A Windows with the program installed. A test that damages it installs it again."""
    if not wine.python.exists():
        wine.install()
    return wine


@pytest.fixture
def folder(windows):
    """An empty folder for games, in the user's Documents."""
    return Path(tempfile.mkdtemp(prefix="风云 第33届 ", dir=windows.user / "Documents"))


@pytest.fixture
def demo(windows, folder):
    if not (made := windows.drive / "示例.xlsm").exists():
        windows.fengyun("demo", made)
    return Path(shutil.copy(made, folder))
