"""Whether a post's account is the player's own. Anyone can register a name that only looks like his."""

from collections.abc import Iterable, Sequence

from ....engine._model.names import NameBook, fold, simplified
from ..._forum.forum_post import Contents, Post

_CONVERTED = 3  # so many players in the other script mean that the board converts every name


class Accounts:
    def __init__(
        self, sources: Sequence[Contents], roster: NameBook, known: Iterable[tuple[str, int | None]] = ()
    ) -> None:
        """A player's account is the one `known` from his sign-up or his rows, or else the first under his very name."""
        self._roster = roster
        self._uids: dict[str, set[int]] = {}
        for name, uid in known:
            if uid and name in roster.names:
                self._uids.setdefault(name, set()).add(uid)
        posts = [post for source in sources for post in source.posts]
        twins = {post.author: player for post in posts if (player := self._resembled(post.author))}
        converted = {author for author, player in twins.items() if simplified(author) == simplified(player)}
        self._twins = twins.keys() - converted if len(converted) >= _CONVERTED else twins.keys()
        for post in sorted(posts, key=lambda post: post.author not in roster.names):
            if post.uid and post.author not in self._twins:
                self._uids.setdefault("".join(roster.match(post.author)), {post.uid})

    def renamed(self, post: Post) -> str:
        """The player whose account this is, if it now bears a name that the roster lacks."""
        owners = [name for name, uids in self._uids.items() if name and post.uid in uids]
        return owners[0] if len(owners) == 1 and not self._roster.match(post.author) else ""

    def doubt(self, post: Post) -> str:
        players = self._roster.match(post.author)
        if len(players) != 1 or post.uid in (uids := self._uids.get(players[0], set())):
            return ""
        if post.author in self._twins:
            return (
                f"这个账号和名单上的「{players[0]}」只是看着像（繁简、全半角不同，或夹着看不见的字符），可能是别人。"
                "确是本人的，请把名单上的马甲改成论坛上的写法。"
            )
        if post.uid and uids:
            return f"这个账号（uid {post.uid}）和{players[0]}先前用的（uid {min(uids)}）不是同一个，可能是别人。"
        return ""

    def _resembled(self, author: str) -> str:
        """The player whose name this only looks like. A board does not tell capitals apart, so those are his own."""
        player = next(iter(self._roster.match(author)), "")
        is_same = author.casefold().lstrip("@").split() == player.casefold().lstrip("@").split()
        return player if fold(player) == fold(author) and not is_same else ""
