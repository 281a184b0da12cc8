"""The 规则 sheet."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from typing import TypeVar

from ....engine._model.findings import Finding, Place, error
from ....engine._model.names import NameBook, fold
from ....engine._model.rulebook import Complaints, Counting, HalfVotes, Machine, Repeat, Rules, Weight
from ....engine.prosody import Standard
from ..._errors import UnusableError
from ..grid import Sheets, Value
from ..schema import FORMAT, RULES
from ..setting_rows import CLAUSE, IOU_PENALTIES, settings
from ..table import Choice, Entry, as_choice, excerpt, open_table
from ..values import Unreadable, as_count, as_flag, as_floor, as_stamp, as_text
from .tune_sheet import read_tune_books

T = TypeVar("T")
_SMALLEST_POST = 1000  # bytes
_LONGEST_SPAN = 1000  # hours or minutes


@dataclass(frozen=True)
class Options:
    """The settings that are no rule of the game."""

    now: datetime
    post_bytes: int
    seed: str
    fingerprint: str
    proof: str
    published: tuple[tuple[str, str], ...]  # the public settings in force, as the opening post lists them


class _Sheet:
    """Settings by name. A bad one files an error and gives a stand-in, so that reading can go on."""

    def __init__(self, sheets: Sheets, findings: list[Finding]) -> None:
        self.findings = findings
        self.rows: dict[str, Entry] = {}
        self.shown: dict[str, str] = {}
        self.table = open_table(sheets, RULES, findings)
        known = NameBook(settings())
        for entry in self.table or ():
            typed = entry.text("设置")
            if name := fold(typed) if fold(typed).startswith(CLAUSE) else "".join(known.match(typed)):
                if self.rows.setdefault(name, entry) is not entry:
                    entry.fail("repeated-setting", "设置", f"「{name}」写了两行。", "请删掉其中一行。")
            elif "值" in entry.cells:
                close = "".join(f"是不是「{name}」？" for name in known.suggest(typed)[:1])
                problem = f"没有叫「{excerpt(typed)}」的设置，这一行不起作用。"
                entry.warn("unknown-setting", "设置", problem, close)

    def place(self, name: str) -> Place:
        return self.rows[name].source.at("值") if name in self.rows else Place(RULES.name)

    def optional(self, name: str, parse: Callable[[Value], T]) -> T | None:
        setting, entry = settings()[name], self.rows.get(name)
        if entry and "值" in entry.cells:
            value = entry.read("值", parse)
        else:
            value = parse(setting.default) if setting.default != "" else None
            if not entry and self.table and setting.public and value is None:
                problem, remedy = f"「规则」表里少了「{name}」这一行。", f"请添回来。{setting.help}"
                self.findings.append(error("missing-setting", Place(RULES.name), problem, remedy))
        if value is not None and setting.public:
            self.shown[name] = f"{_shown(value)} {setting.unit}".strip()
        return value

    def required(self, name: str, parse: Callable[[Value], T], stand_in: T) -> T:
        value = self.optional(name, parse)
        if value is None and name in self.rows and "值" not in self.rows[name].cells:
            self.rows[name].fail("missing-value", "值", f"「{name}」没有填。", f"请补上。{settings()[name].help}")
        return stand_in if value is None else value

    def choice(self, name: str, options: Iterable[Choice]) -> Choice:
        return self.required(name, lambda value: as_choice(value, options), next(iter(options)))

    def switch(self, name: str) -> bool:
        """Blank means 否, as it does for every flag."""
        if name in self.rows and "值" not in self.rows[name].cells:
            self.shown[name] = _shown(False)
            return False
        return bool(self.optional(name, as_flag))

    def count(self, name: str) -> int | None:
        return self.optional(name, as_count)

    def span(self, name: str, unit: timedelta) -> timedelta | None:
        number = self.optional(name, _as_span)
        return None if number is None else number * unit

    def clock(self, name: str) -> time | None:
        return self.optional(name, _as_clock)

    def text(self, name: str) -> str:
        return self.optional(name, as_text) or ""

    def clauses(self) -> dict[str, str]:
        return {
            name.removeprefix(CLAUSE): entry.text("值" if name.startswith(CLAUSE) else "出处")
            for name, entry in self.rows.items()
        }


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "是" if value else "否"
    return value.isoformat("seconds" if value.second else "minutes") if isinstance(value, time) else str(value)


def _as_clock(value: Value) -> time:
    return as_stamp(value).clock


def _as_span(value: Value) -> int:
    if (number := as_count(value)) > _LONGEST_SPAN:
        raise Unreadable(f"请填一个不超过 {_LONGEST_SPAN} 的整数。")
    return number


def _as_zone(value: Value) -> float:
    try:
        if abs(hours := float(fold(as_text(value)))) <= 14:
            return hours
    except ValueError:
        pass
    raise Unreadable("请填 -12 到 14 之间的数，北京时间是 8。")


def read_rules(sheets: Sheets, folder: Path, findings: list[Finding]) -> tuple[Rules, Options]:
    """`folder` holds the workbook; a relative path on the sheet starts there."""
    sheet = _Sheet(sheets, findings)
    if (version := sheet.count("格式版本") or FORMAT) > FORMAT:
        raise UnusableError(f"这个工作簿是较新的 fengyun 做的（格式 {version}），请先升级程序。")
    rules = _rules(sheet, _standard(sheet, sheets, folder))
    checks_verse = rules.post_faults is not None or rules.sign_up_faults is not None
    published = (
        (name, sheet.shown[name])
        for name, setting in settings().items()
        if name in sheet.shown and (checks_verse or setting.group != "格律")
    )
    options = Options(
        now=_now(sheet),
        post_bytes=max(sheet.count("帖子字节上限") or 0, _SMALLEST_POST),
        seed=sheet.text("抽签种子"),
        fingerprint=sheet.text("抽签指纹"),
        proof=sheet.text("抽签凭据"),
        published=tuple(published),
    )
    return rules, options


def _now(sheet: _Sheet) -> datetime:
    ahead = timedelta(hours=sheet.required("时区", _as_zone, 8.0))
    now = (datetime.now(UTC) + ahead).replace(tzinfo=None, microsecond=0)
    date1904 = bool(sheet.table and sheet.table.grid.date1904)
    if stamp := sheet.optional("当前时间", lambda value: as_stamp(value, date1904)):
        return stamp.dated(now) or datetime.combine(now.date(), stamp.clock)
    return now


def _standard(sheet: _Sheet, sheets: Sheets, folder: Path) -> Standard:
    tunes = sheet.text("钦定词谱文件夹").strip('"')
    return Standard(
        three_oblique=sheet.switch("三仄尾算出律"),
        broken_link=sheet.switch("失粘算出律"),
        repeated_rhyme=sheet.switch("重韵算出律"),
        books=read_tune_books(sheets, folder / tunes if tunes else None, sheet.place("钦定词谱文件夹"), sheet.findings),
    )


def _rules(sheet: _Sheet, standard: Standard) -> Rules:
    hour, minute = timedelta(hours=1), timedelta(minutes=1)
    return Rules(
        edition=" ".join(sheet.text("本局名称").split()) or "风云",
        clauses=sheet.clauses(),
        round_length=sheet.span("每轮小时数", hour) or 24 * hour,
        victim_vote=sheet.choice("被贴者票权", Weight),
        firework_author_vote=sheet.choice("烟花出帖人票权", Weight),
        repeat=sheet.choice("重复投票", Repeat),
        half_votes=sheet.choice("半票算法", HalfVotes),
        board_ballots_void=sheet.switch("版面票作废"),
        edited_ballots_void=sheet.switch("编辑票作废"),
        machine_prevails=sheet.choice("投票机与版面不同时", Machine),
        proxies_end=sheet.clock("托票截止"),
        proxies_end_inclusive=sheet.switch("卡点的托票有效"),
        target_window=sheet.span("交人选时限", minute),
        counting=sheet.choice("字数算法", Counting),
        post_length=sheet.count("杀帖字数"),
        makeup_length=sheet.count("补帖字数"),
        iou_due=sheet.required("白条补交截止", _as_clock, time.min),
        iou_penalty=sheet.choice("白条未补的处罚", IOU_PENALTIES),
        iou_forfeits_rewards=sheet.switch("白条未补取消奖励"),
        iou_in_final=sheet.switch("决胜轮允许白条"),
        complaints=sheet.choice("举报成立后", Complaints),
        early_complaints_end=sheet.clock("早段举报截止"),
        early_rewrite_due=sheet.clock("早段重写截止"),
        complaints_end=sheet.clock("举报截止"),
        complaints_end_inclusive=sheet.switch("卡点的举报有效"),
        rewrite_due=sheet.clock("重写截止"),
        revival_disarms=sheet.switch("复活后烟花失效"),
        quotas_inherited=sheet.switch("杀刺互相代出"),
        listed_names=sheet.count("点名人数"),
        sign_up_length=sheet.count("报道字数"),
        sign_up_rewrite_window=sheet.span("报道重写时限", hour),
        hidden_bomb_floor=sheet.optional("暗蛋楼层", as_floor),
        post_faults=sheet.count("杀帖出律上限"),
        sign_up_faults=sheet.count("报道出律上限"),
        standard=standard,
        unite_when_out=sheet.count("联合所需出局数"),
        unite_after_round=sheet.count("第几轮后必联合"),
        bomb_joins_once_out=sheet.switch("明蛋出局才联剑"),
        duel_table=sheet.switch("一对一定胜负"),
        final_survivors=sheet.count("终局人数") or 1,
    )
