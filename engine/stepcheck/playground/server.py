"""The HTTP server. It listens on loopback, and answers only its own page."""

from __future__ import annotations

import json
import secrets
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from stepcheck.check.desk import Desk, OutdatedError
from stepcheck.check.settings import Settings
from stepcheck.playground.pages import Pages
from stepcheck.playground.scripts import Example, Shelf
from stepcheck.script.errors import MAX_FILE_SIZE

LOOPBACK = "127.0.0.1"


class Playground(ThreadingHTTPServer):
    """Bound at once; port 0 asks for any that is free."""

    def __init__(self, folder: Path, port: int, settings: Settings) -> None:
        self.shelf, self.desk, self.pages = Shelf(folder), Desk(settings), Pages()
        self.token = secrets.token_urlsafe(24)
        super().__init__((LOOPBACK, port), _Handler)
        self.hosts = [f"{name}:{self.server_port}".removesuffix(":80") for name in (LOOPBACK, "localhost")]
        self.url = f"http://{self.hosts[0]}/?token={self.token}"

    def server_close(self) -> None:
        self.desk.close()
        super().server_close()


class _RefusedError(Exception):
    """Holds a status and a message."""


class _Handler(BaseHTTPRequestHandler):
    server: Playground
    timeout = 30  # seconds of silence from a client

    def do_GET(self) -> None:
        self._respond()

    def do_POST(self) -> None:
        self._respond()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged, since each holds the token."""

    def _respond(self) -> None:
        try:
            status, (kind, text) = HTTPStatus.OK, self._answer()
        except _RefusedError as refusal:
            (status, text), kind = refusal.args, "text/plain"
        body = text.encode(errors="backslashreplace")
        self.send_response(status)
        for header, value in {
            "Content-Type": f"{kind}; charset=utf-8",
            "Content-Length": str(len(body)),
            "Content-Security-Policy": self.server.pages.policy,
            "Cache-Control": "no-store",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }.items():
            self.send_header(header, value)
        with suppress(ConnectionError):  # the page was closed
            self.end_headers()
            self.wfile.write(body)

    def _answer(self) -> tuple[str, str]:
        server, address = self.server, urlsplit(self.path)
        query = {key: values[0] for key, values in parse_qs(address.query).items()}
        self._admit(query.get("token", ""))
        match self.command, address.path:
            case "GET", "/":
                return "text/html", server.pages.front(server.shelf.examples)
            case "GET", "/example":
                return "text/plain", server.shelf.text(self._example(query))
            case "POST", "/check":
                try:
                    file = server.desk.check(server.shelf.source(self._example(query), self._text()))
                except OutdatedError:
                    raise _RefusedError(HTTPStatus.CONFLICT, "a newer text has replaced this one") from None
                return "application/json", json.dumps(server.pages.verdicts(file))
        raise _RefusedError(HTTPStatus.NOT_FOUND, "there is no such page")

    def _admit(self, token: str) -> None:
        """The host defeats DNS rebinding, the origin other sites' pages, and the token other users of the machine."""
        host = self.headers["Host"]
        origins = [f"http://{host}", None] if self.command == "GET" else [f"http://{host}"]
        if host not in self.server.hosts or self.headers["Origin"] not in origins:
            raise _RefusedError(HTTPStatus.FORBIDDEN, "the playground answers only its own page")
        if not secrets.compare_digest(token.encode(), self.server.token.encode()):
            raise _RefusedError(HTTPStatus.FORBIDDEN, "open the whole address that `stepcheck serve` printed")

    def _example(self, query: dict[str, str]) -> Example:
        examples = {str(place): example for place, example in enumerate(self.server.shelf.examples)}
        if example := examples.get(query.get("example", "0")):
            return example
        raise _RefusedError(HTTPStatus.NOT_FOUND, "there is no such example")

    def _text(self) -> str:
        try:
            length = int(self.headers.get("Content-Length", ""))
            if not 0 <= length <= MAX_FILE_SIZE:
                message = f"a script may have at most {MAX_FILE_SIZE:,} bytes"
                raise _RefusedError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
            return self.rfile.read(length).decode()
        except ValueError:
            raise _RefusedError(HTTPStatus.BAD_REQUEST, "the body must be UTF-8 text of a stated length") from None
