"""From all the messages so far to what is proposed for those that are not yet dealt with."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from ....engine._model.names import NameBook
from ....engine._model.records import Game
from ..._forum.conversation import PICTURE, Message
from ..._forum.threads.post_body import INVISIBLE, STRUCK_OUT
from ..._sheets.assessment import Assessment
from ..._sheets.grid import Edit, Sheets
from ..._sheets.limits import MESSAGE_LENGTH
from ..._sheets.schema import BALLOTS, POSTS
from ..._sheets.stamps import stamp_of
from ..._sheets.table import excerpt, writable_table
from ..votes.typed_names import is_near_miss
from .enclosures import may_take_back, read_message
from .post_rows import Posts
from .proposal import NoRow, Proposal
from .proxy_rows import Proxies


def propose(messages: Iterable[Message], assessment: Assessment) -> list[Proposal]:
    """In the order of their first messages."""
    game, names = assessment.verdict.game, assessment.reading.roster.names
    proxies, posts, left = Proxies(assessment.verdict), Posts(assessment), []
    unread = {message.id: message for message in messages if concerns_the_game(message, assessment)}
    for message in sorted(unread.values(), key=lambda message: message.id):
        moment = _moment(message)
        try:
            _refuse_the_unreadable(message, assessment)
            if not moment:
                raise NoRow("页面上没有这条私信的确切时间。")
            request, text = read_message(message.text, game.players[message.author], game, names)
            is_post = bool(text or request.target or request.iou)
            if is_post and (request.votes or request.proxy):
                raise NoRow("一条私信里既有托票又有帖子，请分别手填。")
            if request.votes:
                proxies.take(message, moment, request)
            elif (request.makeup or request.rewrite) and not text:
                raise NoRow("说了补帖或重写，但这一条里没有正文。")
            elif is_post:
                posts.take(message, moment, request, text)
            else:
                raise NoRow("里面没有托票的名字、人选或帖子。")
        except NoRow as reason:
            left.append(Proposal((message,), str(reason)))
    rows = [_with_doubt(proposal, left, names) for proposal in (*proxies.proposals, *posts.proposals)]
    return sorted((*rows, *left), key=lambda proposal: proposal.messages[0].id)


def concerns_the_game(message: Message, assessment: Assessment) -> bool:
    """It is from a player, or from a name like his, and not from before the game."""
    names, moment = assessment.reading.roster.names, _moment(message)
    is_a_players = bool(names.match(message.author)) or is_near_miss(message.author, names)
    return is_a_players and not message.own and not (moment and moment < began(assessment.verdict.game))


def _moment(message: Message) -> datetime | None:
    stamp = stamp_of(message.when)
    return datetime.combine(stamp.day, stamp.clock.replace(second=0)) if stamp and stamp.day else None


def _with_doubt(proposal: Proposal, left: Iterable[Proposal], names: NameBook) -> Proposal:
    last = proposal.messages[-1]
    if any(message.quoted for message in proposal.messages):
        return replace(proposal, doubt="私信里还有一段引用，没有算在内。")
    for later in (other.messages[0] for other in left):
        if later.author == last.author and later.id > last.id and may_take_back(later.text, names):
            return replace(proposal, doubt=f"他后来又说「{excerpt(later.text)}」，请看这一条还算不算。")
    return proposal


def began(game: Game) -> datetime:
    """At the first sign-up, and no later than a round's length before the first round opens."""
    eve = game.rounds[0].opens - game.rules.round_length if game.rounds else None
    return min(filter(None, (eve, *(entry.time for entry in game.sign_ups))), default=datetime.min)


def edits_for(proposals: Iterable[Proposal], sheets: Sheets) -> list[Edit]:
    """`sheets` are those that the proposals were made from."""
    tables = {sheet.name: writable_table(sheets, sheet) for sheet in (BALLOTS, POSTS)}
    edits: list[Edit] = []
    for proposal in proposals:
        if proposal.sheet:
            table = tables[proposal.sheet.name]
            edits += table.set(proposal.row, proposal.cells) if proposal.row else table.append(proposal.cells)
    return edits


def _refuse_the_unreadable(message: Message, assessment: Assessment) -> None:
    if message.author not in assessment.reading.roster.names.names:
        raise NoRow(f"「{excerpt(message.author)}」和名单上的马甲相像，却不完全一样，可能是别的账号。")
    if not assessment.verdict.rounds:
        raise NoRow("还没有分身份，或者规则、名单、进程里有错。")
    if any(mark in message.text for mark in (PICTURE, f"〔{STRUCK_OUT}", f"〔{INVISIBLE}")):
        raise NoRow("里面有图片，或者划掉的、看不见的字，请到论坛上看一眼。")
    if len(message.text) > MESSAGE_LENGTH:
        raise NoRow("这条私信太长了。")
