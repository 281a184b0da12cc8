"""The page shows every role, so it answers only its own pages, on this computer, that know the key."""

from hmac import compare_digest

from flask import Response, request

from .desk_state import Desk

_HEADERS = {
    # Styles may be inline, because a sheet's columns carry their widths. Scripts may not.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_REFUSAL = "这个网址不对，或者已经过期。请重新双击「风云」或「打开看板」。"


def refuse_strangers(desk: Desk) -> Response | None:
    """The key is part of the path, since a cookie would also be sent to every other port of this computer."""
    host, origin = request.headers.get("Host"), request.headers.get("Origin")
    key = request.path.split("/")[1]
    own_host = host in (f"127.0.0.1:{desk.port}", f"localhost:{desk.port}")
    if own_host and origin in (None, f"http://{host}") and compare_digest(key.encode(), desk.key.encode()):
        desk.heard()
        return None
    return Response(_REFUSAL, 403, mimetype="text/plain")


def with_private_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
