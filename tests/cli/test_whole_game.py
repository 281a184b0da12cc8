"""A game from an empty workbook to the finale, through the commands alone. Only kill posts are typed."""

import re

from support.cli import fengyun, sheet_text, type_rows
from support.simulation import NAMES

REPORT = "我来报道，" + "江湖夜雨十年灯。" * 40  # the line is 黄庭坚's


def thread(posts):
    """A Discuz thread as select-all copies it."""
    return "".join(
        f"{author}\n\n12\n\n主题\t\n340\n\n帖子\t\n905\n\n积分\n高级会员\n发消息\n"
        f"{'楼主' if floor == 1 else f'{floor}#'}\n 发表于 {time} | 只看该作者\n{body}\n回复举报\n"
        for floor, (author, time, body) in enumerate(posts, 1)
    )


def test_from_an_empty_workbook_to_the_finale(tmp_path):
    book, source = tmp_path / "第七十七届.xlsm", tmp_path / "帖子.txt"
    fengyun("new", book, "--rules", "风云76", "--start", "2026-01-06")

    reports = [(name, f"2026-1-4 10:{n:02}:30", REPORT) for n, name in enumerate(NAMES)]
    source.write_text(thread([("哨子", "2026-1-4 09:00:01", "报道楼"), *reports]), "gbk")
    fengyun("import", book, source, "--sign-ups")
    fingerprint = re.search("[0-9a-f]{64}", fengyun("draw", book, "--seed", "a seed nobody would guess").out)[0]
    assert fingerprint in fengyun("show", book).out
    notices = [item for item in fengyun("posts", book, "--all", "--json").json if item["title"] == "身份通知"]
    roles = {item["to"][0]: re.search("的身份是(..)", item["text"])[1] for item in notices}
    assert sorted(roles) == sorted(NAMES)
    black = [name for name in NAMES if roles[name] in ("联杀", "独刺", "孤杀")]

    state, adjusted = fengyun("check", book, "--json").json, 0
    while not state["winner"]:
        number, alive = state["rounds"][-1]["round"], state["rounds"][-1]["alive"]
        if "采纳进程" in fengyun("show", book, "首页").out:
            adjusted += not fengyun("adjust", book).code
        author, victim = next(n for n in alive if n in black), next(n for n in alive if roles[n] == "游侠")
        type_rows(book, "杀帖", [{"轮次": number, "出帖人": author, "目标": victim}])
        assert f"贴 {victim}" in fengyun("show", book, "--bbcode").out

        voters = [name for name in alive if name != victim][1:]  # one forgets
        suspects = [name for name in alive if name in black][: 1 if number == 1 else 2]
        day = f"2026-1-{number + 5}"
        votes = [(voter, f"{day} 20:{n:02}:30", "票" + "和".join(suspects)) for n, voter in enumerate(voters)]
        source.write_text(thread([("哨子", f"{day} 08:00:01", "投票楼"), *votes]), "utf-8")
        assert f"已导入 {len(voters)}" in fengyun("import", book, source, "--round", number).out
        assert "已导入 0" in fengyun("import", book, source).out

        state = fengyun("resolve", book, "--json").json
        out = {exit["player"]: exit["cause"] for exit in state["rounds"][number - 1]["out"]}
        assert out[victim] == "贴杀" and all(out[name] == "票杀" for name in suspects)
        assert f"第{number}轮结果" in sheet_text(book, "公告")

    assert state["winner"] == "白" and adjusted
    assert not [f for f in state["findings"] if f["code"] in ("published-differs", "rules-changed", "schedule-changed")]
    finale = fengyun("show", book).out
    verified = fengyun("verify", re.search("抽签凭据.*", finale)[0], fingerprint).out
    assert all(f"{name}　{role}" in verified for name, role in roles.items())
    fengyun("export", book)
    assert "白方获胜" in sheet_text(tmp_path / "第七十七届-复盘.xlsx", "复盘")
