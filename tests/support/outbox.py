"""A referee who sends what the outbox gives him."""

from datetime import datetime

from support import acting
from support.games import MemoryBook, judged, sheets_of

TEN = """马甲,身份,代号
甲,联杀,花心动
乙,联杀,花想容
丙,独刺,玉梅香慢
丁,独刺,万年欢慢
戊,剑侠,月上海棠
己,明蛋,一江春水
庚,游侠,
辛,游侠,
壬,游侠,
癸,游侠,"""
THREE_ROUNDS = """轮次,截止时间,每人票数,票出人数,联杀帖,独刺帖
1,2026-01-06 21:00:00,1,1,0,0
2,2026-01-07 21:00:00,1,1,1,1
3,2026-01-08 21:00:00,1,1,0,1"""


def ballots(round, votes):
    """`votes` maps a name to those who vote for him, in order."""
    cast = [(voter, name) for name, voters in votes.items() for voter in voters]
    return [
        {"轮次": round, "时间": datetime(2026, 1, 5 + round, 10, n, 7), "投票人": voter, "票一": name}
        for n, (voter, name) in enumerate(cast)
    ]


FIRST_VOTE = ballots(1, {"癸": "甲乙丙丁戊", "壬": "己庚辛癸", "辛": "壬"})


class Referee(MemoryBook):
    def __init__(self, rules="诗词32", settings=None, now=datetime(2026, 1, 6, 21, 2, 5), **tables):
        super().__init__(sheets_of(rules, settings, **{"名单": TEN, "进程": THREE_ROUNDS, **tables}))
        self.now = now

    @property
    def game(self):
        return judged(self.sheets, self.now)

    @property
    def due(self):
        return self.game.due

    @property
    def genres(self):
        return [str(item.key.genre) for item in self.due]

    def close(self):
        assert acting.resolve(self, lambda _: True, self.now).done
        return self

    def reopen(self):
        assert acting.reopen(self, lambda _: True, self.now).done

    def send_all(self):
        """Gives what was sent."""
        sent = []
        while due := self.due:
            assert (due[0].to, due[0].text) not in [(item.to, item.text) for item in sent]
            assert acting.mark_sent(self, due[0].id, self.now).done
            sent.append(due[0])
        return sent

    def set_rule(self, name, value):
        row = [cells["设置"] for cells in self.rows("规则")].index(name) + 1
        self.type("规则", row, 值=value)


def in_round_two(**options):
    """Round 1 is closed, and its result and the requests for posts have gone out."""
    referee = Referee(投票=FIRST_VOTE, **options).close()
    referee.send_all()
    return referee
