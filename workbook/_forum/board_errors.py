"""Every way in which the board does not do what was asked. Each message is a sentence for the referee."""

from .._errors import UnusableError


class BoardError(UnusableError):
    """All but `Held` and `Unknown` are `NotSent`."""


class Held(BoardError):
    """The board has the post, and shows it to nobody until a moderator passes it."""


class Unknown(BoardError):
    """The request may have been carried out. Look on the board before making it again."""


class NotSent(BoardError):
    """Surely nothing has changed on the board."""


class Unreachable(NotSent):
    def __init__(self, cause: str, status: int = 0) -> None:
        super().__init__(f"{cause}。")
        self.cause, self.status = cause, status


class SessionExpired(NotSent):
    """Or there never was a login."""


class Refused(NotSent):
    """The message has the board's words."""


class DailyLimit(Refused):
    """The account has had too many conversations or messages within 24 hours."""


class TooFast(NotSent):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"发得太快了，论坛要求再等 {seconds} 秒。")
        self.seconds = seconds


class Puzzle(NotSent):
    """A check that is neither a picture nor a question, so that only a browser can show it."""


class Challenge(NotSent):
    """Show the picture, the question or both, and make the same call again with the referee's `Answer`."""

    def __init__(self, picture: bytes, picture_type: str, question: str, again: bool) -> None:
        super().__init__("验证没有通过，请再填一次。" if again else "论坛要求验证，请填写。")
        self.picture, self.picture_type, self.question, self.again = picture, picture_type, question, again
