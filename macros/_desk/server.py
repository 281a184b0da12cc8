"""Serving the desk on this computer alone, until its last page has been closed."""

import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from .desk_state import Desk
from .programs import open_in_browser

REQUEST_BYTES = 20_000_000  # a whole thread, copied as HTML


def serve(
    file: Path | None, say: Callable[[str], None], *, open_browser: bool, now: datetime | None = None, form: str = ""
) -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        desk = Desk(listener.getsockname()[1], secrets.token_urlsafe(24), now)
        address = desk.address + (f"{desk.open(file).id}/" if file else "")
        say(address)
        say(
            "看板在上面这个网址，只有这台电脑能打开；它含有全部身份，不要外传。页面都关掉以后，过几分钟程序会自己退出。"
        )
        stop_listening = listen(desk, listener)
        if open_browser:
            open_in_browser(address + (form and f"#{form}"))
        threading.Thread(target=_warm_up, daemon=True).start()
        with suppress(KeyboardInterrupt):
            while not desk.stopping.wait(1):
                desk.tick()
        stop_listening()


def listen(desk: Desk, listener: socket.socket) -> Callable[[], None]:
    """Answer requests and write what waits. Gives the function that stops both, once what is under way is done."""
    from waitress import wasyncore
    from waitress.server import create_server

    from .application import create_app

    channels: dict[int, socket.socket] = {}
    server = create_server(
        create_app(desk, REQUEST_BYTES),
        map=channels,
        sockets=[listener],
        threads=8,
        max_request_body_size=REQUEST_BYTES,
        inbuf_overflow=REQUEST_BYTES,  # both keep the game's secrets out of temporary files
        outbuf_overflow=REQUEST_BYTES,
    )
    stopped = threading.Event()

    def run() -> None:
        while not stopped.is_set():
            wasyncore.loop(timeout=0.2, map=channels, count=1)
        server.task_dispatcher.shutdown()
        wasyncore.close_all(channels)

    def write() -> None:
        while not stopped.wait(0.5):
            desk.write_backlogs()

    threads = [threading.Thread(target=work, daemon=True) for work in (run, write)]
    for thread in threads:
        thread.start()

    def stop() -> None:
        stopped.set()
        for thread in threads:
            thread.join()

    return stop


def _warm_up() -> None:
    """Load what the first form and the first paste would otherwise wait for."""
    import bs4  # noqa: F401
    import pypinyin  # noqa: F401
