"""Going back sends nothing twice and loses no private message."""

from datetime import datetime

import pytest

from fengyun.workbook import _actions
from fengyun.workbook._actions import going_back
from fengyun.workbook._journal.entries import InboxRead, SignedUp
from fengyun.workbook._sheets.grid import Edit
from fengyun.workbook._storage.kept_states import History
from support import acting
from support.board import board as board
from support.online import Online
from support.outbox import FIRST_VOTE


class Keeping(Online):
    def keep(self, label, sheets):
        History(self.path).add(label, sheets)

    def run(self, action, *arguments):
        return acting.run(self, lambda game: action(game, *arguments), self.now)


WAYS_BACK = pytest.mark.parametrize("way", [(going_back.undo,), (going_back.restore, "1")], ids=["undo", "restore"])


@WAYS_BACK
def test_what_the_program_sent_is_not_sent_again(board, tmp_path, way):
    referee = Keeping(board, tmp_path, 投票=FIRST_VOTE).close()
    assert referee.send().done
    posted, marks = (referee.titles, len(board.messages)), referee.game.mail.log.marks
    assert "发出" in next(History(referee.path).states()).label.title
    while referee.run(*way).done:
        assert referee.game.mail.log.marks == marks
    assert not referee.game.verdict.closed_rounds
    referee.close().send()
    assert (referee.titles, len(board.messages)) == posted and referee.rows("进程")[0]["结果帖时间"]


@WAYS_BACK
def test_a_message_whose_row_is_taken_back_is_offered_again_without_the_board(board, tmp_path, way):
    referee = Keeping(board, tmp_path, now=datetime(2026, 1, 6, 10, 30))
    referee.run(_actions.recompute)
    board.write("壬", "哨子", "托票 辛")
    referee.at(datetime(2026, 1, 6, 10, 32)).do(_actions.read_inbox)
    assert referee.rows("投票") and referee.run(*way).done and not referee.rows("投票")
    (proposal,) = referee.game.proposals
    assert proposal.messages[0].text == "托票 辛" and referee.game.reading.journal.of(InboxRead)


def test_a_message_that_an_older_copy_lacks_comes_back_with_the_restore(board, tmp_path):
    referee = Keeping(board, tmp_path, now=datetime(2026, 1, 6, 10, 30))
    older = referee.sheets
    board.write("壬", "哨子", "托票 辛")
    referee.at(datetime(2026, 1, 6, 10, 32)).do(_actions.read_inbox, agrees=False)
    referee.sheets = older
    referee.path.with_name(f"{referee.path.name}.存档.json").unlink()  # as when a real file has taken it in
    assert not referee.game.proposals and not referee.send().done and not referee.titles
    assert referee.run(going_back.recover).done and referee.game.proposals


def test_the_uid_of_a_sign_up_goes_with_its_row(board, tmp_path):
    referee = Keeping(board, tmp_path)
    referee.run(_actions.outcome.applied, [Edit("报道", 3, 1, "甲")], [SignedUp(1, {"甲": "7"})])
    assert referee.run(going_back.undo).done and not referee.game.reading.journal.of(SignedUp)
