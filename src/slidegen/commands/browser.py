"""The user's own Chrome, Edge or Chromium, for `check` and for PDFs."""

import asyncio
import logging
import os
import re
import shutil
import threading
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import choreographer
from choreographer.browsers import Chromium

from slidegen.commands.tab import Files, Tab, Visit
from slidegen.support import limits
from slidegen.support.diagnostics import Place, Problem

Result = TypeVar("Result")
_SECONDS = 300  # for one deck
_MOST_TABS = 4
_DATE = re.compile(rb"/(?:Creation|Mod)Date \(D:[^)]*\)")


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
            # Parts of a window that nobody sees, and a start page, would take a core from the work.
            "--disable-features=PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
            "about:blank",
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
        self._running: Future[choreographer.Browser] | None = None
        self._turns = asyncio.Semaphore(min(limits.cores(), _MOST_TABS))
        self._waiting: set[Future[Visit]] = set()
        self._blank: list[choreographer.Tab] = []  # the one that it starts with
        self._idle: list[Tab] = []

    @cached_property
    def key(self) -> str:
        """It changes when the browser is updated."""
        program = Path(str(self.program)).resolve()
        return f"{program} {program.stat().st_mtime_ns}"

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        """On a thread of its own, so that a build can go on meanwhile."""
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        self.callback(loop.call_soon_threadsafe, loop.stop)
        return loop

    def _submit(self, work: Coroutine[Any, Any, Result]) -> Future[Result]:
        async def reported() -> Result:
            try:
                return await work
            except Exception as error:  # it can die, hang or refuse, each with an error of another kind
                reason = str(error).partition("\n")[0] or type(error).__name__
                raise Problem(f"the browser ({self.program}) failed: {reason}") from error

        return asyncio.run_coroutine_threadsafe(reported(), self._loop)

    def start(self) -> None:
        """For a caller that has other work to do first."""
        if self._running:
            return
        running = choreographer.Browser(self.program, browser_cls=_Guarded, enable_extensions=False)

        async def opened() -> choreographer.Browser:
            await asyncio.wait_for(running.open(), _SECONDS)
            self._blank = list(running.tabs.values())[:1]
            return running

        async def closed() -> None:
            await asyncio.wait_for(running.close(), _SECONDS)

        self._running = self._submit(opened())
        self.callback(lambda: self._submit(closed()).exception())

    async def _on_a_tab(self, work: Callable[[Tab], Awaitable[Visit]]) -> Visit:
        """A tab that is used again has the fonts, styles and scripts ready."""
        assert self._running
        running = await asyncio.shield(asyncio.wrap_future(self._running))
        is_used = bool(self._idle)
        if is_used:
            tab = self._idle.pop()
        else:
            tab = Tab(self._blank.pop() if self._blank else await running.create_tab("about:blank"))
            await tab.prepare()
        visit = await work(tab)
        if not (visit.remote or visit.script_errors):
            self._idle.append(tab)
            return visit
        await running.close_tab(tab.target_id)
        # They may have come from the page before, as it was leaving.
        return await self._on_a_tab(work) if is_used else visit

    def _visit(self, work: Callable[[Tab], Awaitable[Visit]]) -> Future[Visit]:
        async def in_turn() -> Visit:
            async with self._turns:
                return await asyncio.wait_for(self._on_a_tab(work), _SECONDS)

        self.start()
        visit = self._submit(in_turn())
        self._waiting.add(visit)
        visit.add_done_callback(self._waiting.discard)
        return visit

    def __exit__(self, *reason: Any) -> bool | None:
        for visit in list(self._waiting):  # after Ctrl-C
            visit.cancel()
        return super().__exit__(*reason)

    def check(self, files: Files, page: str) -> Future[Visit]:
        """Its result is what check.js finds, in a page that is cut off from the network."""

        async def checked(tab: Tab) -> Visit:
            await tab.go_to(files, page, media="screen", offline=True)
            return tab.visit(await tab.run("check.js"))

        return self._visit(checked)

    def print(self, files: Files, page: str, *, steps: bool = False, paper: str = "") -> Future[Visit]:
        """Its result is a PDF with a page for each slide or step; or, given a size of `paper`, a handout."""

        async def printed(tab: Tab) -> Visit:
            await tab.go_to(files, page, media="print", offline=False)
            await tab.run("print.js", {"steps": steps, "paper": paper})
            # Blanking the dates keeps every offset in the file, and gives the same bytes each time.
            return tab.visit(_DATE.sub(lambda date: b" " * len(date[0]), await tab.pdf()))

        return self._visit(printed)

    def pdf(self, files: Mapping[str, bytes], page: str) -> bytes:
        data: bytes = self.print(files.get, page).result().result
        return data
