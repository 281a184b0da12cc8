import pytest
from hypothesis import HealthCheck, settings

from fengyun.workbook._storage import clipboard

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _empty_clipboard(monkeypatch):
    """No import reads what happens to be on this machine's clipboard."""
    monkeypatch.setattr(clipboard, "read_clipboard", clipboard.Copied)
