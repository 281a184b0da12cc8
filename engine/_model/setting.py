"""What a setting is. Its parser, its dropdown, its what-if and its row in the docs all follow from this."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import time, timedelta
from enum import Enum, StrEnum, auto
from typing import Any, Generic, Self, TypeVar, overload

T = TypeVar("T")
Option = TypeVar("Option", bound=StrEnum)


class ValueType(Enum):
    TEXT = auto()
    COUNT = auto()
    PERCENT = auto()
    FLOOR = auto()
    CLOCK = auto()
    MOMENT = auto()
    SPAN = auto()
    ZONE = auto()
    SWITCH = auto()
    CHOICE = auto()


@dataclass(eq=False)
class Setting(Generic[T]):
    """An attribute of `Rules`: `Rules.repeat` is the setting, and `rules.repeat` is its value in one game."""

    group: str
    type: ValueType
    name: str
    help: str  # for the referee, on the sheet
    meaning: str  # for docs/rules.md
    default: str | int = ""  # as it would be typed; it serves where the row is blank or missing
    fallback: Any = None  # the value when there is neither an entry nor a default
    required: bool = False  # a blank is an error, and the fallback only lets the reading go on
    unit: str = ""
    public: bool = True  # a rule of the game: the opening post gives it, and 存档 guards it
    what_if: bool = False  # where the rulebook is silent on it, each round is tried with its other choices
    since: int = 1  # the format that brought it, for a rule with no default
    choices: tuple[Any, ...] = ()
    # Its sentence in the opening post, or one for each choice. {} is its value, and {托票截止} another setting's.
    says: str | tuple[str, ...] = ""
    applies: Callable[[Any], object] = lambda rules: True  # where other rules leave it idle, it goes unsaid

    def __post_init__(self) -> None:
        sentences = self.says if self.choices else (self.says,)
        if self.public and (not any(sentences) or len(sentences) != (len(self.choices) or 1)):
            raise TypeError(f"the public rule {self.name} needs its sentence, or one for each choice")

    def __set_name__(self, owner: object, attribute: str) -> None:
        self.attribute = attribute

    @overload
    def __get__(self, rules: None, owner: object) -> Self: ...
    @overload
    def __get__(self, rules: object, owner: object) -> T: ...
    def __get__(self, rules: object, owner: object) -> Any:
        return self  # an instance of Rules has the value in its own dictionary, so it never comes here

    @property
    def needs_row(self) -> bool:
        """Without its row a rule would be switched off unnoticed. An older workbook cannot have a newer one."""
        return self.public and self.default == "" and self.since == 1

    @property
    def step(self) -> timedelta:
        """What one stands for in a span."""
        return timedelta(minutes=1) if self.unit == "分钟" else timedelta(hours=1)

    def shown(self, value: object) -> str:
        if isinstance(value, bool):
            value = "是" if value else "否"
        elif isinstance(value, time):
            value = value.isoformat("seconds" if value.second else "minutes")
        elif isinstance(value, timedelta):
            value = value // self.step
        elif self.type is ValueType.PERCENT:
            value = f"{value}%"
        return f"{value} {self.unit}".strip()


@dataclass(frozen=True)
class Group:
    """Declares the settings of one 类别. Each method takes a name, then fields of Setting."""

    name: str
    public: bool = True

    def of(self, type: ValueType, name: str, **fields: Any) -> Setting[Any]:
        return Setting(self.name, type, name, **{"public": self.public, **fields})

    def text(self, name: str, fallback: str = "", **fields: Any) -> Setting[str]:
        return self.of(ValueType.TEXT, name, fallback=fallback, **fields)

    def limit(self, name: str, type: ValueType = ValueType.COUNT, **fields: Any) -> Setting[int | None]:
        return self.of(type, name, **fields)

    def count(self, name: str, *, default: int, **fields: Any) -> Setting[int]:
        return self.of(ValueType.COUNT, name, default=default, fallback=default, **fields)

    def clock(self, name: str, **fields: Any) -> Setting[time | None]:
        return self.of(ValueType.CLOCK, name, **fields)

    def span(self, name: str, **fields: Any) -> Setting[timedelta | None]:
        return self.of(ValueType.SPAN, name, **fields)

    def switch(self, name: str, **fields: Any) -> Setting[bool]:
        return self.of(ValueType.SWITCH, name, fallback=False, choices=(True, False), **fields)

    def choice(self, options: Iterable[Option], name: str, **fields: Any) -> Setting[Option]:
        choices = tuple(options)
        return self.of(ValueType.CHOICE, name, fallback=choices[0], required=True, choices=choices, **fields)
