"""A workbook of format 3 must open whole in every later version.

The game has house rules, was played on the stand-in board, and had a step undone. Its sign-ups quote 杜甫.
"""

from datetime import datetime

from fengyun import workbook
from fengyun.workbook._journal.entries import Delivery
from fengyun.workbook._situation.situation import read_situation
from fengyun.workbook._storage.file_book import FileBook
from support.saved_formats import rounds, saved_in, written

NOW = datetime(2026, 1, 6, 21, 10)
(SAVED,) = saved_in(3)


def test_it_gives_the_same_game_and_remembers_the_board(tmp_path):
    path = written(SAVED, tmp_path / "saved.xlsx")
    assert rounds(workbook.recompute(path, now=NOW)) == SAVED["rounds"]
    game = read_situation(FileBook(path), NOW)
    assert not game.alarms
    assert [item.id for item in game.due] == SAVED["due"]
    assert all(mark.link for mark in game.mail.log.marks)
    assert game.reading.journal.deliveries[SAVED["due"][0], ""].state == Delivery.HELD
    assert [message.author for proposal in game.proposals for message in proposal.messages] == ["云中鹤"]
