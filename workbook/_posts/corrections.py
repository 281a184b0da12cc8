"""The 更正 that is owed when a post's facts are no longer those that were sent."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from ...engine._model.phrasing import listed, when
from ...engine._play.public_view import PublicGame
from .._forum.bbcode import Block
from .announcements import IOU_LABEL, survivors
from .draft import Draft, Fact, Facts, Genre, Key, Trait
from .programme import SCHEDULE_LABEL
from .sent_log import Mark, SentLog
from .typesetting import typeset
from .wording import Fields, Wording

_UNITS = {"得票": " 票", "半票": " 张"}
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")


@dataclass(frozen=True)
class Corrector:
    wording: Wording
    log: SentLog
    view: PublicGame
    was_mistake: Callable[[Mark], bool]  # asked of a post that was sent and has no draft any more
    holder: Callable[[str], str]  # who now has a seat; an account that was replaced is told nothing more

    def drafts(self, told: Iterable[Mark], drafts: Mapping[Key, Draft]) -> Iterator[Draft]:
        unsent = [draft for key, draft in drafts.items() if key not in self.log.told and not draft.idle]
        for mark in told:
            if draft := drafts.get(mark.key):
                yield from self._amendment(mark, draft)
            elif not self.was_mistake(mark):
                continue
            elif heir := next((draft for draft in unsent if _is_mended(mark.key, draft.key)), None):
                unsent.remove(heir)
                yield from self._amendment(mark, heir)
            else:
                yield self._correction(mark, partial(self.wording.blocks, "作废", {"原帖": _told_apart(mark)}))

    def _correction(self, mark: Mark, write: Callable[[], list[Block]]) -> Draft:
        old = mark.key
        key = Key(old.round, Genre.CORRECTION, old.about | {f"{old.genre}{self.log.corrections[old] + 1}"})
        return Draft(key, write, to=tuple(map(self.holder, mark.to)), title=f"更正：{_short(mark)}", corrects=old)

    def _amendment(self, mark: Mark, draft: Draft) -> Iterator[Draft]:
        if not (changes := dict(_changes(mark.facts, draft.facts))):
            return

        def write() -> list[Block]:
            if draft.to:  # its readers get the whole message again, and are not reminded of what they should not know
                text = "\n".join(map(str, draft.write()))
                return self.wording.blocks("私信更正", {"项目": listed(changes), "全文": text})
            fields: Fields = {"原帖": _short(mark), "更正": "\n".join(changes.values())}
            if draft.key.genre is Genre.KILL and "身份" in changes:
                fields = {**fields, "更正": f"{fields['更正']}\n{listed(draft.declares)}烟花出局。"}
            if draft.key.genre is Genre.RESULT and "出局" in changes:
                fields = {**fields, **survivors(self.view.rounds[draft.key.round - 1])}
            return self.wording.blocks(Genre.CORRECTION, fields)

        yield replace(self._correction(mark, write), facts=draft.facts, becomes=draft.key, declares=draft.declares)


def _is_mended(old: Key, new: Key) -> bool:
    same_kind = (old.round, old.genre) == (new.round, new.genre)
    return same_kind and old.has(Trait.OF_A_KILL_POST) and not old.about.isdisjoint(new.about)


def _short(mark: Mark) -> str:
    """A title as a sentence can quote it: without its part number, the edition or brackets."""
    if mark.key.genre is Genre.FINALE:  # its title names the winner, who may be the mistake
        return mark.key.genre.value
    title = re.sub(r"（\d+/\d+）$", "", mark.title)
    return re.sub(r"^【(?!第\d+轮).*?】(?=.)", "", title).replace("【", "").replace("】", " ").strip()


def _told_apart(mark: Mark) -> str:
    """The title, with whom the post is about where several may share that title."""
    unnamed = sorted(name for name in mark.key.about if not mark.to and name in mark.text and name not in mark.title)
    return _short(mark) + (f"（{listed(unnamed)}）" if unnamed else "")


def _changes(then: Facts, now: Facts) -> Iterator[tuple[str, str]]:
    """Each label that differs, with its sentence. A label that only one of the two has is no change of fact."""
    for label, facts in now.items():
        if label == SCHEDULE_LABEL or label not in then or set(facts) == set(then[label]):
            continue
        if label == "正文" and not (then[label] or then.get(IOU_LABEL)):  # the referee pasted it on the board himself
            continue
        gone = [fact for fact in then[label] if fact not in facts]
        come = [fact for fact in facts if fact not in then[label]]
        if sentence := _sentence(label, gone, come, facts):
            yield label, sentence


def _sentence(label: str, gone: Sequence[Fact], come: Sequence[Fact], whole: Sequence[Fact]) -> str:
    """A role or a line of text that was published by mistake is never repeated."""
    if label == "正文":
        lead = "正文以下面的为准：" if len(come) in (0, len(whole)) else "正文有改动，改过的几行应为："
        return "\n".join((lead, *(typeset(fact.value) for fact in come or whole))) if whole else ""
    old, new = (listed(_shown(label, fact) for fact in facts) for facts in (gone, come))
    if label == "身份":
        return f"身份：{new}。" if new else ""
    if label == "抽签指纹" and old and new:
        return f"已经重新抽签，新的指纹是 {new}。身份通知有变的会另收到私信；没收到的，以原来的为准。"
    if label == "原因":
        return f"分出胜负的原因应为：{new}"
    if label == IOU_LABEL and not old:
        return f"此帖改按白条论，正文须在 {new} 前补上。"
    if old and new:
        return f"{label}：原为 {old}，应为 {new}。"
    return f"{label}：补上 {new}。" if new else f"{label}：去掉 {old}。"


def _shown(label: str, fact: Fact) -> str:
    value = when(datetime.fromisoformat(fact.value)) if _MOMENT.fullmatch(fact.value) else fact.value
    value += _UNITS.get(label, "")
    who = " 投 ".join(fact.names)
    return f"{who}（{value}）" if who and value else who or value
