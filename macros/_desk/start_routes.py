"""The start screen: making a game, and finding one."""

from dataclasses import asdict
from datetime import date, datetime
from pathlib import Path

from flask import Blueprint, Response, abort, g, jsonify, request

from ...workbook._actions.creating import create, doubt_about, new_game, tomorrow_in_beijing
from ...workbook._errors import UnusableError
from ...workbook._render.web_page import rendered
from ...workbook._sheets.presets import preset_names
from ...workbook._storage.book import free_name
from . import folders
from .desk_state import Desk
from .launcher import write_launcher
from .open_game import Reply
from .recent_games import recent_games

start_routes = Blueprint("start", __name__)

_NOT_IN_A_NAME = '\\/:*?"<>|'


def _desk() -> Desk:
    desk: Desk = g.desk
    return desk


@start_routes.get("/")
def start_screen() -> str:
    recent = recent_games()
    return rendered(
        "desk/start.html",
        root=f"/{_desk().key}/",
        recent=[(path, datetime.fromtimestamp(path.stat().st_mtime).replace(second=0)) for path in recent],
        rulebooks=preset_names(),
        first_day=tomorrow_in_beijing(),
        folder=folders.games_folder(),
    )


@start_routes.get("/pulse")
def pulse() -> Response:
    _desk().heard(request.args.get("page", ""))
    return jsonify({})


@start_routes.get("/browse")
def browse() -> str:
    wanted = request.args["for"]
    if wanted not in folders.SUFFIXES:
        abort(404)
    near = Path(request.args.get("near", "").strip('" ') or folders.games_folder()).absolute()
    listing = folders.listing(near, folders.SUFFIXES[wanted])
    return rendered("desk/browse.html", listing=listing, wanted=wanted, places=folders.places())


@start_routes.post("/open")
def open_file() -> Response:
    return _opened(_typed_path("path"))


@start_routes.post("/new")
def new() -> Response:
    name = request.form["name"].strip()
    if not name.strip(".") or any(char in _NOT_IN_A_NAME or char < " " for char in name):
        raise UnusableError(f"请给这一局起个名字，里面不能有 {' '.join(_NOT_IN_A_NAME)} 这些符号。")
    try:
        first_day = date.fromisoformat(request.form["start"])
    except ValueError:
        raise UnusableError("请选好第一轮投票截止的那一天。") from None
    suffix = ".xlsm" if request.form.get("buttons") else ".xlsx"
    path = _typed_path("folder") / (name.removesuffix(suffix) + suffix)
    rulebook = request.form["rules"]
    source = rulebook or _typed_path("like")
    if (doubt := doubt_about(first_day, _desk().now)) and not request.form.get("answer"):
        return jsonify(asdict(Reply("question", doubt.title, doubt.remarks, answer="yes")))
    _make_folder(path.parent)
    advice = new_game(path, source, first_day, path.stem)
    return _launched(path, "" if rulebook else advice)


@start_routes.post("/demo")
def demo_game() -> Response:
    from ...workbook._sheets.demo import demo_sheets

    path = free_name(folders.games_folder() / "风云示例.xlsm")
    _make_folder(path.parent)
    create(path, demo_sheets())
    return _launched(path, "这是一局打完的示例，可以随便改。想试试结算，请点「更多」里的「撤销结算」。")


def _typed_path(field: str) -> Path:
    """Windows' 复制文件地址 puts quotation marks round a path."""
    path = Path(request.form[field].strip('" '))
    if not path.is_absolute() or "\0" in str(path):
        raise UnusableError("这不是完整的位置。请点「选择」来选。")
    return path


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        raise UnusableError(f"文件夹「{folder}」建不起来。请换一个。") from None


def _launched(path: Path, message: str) -> Response:
    """Open a new game, and put the launcher beside it."""
    try:
        write_launcher(path)
    except UnusableError as refusal:
        message += str(refusal)
    return _opened(path, message)


def _opened(path: Path, message: str = "") -> Response:
    return jsonify(asdict(Reply("done", message, go=f"/{_desk().key}/{_desk().open(path).id}/")))
