"""Each action on a book, as its button runs it: `resolve(book, confirm, now)`. `confirm` gets a question's text."""

from functools import partial

from fengyun.workbook import _actions
from fengyun.workbook._actions import entering


def run(book, action, now=None, confirm=lambda _: True):
    return _actions.perform(book, action, lambda question: confirm(str(question)), now, shows_refusals=True)


def _plain(action):
    return lambda book, now=None, *more, **named: run(book, lambda before: action(before, *more, **named), now)


def _asking(action):
    def asking(book, confirm, now=None, *more, **named):
        return run(book, lambda before: action(before, *more, **named), now, confirm)

    return asking


check, recompute, draw = map(_plain, (_actions.check, _actions.recompute, _actions.draw))
import_ballots, import_sign_ups = _plain(_actions.import_ballots), _plain(_actions.import_sign_ups)
import_either, export_review = _plain(_actions.import_either), _plain(_actions.export_review)
copy_next_post, undo_sent = _plain(_actions.copy_next_post), _plain(_actions.undo_sent)
resolve, reopen, take_step = map(_asking, (_actions.read_and_resolve, _actions.reopen, _actions.take_step))
adjust_schedule, acknowledge = _asking(_actions.adjust_schedule), _asking(_actions.acknowledge)
accept_ruling, resolve_again = _asking(_actions.accept_ruling), _asking(_actions.resolve_again)


def mark_sent(book, id, now=None, undo=False):
    return run(book, lambda situation: _actions.mark_sent(situation, id, undo=undo), now)


def merge(book, other, confirm, now=None):
    return run(book, partial(_actions.merge, other_path=other), now, confirm)


def preview(book, now=None):
    return _actions.preview(_actions.follow(book, now))


def enter(book, sheet, typed, confirm, now=None):
    return run(book, partial(entering.enter, sheet=sheet, typed=typed), now, confirm)


def amend(book, sheet, mark, typed, confirm, now=None):
    return run(book, partial(entering.amend, sheet=sheet, mark=mark, typed=typed), now, confirm)


def remove(book, sheet, mark, confirm, now=None):
    return run(book, partial(entering.remove, sheet=sheet, mark=mark), now, confirm)


def add_players(book, text, now=None):
    return run(book, partial(_actions.add_players, text=text), now)
