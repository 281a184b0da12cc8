"""The desk as a Flask application: its guards, its own files, and what a failure looks like."""

from dataclasses import asdict

from flask import Blueprint, Flask, Response, abort, g, jsonify, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from ...templates import FOLDER
from ...workbook._actions.entering import CellError
from ...workbook._errors import UnusableError
from ...workbook._render.web_page import rendered
from .._log import log_failure
from .desk_state import Desk
from .forms import CELL
from .game_routes import game_routes
from .guards import refuse_strangers, with_private_headers
from .open_game import Reply
from .start_routes import start_routes

# Given here, because Windows' registry may call a script plain text, which a browser then refuses to run.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FILES = {path.name: path for path in (*(FOLDER / "desk").iterdir(), FOLDER / "copying.js") if path.suffix in _TYPES}

own_routes = Blueprint("own", __name__)


def create_app(desk: Desk, request_bytes: int) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=request_bytes, MAX_FORM_MEMORY_SIZE=request_bytes)

    @app.before_request
    def admit() -> Response | None:
        g.desk = desk
        return refuse_strangers(desk)

    app.after_request(with_private_headers)
    app.register_error_handler(Exception, _failure)
    app.register_blueprint(own_routes, url_prefix=f"/{desk.key}")
    app.register_blueprint(start_routes, url_prefix=f"/{desk.key}")
    app.register_blueprint(game_routes, url_prefix=f"/{desk.key}/<string(length=8):game>")
    return app


@own_routes.get("/files/<name>")
def own_file(name: str) -> Response:
    if name == "sheet.css":
        return Response(rendered(name), mimetype="text/css")
    path = _FILES.get(name) or abort(404)
    return Response(path.read_bytes(), mimetype=_TYPES[path.suffix])


@own_routes.post("/goodbye")
def goodbye() -> Response:
    g.desk.closed(request.args.get("page", ""))
    return Response(status=204)


@own_routes.post("/quit")
def quit_desk() -> Response:
    response = jsonify(asdict(Reply("done", "看板已经退出，这一页可以关掉了。")))
    response.call_on_close(g.desk.stopping.set)
    return response


def _failure(error: Exception) -> tuple[Response, int]:
    status = (error.code or 500) if isinstance(error, HTTPException) else 200
    if isinstance(error, UnusableError):
        message = str(error)
    elif isinstance(error, RequestEntityTooLarge):
        message = "内容太多了。请一页一页地复制。"
    elif isinstance(error, HTTPException):
        message = "看板里没有这一页。"
    else:
        message, status = f"程序出了意外，这一步没有完成。{log_failure('desk')}", 500
    if request.method == "POST":
        field = CELL + error.heading if isinstance(error, CellError) and error.heading else ""
        return jsonify(asdict(Reply("refused", message, field=field))), status
    return Response(rendered("desk/refusal.html", message=message, root=f"/{g.desk.key}/")), status
