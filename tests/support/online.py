"""A referee who is logged in to the stand-in board."""

from datetime import datetime
from functools import partial

from fengyun.workbook import _actions
from fengyun.workbook._actions.attendant import Attendant
from fengyun.workbook._situation.situation import read_situation
from support.board import RIGHT
from support.outbox import Referee

PLAYERS = "甲乙丙丁戊己庚辛壬癸"
EVE = datetime(2026, 1, 5, 20, 0)


class Watching(Attendant):
    """He waits on the board's clock, answers each captcha, and makes the choices that he was given."""

    def __init__(self, board, choices=(), stops_after=None):
        self.board, self.choices, self.stops_after = board, list(choices), stops_after
        self.told, self.asked = [], []

    def tell(self, progress):
        self.told.append(progress)

    def ask(self, prompt):
        self.asked.append(prompt)
        if not prompt.choices:
            return RIGHT.picture if prompt.picture else RIGHT.question
        return prompt.choices[self.choices.pop(0)] if self.choices else ""

    def stops_within(self, seconds):
        self.board.advance(seconds)
        return self.stops_after is not None and len(self.board.messages) >= self.stops_after


class Online(Referee):
    def __init__(self, board, folder, **options):
        super().__init__(settings={"论坛版块": board.address, **options.pop("settings", {})}, **options)
        self.board, self.path, self.questions = board, folder / "局.xlsx", []
        self.path.touch()
        board.now = self.now.replace(tzinfo=board.zone)
        for name in PLAYERS:
            board.join(name)
        board.session()

    @property
    def game(self):
        return read_situation(self, self.now)

    def do(self, action, attendant=None, agrees=True, **options):
        action = partial(action, attendant=attendant or Watching(self.board), **options)
        return _actions.perform(self, action, lambda question: self.questions.append(question) or agrees, self.now)

    def send(self, attendant=None, **options):
        return self.do(_actions.send, attendant, **options)

    def at(self, now):
        self.now, self.board.now = now, now.replace(tzinfo=self.board.zone)
        return self

    @property
    def titles(self):
        return [thread.title for thread in self.board.threads.values()]
