"""An untidy season: players who react to what is posted, and a referee who does only what the next step says."""

import random
import re
from datetime import datetime, timedelta

from fengyun.engine._advice.early_drafts import round_for_a_post
from fengyun.engine._play.quotas import allowances, yet_to_post
from fengyun.workbook._sheets.filled_rows import records
from fengyun.workbook._sheets.grid import cell_address
from fengyun.workbook._situation.step import Do
from fengyun.workbook._storage.clipboard import Copied
from support import acting
from support.forum import saved
from support.games import SHEETS, MemoryBook, judged, sheets_of
from support.simulation import LONG_AFTER, NAMES

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
NEWCOMER = "接班人"
NAMED = ("投票人", "票一", "票二")
SIGN_UP = {"诗词32": "前来报道，请多关照。" * 5, "风云76": "前来报道，请多关照。" * 30}
MOST_STEPS = 400


class Players:
    """They keep the truth of what they did, with each seat under its first name."""

    def __init__(self, rng, names):
        self.rng, self.posts, self.ballots = rng, [], []
        self.absent = rng.sample(names, 2)
        self.present = [name for name in names if name not in self.absent]
        self.unpaid_in, self.proxy_in, self.late_in, self.substitute_in = (rng.randint(n, 3) for n in (2, 1, 1, 2))
        self.replaced = self.overlooked = None

    def first_name(self, name):
        return self.replaced if name == NEWCOMER else name

    def holder(self, name, round):
        return NEWCOMER if name == self.replaced and round >= self.substitute_in else name

    def sign_ups(self, text):
        posts = ((n, name, f"2026-1-4 12:{n:02}:05", name + text) for n, name in enumerate(self.present, 2))
        return Copied(html=saved((1, "哨子", "2026-1-4 09:00:01", "报道楼"), *posts))

    def write(self, game, round, standing):
        """Gives the posts that the round still lacks."""
        known = [post for post in game.posts if post.round == round.number]
        posted, posts = {*standing.have_posted, *(post.author for post in known)}, []
        targets = [name for name in standing.alive if name not in (post.target for post in known)]
        for allowance in allowances(game, round, standing, known):
            for _ in range(allowance.owed):
                writers = yet_to_post(game, allowance.writers, posted) or allowance.writers
                author = game.players[self.rng.choice(writers)]
                others = [name for name in targets if game.players[name].role is not author.role]
                target = self.rng.choice(others or [name for name in standing.alive if name != author.name])
                posted.add(author.name)
                targets = [name for name in targets if name != target]
                posts.append({"轮次": round.number, "出帖人": author.code_name, "目标": target})
        if posts and round.number == self.unpaid_in and not any("白条" in post for post in self.posts):
            posts[-1]["白条"] = "是"
        self.posts += ({**post, "目标": self.first_name(post["目标"])} for post in posts)
        return posts

    def vote(self, result):
        round, alive = result.round, [self.first_name(name) for name in result.before.alive]
        leaving = {self.first_name(each.player) for each in result.exits if each.cause != "自杀"}
        leaving |= {self.first_name(each.post.author) for each in result.posts if each.post.iou}
        safe = [name for name in alive if name not in leaving] or alive
        suspects = self.rng.sample(safe, min(len(safe), round.places + 2))
        for n, voter in enumerate(self.rng.sample(alive, len(alive))):
            pool = [name for name in suspects if name != voter] or suspects
            names = self.rng.sample(pool, min(round.votes_each, len(pool)))
            time = round.deadline - timedelta(seconds=7207 - 60 * n)
            self.ballots.append({"轮次": round.number, "时间": time, **dict(zip(NAMED, (voter, *names), strict=False))})
        if round.number == self.proxy_in:
            bystanders = set(safe) - {*suspects, self.replaced}
            self.overlooked = next(ballot for ballot in reversed(self.ballots) if ballot["投票人"] in bystanders)
            self.overlooked["方式"] = "托票"

    def as_cast(self, ballot):
        return ballot | {h: self.holder(ballot[h], ballot["轮次"]) for h in NAMED if h in ballot}

    def page(self, result, now, *, is_machine):
        """The round's ballots as the board shows them after the deadline."""
        number = result.round.number
        if all(ballot["轮次"] != number for ballot in self.ballots):
            self.vote(result)
        cast = [self.as_cast(b) for b in self.ballots if b["轮次"] == number and b is not self.overlooked]
        rows = [(b["投票人"], b["时间"], "、".join(b[h] for h in NAMED[1:] if h in b)) for b in cast]
        if is_machine:
            return Copied(text="\n".join(f"{time} {voter} 投给 {names}" for voter, time, names in rows))
        posts = [(n, voter, time, f"票{names}") for n, (voter, time, names) in enumerate(rows, 2)]
        page = saved((1, "哨子", rows[0][1] - 60 * MINUTE, "请投票"), *posts, footer=f"GMT+8, {now:%Y-%m-%d %H:%M}")
        return Copied(html=re.sub(r"(pid|postnum|poston|message_)(?=\d)", rf"\g<1>{number}", page))  # a new thread


class Season:
    """He says yes to every question. `copied` stands in for the clipboard."""

    def __init__(self, rules, seed, path, *, reopens_first):
        self.rules, self.rng, self.reopens_first = rules, random.Random(f"{rules}{seed}"), reopens_first
        names = NAMES[: sum(role.count for role in judged(sheets_of(rules)).verdict.game.roles)]
        self.players, self.now = Players(self.rng, names), datetime(2026, 1, 5, 18, 0, 7)
        settings = {"抽签种子": f"a seed that is long enough {seed}"}
        self.book = MemoryBook(sheets_of(rules, settings, 名单=[{"马甲": name} for name in names]), path)
        self.game = judged(self.book.read(), self.now)
        self.sent, self.diary, self.happened = [], [], set()

    def play(self):
        for _ in range(MOST_STEPS):
            if self.game.now != self.now:
                self.game = judged(self.book.read(), self.now)
            game = self.game
            if self.takes_news(game):
                continue
            self.happened.add(game.step.do)
            self.note(f"{game.step.do}: {game.step.text}")
            if game.step.do is Do.EXPORT:
                return game
            before = self.book.read(), self.now
            self.follow(game)
            assert (self.book.read(), self.now) != before, self.stuck()
        raise AssertionError(self.stuck())

    def note(self, text):
        self.diary.append(f"{self.now:%d %H:%M} {text}")
        return True

    def stuck(self):
        return "\n".join(("He is stuck:", *self.diary[-8:]))

    def follow(self, game):
        step, result = game.step, game.verdict.open_round
        match step.do:
            case Do.SET_UP:
                self.amend(step.place, {"值": "9"})
            case Do.POSTS | Do.WAIT if step.do is Do.POSTS or "本轮还差" in step.text:
                for post in self.players.write(game.verdict.game, result.round, result.before):
                    self.enter("杀帖", post)
            case Do.WAIT:
                self.wait(game)
            case Do.MEND:
                self.withdraw(step.finding)
            case _:
                self.press()
                self.sent += filter(None, [step.item])

    def copied(self):
        """What he copies from the board when a step asks him to."""
        step = self.game.step
        if step.do is Do.ROSTER:
            return self.players.sign_ups(SIGN_UP[self.rules])
        return self.players.page(self.game.verdict.open_round, self.now, is_machine="投票机" in step.text)

    def wait(self, game):
        """Until the first time that the step names, and once for a day longer. Drafts come in as they are asked for."""
        named = re.findall(r"(\d+)月(\d+)日 (\d+):(\d+)", game.step.text)
        ahead = [time for parts in named if (time := datetime(2026, *map(int, parts))) + MINUTE > self.now]
        assert ahead, self.stuck()
        result, setup = game.verdict.open_round, game.verdict.game
        if "提前收齐" in game.step.text and self.first_time("early drafts"):
            for post in self.players.write(setup, setup.rounds[round_for_a_post(game.verdict) - 1], result.after):
                self.enter("杀帖", post)
        self.now = min(ahead) + timedelta(seconds=67)
        is_late = result.round.number == self.players.late_in and self.now > result.round.deadline
        if is_late and self.first_time("late close"):
            self.now += DAY

    def withdraw(self, finding):
        """All that he may have to mend is a post that a later result has overtaken."""
        assert finding.place.sheet == "杀帖" and finding.code in ("already-out", "over-quota"), self.stuck()
        shown = self.record_at(finding.place).shown
        post = (int(shown["轮次"]), shown["出帖人"], self.players.first_name(shown["目标"]))
        self.players.posts.remove(next(p for p in self.players.posts if (p["轮次"], p["出帖人"], p["目标"]) == post))
        self.remove(finding.place)

    def takes_news(self, game):
        """What no step can know of: a proxy that he overlooked, and a player who leaves after giving one."""
        players, result = self.players, game.verdict.open_round
        if not result or game.step.do not in (Do.POSTS, Do.WAIT):
            return False
        number = result.round.number
        if number == players.proxy_in + 1 and self.first_time("proxy"):
            if self.reopens_first:
                self.reopen()
            self.enter("投票", players.as_cast(players.overlooked))
            return True
        if number == players.substitute_in and game.step.do is Do.WAIT and self.first_time("substitute"):
            involved = {name for post in game.verdict.game.posts for name in (post.author, post.target)}
            players.replaced, other = self.rng.sample([name for name in result.after.alive if name not in involved], 2)
            proxy = {"轮次": number, "时间": self.now, "投票人": players.replaced, "票一": other, "方式": "托票"}
            self.enter("投票", proxy)
            self.enter("换人", {"轮次": number, "原马甲": players.replaced, "新马甲": NEWCOMER, "方式": "换人"})
            return True
        return False

    def first_time(self, event):
        is_new = event not in self.happened
        self.happened.add(event)
        return is_new

    def record_at(self, place):
        row, _ = cell_address(place.cell)
        return next(each for each in records(self.book.read(), SHEETS[place.sheet]) if each.row == row)

    def did(self, outcome):
        assert outcome.done, f"{self.stuck()}\n{outcome.text}"
        self.game = outcome.situation  # as 首页 now shows it

    def press(self):
        self.did(acting.take_step(self.book, self.note, self.now))

    def reopen(self):
        self.did(acting.reopen(self.book, self.note, self.now))

    def enter(self, sheet, row):
        typed = {heading: str(value) for heading, value in row.items()}
        self.note(f"enters {typed}")
        self.did(acting.enter(self.book, SHEETS[sheet], typed, self.note, self.now))

    def amend(self, place, typed):
        self.did(acting.amend(self.book, SHEETS[place.sheet], self.record_at(place).mark, typed, self.note, self.now))

    def remove(self, place):
        self.did(acting.remove(self.book, SHEETS[place.sheet], self.record_at(place).mark, self.note, self.now))

    def entered_cleanly(self):
        """The same deal, days, posts and ballots, typed into a new workbook with nothing else."""
        rounds = [{h: v for h, v in row.items() if h != "结果帖时间"} for row in self.book.rows("进程")]
        tables = {name: self.book.rows(name) for name in ("规则", "身份", "名单", "报道")}
        clean = sheets_of(self.rules, 进程=rounds, 杀帖=self.players.posts, 投票=self.players.ballots, **tables)
        return judged(clean, LONG_AFTER)
