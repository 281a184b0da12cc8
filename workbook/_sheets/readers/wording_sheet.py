"""The 措辞 sheet."""

import re
from collections.abc import Mapping

from ....engine._model.findings import Finding, warning
from ....engine._model.phrasing import listed
from ....templates import template
from ..grid import Sheets
from ..schema import WORDING
from ..table import open_table

FIELD = re.compile(r"[{｛]([^{}｛｝\n]*)[}｝]")


def fields_of(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(FIELD.findall(text)))


def read_wording(sheets: Sheets, findings: list[Finding]) -> dict[str, str]:
    """A mistake here only ever warns: the built-in wording steps in, as it does for an old default left untouched."""
    built_in: Mapping[str, str] = template("wording")
    texts = dict(built_in)
    for entry in open_table(sheets, WORDING, []) or ():
        name, text = entry.text("条目"), entry.text("措辞")
        if name not in built_in:
            problem, remedy = f"没有叫「{name}」的条目，这一行不起作用。", f"条目有：{listed(built_in)}。"
            findings.append(warning("unknown-wording", entry.source.at("条目"), problem, remedy))
            continue
        if text in ("", built_in[name]):
            continue
        old_defaults = [template(earlier).get(name, "") for earlier in ("first_wording", "second_wording")]
        allowed = fields_of(built_in[name] + "".join(old_defaults))
        if unknown := [f"{{{field}}}" for field in fields_of(text) if field not in allowed]:
            problem = f"「{name}」里不能用{listed(unknown)}，暂时改用原来的措辞。"
            remedy = f"可以用的有：{' '.join(f'{{{field}}}' for field in allowed)}。"
            findings.append(warning("unknown-field", entry.source.at("措辞"), problem, remedy))
        elif text.split() not in map(str.split, old_defaults):
            texts[name] = text
    return texts
