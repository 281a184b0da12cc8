"""Parts a message into the words for the referee and the post that it encloses, with its title and signature."""

import re
from collections.abc import Iterable

from ....engine._model.names import NameBook, fold, visible
from ....engine._model.records import Game
from ....engine._model.rulebook import Counting
from ....engine._model.seats import Player
from ....engine.prosody import check_post
from ....engine.prosody._parsing.asides import is_talk
from ....engine.prosody._parsing.sections import han, read_post
from ....engine.prosody._parsing.shapes import tunes_in
from ..votes.masking import NAME, Masked
from ..votes.phrases import SECOND_THOUGHTS, WITHDRAWAL
from .asking import LEAD_IN, TARGET, Request, read_request
from .proposal import NoRow

_OPENS_A_TEXT = f"{LEAD_IN}|补贴|白条|重写"
_TO_THE_REFEREE = rf"哨[子哥姐]|托票|谢谢|辛苦了|查收|[你您]好|{_OPENS_A_TEXT}|{TARGET}"
_GAME_TALK = "哨[子哥姐]|裁判|托票|投票|白条|举报|规则"
_REMARK = (
    r"贴|[谢多]谢|麻烦|辛苦|抱歉|不好意思|见[谅笑]|请[查过帮看别先]|帮[我忙]|字数|\d字|[出格]律|署名|代号|写[得的完好]|凑合|草稿|初稿"
    r"|[这那一上下][篇首版稿轮]|[再别先要]发|[再要修]改|改[了成一]|为准|目标|人选|未完|待续|ps"
)
_SPEECH = "[我你了吧啦呀]"
_CLAUSE = r"(?m).+?(?:[，,。！!；;]+|(?<=如下|正文|[补交][帖贴]|重写|写稿|白条)[：:]|$)"
_SHORTEST_POST, _EDGE = 20, 40


def read_message(words: str, sender: Player, game: Game, names: NameBook) -> tuple[Request, str]:
    """The request, and the post if there is one."""
    talk, text = _parted(words, names)
    if len(han(text)) < _SHORTEST_POST:
        return read_request(words, sender, names), ""
    signatures = (sender.code_name or sender.name, sender.name)
    is_verse = check_post(text, signatures=signatures, standard=game.standard).recognised
    is_long = game.rules.counting is not Counting.BODY and 2 * len(visible(text)) >= (game.rules.post_length or 600)
    if not (is_verse or is_long or re.search("如下|(?:正文|补[帖贴]|重写稿?)[:：]", talk)):
        return read_request(words, sender, names), ""
    request = read_request(talk, sender, names)
    is_signed = _ends_with(text, signatures[:1])
    if not (is_verse or is_signed or request.introduces or request.target) and re.search(_GAME_TALK, text):
        raise NoRow("看不出这是帖子，还是对哨子说的话。")
    others = (other.code_name for other in game.players.values() if other.code_name not in ("", sender.code_name))
    if not is_signed and _ends_with(text, others):
        raise NoRow("帖子署的是别人的代号。")
    if _has_remarks(text, names) or _has_stray_lines(text, signatures, is_prose=is_long):
        raise NoRow("分不清哪些是帖子、哪些是对哨子说的话。")
    return request, text


def may_take_back(words: str, names: NameBook) -> bool:
    """Of a message that got no row: it names a player, has second thoughts, or is long enough to be a new draft."""
    signs = f"{NAME}|{WITHDRAWAL.pattern}|{SECOND_THOUGHTS.pattern}|等[等一下]|别|算了|自己投|不[用托贴]"
    return len(han(words)) >= _SHORTEST_POST or _says(signs, words, names)


def _ends_with(text: str, labels: Iterable[str]) -> bool:
    return fold(text).rstrip(")】」").endswith(tuple(map(fold, labels)))


def _says(pattern: str, words: str, names: NameBook) -> bool:
    return bool(re.search(pattern, Masked(words, names).text.replace("帖", "贴")))


def _parted(words: str, names: NameBook) -> tuple[str, str]:
    """The words for the referee stand above the post, below it, or both."""
    start = unexplained = 0
    for clause in re.finditer(_CLAUSE, words):
        if len(clause[0]) <= _EDGE and _says(_TO_THE_REFEREE, clause[0], names):
            runs_on = "\n" not in words or (clause[0][-1] in "：:" and _says(_OPENS_A_TEXT, clause[0], names))
            start = clause.end() if runs_on else (words + "\n").index("\n", clause.end())
        elif clause.start() >= start:
            unexplained += len(han(clause[0]))
        if unexplained >= _SHORTEST_POST:
            break
    talk, lines = [words[:start]], words[start:].split("\n")
    while lines and len(lines[-1]) <= _EDGE and (not lines[-1] or _says(_TO_THE_REFEREE, lines[-1], names)):
        talk.insert(1, lines.pop())
    return "\n".join(talk), "\n".join(lines).strip()


def _has_remarks(text: str, names: NameBook) -> bool:
    lines = re.findall(".+", text)
    outer_lines, ends = "\n".join((*lines[:2], *lines[-2:])), f"{text[:_EDGE]}\n{text[-_EDGE:]}"
    return _says(_GAME_TALK, outer_lines, names) or _says(_REMARK, ends, names)


def _has_stray_lines(text: str, signatures: tuple[str, ...], *, is_prose: bool) -> bool:
    """A post begins with its one title or its body, and ends with its body or its signature."""
    lines = re.findall(r"\S.*", text)
    if is_prose:
        body = [line for line in lines if len(line) > _EDGE]
    else:
        pieces = read_post(text, signatures)
        if any(is_talk(piece) or re.search(_SPEECH, piece.text) for piece in pieces if piece.role and not piece.signs):
            return True
        body = [line for line in lines if any(han(piece.text) in han(line) for piece in pieces if not piece.role)]
    titles = [line for line in lines[:3] if line not in (*body, lines[-1]) and not re.search("[，,。！!？?]", line)]
    if titles[1:] and tunes_in(titles[0]):
        titles.pop(1)  # a 词 has a title besides its tune
    is_titled = titles == lines[:1] and not re.search(_SPEECH, lines[0])
    begins_well = is_titled or (lines[0] in body and not titles)
    return not begins_well or not (lines[-1] in body or _ends_with(text, signatures))
