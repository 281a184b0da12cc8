"""The pages, forms and actions of one game."""

from dataclasses import asdict
from secrets import token_hex
from typing import Any

from flask import Blueprint, Response, abort, g, jsonify, request

from ...engine._model.columns import OwnHeading
from ...workbook._actions import export_calendar, export_review
from ...workbook._actions.board_access import named_board, sign_in, sign_out
from ...workbook._actions.looking_back import offers
from ...workbook._actions.measuring import measure
from ...workbook._errors import UnusableError
from ...workbook._forum.addresses import section_of
from ...workbook._forum.logging_in import SECURITY_QUESTIONS
from ...workbook._forum.session import Session
from ...workbook._importing import BOOKMARKLET_NAME, bookmarklet
from ...workbook._pages.verse_page import verse_page
from ...workbook._render.web_page import rendered
from ...workbook._sheets.filled_rows import columns_of, records, table_of
from ...workbook._sheets.grid import cell_address
from ...workbook._sheets.readers.rules_sheet import board_time
from ...workbook._sheets.schema import HISTORY, HOME, IMPORT_REPORT, OUTPUT_SHEETS
from ...workbook._situation.situation import Situation
from ...workbook._storage.disk import open_markers
from ...workbook._storage.unwritten import Job, read_jobs
from .backlog import Backlog
from .controls import CONTROLS
from .forms import EDITABLE, FORMS, Form, concerned, filled, post_form
from .name_picker import candidates
from .open_game import OpenGame, Reply, View, digest
from .programs import open_in_its_program
from .tonight import Tonight

game_routes = Blueprint("game", __name__)

_TABS = tuple(name for name in OUTPUT_SHEETS if name != HOME)
_DIALOGS = ("import", "players", "posts", "merge", "login")  # those with a template of their own
_ENVELOPE = ("ticket", "job-title", "at", "job-form", "answer", "replaces")  # not the action's own fields


@game_routes.url_value_preprocessor
def _take_id(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.game_id = (values or {}).pop("game")


def _game() -> OpenGame:
    game: OpenGame = g.desk.games.get(g.game_id) or abort(404)
    return game


def _backlog() -> Backlog:
    backlog: Backlog = g.desk.backlogs[_game().id]
    return backlog


def _situation() -> Situation:
    return _game().view().situation


def _html(template: str, **values: object) -> str:
    game, view, jobs = _game(), _game().view(), read_jobs(_game().path)
    marked_sent = [job for job in jobs if job.action == "sent" and not job.obstacle]
    copied = {id: not job.fields.get("undo") for job in marked_sent for id in job.fields["id"].split()}
    return rendered(
        f"desk/{template}.html",
        root=f"/{g.desk.key}/",
        home=f"/{g.desk.key}/{game.id}/",
        game=game,
        view=view,
        version=_version(game, view, jobs),
        jobs=jobs,
        situation=view.situation,
        tonight=Tonight(view.situation, [id for id in copied if copied[id]]),
        tabs=_TABS,
        editable=EDITABLE,
        forms=FORMS,
        **values,
    )


def _version(game: OpenGame, view: View, jobs: list[Job]) -> str:
    """It changes whenever a page should be drawn again."""
    return digest(f"{view.version} {game.problem} {jobs}")


def _reply(reply: Reply) -> Response:
    return jsonify(asdict(reply))


@game_routes.get("/")
def tonight() -> str:
    return _html("tonight", tab="今晚")


@game_routes.get(f"/sheet/{HISTORY}")
def history() -> str:
    return _html("history", tab=HISTORY, offers=offers(_situation()))


@game_routes.get("/sheet/<name>")
def output_sheet(name: str) -> str:
    game = _game()
    page = game.import_page(_situation()) if name == IMPORT_REPORT else game.view().pages.get(name) or abort(404)
    return _html("output", tab=name, page=page)


@game_routes.get("/records/<name>")
def input_sheet(name: str) -> str:
    sheet, sheets = EDITABLE.get(name) or abort(404), _situation().sheets
    rows = records(sheets, sheet)
    used = {heading for row in rows for heading, text in row.shown.items() if text} - {"导入记录"}
    headings = [heading for heading in columns_of(sheet, table_of(sheets, sheet)) if heading in used]
    return _html("records", tab="记录", sheet=sheet, rows=rows, headings=headings)


@game_routes.get("/pulse")
def pulse() -> Response:
    g.desk.heard(request.args.get("page", ""))
    game, view = _game(), _game().view()
    held_by = [marker.name for marker in open_markers(game.path)]
    clock = board_time(view.situation.verdict.game.rules, game.now)
    news, _backlog().news = _backlog().news, []
    version = _version(game, view, read_jobs(game.path))
    waits_on = {name: getattr(game.attendant, name) for name in ("progress", "stoppable", "asking")}
    return jsonify(version=version, markers=held_by, clock=str(clock), news=news, **waits_on)


@game_routes.get("/form/<name>")
def form(name: str) -> str:
    if name in _DIALOGS:
        return _html(
            f"{name}_form",
            bookmarklet=bookmarklet(),
            bookmark_name=BOOKMARKLET_NAME,
            security_questions=SECURITY_QUESTIONS,
        )
    chosen = FORMS.get(name) or Form(name, EDITABLE.get(name) or abort(404))
    if name == "post":
        chosen = post_form(_situation(), request.args.get("round", type=int))
    try:
        row, column = cell_address(cell) if (cell := request.args.get("cell")) else (None, None)
    except ValueError:
        abort(404)
    names = [asdict(candidate) for candidate in candidates(_situation())]
    return _html("row_form", form=filled(_situation(), chosen, row, column), names=names)


@game_routes.post("/measure")
def measured() -> Response:
    fields = request.form
    found = measure(_situation(), fields["sheet"], OwnHeading(fields["heading"]), fields["words"], fields["author"])
    page = verse_page([found.verse], "") if found.verse else None
    return _reply(Reply("done", rendered("desk/measure.html", measure=found, page=page)))


@game_routes.post("/do/<any(export, calendar):what>")
def export(what: str) -> Response:
    """It only reads the workbook, so it need not wait for the spreadsheet to close."""
    outcome = export_review(_situation()) if what == "export" else export_calendar(_situation())
    return _reply(Reply("done" if outcome.done else "refused", outcome.message))


@game_routes.post("/login")
def login() -> Response:
    """It is no job, so the password never waits on disk. Only the section's address may."""
    game, fields = _game(), request.form
    address, security = fields["section"].strip(), (fields.get("security", 0, type=int), fields["security_answer"])
    welcome = sign_in(Session(section_of(address)), fields["user"], fields["password"], security, game.attendant)
    if address != _situation().verdict.game.rules.section:
        _backlog().submit(Job(token_hex(8), "section", {"section": address}, "记下论坛版块", "", ""))
    game.read_again()
    return _reply(Reply("done", welcome, go=f"/{g.desk.key}/{game.id}/"))


@game_routes.post("/logout")
def logout() -> Response:
    farewell = sign_out(named_board(_situation()))
    _game().read_again()
    return _reply(Reply("done", farewell))


@game_routes.post("/answer")
def answer() -> Response:
    _game().attendant.answer(request.form["id"], request.form["typed"])
    return _reply(Reply("done"))


@game_routes.post("/stop")
def stop() -> Response:
    _game().attendant.stop()
    return _reply(Reply("done"))


@game_routes.post("/do/<name>")
def act(name: str) -> Response:
    if name not in CONTROLS:
        abort(404)
    fields = {field: request.form.getlist(field)[-1] for field in request.form}  # a tick box follows its blank
    ticket, title, at, form, answer, replaces = (fields.pop(key, "") for key in _ENVELOPE)
    if _game().now:  # a rehearsal's clock stands still
        at = ""
    title = f"{title} {concerned(_situation().sheets, fields)}".strip()
    return _reply(_backlog().submit(Job(ticket or token_hex(8), name, fields, title, at, form), answer, replaces))


@game_routes.post("/waiting/<any(amend, discard):what>")
def withdraw(what: str) -> Response:
    _backlog().withdraw(request.form["ticket"], for_good=what == "discard")
    return _reply(Reply("done"))


@game_routes.post("/show/<any(workbook, folder):what>")
def show(what: str) -> Response:
    path = _game().path
    open_in_its_program(path if what == "workbook" else path.parent)
    return _reply(Reply("done", "正在打开……"))


@game_routes.post("/unlock")
def unlock() -> Response:
    """Remove the marker that a spreadsheet program left behind when it crashed."""
    try:
        for marker in open_markers(_game().path):
            marker.unlink()
    except OSError:
        raise UnusableError("工作簿确实还开着。请到任务栏里找到它，保存并关闭。") from None
    return _reply(Reply("done"))
