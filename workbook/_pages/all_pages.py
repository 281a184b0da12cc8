"""The pages that every action rewrites."""

from ...engine._model.findings import Place
from ...engine._model.rules import Rules
from ...engine._model.texts import CheckedText, Text
from ...engine.prosody import check_post
from .._render.page import Page
from .._sheets.limits import TEXT_LENGTH
from .._sheets.schema import HEADER_ROW, TRIAL
from .._sheets.values import as_text
from .._situation.situation import Situation
from .announcements_page import announcements_page
from .checks_page import checks_page
from .home_page import home_page
from .notices_page import notices_page
from .results_page import results_page
from .review_page import review_page
from .standing_page import standing_page
from .verse_page import verse_page


def all_pages(situation: Situation, message: str, *, watched: bool = False) -> tuple[Page, ...]:
    return (
        home_page(situation, message, watched=watched),
        checks_page(situation),
        results_page(situation),
        announcements_page(situation),
        notices_page(situation),
        standing_page(situation),
        _verse(situation),
        review_page(situation.verdict),
    )


def _verse(situation: Situation) -> Page:
    game = situation.verdict.game
    texts = list(reversed(situation.verdict.verse))
    if trial := _trial(situation):
        text = Text("试律", Place(TRIAL.name), trial, (), Rules.post_length, None, None)
        texts.insert(0, CheckedText(text, check_post(trial, standard=game.standard)))

    note = "本表保密，新的在上。结论只供参考，判不判由哨子定。" if game.rules.checks_metre else "本局不查格律。"
    return verse_page(texts, note + "想单独试一首，请贴到「试律」表。")


def _trial(situation: Situation) -> str:
    """Everything below the header of 试律, blank rows included, since they part one poem from the next."""
    grid = situation.sheets.get(TRIAL.name)
    rows = grid.rows if grid else {}
    top = next((n for n, row in rows.items() if TRIAL.headings[0] in row.values()), HEADER_ROW)
    lines = (
        ("" if n - 1 in rows else "\n") + " ".join(map(as_text, row.values())) for n, row in rows.items() if n > top
    )
    return "\n".join(lines).strip()[:TEXT_LENGTH]
