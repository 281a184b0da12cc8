"""The one exception that callers see."""


class UnusableError(Exception):
    """The call or the file cannot be used. The message is one line of Chinese, with the remedy."""
