"""One page in the browser, driven by the DevTools protocol.

The page gets its files from this process, at an address that does not exist. So the browser needs to see no
folder, which a snap cannot, and the page can reach no other file.
"""

import asyncio
import base64
import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit

import choreographer

from slidegen.support.files import media_type
from slidegen.support.theme import VENDOR

# A site's files by their paths; None where there is none.
Files = Callable[[str], bytes | None]
_ORIGIN = "http://slidegen.invalid"
_PIECE = 1_000_000  # of a film or a PDF; the pipe to the browser is slow with long messages


class Visit(NamedTuple):
    result: Any
    remote: list[str]  # the addresses on the network that the page asked for
    script_errors: list[str]


class Tab:
    def __init__(self, tab: choreographer.Tab) -> None:
        self._tab, self.target_id = tab, tab.target_id
        self._files: Files = lambda _: None
        self._offline = True
        self._remote: list[str] = []
        self._script_errors: list[str] = []

    async def prepare(self) -> None:
        self._tab.subscribe("Fetch.requestPaused", self._answer)
        self._tab.subscribe("Runtime.exceptionThrown", self._note_error)
        self._tab.subscribe("Page.javascriptDialogOpening", self._dismiss)
        screen = {"width": 1210, "height": 681, "deviceScaleFactor": 1, "mobile": False}
        await asyncio.gather(
            self.send("Fetch.enable", patterns=[{"urlPattern": "http*"}]),
            self.send("Runtime.enable"),
            self.send("Page.enable"),
            self.send("Emulation.setDeviceMetricsOverride", **screen),
            # Or a tab that is behind another would never decode its pictures.
            self.send("Emulation.setFocusEmulationEnabled", enabled=True),
        )

    def visit(self, result: Any) -> Visit:
        return Visit(result, list(self._remote), list(self._script_errors))

    async def send(self, method: str, **params: Any) -> Any:
        reply = await self._tab.send_command(method, params)
        if "error" in reply:
            raise ConnectionError(reply["error"]["message"])
        return reply["result"]

    async def _note_error(self, event: Any) -> None:
        self._script_errors.append(_described(event["params"]["exceptionDetails"]))

    async def _dismiss(self, event: Any) -> None:
        await self.send("Page.handleJavaScriptDialog", accept=event["params"]["type"] == "beforeunload")

    async def _answer(self, event: Any) -> None:
        request, serial = event["params"]["request"], event["params"]["requestId"]
        is_ours, path = request["url"].startswith(f"{_ORIGIN}/"), unquote(urlsplit(request["url"]).path[1:])
        data = self._files(path) if is_ours else None
        self._remote += [] if is_ours else [request["url"]]
        with suppress(Exception):  # the page may have stopped waiting
            if not (is_ours or self._offline):
                await self.send("Fetch.continueRequest", requestId=serial)
                return
            if data is None:
                await self.send("Fetch.failRequest", requestId=serial, errorReason="Aborted")
                return
            status, headers = 200, {"Content-Type": media_type(path)}
            if path.startswith("assets/"):  # named by their contents, so the next page can use them again
                headers["Cache-Control"] = "max-age=86400"
            if wanted := re.match(r"bytes=(\d+)", request["headers"].get("Range", "")):
                start, size = int(wanted[1]), len(data)
                status, data = 206, data[start : start + _PIECE]
                headers["Content-Range"] = f"bytes {start}-{start + len(data) - 1}/{size}"
            await self.send(
                "Fetch.fulfillRequest",
                requestId=serial,
                responseCode=status,
                responseHeaders=[{"name": name, "value": value} for name, value in headers.items()],
                body=base64.b64encode(data).decode(),
            )

    async def go_to(self, files: Files, page: str, *, media: str, offline: bool) -> None:
        self._files, self._offline = files, offline
        await self.send("Emulation.setEmulatedMedia", media=media)
        loaded = self._tab.subscribe_once("Page.loadEventFired")
        address = f"{_ORIGIN}/{quote(page)}{'?print' if media == 'print' else ''}"
        if fault := (await self.send("Page.navigate", url=address)).get("errorText"):
            raise ConnectionError(fault)
        await loaded

    async def run(self, script: str, argument: Any = None) -> Any:
        """Run one of the scripts that only slidegen's own commands load."""
        code = f"{(VENDOR / script).read_text(encoding='utf-8')};slidegenCommand({json.dumps(argument)})"
        reply = await self.send("Runtime.evaluate", expression=code, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in reply:
            raise ConnectionError(_described(reply["exceptionDetails"]))
        return reply["result"].get("value")

    async def pdf(self) -> bytes:
        options = dict.fromkeys(
            ("preferCSSPageSize", "printBackground", "generateTaggedPDF", "generateDocumentOutline"), True
        )
        margins = dict.fromkeys(("marginTop", "marginRight", "marginBottom", "marginLeft"), 0)
        stream = (await self.send("Page.printToPDF", transferMode="ReturnAsStream", **options, **margins))[
            "stream"
        ]
        pieces = [await self.send("IO.read", handle=stream, size=_PIECE)]
        while not pieces[-1]["eof"]:
            pieces.append(await self.send("IO.read", handle=stream, size=_PIECE))
        return b"".join(base64.b64decode(piece["data"]) for piece in pieces)


def _described(details: Any) -> str:
    return str(details.get("exception", {}).get("description", details["text"])).partition("\n")[0]
