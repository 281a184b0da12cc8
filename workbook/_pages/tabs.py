"""Which sheets a game needs in view at its stage. The others start hidden, and 首页 links to them."""

from .._sheets import schema
from .._sheets.assessment import Assessment


def tabs_needed(assessment: Assessment) -> set[str]:
    """Nothing is ever hidden again, so this only has to name a sheet when its time comes."""
    verdict = assessment.verdict
    tabs = {finding.place.sheet for finding in assessment.findings if not assessment.is_settled(finding)}
    if verdict.ending:
        tabs.add(schema.REVIEW)
    if verdict.game.history.published:
        return tabs  # once a result is on record, any of the rest that is hidden is so by the referee's wish
    tabs |= {schema.HOME, schema.CHECKS, schema.ANNOUNCEMENTS, schema.ROSTER.name, schema.SCHEDULE.name}
    if not assessment.reading.roster.dealt:
        return tabs | {schema.RULES.name}
    tabs |= {
        schema.RESULTS,
        schema.STANDING,
        schema.NOTICES,
        schema.POSTS.name,
        schema.BALLOTS.name,
        schema.RULINGS.name,
    }
    return tabs | {schema.VERSE} if verdict.game.rules.checks_metre else tabs
