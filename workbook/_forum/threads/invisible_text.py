"""Text of a saved post that a reader of the page does not count: struck out, white on white, tiny or transparent."""

from __future__ import annotations

import re
from itertools import islice
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bs4 import Tag

_VANISHING = re.compile(
    r"display:none|visibility:(?:hidden|collapse)|opacity:0?(?:\.0\d*)?(?![\d.])"
    r"|font-size:(?:0(?![\d.])|[0-4](?:\.\d+)?p[xt])"
)
_STRIKES = ("strike", "s", "del")
_LINE = re.compile(r"text-decoration(?:-line)?:[^;]*line-through")
_CLASS = re.compile(r"\.([\w-]{1,60})(?: td)?\s*(?:,|$)")
_WHITES = "white snow ivory whitesmoke ghostwhite floralwhite azure mintcream seashell aliceblue honeydew lightcyan"
_NAMED = {"black": "#000", **dict.fromkeys(_WHITES.split(), "#fff")}
_ALIKE = 32  # of 255, in each of red, green and blue
_NEAREST = 12  # enclosing tags that may give the background


def struck_tags(root: Tag) -> list[Tag]:
    """A line through a table's row goes through each of its cells."""
    tags = [tag for tag in root.select("strike, s, del, [style]") if tag.name in _STRIKES or _LINE.search(_style(tag))]
    return [each for tag in tags for each in tag.find_all(("td", "th"), recursive=False) or [tag]]


def strike_by_class(page: Tag) -> None:
    """A saved table may draw its lines from its own style sheet. They go into the tags, as a copy has them."""
    rules = (rule.rpartition("{") for sheet in page.find_all("style") for rule in sheet.get_text().split("}"))
    selectors = (selector for selector, _, style in rules if _LINE.search("".join(style.lower().split())))
    if classes := [name for selector in selectors for name in _CLASS.findall(selector)]:
        for tag in page.find_all(class_=classes):
            tag["style"] = f"{tag.get('style', '')};text-decoration:line-through"


def invisible_tags(root: Tag) -> list[Tag]:
    return [tag for tag in root.select("[color], [style]") if _is_invisible(tag)]


def _is_invisible(tag: Tag) -> bool:
    ink = _colour(tag, "color", "color")
    if _VANISHING.search(_style(tag)) or re.fullmatch(r"transparent|rgba\(.*,0\)", ink):
        return True
    grounds = (_colour(each, "background(?:-color)?", "bgcolor") for each in (tag, *islice(tag.parents, _NEAREST)))
    return bool(ink) and _alike(ink, next((each for each in grounds if each not in ("", "transparent")), "white"))


def _style(tag: Tag) -> str:
    return "".join(str(tag.get("style", "")).lower().split())


def _colour(tag: Tag, css: str, attribute: str) -> str:
    styled = re.search(rf"(?:^|;){css}:([^;!]+)", _style(tag))
    return styled[1] if styled else "".join(str(tag.get(attribute, "")).lower().split())


def _alike(ink: str, ground: str) -> bool:
    one, other = _rgb(ink), _rgb(ground)
    return all(abs(a - b) <= _ALIKE for a, b in zip(one, other, strict=True)) if one and other else ink == ground


def _rgb(colour: str) -> tuple[int, ...]:
    """Empty for a name that is neither black nor nearly white."""
    colour = _NAMED.get(colour, colour)
    if digits := re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", colour):
        return tuple(bytes.fromhex("".join(digit * (6 // len(digits[1])) for digit in digits[1])))
    numbers = re.match(r"rgba?\((\d{1,3}),(\d{1,3}),(\d{1,3})", colour)
    return tuple(map(int, numbers.groups())) if numbers else ()
