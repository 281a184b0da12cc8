"""Keeps the 待核对 sheet in step with an import: new doubts are added, and those that it answers are ticked."""

from collections.abc import Iterator
from dataclasses import dataclass

from ....engine._model.names import NameBook, fold
from ..._forum.forum_post import Post
from ..._sheets.doubt_sheet import LONGEST_AUTHOR, MISSING_FLOORS, NEXT_PAGE, DoubtRow, TypedRows, doubt_rows
from ..._sheets.grid import Edit, Sheets
from ..._sheets.schema import DOUBTS, YES
from ..._sheets.stamps import agree, stamp_of
from ..._sheets.table import Table, excerpt, writable_table
from ..votes.phrases import WITHDRAWAL
from .floors_read import floors_in, floors_text
from .plan import Doubt, Plan
from .post_index import PostIndex

_QUOTED = 200  # characters of a post
_FROM_HTML = "网页"  # under 导入记录: copied text, which shows less, cannot answer this doubt


def doubt_edits(sheets: Sheets, plan: Plan, roster: NameBook) -> list[Edit]:
    rows = [row for row in doubt_rows(sheets, roster) if row.round == plan.round]
    sheet = _DoubtSheet(writable_table(sheets, DOUBTS), plan.round, rows, TypedRows(sheets, roster))
    return [*sheet.post_edits(plan), *sheet.floor_edits(plan.missing_floors, plan.floors.promised)]


@dataclass
class _DoubtSheet:
    table: Table
    round: int | None
    rows: list[DoubtRow]  # of this round
    typed: TypedRows

    def post_edits(self, plan: Plan) -> Iterator[Edit]:
        index: PostIndex[DoubtRow] = PostIndex()
        for row in self.rows:
            index.add(row, self.typed.key(row.author), row.floor, stamp_of(row.when))

        def rows_about(post: Post) -> list[DoubtRow]:
            near = index.near(self.typed.key(post.author), post.floor, stamp_of(post.when))
            return [row for row in near if _is_about(row, post)]

        # A typed row may be merged with an imported one later on, and would then no longer count as typed.
        answered = {row for row in self.rows if row.typed_since}
        for post in (item.post for item in plan.lines if item.post.author):
            answered.update(row for row in rows_about(post) if not (post.copied and _FROM_HTML in row.note))
        for doubt in dict.fromkeys(plan.doubts):
            same = [row for row in rows_about(doubt.post) if fold(row.words) == fold(_words(doubt.post))]
            answered.difference_update(row for row in same if row.is_open)
            if not same:
                yield from self._add(doubt)
        for row in self.rows:
            if row in answered and not row.checked:
                yield from self._tick(row)

    def floor_edits(self, missing: frozenset[int] | None, promised: int) -> Iterator[Edit]:
        """One open row lists all the floors that are missing, but for those that the referee has waived."""
        if missing is None:
            return
        rows = [row for row in self.rows if row.note.startswith(MISSING_FLOORS)]
        waived = {floor for row in rows if row.checked for floor in floors_in(row.note)}
        open_row = next((row for row in rows if row.is_open), None)
        if missing <= waived:
            if open_row:
                yield from self._tick(open_row, note=MISSING_FLOORS)
            return
        floors = floors_text(missing - waived)
        thread = f"第{self.round}轮的投票楼" if self.round else "报道楼"
        problem, note = f"{thread}有一段没有导入：{excerpt(floors, 60)} 楼。", f"{MISSING_FLOORS} {floors}"
        if promised in missing - waived:
            problem = f"{thread}还有下一页，至少这一段没有导入：{excerpt(floors, 60)} 楼。"
            note += f"｜{NEXT_PAGE}"
        if not open_row:
            yield from self.table.append({"轮次": self.round, "说明": problem, "导入记录": note})
        elif open_row.note != note:
            yield from self.table.set(open_row.entry.source.row, {"说明": problem, "导入记录": note})

    def _add(self, doubt: Doubt) -> list[Edit]:
        post = doubt.post
        takes_back = post.edited or post.shielded or bool(WITHDRAWAL.search(fold(_words(post))))
        typed = self.typed.note(self.round, post.author, takes_back=takes_back)
        note = "｜".join(filter(None, [typed, "" if post.copied else _FROM_HTML, post.channel]))
        return self.table.append(
            {
                "轮次": self.round,
                "楼层": post.floor,
                "时间": excerpt(post.when, 40) or None,
                "马甲": excerpt(post.author, LONGEST_AUTHOR) or None,
                "正文": _words(post) or None,
                "说明": doubt.why,
                "导入记录": note if post.author else None,
            }
        )

    def _tick(self, row: DoubtRow, note: str = "") -> list[Edit]:
        number = row.entry.source.row
        return self.table.set(number, {"已核对": YES}) + (self.table.set(number, {"导入记录": note}) if note else [])


def _words(post: Post) -> str:
    return excerpt(post.raw or post.text, _QUOTED)


def _is_about(row: DoubtRow, post: Post) -> bool:
    times = stamp_of(row.when), stamp_of(post.when)
    if row.floor and post.floor:
        # Floors move when a post is deleted, so an exact time outranks them.
        are_exact = all(time and not time.rough for time in times)
        return agree(*times) if are_exact else row.floor == post.floor
    return fold(row.words) == fold(_words(post)) and (agree(*times) or not all(times))
