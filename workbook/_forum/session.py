"""The referee's login at one board. It is kept in his own settings folder, and asking who he is needs no network."""

import json
import tempfile
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from pathlib import Path

from platformdirs import user_config_path

from .addresses import Section
from .board_errors import SessionExpired, Unreachable
from .connection import Connection, Fetched

_DAY = timedelta(days=1, minutes=1)  # since a mark is made before its request leaves


@dataclass(frozen=True)
class Account:
    name: str
    uid: int


class Session:
    """Cheap to make, and holds nothing open."""

    def __init__(self, section: Section) -> None:
        self.section = section
        folder = user_config_path("fengyun", appauthor=False, roaming=True) / "boards"
        self._file = folder / f"{sha256(section.root.encode()).hexdigest()[:32]}.json"
        try:
            kept = json.loads(self._file.read_text("utf-8"))
            cookies, account = dict(kept["cookies"]), kept["account"] and Account(**kept["account"])
            barred = kept["barred"] and datetime.fromisoformat(kept["barred"])
        except (OSError, ValueError, TypeError, KeyError):
            cookies, account, barred = {}, None, None
        self.lock_file = self._file.with_suffix(".lock")  # held by whoever is sending
        self.barred_until: datetime | None = barred  # the board refuses his private messages until then
        self.account: Account | None = account  # whether the board still honours it shows only on use
        self.connection = Connection(section.root, cookies)
        self._login = {(name, value) for name, value in cookies.items() if name.endswith("auth")}

    def save(self) -> None:
        """Reading never saves, so that a reader in another thread undoes no login, challenge or logout."""
        kept = {"cookies": self.connection.cookies, "account": self.account and vars(self.account)}
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=self._file.parent, delete=False) as draft:  # made with mode 0600
            json.dump(kept | {"barred": self.barred_until}, draft, default=str)
        Path(draft.name).replace(self._file)

    def bar(self, refused_at: datetime, last_sent: datetime | None) -> None:
        """The limit lifts a day after the messages that reached it. If none is known, they may be as late as now."""
        reached = last_sent if last_sent and refused_at < last_sent + _DAY else refused_at
        self.barred_until = reached + _DAY
        self.save()

    def log_out(self) -> None:
        self._file.unlink(missing_ok=True)
        self.account = None
        self.connection.cookies.clear()

    def page(self, address: str) -> Fetched:
        """A page as the board shows it to this member."""
        if not self.account:
            raise SessionExpired(f"还没有登录 {self.section.host}，请先登录论坛。")
        page = self.connection.get(address)
        if page.reader is None:
            raise Unreachable("论坛给的不是它平常的页面，可能需要在浏览器里验证")
        if page.reader != self.account.uid:
            if Session(self.section).connection.cookies.items() & self._login:  # and he has not logged in again since
                self.log_out()
            raise SessionExpired(f"在 {self.section.host} 的登录已经过期，请重新登录论坛。")
        if "</html>" not in page.text.lower():
            raise Unreachable("页面只传来了一半")
        return page
