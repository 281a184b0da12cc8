import pytest

from fengyun.engine._model import names
from fengyun.engine._model.names import NameBook


def test_an_unknown_name_is_compared_with_a_few_players_however_many_play(monkeypatch):
    compared, likeness = [], names._likeness
    monkeypatch.setattr(names, "_likeness", lambda *pair: compared.append(pair) or likeness(*pair))
    book = NameBook([*(f"青山{chr(0x4E00 + 7 * n)}" for n in range(499)), "青山客"])
    assert book.suggest("青衫客")[0] == "青山客"
    assert len(compared) <= 20


@pytest.mark.parametrize(
    ("typed", "parts"),
    [("甲和乙", ["甲", "乙"]), ("A,B、甲", ["A,B", "甲"]), ("1.甲 2.乙", ["甲", "乙"]), ("甲 丙", ["甲 丙"])],
)
def test_a_cell_splits_only_where_no_name_is_broken(typed, parts):
    assert NameBook(["甲", "乙", "A,B"]).split(typed) == parts
