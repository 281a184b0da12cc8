"""An action that waits on the board, as the page sees it: its progress, its questions, and the way to stop it."""

import threading
from base64 import b64encode
from queue import Empty, SimpleQueue
from secrets import token_hex

from ...workbook._actions.attendant import Attendant, Prompt

_PATIENCE = 300  # seconds; a captcha is stale by then


class OnThePage(Attendant):
    shows_messages = True

    def __init__(self) -> None:
        self.progress, self.stoppable = "", False
        self.asking: dict[str, object] | None = None  # as the page is to show it
        self._answers: dict[str, SimpleQueue[str]] = {}  # by the prompt's id, so that a late answer fits no other
        self._stop = threading.Event()

    def tell(self, progress: str) -> None:
        self.progress = progress

    def ask(self, prompt: Prompt) -> str:
        id = token_hex(8)
        picture = f"data:{prompt.picture_type};base64,{b64encode(prompt.picture).decode()}" if prompt.picture else ""
        self._answers = {id: (answers := SimpleQueue[str]())}
        self.asking = {"id": id, "text": prompt.text, "choices": prompt.choices, "picture": picture}
        try:
            return answers.get(timeout=_PATIENCE)
        except Empty:
            return ""
        finally:
            self.asking = None

    def answer(self, id: str, typed: str) -> None:
        if answers := self._answers.get(id):
            answers.put(typed)

    def stops_within(self, seconds: float) -> bool:
        self.stoppable = True
        return self._stop.wait(seconds)

    def stop(self) -> None:
        self._stop.set()

    def finish(self) -> None:
        self.progress, self.stoppable = "", False
        self._stop.clear()
