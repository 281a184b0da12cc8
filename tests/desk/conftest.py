import shutil
from pathlib import Path

import pytest

from fengyun.macros._desk import folders, recent_games
from fengyun.workbook._actions.creating import create
from support.browser import chromium
from support.desk import Referee, served
from support.games import EVENING, SEVEN, sheets_of

TWO_ROUNDS = """轮次,截止时间,每人票数,票出人数,联杀帖
1,2026-01-06 21:00:00,1,1,1
2,2026-01-07 21:00:00,1,1,1"""


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test touches the real list of recent games, or the real Documents."""
    monkeypatch.setattr(recent_games, "_list_file", lambda: tmp_path / "settings" / "recent.json")
    monkeypatch.setattr(folders, "games_folder", lambda: tmp_path / "风云")


@pytest.fixture(scope="session")
def game_of_seven(tmp_path_factory):
    path = tmp_path_factory.mktemp("seven") / "第 33 届.xlsx"
    create(path, sheets_of(名单=SEVEN.replace("丁", "青衫客").replace("戊", "长亭柳"), 进程=TWO_ROUNDS))
    return path


@pytest.fixture
def path(tmp_path, game_of_seven):
    """A game of seven, dealt, with nothing entered yet."""
    return Path(shutil.copy(game_of_seven, tmp_path))


@pytest.fixture
def desk():
    with served(EVENING) as desk:
        yield desk


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("chromium")) as driver:
        yield driver


@pytest.fixture
def referee(browser, desk):
    referee = Referee(browser)
    referee.script_errors()
    yield referee
    errors = [error for error in referee.script_errors() if "net::ERR_" not in error]
    browser.get("about:blank")
    assert errors == []


@pytest.fixture
def at_the_game(referee, desk, path):
    referee.browser.get(f"{desk.address}{desk.open(path).id}/")
    referee.sees("还有", ".state")
    return referee
