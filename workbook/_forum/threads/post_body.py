"""A post's own words: without its quotes, its edit mark, what plugins add, and what was struck out or hidden."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ....engine._model.names import NameBook, fold
from ..._sheets.dates import TIME
from ..._sheets.stamps import moment_of
from ..._sheets.table import excerpt
from ..forum_post import USE_THE_HTML, Post
from .copied_lines import copied_line

Said = Mapping[str, Sequence[str]]  # by folded author, the folded lines of his unedited posts so far

STRUCK_OUT, INVISIBLE = "划掉的字", "白色或看不见的字"
SIGNED_AND_DATED = re.compile(rf"(?:引用: ?)?(?P<author>\S.{{0,30}}?) ?发表于 ?:? ?(?P<when>{TIME.pattern})")
NO_SUBJECT = re.compile(r"(?i)re ?[:：]|回[复復覆]")  # a reply's title that the board made
_OLD_QUOTE_HEAD = re.compile(r"(?:引用: ?)?(?:原帖由|引用第 ?\d+ ?楼) ?(?P<author>.{1,30}?) ?于.{4,30}发表.{0,6}")
EDIT_MARK = re.compile(r"\[? ?本[帖贴貼]最[后後]由(.{1,60}?)[于於]([^于於]{1,40}?)[编編][辑輯] ?\]?")
_SET_ASIDE = re.compile(f"〔({STRUCK_OUT}|{INVISIBLE})：([^〔〕]*)〕")
_BOARDS_OWN = re.compile(
    r"[\[【](?:发帖|回帖|每日)?(?:际遇|奖励|事件)[\]】].*|回帖奖励 ?\+.{1,12}|幸运榜 ?/ ?衰神榜|复制代码"
    r"|(?:来自|发自|本帖来自)[: ].{0,20}(?:客户端|手机版|微社区|APP).{0,8}|回复 ?\d+ ?[#楼] ?\S+(?: 的帖子)?"
)
_WITHHELD = re.compile("本帖隐藏的?内容|以下内容需要积分|仅作者可见|hiddenmessage|帖子?审核中|^审核中$")
SHIELDED = re.compile("被管理员或版主屏蔽|内容自动屏蔽")
_MOST_COMPARED = 200  # of the quoted author's lines
_CUT_SHORT = re.compile(r"\.{3}$")


def set_aside(kind: str, words: str) -> str:
    """What stands for struck-out or invisible words once a page has become text."""
    return f"〔{kind}：{excerpt(re.sub('[〔〕]', '', words), 60)}〕"


def without_set_aside(post: Post) -> Post:
    """In a table, any cell of the row may hold such words."""
    found = _SET_ASIDE.findall(post.raw or post.text)
    if not found:
        return post
    doubts = dict.fromkeys(f"帖中有{kind}「{excerpt(words)}」，没有算在内。" for kind, words in found[:3])
    doubt = f"这一行里有{found[0][0]}。" if post.raw else "".join(doubts)
    author, when, raw = (_SET_ASIDE.sub(r"\2", shown) for shown in (post.author, post.when, post.raw))
    post = replace(post, author=author, when=when, raw=raw, text=_SET_ASIDE.sub(" ", post.text).strip())
    return replace(post, doubt=post.doubt + doubt, unsure=post.unsure or bool(raw))


def with_body(post: Post, lines: Sequence[str], said: Said, roster: NameBook) -> Post:
    unmarked = [EDIT_MARK.sub("", line) for line in lines]
    own, quotes = _parted([line for line in unmarked if not _BOARDS_OWN.fullmatch(copied_line(line).key)])
    # A quote may hold the edit mark of the post that it quotes.
    quoted_authors = {fold(quote.author) for quote in quotes} - {fold(post.author)}
    edits = [when for line in lines for editor, when in EDIT_MARK.findall(line) if fold(editor) not in quoted_authors]
    edited_at = max(filter(None, map(moment_of, edits)), default=None)
    unclear: list[str] = []
    for quote in quotes:
        after, maybe_quoted = quote.ending(said)
        own += ["", *after]
        unclear += maybe_quoted
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(own)).strip()
    post = replace(post, text=text, edited=post.edited or bool(edits), edited_at=edited_at)
    post = replace(post, quotes=post.quotes or bool(quotes))
    if post.shielded or SHIELDED.search(fold(text)):
        return replace(post, doubt=post.doubt + "此帖被屏蔽了，玩家看不到它。", unsure=True, shielded=True)
    if (quotes and not text) or any(roster.scan(fold("".join(unclear)))):
        doubt = f"分不清引用到哪里为止、哪些是他自己的话。{USE_THE_HTML}"
        return replace(post, text="\n".join(lines).strip(), doubt=post.doubt + doubt, unsure=True)
    if _WITHHELD.search(fold(text)):
        return replace(post, doubt=post.doubt + "此帖有隐藏或被屏蔽的内容，请到论坛上看一眼。")
    return post


@dataclass
class _Quote:
    """A quote's head, and all that follows it. Nothing but a blank line marks its end, and it may hold some itself."""

    author: str
    lines: list[str]

    def ending(self, said: Said) -> tuple[list[str], list[str]]:
        """The lines after the quote, and those that may be on either side of its end."""
        runs = groupby(self.lines, key=lambda line: bool(line.strip()))
        paragraphs = [list(lines) for is_filled, lines in runs if is_filled]
        if not paragraphs:
            return [], []
        first, *rest = paragraphs
        source = list(said.get(fold(self.author), ())[-_MOST_COMPARED:])
        if not _take(first[0], source):
            between = [line for lines in rest[:-1] for line in lines]
            return list(_spaced(rest)), [] if _CUT_SHORT.search(first[-1]) else between
        unclear = [line for line in first[1:] if not _take(line, source)]
        last = first
        while rest and not _CUT_SHORT.search(last[-1]) and _take(rest[0][0], source):
            last = rest.pop(0)
            unclear += [line for line in last[1:] if not _take(line, source)]
        return list(_spaced(rest)), unclear


def _take(quoted: str, source: list[str]) -> bool:
    """Whether the source goes on to have this line. If so, drop the source's lines up to it."""
    words = fold(quoted)
    start, is_cut = _CUT_SHORT.subn("", words)
    for n, line in enumerate(source):
        if line == words or (is_cut and line.startswith(start)):
            del source[: n + 1]
            return True
    return False


def _spaced(paragraphs: Sequence[Sequence[str]]) -> Iterator[str]:
    for lines in paragraphs:
        yield from (*lines, "")


def _quoted_author(line: str) -> str:
    key = copied_line(line).key
    head = SIGNED_AND_DATED.fullmatch(key) or _OLD_QUOTE_HEAD.fullmatch(key)
    return head["author"] if head else ""


def _parted(lines: Sequence[str]) -> tuple[list[str], list[_Quote]]:
    """The lines above the first quote, and the quotes."""
    above: list[str] = []
    quotes: list[_Quote] = []
    for line in lines:
        if author := _quoted_author(line):
            quotes.append(_Quote(author, []))
        else:
            (quotes[-1].lines if quotes else above).append(line)
    return above, quotes
