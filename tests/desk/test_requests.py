"""The desk's server, spoken to as its page does."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import httpx
import pytest
from bs4 import BeautifulSoup

from fengyun.macros._desk import desk_state, server
from fengyun.macros._desk.desk_state import Desk
from fengyun.workbook._sheets.filled_rows import records
from fengyun.workbook._sheets.grid import Edit
from fengyun.workbook._sheets.schema import BALLOTS, POSTS, RULINGS, SCHEDULE
from fengyun.workbook._sheets.table import writable_table
from fengyun.workbook._storage.disk import BACKUP_FOLDER
from fengyun.workbook._storage.file_book import FileBook
from support.cli import fengyun, type_rows
from support.desk import set_clock
from support.forum import copied, saved

POST = {"sheet": "杀帖", "cell:轮次": "1", "cell:出帖人": "花心动", "cell:目标": "青衫客"}
VOTES = [
    {"轮次": 1, "时间": f"20:0{n}:05", "投票人": name, "票一": "己"}
    for n, name in enumerate(("甲", "乙", "丙", "己", "庚", "长亭柳"))
]


@pytest.fixture
def client(desk, path):
    with httpx.Client(base_url=f"{desk.address}{desk.open(path).id}/", trust_env=False, timeout=60) as client:
        yield client


def do(client, action, **fields):
    return client.post(f"do/{action}", data=fields).json()


def agreed(client, action, **fields):
    question = do(client, action, **fields)
    assert question["state"] == "question", question
    return do(client, action, **fields, answer=question["answer"])


def rows(path, sheet):
    return [record.shown for record in records(FileBook(path).read(), sheet)]


def closed_rounds(path):
    return [each["round"] for each in fengyun("check", path, "--json").json["rounds"] if each["closed"]]


@pytest.mark.parametrize("page", ["", "pulse", "sheet/结果", "records/名单", "form/post", "../files/desk.js", "../"])
def test_only_its_own_pages_with_the_key_are_answered(client, desk, page):
    url = client.base_url.join(page)
    assert client.get(url).status_code == 200
    strangers = [
        client.get(str(url).replace(desk.key, "另一把")),
        client.get(str(url).replace(f"/{desk.key}", "")),
        client.get(url, headers={"Host": f"forum.test:{desk.port}"}),
        client.get(url, headers={"Origin": "http://forum.test"}),
        client.get(url, headers={"Origin": "null"}),
    ]
    assert {(answer.status_code, "联杀" in answer.text or desk.key in answer.text) for answer in strangers} == {
        (403, False)
    }


def test_another_sites_form_changes_nothing(client, path):
    before = path.read_bytes()
    assert client.post("do/row", data=POST, headers={"Origin": "http://forum.test"}).status_code == 403
    assert client.get("do/recompute").status_code == 405
    assert path.read_bytes() == before


def test_nothing_is_cached_framed_or_loaded_from_elsewhere(client):
    page = client.get("")
    assert page.headers["Cache-Control"] == "no-store"
    assert all(
        rule in page.headers["Content-Security-Policy"] for rule in ("default-src 'none'", "frame-ancestors 'none'")
    )
    assert "http://" not in page.text and "https://" not in page.text


def test_a_request_that_is_too_large_is_refused(monkeypatch, request):
    monkeypatch.setattr(server, "REQUEST_BYTES", 2000)
    client = request.getfixturevalue("client")
    assert client.post("do/import", data={"text": "x" * 3000}).status_code == 413


def test_an_action_writes_at_once_with_a_backup(client, path):
    before = path.read_bytes()
    assert do(client, "row", **POST)["state"] == "done"
    assert rows(path, POSTS) == [{"轮次": "1", "出帖人": "花心动", "目标": "青衫客"}]
    assert [copy.read_bytes() for copy in (path.parent / BACKUP_FOLDER).glob("*/*.xls?")] == [before]


def test_a_row_sent_again_or_from_several_tabs_at_once_is_entered_once(client, path):
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda ticket: do(client, "row", **POST, ticket=ticket), "aabc"))
    assert replies[0]["state"] == replies[1]["state"]
    assert any("已经有这一条" in reply["message"] for reply in replies)
    assert len(rows(path, POSTS)) == 1


def test_closing_asks_first_and_a_stale_page_cannot_close_the_next_round(client, path):
    do(client, "row", **POST)
    type_rows(path, "投票", VOTES)
    question = do(client, "resolve", closed="0")
    assert question["message"] == "结算第1轮？" and "己（票杀）" in str(question["remarks"])
    assert closed_rounds(path) == []
    assert do(client, "resolve", closed="0", answer=question["answer"])["state"] == "done"
    type_rows(path, "投票", [{"轮次": 2, "时间": "20:00:05", "投票人": "甲", "票一": "丙"}])
    assert do(client, "resolve", closed="0", answer=question["answer"])["state"] == "refused"
    assert closed_rounds(path) == [1]


def test_a_yes_does_not_hold_for_a_file_that_has_changed_since_the_question(client, path):
    type_rows(path, "投票", VOTES)
    first = do(client, "resolve", closed="0")
    type_rows(path, "投票", [{**VOTES[0], "投票人": "青衫客"}])
    second = do(client, "resolve", closed="0", answer=first["answer"])
    assert second["state"] == "question"
    assert "青衫客" in str(first["remarks"]) and "青衫客" not in str(second["remarks"])
    assert closed_rounds(path) == []


@pytest.mark.parametrize("marker", ["~${}", ".~lock.{}#", ".~{}"])
def test_an_action_waits_while_a_spreadsheet_has_the_file(client, path, marker):
    before, held = path.read_bytes(), path.with_name(marker.format(path.name))
    held.touch()
    assert client.get("pulse").json()["markers"] == [held.name]
    assert do(client, "row", **POST, ticket="a")["state"] == "waiting"
    assert path.read_bytes() == before
    assert client.post("unlock").json()["state"] == "done"
    assert do(client, "row", **POST, ticket="a")["state"] == "done"


def test_a_post_that_changed_after_it_was_copied_is_not_marked_as_sent(client, path):
    first = fengyun("posts", path, "--json", "--now", "2026-1-6 20:00").json[0]
    assert "内容变了" in do(client, "sent", id=first["id"], copied="of another text")["message"]
    assert first in fengyun("posts", path, "--json", "--now", "2026-1-6 20:00").json


def test_a_damaged_file_is_said_to_be_so_and_the_old_results_are_marked(client, path, monkeypatch):
    monkeypatch.setattr("fengyun.macros._desk.following._SAVE_TAKES", 0)
    whole = path.read_bytes()
    client.get("")
    path.write_bytes(whole[:900])
    assert all(words in client.get("").text for words in ("已损坏", "请勿照此发帖", "第1轮"))
    path.write_bytes(whole)
    assert "已损坏" not in client.get("").text


def test_a_pasted_thread_is_imported_and_anything_else_is_refused(client, path):
    assert "不像是" in do(client, "import", text="my password", round="1")["message"]
    thread = saved((1, "哨子", "2026-1-6 08:00:01", "投票楼"), (2, "甲", "2026-1-6 20:10:07", "票青衫客"))
    assert do(client, "import", html=thread, text="…", round="1")["sheet"] == "导入"
    assert [(row["投票人"], row["票一"], row["时间"]) for row in rows(path, BALLOTS)] == [
        ("甲", "青衫客", "2026-01-06 20:10:07")
    ]
    assert "票青衫客" in client.get("sheet/导入").text


def test_a_co_referees_copy_is_offered_compared_and_merged(client, path):
    other = path.with_name("副哨.xlsx")
    other.write_bytes(path.read_bytes())
    type_rows(other, "投票", VOTES[:1])
    assert "副哨.xlsx" in client.get("").text
    assert agreed(client, "merge", other=str(other))["state"] == "done"
    assert [row["投票人"] for row in rows(path, BALLOTS)] == ["甲"]
    assert "副哨.xlsx" not in client.get("").text


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"name": "a/b"}, "起个名字"),
        ({"name": "风" * 90}, "太长"),
        ({"start": ""}, "那一天"),
        ({"folder": "这里"}, "完整的位置"),
        ({"name": "第 33 届"}, "已经存在"),
    ],
)
def test_a_new_game_that_cannot_be_made_says_why(client, path, fields, words):
    form = {"name": "新局", "rules": "诗词32", "start": "2026-01-06", "folder": str(path.parent), **fields}
    assert words in client.post("../new", data=form).json()["message"]


def test_a_game_like_an_old_one_has_its_schedule_and_no_players(client, path):
    form = {"name": "第 34 届", "rules": "", "like": str(path), "start": "2027-01-06", "folder": str(path.parent)}
    page = client.get(client.base_url.join(client.post("../new", data=form).json()["go"])).text
    assert "名单上 0 人" in page and "共 2 轮" in page
    start_screen = client.get("../").text
    assert start_screen.index("<b>第 34 届") < start_screen.index("<b>第 33 届")


def test_every_page_and_form_of_the_demo_is_drawn(client):
    game = client.base_url.join(client.post("../demo").json()["go"])
    sheets = [f"sheet/{name}" for name in ("检查", "结果", "公告", "私信", "态势", "格律", "复盘", "导入")]
    inputs = [
        f"{kind}/{name}"
        for name in ("投票", "杀帖", "名单", "报道", "进程", "规则", "身份")
        for kind in ("records", "form")
    ]
    rows = [f"{page}?cell=B4" for page in inputs if page.startswith("form")]
    for page in ("", *sheets, *inputs, *rows, "form/import", "form/posts", "form/merge", "form/players"):
        answer = client.get(game.join(page))
        assert answer.status_code == 200 and 'id="refusal"' not in answer.text, page


def test_it_stops_some_time_after_its_last_page_is_closed():
    def after(seconds):
        for _ in range(seconds):
            desk.tick()
        return desk.stopping.is_set()

    desk = Desk(0, "key")
    desk.heard("one"), desk.heard("two"), desk.closed("one")
    assert not after(desk_state.SILENCE - 1)
    desk.heard("two"), desk.closed("two")
    assert not after(desk_state.LINGERS - 1)
    assert after(1)

    desk = Desk(0, "key")
    desk.heard("in a browser that then crashed")
    assert after(desk_state.SILENCE)


def test_the_command_prints_its_address_and_needs_no_console(path, tmp_path):
    """Under pythonw there are no streams. Here the address is caught on its way to them."""
    script = (
        "import sys, json; from fengyun.macros._cli import main, desk_command\n"
        "out, say = sys.stdout, desk_command.say\n"
        "desk_command.say = lambda text: (say(text), print(json.dumps(text), file=out, flush=True))\n"
        "from fengyun.macros._desk import desk_state; desk_state.remember = lambda path: None\n"
        "sys.stdin = sys.stdout = sys.stderr = None; main()"
    )
    command = [sys.executable, "-c", script, "desk", path, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=tmp_path) as process:
        try:
            address = json.loads(process.stdout.readline())
            assert address.startswith("http://127.0.0.1:") and len(address.split("/")[3]) >= 32
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                assert "第1轮" in client.get("").text
                assert client.post("../quit").json()["state"] == "done"
            assert process.wait(30) == 0
        finally:
            process.kill()


def test_the_command_refuses_a_file_that_is_no_game(tmp_path):
    assert "不存在" in fengyun("desk", tmp_path / "没有.xlsx", "--no-browser", expect=2).err


def test_a_round_marked_closed_without_its_pasted_ballots_goes_on_record_only_with_them(client, desk, path):
    set_clock(desk, datetime(2026, 1, 6, 21, 1))
    type_rows(path, "投票", VOTES)
    lines = copied((2, "青衫客", "2026-1-6 19:30:05", "票己")).splitlines()
    pasted = [Edit("粘贴", n, 1, line) for n, line in enumerate(lines, 5) if line.strip()]
    FileBook(path).write([*pasted, *writable_table(FileBook(path).read(), SCHEDULE).set(3, {"已结算": "是"})], [])
    assert "青衫客会被算成自杀" in client.get("").text
    assert do(client, "recompute")["state"] == "done"
    assert 'name="round" value="1"' in client.get("form/import").text
    assert do(client, "import", kind="ballots", round="1")["state"] == "done"
    page = client.get("").text
    assert "<h2>第2轮</h2>" in page and "已发布" not in page and "· 自杀" not in page


def test_a_proposed_ruling_is_accepted_and_a_revival_confirmed_from_the_page(client, desk, path):
    do(client, "row", **POST, **{"cell:白条": "是"})
    type_rows(path, "投票", VOTES)
    set_clock(desk, datetime(2026, 1, 6, 21, 1))
    for label in ("采纳裁定", "确认复活"):
        button = BeautifulSoup(client.get("").text, "html.parser").find("button", string=label)
        assert agreed(client, button["data-do"], **json.loads(button["data-fields"]))["state"] == "done"
    assert [(row["裁定"], row["对象"]) for row in rows(path, RULINGS)] == [("免自杀", "青衫客")]
    assert rows(path, POSTS)[0]["确认复活"] == "是"


def page_of(client):
    return BeautifulSoup(client.get("").text, "html.parser")


def test_a_lapsed_post_makes_confirming_its_revival_the_next_step(client, path):
    do(client, "row", **POST, **{"cell:白条": "是"})
    while (page := page_of(client)).select_one("[data-step=send]"):
        do(client, "sent", **json.loads(page.select_one("#next")["data-fields"]))
    assert page.select_one("[data-step=confirm]")
    agreed(client, "revive", **json.loads(page.select_one("#next")["data-fields"]))
    assert "复活公告" in page_of(client).select_one(".next").text


def test_a_late_sign_up_is_not_taken_for_the_import_of_the_ballots(client, desk, path):
    set_clock(desk, datetime(2026, 1, 6, 21, 1))
    thread = saved((2, "青衫客", "2026-1-5 10:00:05", "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。" * 2))  # 王之涣
    assert do(client, "import", kind="sign-ups", html=thread)["state"] == "done"
    assert "投票机" in page_of(client).select_one("[data-step=import] .next").text


def test_a_role_with_a_quota_of_its_own_brings_its_column(client, path):
    cells = {"身份": "医", "阵营": "白", "人数": "1", "出帖": "医帖", "帖效": "救"}
    assert do(client, "row", sheet="身份", **{f"cell:{name}": text for name, text in cells.items()})["state"] == "done"
    assert [row["医帖"] for row in rows(path, SCHEDULE)] == ["0", "0"]


def test_a_new_game_bears_its_name_and_takes_players_with_commas(client, tmp_path):
    fields = {"name": "第34届", "start": "2026-01-06", "folder": str(tmp_path), "rules": "诗词32"}
    game = client.base_url.join(client.post("../new", data=fields).json()["go"])
    client.base_url = game
    assert "添了 3 人" in agreed(client, "players", names="甲，乙,丙")["message"]
    assert fengyun("posts", tmp_path / "第34届.xlsx", "--json").json[0]["title"] == "【第34届】报道楼"


def test_a_ballot_of_last_year_is_offered_this_one(client, path):
    type_rows(path, "投票", [{**VOTES[0], "时间": datetime(2025, 1, 6, 20, 0, 5)}])
    client.post("do/recompute")
    assert page_of(client).find("button", string="改成 2026年1月6日 20:00:05")
