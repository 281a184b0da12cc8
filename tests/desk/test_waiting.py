"""What is entered while a spreadsheet has the file waits on disk."""

import stat
import sys

import pytest

from fengyun.macros._desk.application import create_app
from fengyun.macros._desk.desk_state import Desk
from fengyun.workbook._sheets.filled_rows import records
from fengyun.workbook._sheets.schema import BALLOTS
from fengyun.workbook._storage.file_book import FileBook
from fengyun.workbook._storage.unwritten import jobs_file, read_jobs
from support.cli import type_rows
from support.games import EVENING


class Sitting:
    """One run of the desk, which writes what waits only when told to."""

    def __init__(self, path):
        self.desk = Desk(1, "key", EVENING)
        self.home = f"{self.desk.address}{self.desk.open(path).id}/"
        self.client = create_app(self.desk, 10**6).test_client()

    def post(self, address, **fields):
        return self.client.post(self.home + address, data=fields).json

    def proxy(self, voter, target="己", **more):
        cells = {"cell:轮次": "1", "cell:投票人": voter, "cell:票一": target, "cell:时间": "19:30:05"}
        return self.post("do/row", sheet="投票", **cells, **{"job-title": f"托票{voter}"}, **more)

    def banner(self):
        return self.client.get(self.home).text.partition('id="waiting"')[2].partition("</header>")[0]


@pytest.fixture
def marker(path):
    marker = path.with_name(f"~${path.name}")
    marker.touch()
    return marker


def voters(path):
    return [record.shown["投票人"] for record in records(FileBook(path).read(), BALLOTS)]


def test_the_next_desk_shows_it_and_writes_it_once_and_in_order(path, marker):
    first = Sitting(path)
    assert [first.proxy(voter)["state"] for voter in ("青衫客", "甲", "甲")] == ["waiting"] * 3
    second = Sitting(path)
    second.desk.write_backlogs()
    assert "青衫客" in second.banner() and voters(path) == []
    marker.unlink()
    assert second.proxy("乙")["state"] == "done"
    first.desk.write_backlogs()
    assert voters(path) == ["青衫客", "甲", "乙"] and not jobs_file(path).exists()


@pytest.mark.skipif(sys.platform == "win32", reason="a file there takes its folder's permissions")
def test_it_is_as_private_as_the_workbook(path, marker):
    path.chmod(0o600)
    Sitting(path).proxy("甲")
    assert stat.S_IMODE(jobs_file(path).stat().st_mode) == 0o600


def test_a_yes_is_not_kept(path, marker):
    sitting = Sitting(path)
    assert sitting.post("do/resolve", closed="0", answer="agreed")["state"] == "waiting"
    assert "agreed" not in jobs_file(path).read_text("utf-8")


def test_one_taken_back_stays_unwritten_until_it_is_replaced_and_closing_names_it(path, marker):
    sitting = Sitting(path)
    sitting.proxy("甲", ticket="a")
    sitting.post("waiting/amend", ticket="a")
    marker.unlink()
    sitting.proxy("乙")
    assert voters(path) == ["乙"]
    assert "托票甲" in str(sitting.post("do/resolve", closed="0")["remarks"])
    assert sitting.proxy("甲", "没这人", replaces="a")["state"] == "refused" and len(read_jobs(path)) == 1
    assert sitting.proxy("甲", "庚", replaces="a")["state"] == "done" and not read_jobs(path)
    assert "已经写入" in sitting.post("waiting/amend", ticket="a")["message"]


def test_a_desk_killed_between_the_write_and_its_note_enters_no_second_row(path, marker):
    Sitting(path).proxy("甲")
    kept = jobs_file(path).read_bytes()
    marker.unlink()
    for _ in range(2):
        jobs_file(path).write_bytes(kept)
        Sitting(path).desk.write_backlogs()
    assert voters(path) == ["甲"] and "已经有这一条" in Sitting(path).banner()


def test_a_change_to_a_row_that_was_edited_meanwhile_is_kept_and_not_written(path):
    type_rows(path, "投票", [{"轮次": 1, "时间": "19:00:05", "投票人": "甲", "票一": "己"}])
    sitting, (record,) = Sitting(path), records(FileBook(path).read(), BALLOTS)
    sitting.post("do/row", sheet="投票", mark=record.mark, **{"cell:票一": "乙"})
    marker = path.with_name(f"~${path.name}")
    marker.touch()
    sitting.post("do/row", sheet="投票", mark=record.mark, **{"cell:票一": "长亭柳"})
    marker.unlink()
    sitting.desk.write_backlogs()
    assert all(words in sitting.banner() for words in ("长亭柳", "刚在别处改过"))


def test_a_damaged_file_is_shown_and_not_written_over(path, marker):
    jobs_file(path).write_text('[{"fields": {"cell:投票人": "青衫客', "utf-8")
    sitting = Sitting(path)
    sitting.proxy("甲")
    assert all(words in sitting.banner() for words in ("损坏", "青衫客", "托票甲"))
