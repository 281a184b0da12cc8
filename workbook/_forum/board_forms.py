"""Submitting any of the board's forms: its charset, its captcha and question, and what its answer means."""

import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode, urljoin

from .._sheets.table import excerpt
from .board_errors import Challenge, DailyLimit, NotSent, Puzzle, Refused, TooFast, Unknown
from .connection import Fetched
from .session import Session

_CHECK = "fengyun"  # the id of our captcha and question, under which a cookie ties an answer to them
_QUOTED = r"'((?:[^'\\]|\\.)*)'"
_VERDICT = re.compile(rf"(?s)(?:(succeed)handle_x\({_QUOTED}, ?|errorhandle_x\(){_QUOTED}, ?\{{(.*?)\}}\);")
_PICTURES = ("image/png", "image/gif", "image/jpeg", "image/bmp")
_PUZZLE = "论坛要求一种程序显示不了的验证（如滑块、点选或语音）。请改用复制、粘贴，在浏览器里完成。"


@dataclass(frozen=True)
class Answer:
    """What the referee typed in reply to a `Challenge`."""

    picture: str = ""
    question: str = ""


@dataclass(frozen=True)
class Verdict:
    words: str
    values: Mapping[str, str]


def refuse_a_notice(page: Fetched) -> None:
    """In place of a page that he may not see, the board shows its reason."""
    if notice := page.tags.select_one("#messagetext p"):
        raise Refused(f"论坛提示「{excerpt(notice.get_text().strip(), 120)}」。")


def post_form(
    session: Session, form: Fetched, action: str, fields: Mapping[str, str | Sequence[str]], answer: Answer | None
) -> Fetched:
    refuse_a_notice(form)
    if not (formhash := form.tags.select_one("input[name=formhash][value]")):
        raise Refused("论坛的页面上没有可以提交的表单。请核对「论坛版块」的网址。")
    filled = {**fields, "formhash": str(formhash["value"])}
    if answer:
        filled |= {"seccodehash": _CHECK, "seccodeverify": answer.picture.strip()}
        filled |= {"secqaahash": _CHECK, "secanswer": answer.question.strip()}
    elif form.tags.select_one("span[id^=seccode_], span[id^=secqaa_]"):
        raise _challenge(session, form, "", again=False)
    body = urlencode(filled, doseq=True, encoding=form.charset, errors="xmlcharrefreplace")
    return session.connection.post(urljoin(form.address, f"{action}&inajax=1&handlekey=x"), body)


def accepted(session: Session, form: Fetched, response: Fetched, answer: Answer | None) -> Verdict:
    """The board's yes. Anything else is raised."""
    if not (found := _VERDICT.search(response.text)):
        raise Unknown("看不懂论坛的答复，不知道它收下没有。")
    words = _unquoted(found[3])
    values = {name: _unquoted(value) for name, value in re.findall(rf"'(\w+)':{_QUOTED}", found[4])}
    if found[1]:
        return Verdict(words, values)
    if re.search("[验驗][证證][码碼问問]", words):
        raise _challenge(session, form, words, again=answer is not None)
    if re.search("太快|[间間]隔少[于於]", words):
        raise TooFast(int(values.get("floodctrl", 15)) + 1)
    if re.search("主[题題]的[类類][别別]", words):
        raise Refused("这个版块发帖要选分类。请在浏览器里点开要用的那个分类，把它的网址填到「规则」表的「论坛版块」。")
    kind = DailyLimit if re.search("24 ?小[时時]", words) else Refused
    raise kind(f"论坛提示「{excerpt(words, 120)}」。")


def _challenge(session: Session, form: Fetched, words: str, again: bool) -> NotSent:
    """What the form asks for, or what the board's words do: some boards decide only once they have the form."""

    def get(query: str) -> Fetched:
        return session.connection.get(urljoin(form.address, f"misc.php?mod={query}&idhash={_CHECK}"))

    data, kind, question = b"", "", ""
    if form.tags.select_one("span[id^=seccode_]") or re.search("[码碼]", words):
        if not re.search(r'<img[^<>]*src="misc\.php\?mod=seccode', get("seccode&action=update").text):
            return Puzzle(_PUZZLE)
        picture = get("seccode")
        data, kind = picture.data, picture.content_type.partition(";")[0]
        if kind not in _PICTURES:
            return Puzzle(_PUZZLE)
    if form.tags.select_one("span[id^=secqaa_]") or re.search("[问問]答", words):
        asked = re.search(rf"sectplcode\[2\] \+ {_QUOTED}", get("secqaa&action=update").text)
        if not asked or re.search("<(?:img|script|iframe)", asked[1]) or not (question := _unquoted(asked[1])):
            return Puzzle(_PUZZLE)
    session.save()
    return Challenge(data, kind, question, again)


def _unquoted(script: str) -> str:
    return html.unescape(re.sub(r"<[^<>]*>|\\(.)", r"\1", script)).strip()
