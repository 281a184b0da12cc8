"""A record with no usable header: each line has a time, a voter and names, in some order."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from .....engine._model.names import NameBook, fold, simplified
from ...._forum.forum_post import Post
from ...._forum.material import Rows
from ...._forum.threads.other_forums import has_reply_buttons
from ...._sheets.dates import TIME
from ...._sheets.stamps import moment_of
from ...._sheets.values import as_floor, maybe

_LONGEST_LINE = 400
_LABELS = re.compile(r"(?:投票)?(?:时间|日期)\s*:|(?:序号|楼层|(?:投票)?对象|目标|票[一二三123])\s*:|发表于|[\[\]【】]")
_VOTER_LABEL = re.compile(r"(?:投票[人者]|玩家|用户名?|马甲)\s*:\s*([^\s,;|]+)")
_VERB = re.compile(r"\s*(?:[-=]+>|[→⇒]|:|(?:把票)?投票?了?给?了?:?|票给?了?:?)\s*")
_FLOOR = re.compile(r"\s*(第?#?\d{1,5}(?:楼|#|(?=[\s.、,;|):]))|沙发|板凳|地板)[\s.、,;|):]*")
_ADDRESS = re.compile(r"(?<![\d.])\d{1,3}(?:\.(?:\d{1,3}|\*)){3}")
_OF_THE_RECORD = re.compile("截止|导出|统计|生成|打印")  # words beside a time that is no ballot's
_JOINERS = "[,、;/+]"


@dataclass(frozen=True)
class _BareLine:
    post: Post  # with no author yet, unless the line's own wording gives one
    fields: tuple[str, ...]  # what is left without the time and the floor


def line_posts(rows: Rows, names: NameBook, voter_last: bool | None) -> tuple[list[Post], str]:
    """The posts, and what was assumed in reading them. `voter_last` is what a header says, if there is one."""
    lines = list(_with_continuations([_split(row, names) for row in rows]))
    bare = [line.fields for line in lines if not line.post.author and len(line.fields) > 1 and line.post.when]
    note = ""
    if voter_last is None and bare:
        voter_last = _voter_last(bare, names)
        if voter_last is not None:
            note = f"没有表头，已把每行{'最后' if voter_last else '第'}一个名字当作投票人。"
    return [_post(line, voter_last, names) for line in lines], note


def is_a_record(rows: Rows, posts: Sequence[Post], names: NameBook) -> bool:
    """A record names a player beside most of its times. A forum's page has them on lines of their own."""

    def names_a_player(text: str) -> bool:
        return any(names.scan(fold(text[:_LONGEST_LINE])))

    lines = [" ".join(row)[:_LONGEST_LINE] for row in rows if any(row)]
    timed = [line for line in lines if TIME.search(line) and not _OF_THE_RECORD.search(line)]
    have_times = {bool(post.when) for post in posts if names_a_player(post.text)}
    voters = [post.author for post in posts if post.author]
    has_one_stranger_for_voter = len(voters) > 1 and len(set(voters)) == 1 and not names_a_player(voters[0])
    if has_reply_buttons(lines) or has_one_stranger_for_voter or (timed and have_times == {False}):
        return False
    return 2 * sum(map(names_a_player, timed or lines)) >= len(timed or lines)


def _split(row: Sequence[str], names: NameBook) -> _BareLine:
    raw = " ".join(filter(None, row))
    text = unicodedata.normalize("NFKC", "\t".join(filter(None, row)))[:_LONGEST_LINE]
    when = next(filter(moment_of, row), "") if len(row) > 1 else ""
    if when:
        text = text.replace(unicodedata.normalize("NFKC", when), "\t")
    elif found := TIME.search(text.replace("\t", " ")):
        when = found[0]
        before = re.sub(r"(?:(?<!\S)[于在]\s*|\()$", "", text[: found.start()])
        text = f"{before}\t{text[found.end() :].removeprefix(')')}"
    text, floor = _ADDRESS.sub("\t", text), None
    if (found := _FLOOR.match(text)) and not names.match(found[1]):
        text, floor = text[found.end() :], maybe(as_floor, found[1])
    fields = _fields(text, names)
    numbers = [field for field in fields if re.fullmatch(r"\d{1,5}[#楼]?", field) and not names.match(field)]
    if floor is None and numbers:
        floor = maybe(as_floor, numbers[0])
        fields.remove(numbers[0])
    author, rest = _worded("\t".join(fields), names)
    post = Post(author, rest, when, floor, raw=raw, listed=True)
    return _BareLine(post, tuple(fields))


def _fields(text: str, names: NameBook) -> list[str]:
    """Names that a comma joins stay in one field, unless commas are all that divides the line."""
    fields: list[str] = []
    for cell in re.split(r"[\t|]", text):
        cell = cell.strip(' ,;"')
        joined = re.sub(rf" *({_JOINERS}) *", r"\1", cell)
        words = [cell] if names.match(cell) else _LABELS.sub(" ", joined).split()
        for word in words:
            if fields and word.isascii() and not names.match(word) and names.match(f"{fields[-1]} {word}"):
                fields[-1] += f" {word}"
            elif word.strip("-—"):
                fields.append(word)
    return [part for part in re.split("[,;]", fields[0]) if part] if len(fields) == 1 else fields


def _worded(text: str, names: NameBook) -> tuple[str, str]:
    """The voter and the rest, where a label or a verb says who voted: 甲 投给 乙."""
    if labelled := _VOTER_LABEL.search(text):
        return labelled[1], _VOTER_LABEL.sub("", text).strip()
    if names.match(text.split("\t")[0]) and not _VERB.match(text.partition("\t")[2]):
        return "", ""  # the verb, if any, is inside a name
    splits = [(text[: verb.start()].strip(), text[verb.end() :]) for verb in _VERB.finditer(simplified(text))]
    sound = [(who, rest) for who, rest in splits if who and rest and "\t" not in who]
    return next((split for split in sound if names.match(split[0])), sound[0] if sound else ("", ""))


def _with_continuations(lines: Sequence[_BareLine]) -> Iterator[_BareLine]:
    """A chat log gives the voter and the time on one line, and his words on those below."""
    head: _BareLine | None = None
    for line in lines:
        if head and not line.post.when:
            text = f"{head.post.text}\n{line.post.raw}".strip()
            raw = f"{head.post.raw} {line.post.raw}"
            head = replace(head, post=replace(head.post, author=head.fields[0], text=text, raw=raw, listed=False))
            continue
        if head:
            yield head
        head = line if line.post.when and len(line.fields) == 1 and not line.post.author else None
        if not head:
            yield line
    if head:
        yield head


def _voter_last(lines: Sequence[Sequence[str]], names: NameBook) -> bool | None:
    """A voter stands alone in his field, and seldom votes twice. None if the lines speak against the usual order."""
    firsts, lasts = ([fold(line[end]) for line in lines] for end in (0, -1))
    lists = {field for field in (*firsts, *lasts) if re.search(_JOINERS, field) and not names.match(field)}
    listed_first, listed_last = sum(field in lists for field in firsts), sum(field in lists for field in lasts)
    if listed_first != listed_last:
        return listed_first > listed_last
    repeats_first, repeats_last = (len(side) - len(set(side)) for side in (firsts, lasts))
    return None if repeats_first > 2 * repeats_last + 1 + len(lines) // 10 else False


def _post(line: _BareLine, voter_last: bool | None, names: NameBook) -> Post:
    post, fields = line.post, line.fields
    if not any(names.scan(fold(" ".join([post.author, *fields])))):
        if post.when and len(fields) > 1 and not _OF_THE_RECORD.search(post.raw):
            return replace(post, author="", text=post.raw, doubt="这一行里没有名单上的名字。", unsure=True)
        return replace(post, author="", text=post.raw, caption=True)
    if post.author:
        return post
    if len(fields) > 1 and post.when and voter_last is not None:
        author, rest = (fields[-1], fields[:-1]) if voter_last else (fields[0], fields[1:])
        return replace(post, author=author, text=" ".join(rest))
    if len(fields) > 1 and post.when:
        doubt = "分不清哪一列是投票人。请在最上面加一行表头：投票人、票一、票二、时间，重新粘贴或选文件导入。"
    else:
        doubt = "这一行里认不全投票人、所投的名字和时间。请手填，或给表格加上表头，重新粘贴或选文件导入。"
    return replace(post, text=post.raw, doubt=doubt, unsure=True)
