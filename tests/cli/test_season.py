"""The example edition from the draw to the finale, through the commands, with one substitute and one merge."""

import re
import shutil

from support.cli import fengyun, sheet_text, type_rows
from support.simulation import NAMES

PLAYERS, SUBSTITUTE = NAMES[:28], "新来的"


def votes(number, voters, names):
    time = f"2026-1-{5 + number} 20:{{:02}}:30".format
    return [
        {"轮次": number, "时间": time(n), "投票人": voter, "票一": "、".join(names)} for n, voter in enumerate(voters)
    ]


def test_a_season(tmp_path):
    book, other = tmp_path / "本局.xlsx", tmp_path / "同伴的.xlsx"
    fengyun("new", book, "--rules", "非官方示例", "--start", "2026-1-6")
    type_rows(book, "名单", [{"马甲": name} for name in PLAYERS])
    fingerprint = re.search("[0-9a-f]{64}", fengyun("draw", book, "--seed", "a seed nobody would guess").out)[0]
    notices = {post["to"][0]: post["text"] for post in fengyun("posts", book, "--json").json if "身份" in post["title"]}
    holders = {}
    for name, text in notices.items():
        holders.setdefault(re.search("的身份是(.+?)，", text)[1], []).append(name)
    (doctor,), (detective,), (sniper,), (egg,) = (holders[role] for role in ("医", "警", "狙击", "黑蛋"))
    killers, assassins, plain = holders["联杀"], holders["独刺"], holders["游侠"]
    assert "救" in notices[doctor] and "黑方还是白方" in notices[detective] and "最多出 1 帖" in notices[sniper]

    def play(number, posts, voted, *, gone=()):
        now = ("--now", f"2026-1-{5 + number} 21:02")
        type_rows(book, "杀帖", [{"轮次": number, "出帖人": author, "目标": target} for author, target in posts])
        alive = fengyun("check", book, "--json", *now).json["rounds"][-1]["alive"]
        first, *others = votes(number, alive, voted)
        type_rows(book, "投票", others)
        if number == 2:  # only the co-referee has this ballot
            shutil.copy(book, other)
            type_rows(other, "投票", [first])
            assert first["投票人"] in fengyun("merge", book, other, "-y", *now).out
        else:
            type_rows(book, "投票", [first])
        state = fengyun("resolve", book, "--json", *now).json
        result = state["rounds"][number - 1]
        assert {out["player"] for out in result["out"]} == {*voted, *gone}
        return result, fengyun("posts", book, "--json", *now).json

    result, due = play(1, [(detective, killers[0])], [killers[0]])
    assert result["checked"] == [{"by": detective, "player": killers[0], "side": "黑"}]
    assert any(post["to"] == [detective] and f"{killers[0]}" in post["text"] and "黑" in post["text"] for post in due)

    type_rows(book, "换人", [{"轮次": 2, "原马甲": killers[1], "新马甲": SUBSTITUTE, "方式": "换人"}])
    told = [
        post for post in fengyun("posts", book, "--json", "--now", "2026-1-6 21:10").json if SUBSTITUTE in post["text"]
    ]
    assert {name for post in told for name in post["to"] or ["公开"]} >= {"公开", SUBSTITUTE, killers[2]}
    posts = [
        (SUBSTITUTE, plain[0]),
        (killers[2], plain[1]),
        (assassins[0], plain[2]),
        (doctor, plain[0]),
        (sniper, egg),
    ]
    result, _ = play(2, [*posts, (detective, plain[3])], assassins, gone=[plain[1], plain[2], sniper, egg])
    assert result["revived"] == [plain[0]]
    _, due = play(3, [], [SUBSTITUTE, killers[2]])
    _, due = play(4, [], [killers[3]])

    finale = next(post["text"] for post in due if "大结局" in post["title"])
    assert "白方获胜" in finale and f"{killers[1]}→{SUBSTITUTE}" in finale
    assert (
        f"{killers[1]}　联杀"
        in fengyun("verify", re.search(r"\S*\|\S*\|\S*", finale)[0].rpartition("：")[2], fingerprint).out
    )
    assert all(f"{killers[1]}→{SUBSTITUTE}" in sheet_text(book, sheet) for sheet in ("态势", "复盘", "结果"))
    fengyun("new", tmp_path / "下一届.xlsx", "--like", book)
    assert "狙帖" in sheet_text(tmp_path / "下一届.xlsx", "进程")
