"""The answer to each HTTP request: one of the page's few files, its socket, or a refusal."""

import socket
from http import HTTPStatus
from importlib.resources import files
from pathlib import PurePath

from websockets import Headers, Request, Response
from websockets.asyncio.server import ServerConnection

SOCKET_PATH = "/socket"
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
# Safari before 15.4 doesn't count a socket as 'self', so its address is named.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self' ws://{host}; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    " require-trusted-types-for 'script'"
)


class Site:
    def __init__(self) -> None:
        self.files = {
            f"/{file.name}": (MEDIA_TYPES[suffix], file.read_bytes())
            for file in (files(__package__) / "page").iterdir()
            if (suffix := PurePath(file.name).suffix) in MEDIA_TYPES
        }
        self.files["/"] = self.files.pop("/index.html")
        short_name, _, _ = socket.gethostname().lower().partition(".")
        self._names = {"localhost", socket.gethostname().lower(), short_name, f"{short_name}.local"}

    def answer(self, connection: ServerConnection, request: Request) -> Response | None:
        """The response to a request, or None if it may become the page's socket."""
        host = _only(request, "Host")
        if not self._is_this_machine(host, connection):
            # Another site could point a name of its own at this machine, and so pass for the page.
            return connection.respond(
                HTTPStatus.FORBIDDEN, "Use the address that the host shows.\n"
            )
        path, _, _ = request.path.partition("?")
        if path == SOCKET_PATH:
            if _only(request, "Origin") != f"http://{host}":
                return connection.respond(HTTPStatus.FORBIDDEN, "Only the game's page may play.\n")
            return None
        if path not in self.files:
            return connection.respond(HTTPStatus.NOT_FOUND, "There is only a game here.\n")
        media_type, body = self.files[path]
        headers = {
            "Content-Type": f"{media_type}; charset=utf-8",
            "Content-Length": str(len(body)),
            "Content-Security-Policy": POLICY.format(host=host),
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            "Cache-Control": "no-cache",  # the next game here may be of another release
            "Connection": "close",
        }
        return Response(HTTPStatus.OK, HTTPStatus.OK.phrase, Headers(headers), body)

    def _is_this_machine(self, host: str, connection: ServerConnection) -> bool:
        machine, _, port = host.partition(":")
        is_known = machine in self._names or machine == connection.local_address[0]
        return is_known and (not port or port.isdecimal())


def _only(request: Request, header: str) -> str:
    """A header's value in small letters. It is empty unless the request has exactly one."""
    values = request.headers.get_all(header)
    return values[0].lower() if len(values) == 1 else ""
