"""Whoever watches an action that waits on the board. Each front end has its own way to show and to ask."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from .._errors import UnusableError
from .._forum.board_errors import Challenge

if TYPE_CHECKING:
    from .._forum.board_forms import Answer

T = TypeVar("T")


class Prompt(NamedTuple):
    """What only a person can answer, so that no -y answers it. With no choices, he types the answer."""

    text: str
    choices: tuple[str, ...] = ()  # two, or none
    picture: bytes = b""
    picture_type: str = ""


class Attendant:
    """This one is nobody: it shows nothing, answers nothing and never stops."""

    shows_messages = False  # it keeps players' messages in view, so they need not be put to him one by one

    def tell(self, progress: str) -> None:
        """What is being done now."""

    def ask(self, prompt: Prompt) -> str:
        """What he typed or chose, or nothing if he gave up."""
        return ""

    def stops_within(self, seconds: float) -> bool:
        """Wait that long, unless he asks to stop."""
        time.sleep(seconds)
        return False


NOBODY = Attendant()


def past_challenges(attendant: Attendant, submit: "Callable[[Answer | None], T]") -> T:
    """Submit a form, putting to the referee each captcha and question that the board answers with."""
    from .._forum.board_forms import Answer

    def answer_to(text: str, picture: bytes = b"", kind: str = "") -> str:
        if typed := attendant.ask(Prompt(text, (), picture, kind)).strip():
            return typed
        raise UnusableError("论坛要求验证，没有人填写。可以在看板上再试，或者复制后自己发。")

    answer = None
    while True:
        try:
            return submit(answer)
        except Challenge as asked:
            seen = answer_to(f"{asked}图里的字是：", asked.picture, asked.picture_type) if asked.picture else ""
            answer = Answer(seen, asked.question and answer_to(f"{asked}{asked.question}"))
