"""The plain HTTP port: it answers the authority's challenges, and sends everyone else to HTTPS."""

import errno
import socket
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.core.management import CommandError

# By path. Filled only while an order is open.
answers: dict[str, bytes] = {}


class _Handler(BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self) -> None:
        answer = answers.get(self.path, b"")
        self.send_response(HTTPStatus.OK if answer else HTTPStatus.TEMPORARY_REDIRECT)
        if not answer:
            path = quote(self.path, safe="/?&=%+:@,;") if self.path.startswith("/") else "/"
            self.send_header("Location", settings.PUBLIC_URL + path)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(answer)

    do_HEAD = do_POST = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """A path may be a player's link."""


class _Server(ThreadingHTTPServer):
    def __init__(self, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)

    # Without the parent's look-up of this machine's name, which may take long.
    server_bind = TCPServer.server_bind

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Scanners hang up all day."""


def listen(host: str, port: int) -> None:
    try:
        server = _Server(host, port)
    except (OSError, OverflowError) as error:
        raise CommandError(why_not_bound(port, error, "--challenge-port")) from error
    threading.Thread(target=server.serve_forever, name="challenges", daemon=True).start()


def why_not_bound(port: int, error: Exception, option: str) -> str:
    if isinstance(error, PermissionError):
        return (
            f"This user has no right to use port {port}: start Zonekeeper as root, "
            "or under systemd with AmbientCapabilities=CAP_NET_BIND_SERVICE."
        )
    if getattr(error, "errno", None) == errno.EADDRINUSE:
        return (
            f"Port {port} is taken by another program, such as a web server: "
            f"stop that program, or have it pass requests to another port that you name with {option}."
        )
    return f"Port {port} cannot be used ({error}): check --host and {option}."
