"""The user's own Chrome, Edge or Chromium, for `check` and for PDFs."""

import asyncio
import logging
import os
import re
import shutil
import threading
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import choreographer
from choreographer.browsers import Chromium

from slidegen.commands.tab import Files, Tab
from slidegen.support.diagnostics import Place, Problem

Result = TypeVar("Result")
_SECONDS = 300  # for one deck


class Visit(NamedTuple):
    result: Any
    refused: list[str]  # addresses on the network
    script_errors: list[str]


def find_browser() -> str | None:
    chosen = os.environ.get("SLIDEGEN_BROWSER")
    return shutil.which(chosen) if chosen else Chromium.find_browser(skip_local=True)


class _Guarded(Chromium):
    def get_cli(self) -> Sequence[str]:
        # With these, a lecture's page could put any file of this machine into a PDF.
        unsafe = ("--disable-web-security", "--allow-file-access-from-files")
        return [
            *(word for word in super().get_cli() if word not in unsafe),
            "--disable-background-networking",
        ]


class Browser(ExitStack):
    """Starts on first use, and ends with the `with` block."""

    def __init__(self) -> None:
        super().__init__()
        self.program = find_browser()
        if not self.program:
            wanted = "install Google Chrome, Microsoft Edge or Chromium, or set SLIDEGEN_BROWSER to its path"
            raise Problem(f"this needs a browser, and none was found: {wanted}", Place("slidegen"))
        logging.getLogger("choreographer").setLevel(logging.CRITICAL)  # its failures are reported below

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        """On a thread of its own, so that a build can go on between one deck and the next."""
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        self.callback(loop.call_soon_threadsafe, loop.stop)
        return loop

    def _wait_for(self, work: Coroutine[Any, Any, Result]) -> Result:
        try:
            return asyncio.run_coroutine_threadsafe(asyncio.wait_for(work, _SECONDS), self._loop).result()
        except Exception as error:  # it can die, hang or refuse, each with an error of another kind
            reason = str(error).partition("\n")[0] or type(error).__name__
            raise Problem(f"the browser ({self.program}) failed: {reason}") from error

    def _stop(self, running: choreographer.Browser) -> None:
        with suppress(Problem):
            self._wait_for(running.close())

    @cached_property
    def _running(self) -> choreographer.Browser:
        async def start() -> choreographer.Browser:
            running = choreographer.Browser(self.program, browser_cls=_Guarded, enable_extensions=False)
            self.callback(self._stop, running)
            await running.open()
            return running

        return self._wait_for(start())

    def inspect(self, files: Files, page: str, script: str) -> Visit:
        """Run one of slidegen's own scripts in a page that is cut off from the network."""

        async def visit(running: choreographer.Browser) -> Visit:
            async with Tab(running, files, offline=True) as tab:
                await tab.go_to(page)
                return Visit(await tab.run(script), tab.refused, tab.script_errors)

        return self._wait_for(visit(self._running))

    def pdf(self, files: Mapping[str, bytes], page: str, *, steps: bool = False, paper: str = "") -> bytes:
        """A page for each slide, or for each step; or, given a size of `paper`, a handout."""

        async def printed(running: choreographer.Browser) -> bytes:
            async with Tab(running, files.get, offline=False) as tab:
                await tab.go_to(page, "?print")
                await tab.send("Emulation.setEmulatedMedia", media="print")
                await tab.run("print.js", {"steps": steps, "paper": paper})
                return await tab.pdf()

        # Blanking the dates keeps every offset in the file, and gives the same bytes each time.
        data = self._wait_for(printed(self._running))
        return re.sub(rb"/(?:Creation|Mod)Date \(D:[^)]*\)", lambda date: b" " * len(date[0]), data)
