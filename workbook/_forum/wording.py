"""Whom a post votes for. Only plain wordings pass unremarked; the rest come back with a doubt.

Each name on the roster is first replaced by one private-use character, so that the patterns here never look
inside a name such as 不归人.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from ...engine._names import NameBook, fold, visible
from .._read.table import excerpt

_LONGEST_POST = 2000
_FIRST_MARK = 0xE000
_NAME = "[\ue000-\uf8ff]"

_VERB = r"(?:把票)?(?:投票|票杀|票选|投|票|选择?(?= ?" + _NAME + r"))(?:[一两二12]票|[一二12](?=[: ]))?(?:给|出|死)?了?"
_NUMBER = r"(?<![0-9a-z])(?:\(?[1-9一二三][.、:)]|第[一二三1-3]票:?|[1-9](?= ?" + _NAME + "))"
_JOIN = r"、|以及|还有|[和与跟及&+/]"
_PADDING = (
    r"凑+(?:够|个|点|下)?(?:十个?)?字[数节]?|字数补丁|补字数?|十个?字节?|谢谢|多谢|抱歉|对不[起住]|不好意思|得罪|不解释|没商量"
    r"|完毕|以上|如上|如题|各?[一1]票|两位|二位|[哈呵嘿嘻]+|[吧了啦啊呀哦哈喽咯呗嘞]"
)
_OWN_VOICE = re.compile(
    r"(?:我的?|俺|偶|咱|本人|在下|那么?|就是?|先|还是|也|再|来|要|决定|只好|只能|果断|继续|正式|直接|随便|跟|改|重新?|补"
    r"|[本这此]一?轮|今[天晚日]|第.轮|[半全]票?|好|嗯)*"
)
_NOT_A_VOTE = re.compile(
    r"[不别没勿莫甭未谁你他她被代替帮托想]|如果|要是|假如|万一|打算|准备|考虑|可能|也许|或许|本来|原来|差点|建议|大家|有人"
    r"|请|等会|一会|待会|明天|下一?轮|撤|取消|收回|反对|拒绝|为啥|为何|为什么|凭|干嘛|怎么|" + _NAME
)
_QUESTION = re.compile(r"\?|[吗么呢](?!\w)|要不要|是不是|好不好|如何|怎么样|或者?|" + _NAME + " ?还是")
_HISTORY = re.compile(r"上一?[届轮局次回]|往届|昨[天晚]|前天|去年|当年|曾经")
_SECOND_THOUGHTS = re.compile(
    r"改|换|撤|收回|取消|不算|作废|无效|玩笑|才怪|逗你|骗你|不可能|[投票写打]错|为准|暂|重[新投]"
)
_ABOUT_VOTING = re.compile(r"[票投]|弃权|同上|同楼上|跟楼上|附议|^\+?1$")
_ABOUT_HIM = re.compile(r"^[是很太挺也就都还不没别的有像才真肯应你他她]")
_GRAMMAR = re.compile(r"[的是了不没我你他她谁们这那么吗呢完好过错机楼数]|截止|时间|结束|开始|规则|结果|记录")
_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|N/A|NULL!|DIV/0!|NUM!)|Err:\d+")
_PIECES = re.compile(
    rf"(?P<name>{_NAME})|(?P<link>{_NUMBER}|{_JOIN})|(?P<verb>{_VERB})|(?P<space>[\W_])|(?P<letter>.)", re.DOTALL
)
_NO_NAME = frozenset(["", "-", "—", "——", "无", "空", "弃权", "弃票", "未投", "未投票", "null", "none", "nan", "n/a"])


@dataclass(frozen=True)
class Vote:
    """With names and doubts, import it and say so; with doubts alone, leave it to the referee; with neither, chat."""

    names: tuple[str, ...] = ()  # a 马甲 where the roster has one, else as typed
    doubts: tuple[str, ...] = ()
    note: str = ""


def read_list(text: str, voter: str, names: NameBook, most: int) -> Vote:
    """A cell that holds only names, so that whatever is no player's name is a misspelt one."""
    typed = [text] if names.match(text) else re.split(r"[、，,；;/／|｜\n\t]", text[:_LONGEST_POST])
    typed = [word for part in typed for word in ([part] if names.match(part) else part.split())]
    typed = [word.strip() for word in typed if names.match(word) or fold(word) not in _NO_NAME]
    if not typed:
        return Vote(doubts=("这一行没有写投给谁。",))
    if not all(map(names.match, typed)):
        worded = read_vote(text, voter, names, most)
        if (worded.names and not worded.doubts) or re.search(r"[票投?？]", text):
            return worded
    return _checked(typed, [], names, most)


def read_vote(text: str, voter: str, names: NameBook, most: int) -> Vote:
    """`most` is how many names a ballot may have in this round."""
    if not visible(text):
        return Vote(doubts=("帖子里没有文字，可能是图片，或者被屏蔽了。请到论坛上看一眼。",))
    post = _Post(names, most)
    masked = post.mask(_SPREADSHEET_ERROR.sub("", text[:_LONGEST_POST]))
    if len(text) > _LONGEST_POST:
        post.doubts.append(f"帖子太长，只看了前 {_LONGEST_POST} 字。")
    if _SPREADSHEET_ERROR.search(text):
        post.doubts.append("以 = 或 + 开头的一行被表格当成了公式，原文已丢失。请到论坛上看一眼。")
    for mark, name in post.marks.items():
        if name == voter:  # 甲：票乙 is 甲's ballot for 乙
            masked = re.sub(rf"(?m)^{mark}[ :]*(?={_VERB}[ :]*\S)", "", masked)
    for clause in _clauses(masked):
        post.read(clause)
    return post.vote(masked)


def _clauses(masked: str) -> Iterator[str]:
    """Split at punctuation, but keep a list of names with the verb before it: 不票甲，乙 refuses both."""
    clause = ""
    for part in re.split(rf"(?<=[,。!?;\n])|(?<={_NAME}) (?=[^ \n\ue000-\uf8ff]*[票投] ?{_NAME})", masked):
        only_names = not re.sub(rf"{_NAME}|{_NUMBER}|{_JOIN}|{_PADDING}|[\W_]", "", part)
        open_list = re.search(rf"(?:{_NAME}|{_VERB})[ :,;\n]*$", clause[-40:])
        if open_list and (only_names or re.match(rf" ?{_NUMBER}", part)):
            clause += part
        else:
            yield clause
            clause = part
    yield clause


@dataclass
class _Post:
    """What has been found in a post so far."""

    roster: NameBook
    most: int
    marks: dict[str, str] = field(default_factory=dict)  # private-use character -> name
    spelling: dict[str, str] = field(default_factory=dict)  # folded character -> as it was typed
    chosen: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    chat: list[str] = field(default_factory=list)
    history: list[str] = field(default_factory=list)
    declared: bool = False  # by a verb or by numbering; otherwise the names merely stand there

    def mask(self, text: str) -> str:
        text = re.sub(rf"\[/?(?:b|i|u|color|size|font|align)(?:=[^\]]*)?\]|{_NAME}|\{{:\w+:\}}", " ", text)
        text = re.sub("[①-⑨]", lambda number: f" {number[0]}.", text)
        return "\n".join(self._mask_line(unicodedata.normalize("NFKC", line)) for line in text.split("\n"))

    def _mask_line(self, line: str) -> str:
        typed = [visible(word).lstrip("@") for word in line.split()]
        words = [fold(word) for word in typed]
        folded, gaps = "".join(words), set(accumulate(map(len, words)))
        shown = "".join(raw if len(raw) == len(word) else word for raw, word in zip(typed, words, strict=True))
        self.spelling.update(zip(folded, shown, strict=True))
        chars = list(folded)
        for start, end, owners in self.roster.scan(folded):
            inside_a_word = any(
                edge not in gaps and re.fullmatch("[a-z0-9]{2}", folded[max(edge - 1, 0) : edge + 1])
                for edge in (start, end)
            )
            if not inside_a_word:
                mark = chr(_FIRST_MARK + len(self.marks))
                self.marks[mark] = owners[0] if len(owners) == 1 else shown[start:end]
                chars[start:end] = [mark, *[""] * (end - start - 1)]
                gaps -= set(range(start + 1, end))
        return "".join(char + " " * (n in gaps) for n, char in enumerate(chars, 1)).strip()

    def unmasked(self, masked: str) -> str:
        return "".join(self.marks.get(char) or self.spelling.get(char, char) for char in masked)

    def quote(self, masked: str) -> str:
        return f"「{excerpt(self.unmasked(masked).strip(',。;! '))}」"

    def read(self, clause: str) -> None:
        named = re.search(_NAME, clause)
        tallied = re.fullmatch(rf"(?:{_NAME}|{_JOIN}|{_PADDING}|[\W_])*", clause[:80]) and "票" in clause
        verbs = [] if tallied else list(re.finditer(_VERB, clause))
        verb = next((v for v in reversed(verbs) if named and v.end() <= named.start()), verbs[0] if verbs else None)
        verb = verbs[0] if verbs and not _NOT_A_VOTE.search(clause[: verb.start() if verb else 0]) else verb
        lead = clause[: verb.start()] if verb else ""
        if named and _HISTORY.search(clause[: named.start()]):
            self.history.append(clause)
        elif _QUESTION.search(clause) or _NOT_A_VOTE.search(re.sub(_PADDING, "", lead)):
            self._aside(clause)
        elif verb and (named or _OWN_VOICE.fullmatch(lead.strip())):
            if not _OWN_VOICE.fullmatch(re.sub(_PADDING, "", re.split(r"\W", lead.strip())[-1])):
                self.doubts.append(f"{self.quote(clause)}的说法不常见，请看是不是投票。")
            self._take(clause[verb.start() :], declared=True)
        elif named and not re.search(r"\w", re.sub(rf"^.*\W|{_NUMBER}|{_JOIN}", "", clause[: named.start()])):
            self._take(clause, declared=bool(tallied or re.search(_NUMBER, clause)))
        elif not named and (self.chosen or re.match(_NUMBER, clause)):
            self._take(clause, declared=False)
        else:
            self._aside(clause)

    def _aside(self, clause: str) -> None:
        if re.search(_NAME, clause):
            self.doubts.append(f"{self.quote(clause)}提到了玩家，但不像是投给他，没有算作票。")
        self.chat.append(clause)

    def _take(self, clause: str, *, declared: bool) -> None:
        before = len(self.chosen)
        pieces = list(_pieces(clause))
        for (previous, _), (kind, text), (following, after) in zip(
            [("space", ""), *pieces], pieces, [*pieces[1:], ("space", "")], strict=False
        ):
            if kind == "name" and following == "word" and _ABOUT_HIM.match(after) and not re.fullmatch(_PADDING, after):
                self._aside(text + after)
            elif kind == "name":
                self.chosen.append(self.marks[text])
            elif kind == "word":
                self._take_word(text, glued="name" in (previous, following), expected=previous in ("verb", "link"))
        self.declared |= declared and len(self.chosen) > before
        if declared and len(self.chosen) == before:
            self.chat.append(clause)

    def _take_word(self, text: str, *, glued: bool, expected: bool) -> None:
        """A word in a list of names is padding, a misspelt name or chat."""
        word = re.sub(rf"(?:{_PADDING})+$", "", text[:80])
        if not word or (word.isdigit() and not expected):
            return
        near, room = self._near_miss(word), len(set(self.chosen)) < self.most
        name_like = near or (expected and 2 <= len(word) <= 8 and not _GRAMMAR.search(word))
        if name_like and (room or expected) and (near or not glued):
            self.chosen.append(self.unmasked(word))
            return
        self.chat.append(word)
        if glued:
            self.doubts.append(f"名字紧挨着{self.quote(word)}，请看有没有认错人。")
        elif near or (room and self.chosen and 2 <= len(word) <= 4 and not _GRAMMAR.search(word)):
            self.doubts.append(f"{self.quote(word)}可能也是一个名字，没有算作票。")

    def _near_miss(self, word: str) -> bool:
        if not 2 <= len(word) <= 20 or (not word.isascii() and len(word) > 8):
            return False
        return any(
            word.isascii() or abs(len(name) - len(word)) <= 1 or word in name for name in self.roster.suggest(word)
        )

    def vote(self, masked: str) -> Vote:
        chat = re.sub(_PADDING, "", " ".join(self.chat))
        if self.chosen and not self.declared and re.search(r"[^\W\d_a-z]", chat):
            return Vote(doubts=("帖中提到了玩家，但没有写「票」或「投」，像是闲聊。",))
        if not self.chosen:
            if self.history or _ABOUT_VOTING.search(masked):
                return Vote(doubts=tuple(self.doubts) or ("帖中说到投票，但看不出这一轮投给谁。",))
            close = next((word for word in re.findall(r"\w+", chat)[:6] if self._near_miss(word)), None)
            return Vote(doubts=(*self.doubts, *([f"{self.quote(close)}像是写错的名字。"] if close else [])))
        if change := _SECOND_THOUGHTS.search(re.sub(_PADDING, "", masked)):
            self.doubts.append(f"帖中有「{change[0]}」字样，可能是改票或不作数，请看哪一张算。")
        note = f"{self.quote(self.history[0])}说的是以前的事，没有算作票。" if self.history else ""
        return _checked(self.chosen, self.doubts, self.roster, self.most, note)


def _pieces(clause: str) -> Iterator[tuple[str, str]]:
    """The clause as (kind, text): name, verb, link, space or word. A space after a verb or link is dropped."""
    word, last = "", ""
    for piece in _PIECES.finditer(re.sub(r"各?[一1]票(?![:给])(?<!第.票)(?<!投.票)", " ", clause)):
        kind = piece.lastgroup or ""
        if kind == "letter":
            word += piece[0]
            continue
        if word:
            yield "word", word
            word, last = "", "word"
        if kind != "space" or last not in ("verb", "link", "space"):
            yield kind, piece[0]
            last = kind
    if word:
        yield "word", word


def _checked(typed: list[str], doubts: list[str], roster: NameBook, most: int, note: str = "") -> Vote:
    names = tuple(dict.fromkeys(resolved(name, roster) for name in typed))
    doubts = [*doubts, *(unknown(name, roster) for name in names[: most + 3] if len(roster.match(name)) != 1)]
    if len(names) > most > 0:
        doubts.append(f"写了 {len(names)} 个名字，本轮每人只有 {most} 票，按规则只算前面的。")
    return Vote(names, tuple(dict.fromkeys(doubts)), note)


def resolved(typed: str, roster: NameBook) -> str:
    """The 马甲 that a name stands for, or the name as typed if it stands for none or for several."""
    matches = roster.match(typed)
    return matches[0] if len(matches) == 1 else typed.strip()


def unknown(typed: str, roster: NameBook) -> str:
    """What to say of a name that `resolved` has left as typed."""
    if matches := roster.match(typed):
        return f"「{excerpt(typed)}」可能是{'，也可能是'.join(matches)}。"
    close = "或".join(f"「{name}」" for name in roster.suggest(typed))
    return f"名单上没有「{excerpt(typed)}」" + (f"，是不是{close}？" if close else "。")
