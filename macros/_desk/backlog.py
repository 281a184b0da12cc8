"""Running a page's jobs. Those that find the workbook held wait on disk, for this desk or the next."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from ...workbook._actions.entering import marked
from ...workbook._errors import UnusableError
from ...workbook._sheets.filled_rows import records
from ...workbook._storage.disk import locked
from ...workbook._storage.unwritten import Job, jobs_file, keep_jobs, read_jobs
from .._log import log_failure
from .controls import CONTROLS, Call
from .file_state import is_held
from .forms import EDITABLE
from .open_game import OpenGame, Reply

Jobs = dict[str, Job]  # by ticket, in order


class Backlog:
    def __init__(self, game: OpenGame) -> None:
        self._game, self._lock = game, threading.Lock()
        self.news: list[Reply] = []  # of what has been written unattended, until a page has shown it

    def submit(self, job: Job, answer: str = "", replaces: str = "") -> Reply:
        """Do it now, or let it wait its turn. The job that it `replaces` stays until then. A yes is never kept."""
        self.write()
        with self._editing() as jobs:
            ahead = [other for other in jobs.values() if not other.obstacle]
            reply = Reply("waiting") if ahead else self._run(job, jobs, answer)
            if reply.state == "done" or job in ahead:
                jobs.pop(replaces, None)
            elif reply.state == "waiting":
                ticket = replaces or job.ticket
                jobs[ticket] = replace(job, ticket=ticket)
            return reply

    def withdraw(self, ticket: str, *, for_good: bool) -> None:
        """One that goes back to its form stays on disk, unwritten, until the form replaces it."""
        with self._editing() as jobs:
            if not (job := jobs.get(ticket)):
                raise UnusableError("这一条刚刚已经写入了。要改，请到「记录」里改。")
            jobs[ticket] = replace(job, obstacle=job.obstacle or "拿回去改了，还没有再记下。")
            if for_good:
                del jobs[ticket]

    def write(self) -> None:
        """Write what can be written. A job leaves the disk only afterwards."""
        path = self._game.path
        while any(not job.obstacle for job in read_jobs(path)) and not is_held(path):
            with self._editing() as jobs:
                job = next((job for job in jobs.values() if not job.obstacle), None)  # unless another desk has done it
                if not job or (reply := self._run_unattended(job, jobs)).state == "waiting":
                    return
                if reply.state == "done":
                    del jobs[job.ticket]
                    self.news.append(reply)
                else:
                    jobs[job.ticket] = replace(job, obstacle=reply.message)

    def _run_unattended(self, job: Job, jobs: Jobs) -> Reply:
        try:
            return self._run(replace(job, fields={**job.fields, "unattended": "1"}), jobs, "")
        except UnusableError as refusal:
            return Reply("refused", str(refusal))
        except Exception:
            return Reply("refused", f"程序出了意外，这一步没有完成。{log_failure('desk')}")

    def _run(self, job: Job, jobs: Jobs, answer: str) -> Reply:
        """A change that the desk itself makes to a row is no reason to refuse the next, which takes its new mark."""
        game, control, fields = self._game, CONTROLS[job.action], {**job.fields, "at": job.at}
        before = game.view().situation.sheets
        reply = game.perform(lambda situation: control(Call(situation, fields, game.attendant)), job.ticket, answer)
        for other in jobs.values():
            if reply.state == "done" and job.action in ("row", "revive") and (mark := other.fields.get("mark")):
                with suppress(UnusableError):  # it was changed in the spreadsheet, as the job will be told
                    sheet = EDITABLE[other.fields["sheet"]]
                    marks = {record.row: record.mark for record in records(game.view().situation.sheets, sheet)}
                    other.fields["mark"] = marks.get(marked(before, sheet, mark).row, mark)
        return reply

    @contextmanager
    def _editing(self) -> Iterator[Jobs]:
        """Another desk may have the same game open."""
        path = self._game.path
        with self._lock, locked(jobs_file(path)):
            jobs = {job.ticket: job for job in read_jobs(path)}
            yield jobs
            keep_jobs(path, list(jobs.values()))
