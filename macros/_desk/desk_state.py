"""What one running desk knows: its key, the games that it has opened, and whether any page still shows them."""

import threading
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ...workbook._errors import UnusableError
from ...workbook._storage.file_book import FileBook
from .backlog import Backlog
from .open_game import OpenGame
from .recent_games import remember

# In seconds, counted tick by tick, so that the time which the computer spends asleep does not count.
LINGERS = 300  # after the last page has said that it is closing
SILENCE = 3600  # after which a page counts as closed; a browser may put one to sleep, or crash


class Desk:
    def __init__(self, port: int, key: str, now: datetime | None = None) -> None:
        self.port, self.key, self.now = port, key, now
        self.games: dict[str, OpenGame] = {}
        self.backlogs: dict[str, Backlog] = {}
        self.stopping = threading.Event()
        self._ticks = self._last_request = self._minute = 0
        self._pages: dict[str, int] = {}  # the tick at which each was last heard
        self._closed: set[str] = set()

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.port}/{self.key}/"

    def open(self, path: Path) -> OpenGame:
        """Raises UnusableError for a file that is no workbook of a game."""
        FileBook(path).read()
        game = OpenGame(path.resolve(), self.now)
        remember(game.path)
        return self.add(game)

    def add(self, game: OpenGame) -> OpenGame:
        if game.id not in self.games:
            self.games[game.id], self.backlogs[game.id] = game, Backlog(game)
        return self.games[game.id]

    def write_backlogs(self) -> None:
        for backlog in list(self.backlogs.values()):
            with suppress(UnusableError, OSError):  # the jobs stay on disk, and on the page
                backlog.write()

    def heard(self, page: str = "") -> None:
        self._last_request = self._ticks
        if page and page not in self._closed:  # its last pulse may arrive after its goodbye
            self._pages[page] = self._ticks

    def closed(self, page: str) -> None:
        self._closed.add(page)
        self._pages.pop(page, None)

    def tick(self) -> None:
        self._ticks += 1
        any_open = any(self._ticks - heard < SILENCE for heard in list(self._pages.values()))
        if any_open and (minute := int(time.time() // 60)) != self._minute:
            self._minute = minute
            for game in list(self.games.values()):
                threading.Thread(target=game.mind_the_deadline, daemon=True).start()
                threading.Thread(target=game.mind_the_inbox, daemon=True).start()
        if not any_open and self._ticks - self._last_request >= LINGERS:
            self.stopping.set()
