from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings

from fengyun.macros._desk import recent_games
from fengyun.workbook._forum import session
from fengyun.workbook._storage import clipboard

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _empty_clipboard(monkeypatch):
    """No import reads what happens to be on this machine's clipboard."""
    monkeypatch.setattr(clipboard, "read_clipboard", clipboard.Copied)


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path_factory):
    """No test touches the logins or the recent games that are kept on this machine."""
    folder = tmp_path_factory.getbasetemp() / "settings" / uuid4().hex
    monkeypatch.setattr(session, "user_config_path", lambda *_, **__: folder)
    monkeypatch.setattr(recent_games, "user_config_path", lambda *_, **__: folder)
