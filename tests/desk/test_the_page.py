"""The page in Chromium: its forms from the keyboard, and what a slip of the hand does."""

from datetime import datetime

from selenium.webdriver import ActionChains, Keys

from fengyun.workbook._sheets.filled_rows import records
from fengyun.workbook._sheets.schema import BALLOTS, POSTS, ROSTER
from fengyun.workbook._storage.file_book import FileBook
from support.cli import fengyun, type_rows
from support.desk import set_clock
from support.forum import copied

POEM = "登鹳雀楼\n白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。\n花心动"  # 王之涣
HOSTILE = "<img src=x onerror=alert(1)>\"'{{7*7}}"
VOTERS = ("甲", "乙", "丙", "青衫客", "长亭柳", "己", "庚")


def rows(path, sheet, *headings):
    return [tuple(record.shown.get(h) for h in headings) for record in records(FileBook(path).read(), sheet)]


def all_vote(path, round=1, target="己", voters=VOTERS):
    type_rows(
        path,
        "投票",
        [{"轮次": round, "时间": f"19:0{n}:05", "投票人": v, "票一": target} for n, v in enumerate(voters)],
    )


def open_form(referee, key, title):
    referee.press(key)
    referee.sees(title, "#form h2")


def test_a_kill_post_from_the_keyboard_alone(at_the_game, path):
    referee = at_the_game
    open_form(referee, "1", "杀帖")
    referee.press("hxd", Keys.ENTER, "ctl", Keys.TAB)
    referee.insert("正文", POEM)
    referee.sees("20 字，还差", ".measure")
    referee.sees("出律 0 处", ".measure")
    referee.chord(Keys.ENTER)
    referee.sees("已记在", "#toast")
    assert rows(path, POSTS, "轮次", "出帖人", "目标", "正文") == [("1", "花心动", "长亭柳", POEM)]
    assert "只有 20 字" in referee.text("#toast")


def test_a_refusal_or_a_reload_keeps_what_was_typed(at_the_game, path):
    referee = at_the_game
    open_form(referee, "3", "托票")
    referee.fill(投票人="qsk", 票一="没这人", 时间="19:30:05")
    referee.click("记下")
    referee.sees("没有「没这人」", ".problem")
    assert referee.browser.switch_to.active_element == referee.field("票一")
    referee.browser.refresh()
    assert [referee.field(label).get_property("value") for label in ("投票人", "时间")] == ["青衫客", "19:30:05"]
    referee.fill(票一="geng")
    referee.click("记下")
    referee.sees("已记在", "#toast")
    assert rows(path, BALLOTS, "投票人", "票一", "方式") == [("青衫客", "庚", "托票")]
    open_form(referee, "3", "托票")
    assert referee.field("投票人").get_property("value") == ""


def test_entries_wait_for_the_spreadsheet_even_across_a_reload(at_the_game, path):
    referee, marker = at_the_game, path.with_name(f"~${path.name}")
    marker.touch()
    for voter, target in (("甲", "己"), ("乙", "没这人"), ("丙", "己")):
        open_form(referee, "3", "托票")
        referee.fill(投票人=voter, 票一=target, 时间="19:30:05")
        referee.click("记下")
        referee.sees(voter, "#waiting")
    referee.browser.refresh()
    referee.sees("丙", "#waiting")
    assert rows(path, BALLOTS, "投票人") == []
    marker.unlink()
    referee.sees("没有「没这人」", "#waiting")
    referee.sees("已有 2 人投票", "#count")
    referee.click("拿回来改")
    referee.sees("托票", "#form h2")
    referee.press(Keys.ESCAPE)
    referee.click("拿回来改")
    referee.fill(票一="庚")
    referee.click("记下")
    referee.sees("已有 3 人投票", "#count")
    assert sorted(rows(path, BALLOTS, "投票人", "票一")) == sorted([("甲", "己"), ("乙", "庚"), ("丙", "己")])
    assert not referee.text("#waiting")


def test_two_waiting_changes_to_one_row_both_apply(at_the_game, path):
    referee, marker = at_the_game, path.with_name(f"~${path.name}")
    type_rows(path, "杀帖", [{"轮次": 1, "出帖人": "甲", "目标": "己", "正文": POEM}])
    marker.touch()
    for label, text in (("目标", "庚"), ("提交时间", "10:00:05")):
        referee.click("修改…", "#posts")
        referee.fill(**{label: text})
        referee.click("记下")
        referee.sees(text, "#waiting")
    assert referee.text("#waiting").count("甲 · 己") == 2
    marker.unlink()
    referee.sees("提交时间「10:00:05」", "#toast")
    assert rows(path, POSTS, "目标", "提交时间", "正文") == [("庚", "10:00:05", POEM)]


def test_a_waiting_close_is_asked_about_and_can_be_dropped(at_the_game, path):
    referee, marker = at_the_game, path.with_name(f"~${path.name}")
    all_vote(path)
    marker.touch()
    for label in ("结算本轮", "更多", "重新计算"):
        referee.click(label)
    referee.sees("重新计算", "#waiting")
    referee.click("不做了", "#waiting li:nth-child(2)")
    referee.click("确定")
    referee.until(lambda: "重新计算" not in referee.text("#waiting"))
    marker.unlink()
    referee.sees("结算第1轮？", "#waiting")
    referee.click("继续…")
    referee.click("确定")
    referee.sees("第2轮", ".state")
    assert not referee.text("#waiting")


def test_a_double_click_copies_one_post(at_the_game, path):
    referee = at_the_game
    due = fengyun("posts", path, "--json", "--now", "2026-1-6 20:00").json
    ActionChains(referee.browser).double_click(referee.control("复制下一帖")).perform()
    referee.sees("已发 1 条", "#outbox")
    assert referee.clipboard() == due[0]["bbcode"]
    assert fengyun("posts", path, "--json", "--now", "2026-1-6 20:00").json == due[1:]
    referee.click("改回未发", "#toast")
    referee.sees("改回没发", "#toast")
    assert fengyun("posts", path, "--json", "--now", "2026-1-6 20:00").json == due


def test_a_second_tab_back_and_reload_close_one_round_only(at_the_game, desk, path):
    referee, browser = at_the_game, at_the_game.browser
    all_vote(path)
    all_vote(path, 2, "庚", ["甲"])
    set_clock(desk, datetime(2026, 1, 7, 21, 1))
    first, address = browser.current_window_handle, browser.current_url
    referee.sees("已有 7 人投票")
    referee.click("结算本轮")
    referee.sees("结算第1轮？", "#question")
    browser.switch_to.new_window("tab")
    browser.get(address)
    referee.click("结算本轮")
    referee.click("确定")
    referee.sees("第2轮", ".state")
    referee.click("结果")
    browser.back()
    browser.refresh()
    browser.close()
    browser.switch_to.window(first)
    referee.click("确定")
    referee.sees("刚在别处做过了", "#toast")
    assert [each["closed"] for each in fengyun("check", path, "--json").json["rounds"]] == [True, False]


def test_a_name_and_a_time_are_mended_in_place(at_the_game, path):
    referee = at_the_game
    type_rows(path, "投票", [{"轮次": 1, "时间": "19:00:05", "投票人": "甲", "票一": "青山客"}])
    type_rows(path, "杀帖", [{"轮次": 1, "出帖人": "甲", "目标": "己", "补帖时间": "上午", "白条": "是"}])
    referee.click("改成「青衫客」")
    referee.sees("已改好", "#toast")
    referee.click("修改…", "#alarms")
    referee.sees("杀帖", "#form h2")
    referee.press("10:00:05")
    referee.chord(Keys.ENTER)
    referee.until(lambda: not referee.text("#alarms"))
    assert rows(path, BALLOTS, "票一") + rows(path, POSTS, "补帖时间", "白条") == [("青衫客",), ("10:00:05", "是")]


def test_players_text_stays_text(at_the_game, path):
    referee = at_the_game
    type_rows(path, "名单", [{"马甲": HOSTILE, "身份": "游侠"}])
    type_rows(path, "杀帖", [{"轮次": 1, "出帖人": "甲", "目标": HOSTILE, "正文": f"</textarea>{HOSTILE}"}])
    all_vote(path, target="己")
    referee.sees(HOSTILE, "#posts")
    for label, selector in (("结算本轮", "#question"), ("修改…", "#form")):
        referee.click(label, "#posts" if selector == "#form" else "")
        referee.until(lambda selector=selector: referee.text(selector))
        assert not referee.browser.find_elements("css selector", "img[src]")
        referee.press(Keys.ESCAPE)
    for tab in ("结果", "公告", "态势"):
        referee.click(tab)
        referee.sees(tab, ".sheet .TITLE")
        assert not referee.browser.find_elements("css selector", "img[src]")
    assert HOSTILE in referee.text("main") and (HOSTILE,) in rows(path, ROSTER, "马甲")


def test_the_page_says_when_the_desk_has_stopped(at_the_game):
    at_the_game.browser.execute_cdp_cmd("Network.enable", {})
    at_the_game.browser.execute_cdp_cmd("Network.setBlockedURLs", {"urls": ["*pulse*"]})
    try:
        at_the_game.sees("看板已经退出", "#stopped")
        assert not at_the_game.control("复制下一帖")
    finally:
        at_the_game.browser.execute_cdp_cmd("Network.setBlockedURLs", {"urls": []})


def test_the_outbox_moves_on_while_the_file_is_held(at_the_game, path):
    referee, marker = at_the_game, path.with_name(f"~${path.name}")
    due = fengyun("posts", path, "--json", "--now", "2026-1-6 20:00").json
    marker.touch()
    texts = len({item["text"] for item in due})  # equal notices are shown as one
    for left in (texts - 1, texts - 2):
        referee.click("复制下一帖")
        referee.sees(f"{left} 条", "#outbox h2")
    assert referee.clipboard() == due[1]["bbcode"]
    marker.unlink()
    referee.sees("已发 2 条", "#outbox")
    assert fengyun("posts", path, "--json", "--now", "2026-1-6 20:00").json == due[2:]


def test_a_name_field_keeps_a_code_name_and_does_not_choose_between_equals(at_the_game):
    referee = at_the_game
    open_form(referee, "4", "裁定")
    for typed, taken in (("hxd", "花心动"), ("花想容", "花想容"), ("jia", "甲"), ("hx", "hx"), ("白", "白")):
        referee.fill(对象=typed)
        assert referee.field("对象").get_property("value") == taken


def test_a_substitute_takes_the_seat_and_its_place_in_the_name_fields(at_the_game):
    referee = at_the_game
    open_form(referee, "5", "换人")
    referee.fill(原马甲="qsk", 新马甲="白衣卿", 方式="换人")
    referee.click("记下")
    referee.sees("已记在「换人」表", "#toast")
    open_form(referee, "3", "托票")
    for typed, taken in (("byq", "白衣卿"), ("qsk", "白衣卿"), ("青衫客", "青衫客")):
        referee.fill(投票人=typed)
        assert referee.field("投票人").get_property("value") == taken


def test_another_file_is_found_with_the_mouse_and_is_then_a_recent_one(referee, desk, path):
    referee.browser.get(desk.address)
    referee.click("打开别的文件…")
    referee.click(path.name)
    referee.sees("第1轮", ".state")
    referee.click("风云")
    referee.click(path.stem)
    referee.sees("第1轮", ".state")


def test_the_import_form_takes_a_paste_with_its_options_and_forgets_them(at_the_game, path):
    referee = at_the_game
    open_form(referee, "6", "导入")
    referee.fill(最后有效楼层="2", 来源="投票机")
    thread = copied((2, "甲", "3 分钟前", "票己"), (3, "乙", "1 分钟前", "票己"))
    referee.copy_and_paste(f"<pre>{thread}</pre>")
    referee.sees("第 1 轮投票", "#toast")
    assert rows(path, BALLOTS, "投票人")[0] == ("甲",)
    assert "己" in referee.text(".tally") and referee.text(".tally td:last-child") == "1"
    open_form(referee, "6", "导入")
    assert referee.field("最后有效楼层").get_property("value") == ""


def test_ctrl_z_takes_a_step_back_and_the_history_brings_it_again(at_the_game, path):
    referee = at_the_game
    open_form(referee, "1", "杀帖")
    referee.press("hxd", Keys.ENTER, "ctl", Keys.TAB)
    referee.chord(Keys.ENTER)
    referee.sees("已记在", "#toast")
    referee.chord("z")
    referee.sees("「杀帖」去掉 1 行", "#question")
    referee.browser.find_element("css selector", "#question [value=yes]").click()
    referee.sees("已撤销", "#toast")
    assert rows(path, POSTS, "目标") == []
    referee.browser.find_element("id", "tab-历史").click()
    referee.sees("「杀帖」添回 1 行", "main")
    referee.browser.find_element("id", "restore-2").click()
    referee.sees("恢复到", "#question")
    referee.browser.find_element("css selector", "#question [value=yes]").click()
    referee.sees("已恢复", "#toast")
    assert rows(path, POSTS, "目标") == [("长亭柳",)]
