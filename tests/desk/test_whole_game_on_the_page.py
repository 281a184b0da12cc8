"""A game from the start screen to the finale, through the page alone, with real copying and pasting."""

import re
from datetime import datetime

from selenium.webdriver import Keys

from support.browser import resize
from support.cli import fengyun
from support.desk import set_clock
from support.forum import PLAYERS, saved

NAMES = PLAYERS.split()
PROSE = "江湖夜雨十年灯。" * 80  # the line is 黄庭坚's


def send_until(referee, title):
    """Copy what is due, one after another, up to the post with this title. Gives that one."""
    while True:
        referee.until(lambda: referee.step() == "send")
        current = referee.text(".next p")
        before = referee.text("#outbox")
        referee.click("复制下一帖")
        referee.until(lambda before=before: referee.text("#outbox") != before)
        if title in current:
            return referee.clipboard()


def start(referee, desk, tmp_path):
    referee.browser.get(desk.address)
    referee.click("风云76")
    referee.fill(这一局的名字="第七十七届")
    referee.browser.execute_script("arguments[0].value = '2026-01-06'", referee.field("第一轮哪天截止"))
    (tmp_path / "论坛").mkdir()
    referee.click("选择…")
    referee.click("论坛")
    referee.until(lambda: referee.find("#browser input").get_property("value").endswith("论坛"))
    referee.click("就存在这里")
    referee.click("新建")
    referee.sees("还没有开局")
    return tmp_path / "论坛" / "第七十七届.xlsm"


def sign_up_and_draw(referee):
    """Gives each player's role and code name, as the roster's tab shows them."""
    reports = [(n + 2, name, f"2026-1-4 10:{n:02}:30", f"{name}前来报道。{PROSE}") for n, name in enumerate(NAMES)]
    referee.copy_and_paste(saved((1, "哨子", "2026-1-4 09:00:01", "报道楼"), *reports))
    referee.sees("名单上 36 人")
    referee.click("填写…")
    referee.fill(值="9")
    referee.click("记下")
    referee.sees("9 楼", "#setting-up")
    referee.click("抽签")
    referee.click("确定")
    referee.sees("第1轮", ".state")
    referee.click("记录")
    referee.click("名单")
    referee.sees("代号", ".records")
    cells = "return [...document.querySelectorAll('.records tbody tr')].map(r => [...r.cells].map(c => c.innerText))"
    seats = {name: (role, code_name) for _, name, role, code_name, *_ in referee.browser.execute_script(cells)}
    referee.click("今晚")
    return seats


def vote(referee, day, alive, suspects):
    """One player leaves a proxy, and the others reply to the thread."""
    away, *voters = alive
    referee.until(lambda: referee.step() == "import")
    referee.press("3")
    referee.fill(投票人=away, 票一=suspects[0], 时间=f"{day} 19:30:05")
    referee.chord(Keys.ENTER)
    referee.sees("已有 1 人投票", "#count")
    pairs = ([suspects[(n + k) % len(suspects)] for k in (0, 1)][: len(suspects)] for n in range(len(voters)))
    votes = [(n + 2, voters[n], f"{day} 20:{n:02}:30", "票" + "和".join(pair)) for n, pair in enumerate(pairs)]
    referee.copy_and_paste(saved((1, "哨子", f"{day} 08:00:01", "投票楼"), *votes))
    referee.sees(f"已有 {len(alive)} 人投票", "#count")


def close(referee, number, suspects):
    referee.click("结算本轮")
    referee.sees(f"结算第{number}轮？", "#question")
    assert all(name in referee.text("#question") for name in suspects)
    referee.click("确定")
    referee.sees(f"第{number}轮已结算", "#toast")
    while referee.step() == "mend":  # the kill posts that nobody wrote
        before = referee.text("#alarms")
        referee.click("确认提醒")
        referee.click("确定")
        referee.until(lambda before=before: referee.text("#alarms") != before)
    result = send_until(referee, f"第{number}轮结果")
    assert all(name in result for name in suspects)


def test_from_the_start_screen_to_the_finale(referee, desk, tmp_path):
    resize(referee.browser, 683, 650)
    set_clock(desk, datetime(2026, 1, 5, 21, 10))
    path = start(referee, desk, tmp_path)
    seats = sign_up_and_draw(referee)
    assert sorted(seats) == sorted(NAMES)
    black = [name for name in NAMES if seats[name][0] in ("联杀", "独刺", "孤杀")]
    assert re.search("[0-9a-f]{64}", send_until(referee, "开局"))
    addressee = re.search(r"私信给(\w+)", referee.text(".next"))[1]
    assert addressee in send_until(referee, "身份通知") and addressee in referee.text("#toast")

    lone = next(name for name in NAMES if seats[name][0] == "孤杀")
    victim = next(name for name in reversed(NAMES) if seats[name][0] == "游侠")
    referee.press("1")
    referee.fill(出帖人=seats[lone][1], 目标=victim)
    referee.click("白条")
    referee.click("记下")
    referee.sees("待补", "#posts")
    referee.click("补白条")
    referee.fill(补帖时间="2026-1-6 11:20:05")
    text = f"{'、'.join([n for n in NAMES if n != lone][:8])}。{PROSE * 2}{seats[lone][1]}"
    referee.insert("补帖正文", text)
    referee.sees("够了", ".measure")
    referee.click("记下")
    referee.sees("有效", "#posts")

    alive = [name for name in NAMES if name != victim]
    in_turn = sorted(black, key=lambda name: name == lone)  # he goes last, so that he takes nobody along before
    for number, places in enumerate((1, 3, 4, 3), 1):
        suspects = [name for name in in_turn if name in alive][:places]
        set_clock(desk, datetime(2026, 1, number + 5, 21, 1))
        vote(referee, f"2026-1-{number + 5}", alive, suspects)
        close(referee, number, suspects)
        alive = [name for name in alive if name not in suspects]

    assert "白方获胜" in referee.text(".state")
    finale = send_until(referee, "大结局")
    assert all(name in finale for name in NAMES)
    referee.click("导出复盘")
    referee.sees("复盘已导出", "#toast")
    assert fengyun("check", path, "--json").json["winner"] == "白"

    resize(referee.browser, 390, 800)
    referee.browser.get(path.with_name("第七十七届-复盘.html").as_uri())
    assert referee.browser.execute_script("return document.documentElement.scrollWidth") == 390
