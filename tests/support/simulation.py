"""Seeded random games, with every mishap the rules provide for."""

import random
from datetime import datetime, timedelta

from fengyun.engine._play.quotas import allowances, yet_to_post
from fengyun.engine._play.replay import replay
from fengyun.workbook._sheets.readers.game import read_game
from support.games import MemoryBook, judged, sheets_of

NAMES = [
    "听雨",
    "疏影",
    "青衫客",
    "半卷书",
    "云中鹤",
    "江上数峰",
    "竹里馆",
    "拾翠",
    "落梅风",
    "小楼东",
    "踏莎",
    "归去来",
    "烟波钓叟",
    "枕流",
    "南山樵",
    "一叶舟",
    "晚来秋",
    "松间照",
    "白鹭洲",
    "红豆生",
    "问渠",
    "杏花村",
    "孤山雪",
    "长亭柳",
    "浣纱女",
    "醉翁",
    "兰若",
    "寒江独钓",
    "芭蕉绿",
    "陌上桑",
    "燕归梁",
    "石上泉",
    "画屏",
    "霜天晓",
    "渡头人",
    "墨池",
]
LONG_AFTER = datetime(2030, 1, 1)


def simulate(rules, seed, *, rounds=6, leave_open=False, scale=1):
    """The rows of each sheet. No two ballots share a second. `scale` multiplies the plain players."""
    rng = random.Random(seed)
    preset = MemoryBook(sheets_of(rules))
    first = judged(preset.sheets)
    roles = first.verdict.game.roles
    seats = [(r.name, "".join(r.code_names[n : n + 1])) for r in roles for n in range(r.count)]
    seats += [("游侠", "")] * (len(seats) * (scale - 1))
    rng.shuffle(seats)
    names = [NAMES[n % len(NAMES)] + (str(n // len(NAMES)) if n >= len(NAMES) else "") for n in range(len(seats))]
    tables = {
        "名单": [{"马甲": name, "身份": role, "代号": code} for name, (role, code) in zip(names, seats, strict=True)],
        "进程": [dict(row) for row in preset.rows("进程")],
        "杀帖": [],
        "投票": [],
    }

    def standing():
        """Without the checks and the what-ifs, which would take most of the time."""
        return replay(read_game(sheets_of(rules, **tables), first.around, LONG_AFTER, []).game, LONG_AFTER, [])

    for row in tables["进程"][:rounds]:
        verdict = standing()
        if verdict.ending:
            break
        tables["杀帖"] += _posts(rng, verdict)
        tables["投票"] += _ballots(rng, standing().open_round)
        if not (leave_open and row["轮次"] == rounds):
            row["已结算"] = "是"
    return tables


def _posts(rng, verdict):
    game, result = verdict.game, verdict.open_round
    round, posted = result.round, set(result.before.have_posted)
    for allowance in allowances(game, round, result.before, ()):
        for _ in range(allowance.size):
            author = game.players[rng.choice(yet_to_post(game, allowance.writers, posted) or allowance.writers)]
            posted.add(author.name)
            others = [name for name in result.before.alive if game.players[name].role is not author.role]
            post = {"轮次": round.number, "出帖人": author.code_name, "目标": rng.choice(others)}
            noon, luck = round.deadline - timedelta(hours=9), rng.random()
            if luck < 0.2:
                post |= {
                    "白条": "是",
                    "补帖时间": noon - timedelta(seconds=rng.randint(60, 9000)) if luck < 0.1 else None,
                }
            elif luck < 0.3:
                post |= {
                    "举报时间": noon + timedelta(seconds=rng.randint(60, 9000)),
                    "重写时间": noon + timedelta(hours=7, seconds=7),
                }
            yield post


def _ballots(rng, result):
    round, alive = result.round, list(result.before.alive)
    safe = [name for name in alive if not any(p.kills and p.post.target == name for p in result.posts)] or alive
    suspects = rng.sample(safe, min(len(safe), round.places + 2))
    voters = [name for n, name in enumerate(alive) if not n or rng.random() > 0.015] + rng.sample(
        alive, rng.random() < 0.3
    )
    rng.shuffle(voters)
    last_minute = rng.sample(range(1, 60), min(len(voters) // 4, 50))
    early = rng.sample(range(60, 23 * 3600), len(voters) - len(last_minute))
    for floor, (voter, ahead) in enumerate(zip(voters, sorted(last_minute + early, reverse=True), strict=True), 2):
        pool = alive if rng.random() < 0.05 else [name for name in suspects if name != voter] or suspects
        picks = rng.sample(pool, min(round.votes_each, len(pool)))
        ballot = {
            "轮次": round.number,
            "楼层": floor,
            "时间": round.deadline - timedelta(seconds=ahead),
            "投票人": voter,
        }
        luck = rng.random()
        if luck < 0.07 and ahead > 900:
            ballot |= {"楼层": None, "方式": "托票"}
        elif luck > 0.96:
            ballot |= {"方式": "版面", "已编辑": "是" if luck > 0.98 else None}
        yield ballot | dict(zip(("票一", "票二"), picks, strict=False))
