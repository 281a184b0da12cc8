"""Plans the import of the sign-up thread, which may also start the roster."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from ....engine._model.columns import Heading
from ....engine._model.findings import Place
from ....engine._model.names import NameBook, fold
from ....engine._model.phrasing import listed
from ....engine._model.rules import Rules
from ....engine._model.texts import counted_words
from ..._forum.forum_post import Post
from ..._forum.material import Material
from ..._sheets.dates import Stamp, as_stamp
from ..._sheets.grid import Edit, Sheets
from ..._sheets.limits import PLAYERS, TEXT_LENGTH
from ..._sheets.schema import ROSTER, SIGN_UPS, YES
from ..._sheets.stamps import agree, finer, gap, stamp_cell, stamp_of, stamp_text
from ..._sheets.table import Entry, Table, writable_table
from ..._sheets.values import as_floor, as_text, maybe
from ..sources.recognising import read_all
from ..votes.typed_names import resolved, unknown
from .accounts import Accounts
from .floors_read import FloorsRead
from .plan import Fate, Plan, ReportItem, added_rows, changed_cells, counts, doubts_of, remarked
from .post_index import PostIndex
from .small_talk import is_small_talk

_SHORTEST_POEM = 20  # characters; anything shorter is chat
_SHORTEST_SIGN_UP = 40  # the least that an edition has asked for
_LONGEST_NAME = 30
_LEFT_OUT = "没有写入；如果是报道，请到「报道」表手填。"


@dataclass(frozen=True, slots=True)
class _PostKey:
    """What tells one sign-up from another, as 导入记录 keeps it: 5楼｜2026-01-04 20:58:07｜已编辑｜甲."""

    author: str
    floor: int | None
    time: Stamp | None
    edited: bool

    def __str__(self) -> str:
        floor = f"{self.floor}楼" if self.floor else ""
        return "｜".join([floor, stamp_text(self.time), "已编辑" * self.edited, self.author])

    def is_again(self, other: "_PostKey") -> bool | None:
        """None if neither the floors nor the times can tell."""
        if self.time and other.time and not (self.time.rough or other.time.rough):
            return agree(self.time, other.time)
        if self.floor and other.floor:
            return self.floor == other.floor
        return False if gap(self.time, other.time) else None


@dataclass(eq=False)
class _Row:
    number: int
    key: _PostKey
    text: str
    imported: bool
    filled: set[str]  # the headings of the cells that are not blank
    time: Stamp | None  # in its cell
    remark: str = ""


def plan_sign_ups(
    materials: Sequence[Material],
    sheets: Sheets,
    *,
    names: NameBook,
    rules: Rules,
    start_roster: bool,
    floors_before: FloorsRead,
    dropped: frozenset[str] = frozenset(),
) -> Plan:
    sources = read_all(materials, names, rules.zone)
    accounts = Accounts(sources, names)
    posts = [(s.label, replace(post, doubt=post.doubt + accounts.doubt(post))) for s in sources for post in s.posts]
    if all(post.floor for _, post in posts if post.author):
        posts.sort(key=lambda labelled: labelled[1].floor or 0)
    sheet = _SignUpRows(
        writable_table(sheets, SIGN_UPS),
        writable_table(sheets, ROSTER) if start_roster else None,
        names,
        rules,
        frozenset(fold(post.author) for _, post in posts if post.opening or post.by_starter) - {""},
        dropped,
    )
    entered = [sheet.enter(ReportItem(label, post, Fate.NOT_A_SIGN_UP)) for label, post in posts]
    lines = tuple(map(sheet.unless_mere_chat, entered))
    players = tuple(sheet.new_players.values())
    left_off = dict.fromkeys(post.author for _, post in posts if fold(post.author) in dropped)
    floors_now = FloorsRead.of(sources)
    floors = floors_before | floors_now
    typed_floors = [maybe(as_floor, entry.cells.get("楼层")) for entry in sheet.table]
    missing = floors.missing(typed_floors) if floors_now.floors else None
    warnings = [floors.remark(missing or ()), *(source.warning for source in sources)]
    summary = [
        f"报道：{counts(lines, Fate.NOT_A_SIGN_UP)}",
        f"名单新增 {len(players)} 人。" if players else "",
        f"已经去掉的{listed(left_off)}没有再添。" if left_off else "",
        *warnings,
        *dict.fromkeys(source.note for source in sources if source.thread),
    ]
    left_out = [replace(item, why=item.why.removesuffix(_LEFT_OUT)) for item in lines if item.is_left_out]
    edits = tuple({(edit.sheet, edit.row, edit.column): edit for edit in sheet.edits}.values())
    own = [edit for edit in edits if edit.sheet == SIGN_UPS.name]
    return Plan(
        SIGN_UPS.name,
        None,
        edits,
        lines,
        "".join(summary),
        added_rows(sheet.table, own),
        changed_cells(sheet.table, own),
        new_players=players,
        warns=any(warnings),
        doubts=tuple(doubts_of(sources, left_out)),
        floors=floors,
        missing_floors=missing,
    )


def is_a_sign_up(item: ReportItem) -> bool:
    """It got a row, or is long enough for one and comes from off the roster."""
    post = item.post
    is_a_latecomers = item.is_left_out and sum(map(str.isalnum, post.text)) >= _SHORTEST_SIGN_UP
    return bool(post.text and (item.place or is_a_latecomers)) and not post.listed


@dataclass
class _SignUpRows:
    table: Table
    roster_table: Table | None  # None if the roster is not to grow
    roster: NameBook
    rules: Rules
    starters: frozenset[str]
    dropped: frozenset[str]
    edits: list[Edit] = field(default_factory=list)
    new_players: dict[str, str] = field(default_factory=dict)  # by folded name
    rows: PostIndex[_Row] = field(default_factory=PostIndex)

    def __post_init__(self) -> None:
        for entry in self.table:
            row = _existing(entry)
            for name in {row.key.author, as_text(entry.cells.get("马甲", ""))}:
                self.rows.add(row, resolved(name, self.roster), row.key.floor, row.key.time)

    def enter(self, line: ReportItem) -> ReportItem:
        post = line.post
        author = self.new_players.get(fold(post.author)) or resolved(post.author, self.roster)
        is_player = len(self.roster.match(author)) == 1 or fold(author) in self.new_players
        if post.opening or post.caption:
            return replace(line, why="主帖不算报道。" if post.opening else "标题或说明。")
        if not (is_player or post.unsure) and fold(author) in self.starters:
            return replace(line, why="楼主自己的跟帖。")
        if fold(author) in self.dropped:
            return replace(line, why="此人已从名单上去掉。要让他回来，请先添回名单，再导入一次。")
        stamp = stamp_of(post.when)
        key = _PostKey(author, post.floor, stamp if stamp and (stamp.day or stamp.month_day) else None, post.edited)
        length = len(counted_words(self.rules, post.text, (author,)))
        line = replace(line, read=f"{length} 字" + ("（已编辑）" if post.edited else ""))
        if row := self._find(key, post.text, length):
            if not (is_player or row.imported or self.roster.match(author)):
                self._enrol(author)
            return self._update(row, key, line, self._doubts(post, author, length, is_player=True))
        if refusal := self._refusal(post, author, length, is_player=is_player):
            return replace(line, fate=Fate.NEEDS_LOOK, why=refusal + _LEFT_OUT)
        doubts = self._doubts(post, author, length, is_player=is_player)
        notes = "此人已有报道，这是又一帖。" if self.rows.near(author) else ""
        notes += "" if key.time else "没有准确时间，「时间」留空。"
        notes += "" if key.floor else "看不到楼层，「楼层」留空。"
        if not is_player:
            self._enrol(author)
            notes += "已加入名单。"
        row = self._append(key, post.text, doubts)
        why = f"{doubts}{notes}已写入第 {row.number} 行，请核对。" if doubts else notes
        return replace(line, fate=Fate.NEEDS_LOOK if doubts else Fate.IMPORTED, why=why, place=self._place(row))

    def unless_mere_chat(self, item: ReportItem) -> ReportItem:
        """A few words from someone who has signed up, earlier or later, need no look."""
        post = item.post
        is_brief = sum(map(str.isalnum, post.text)) < _SHORTEST_POEM and post.text and not (post.doubt or post.edited)
        if item.is_left_out and is_brief and self.rows.near(resolved(post.author, self.roster)):
            return replace(item, fate=Fate.NOT_A_SIGN_UP, why="此人另有报道，这一帖是闲聊。")
        return item

    def _find(self, key: _PostKey, text: str, length: int) -> _Row | None:
        """The row that has this very post. Where floors and times cannot tell, the words must."""
        for row in self.rows.near(key.author, key.floor, key.time):
            again = row.key.is_again(key)
            if again is None:
                is_chat = bool(text) and length < _SHORTEST_POEM
                as_imported = row.imported and row.key == key
                again = fold(row.text) == fold(text) or (not is_chat and (as_imported or not row.text))
            if again:
                return row
        return None

    def _refusal(self, post: Post, author: str, length: int, *, is_player: bool) -> str:
        if post.unsure:
            return post.doubt
        if not author or len(author) > _LONGEST_NAME or author.startswith("#") or fold(author) in ("匿名", "游客"):
            return "认不出是谁发的。"
        if length < _SHORTEST_POEM and not (post.listed and not post.text):
            return f"{post.doubt}只有 {length} 个字，像是闲聊。"
        if is_player:
            return ""
        if self.roster.match(author):
            return unknown(author, self.roster)
        if self.roster_table is None:
            return f"{unknown(author, self.roster)}已经抽过签，要让他加入，请「添玩家」重抽或者「换人」，再导入一次。"
        if doubt := self._not_like_a_sign_up(post, length):
            return f"{doubt}没有把他加入名单；确是玩家的，请把马甲填到「名单」表，再导入一次。"
        return f"名单已有 {PLAYERS} 人。" if len(self.roster.names) + len(self.new_players) >= PLAYERS else ""

    def _doubts(self, post: Post, author: str, length: int, *, is_player: bool) -> str:
        doubts = [
            post.doubt,
            self._not_like_a_sign_up(post, length),
            "正文太长，一格放不下，只留了前面的。" if len(post.text) > TEXT_LENGTH // 2 else "",
            unknown(author, self.roster) if not is_player and self.roster.names and self.roster.suggest(author) else "",
        ]
        return "".join(doubts)

    def _not_like_a_sign_up(self, post: Post, length: int) -> str:
        least = self.rules.sign_up_length
        prose_will_do = self.rules.sign_up_faults is None and length >= (least or 0)
        if post.text and length < min(least or _SHORTEST_SIGN_UP, _SHORTEST_SIGN_UP):
            return f"只有 {length} 个字，请看是不是报道。"
        if post.quotes:
            return "引用了别人的帖子，可能只是点评。"
        return "读起来像是闲聊或点评。" if is_small_talk(post.text, prose_will_do=prose_will_do) else ""

    def _enrol(self, author: str) -> None:
        if self.roster_table:
            self.new_players[fold(author)] = author
            self.edits += self.roster_table.append({"马甲": author})

    def _append(self, key: _PostKey, text: str, doubts: str) -> _Row:
        cells = {**_cells(key, text), "马甲": key.author, "备注": remarked("", doubts) or None}
        self.edits += self.table.append({**cells, "导入记录": str(key)})
        row = _Row(self.edits[-1].row, key, text, True, {h for h, value in cells.items() if value}, key.time)
        self.rows.add(row, key.author, key.floor, key.time)
        return row

    def _update(self, row: _Row, key: _PostKey, line: ReportItem, doubts: str) -> ReportItem:
        """Add what the row lacks. A cell that the referee has filled, or emptied since an import, is left alone."""
        old = row.key
        known = _cells(old, line.post.text) if row.imported else {}
        news = _cells(key, line.post.text).items()
        changes: dict[Heading, str | int | datetime] = {
            h: value for h, value in news if value and h not in row.filled and not known.get(h)
        }
        if row.imported and agree(row.time, old.time) and finer(old.time, key.time) != old.time:
            changes["时间"] = stamp_cell(key.time) or ""
        line = replace(line, place=self._place(row))
        if not changes:
            return replace(line, fate=Fate.DUPLICATE, why="已经导入过。" if row.imported else "已经手填过。")
        why = f"给第 {row.number} 行补上了{'、'.join(f'「{heading}」' for heading in changes)}。"
        row.key = _PostKey(old.author, old.floor or key.floor, finer(old.time, key.time), old.edited or key.edited)
        if row.imported or "导入记录" not in row.filled:
            changes["导入记录"] = str(row.key)
        if "正文" not in changes:
            doubts = ""  # they are about the words, which come only once
        if doubts:
            changes["备注"] = row.remark = remarked(row.remark, doubts)
        row.filled.update(changes)
        row.text, row.imported = row.text or line.post.text, True
        self.edits += self.table.set(row.number, changes)
        return replace(line, fate=Fate.NEEDS_LOOK if doubts else Fate.MERGED, why=doubts + why)

    def _place(self, row: _Row) -> Place:
        return self.table.place(row.number, "马甲")


def _cells(key: _PostKey, text: str) -> dict[Heading, str | int | datetime | None]:
    return {
        "楼层": key.floor,
        "时间": stamp_cell(key.time),
        "正文": text[: TEXT_LENGTH // 2] or None,  # Excel counts UTF-16 units
        "已编辑": YES if key.edited else None,
    }


def _existing(entry: Entry) -> _Row:
    cells = entry.cells
    time = maybe(lambda value: as_stamp(value, entry.date1904), cells.get("时间"))
    fields = as_text(cells.get("导入记录", "")).split("｜", 3)
    if imported := len(fields) == 4:
        key = _PostKey(fields[3], maybe(as_floor, fields[0]), stamp_of(fields[1]), bool(fields[2]))
    else:
        key = _PostKey(as_text(cells.get("马甲", "")), maybe(as_floor, cells.get("楼层")), time, edited=False)
    text, remark = (as_text(cells.get(heading, "")) for heading in ("正文", "备注"))
    return _Row(entry.source.row, key, text, imported, set(cells), time, remark)
