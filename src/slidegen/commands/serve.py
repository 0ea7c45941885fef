"""`slidegen serve`: the instructor's edition on loopback, rebuilt and shown again at each save."""

import errno
import json
import os
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path
from typing import Any

from slidegen.commands.watching import keep_building
from slidegen.figures.painter import Painter
from slidegen.site.build import build, output_folder
from slidegen.site.course import Course
from slidegen.site.options import Options
from slidegen.site.report import Report, describe
from slidegen.support.diagnostics import Diagnostic, Place, Problem
from slidegen.support.files import digest
from slidegen.support.theme import VENDOR

_EVENTS, _SCRIPT = "/.slidegen/events", "/.slidegen/live.js"
_PORTS_TRIED = 50
_NO_PAGE = b'<!doctype html><title>Not built</title><p>No such page. <a href="/">All lectures</a></p>'


class _News:
    """The latest build's errors and warnings, for each browser that waits on them."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.latest: dict[str, Any] = {"build": 0, "errors": [], "warnings": []}

    def announce(self, errors: list[str], warnings: list[str]) -> None:
        with self.changed:
            self.latest = {"build": self.latest["build"] + 1, "errors": errors, "warnings": warnings}
            self.changed.notify_all()


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, *args: Any, news: _News, directory: str) -> None:
        self.news = news
        super().__init__(*args, directory=directory)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        super().end_headers()

    def reply(
        self, kind: str, body: bytes = b"", status: HTTPStatus = HTTPStatus.OK, version: str = ""
    ) -> None:
        self.send_response(status)
        self.send_header("ETag", f'"{version}"')
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    def reply_with_page(self, page: bytes, status: HTTPStatus = HTTPStatus.OK) -> None:
        version = digest(page)
        self.reply(
            "text/html",
            page + f'<script src="{_SCRIPT}" data-version="{version}"></script>'.encode(),
            status,
            version,
        )

    def stream_news(self) -> None:
        self.reply("text/event-stream")
        sent = None
        while self.command == "GET":
            with self.news.changed:
                self.news.changed.wait_for(lambda: self.news.latest is not sent, timeout=15)  # noqa: B023
                latest = self.news.latest
            # A comment now and then shows whether the browser is still there.
            self.wfile.write(b":\n\n" if latest is sent else f"data: {json.dumps(latest)}\n\n".encode())
            sent = latest

    def route(self, usual: Callable[[], None]) -> None:
        path = self.path.partition("?")[0]
        # Another site can point its own name at 127.0.0.1, and would then read the answers.
        if self.headers.get("Host", "").lower().rsplit(":", 1)[0] not in ("127.0.0.1", "localhost"):
            return self.send_error(HTTPStatus.FORBIDDEN, "The preview answers only to localhost")
        if path == _EVENTS:
            return self.stream_news()
        if path == _SCRIPT:
            return self.reply("text/javascript", (VENDOR / "live.js").read_bytes())
        file = Path(self.translate_path(self.path)) / ("index.html" if path.endswith("/") else "")
        site = Path(self.directory)
        if not file.resolve().is_relative_to(site) or file.name.startswith(".") or not file.exists():
            return self.reply_with_page(_NO_PAGE, HTTPStatus.NOT_FOUND)
        return self.reply_with_page(file.read_bytes()) if file.suffix == ".html" else usual()

    def do_GET(self) -> None:
        with suppress(OSError, ValueError):  # a tab was closed, or the address is none that a file can have
            self.route(super().do_GET)

    def do_HEAD(self) -> None:
        with suppress(OSError, ValueError):
            self.route(super().do_HEAD)


class _Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would let two previews share a port


def _listen(port: int, handler: Callable[..., _Handler]) -> _Server:
    for candidate in range(port, min(port + _PORTS_TRIED, 65536)):
        try:
            return _Server(("127.0.0.1", candidate), handler)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
    raise Problem(
        f"ports {port} to {port + _PORTS_TRIED - 1} are all busy; choose another with --port",
        Place("slidegen serve"),
    )


def serve(
    course: Course,
    options: Options,
    port: int,
    on_ready: Callable[[str], None],
    on_build: Callable[[Report], None],
) -> None:
    news = _News()
    handler = partial(_Handler, news=news, directory=str(output_folder(course, options)))
    with _listen(port, handler) as server, closing(Painter()) as painter:
        painter.hire()

        def rebuild(*, quietly: bool = False) -> Report:
            report = Report()
            try:
                report = build(course, options, painter)
            except Problem as problem:
                report.log.add(problem.at(Place("slidegen serve")))
            except OSError as error:
                report.log.add(
                    Diagnostic(Place(str(error.filename or "slidegen serve")), error.strerror or str(error))
                )
            errors = list(describe(report.errors, course.tree()))
            is_news = bool(report.built) or errors != news.latest["errors"]
            warnings = [found for found in report.log if found.severity == "warning"]
            news.announce(errors, list(describe(warnings, course.tree())))
            if is_news or not quietly:
                on_build(report)
            return report

        report = rebuild()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        # The first edit should not be the one that waits for these.
        for module in ("scipy.special", "slidegen.site.compiler", "slidegen.figures.draw"):
            import_module(module)
        on_ready(f"http://127.0.0.1:{server.server_port}/")
        keep_building(course, report, partial(rebuild, quietly=True))
