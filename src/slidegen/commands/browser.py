"""The user's own Chrome, Edge or Chromium, for `check` and for PDFs."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from slidegen.support.diagnostics import Place, Problem
from slidegen.support.theme import BUILT_IN

if TYPE_CHECKING:
    from playwright.sync_api import Browser as Running
    from playwright.sync_api import Page

_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
)
_MAC_APPS = ("Google Chrome", "Microsoft Edge", "Chromium")
_WINDOWS_PROGRAMS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")


def find_browser() -> str | None:
    if chosen := os.environ.get("SLIDEGEN_BROWSER"):
        return shutil.which(chosen)
    candidates = [
        *_COMMANDS,
        *(
            f"{folder}/Applications/{app}.app/Contents/MacOS/{app}"
            for folder in ("", Path.home())
            for app in _MAC_APPS
        ),
        *(
            f"{os.environ[variable]}/{program}"
            for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
            for program in _WINDOWS_PROGRAMS
            if variable in os.environ
        ),
    ]
    return next(filter(None, map(shutil.which, candidates)), None)


class Browser(ExitStack):
    """Starts on first use, and ends with the `with` block."""

    def __init__(self) -> None:
        super().__init__()
        self.program = find_browser()
        if not self.program:
            message = (
                "this needs a browser, and none was found: install Google Chrome, Microsoft Edge or Chromium"
            )
            raise Problem(f"{message}, or set SLIDEGEN_BROWSER to its path", Place("slidegen"))

    @cached_property
    def _running(self) -> "Running":
        from playwright.sync_api import sync_playwright

        running = self.enter_context(sync_playwright()).chromium.launch(executable_path=self.program)
        self.callback(running.close)
        return running

    @contextmanager
    def page(
        self, address: str, on_network: Callable[[str], None] | None = None, *, within: Path | None = None
    ) -> Iterator["Page"]:
        """With `on_network`, every request that leaves the machine is refused and reported to it.

        With `within`, the page can load no file outside that folder.
        """
        from playwright.sync_api import Error, Route

        def refuse(route: Route) -> None:
            assert on_network
            on_network(route.request.url)
            route.abort()

        try:
            with self._running.new_page(viewport={"width": 1210, "height": 681}) as page:
                page.set_default_timeout(120_000)
                if on_network:
                    page.route(re.compile("^https?:"), refuse)
                if within:
                    page.route(
                        lambda url: url.startswith("file:") and not url.startswith(f"{within.as_uri()}/"),
                        lambda route: route.abort(),
                    )
                page.goto(address)
                yield page
        except Error as error:
            raise Problem(f"the browser ({self.program}) failed: {error.message.splitlines()[0]}") from error

    def run(self, page: "Page", script: str, function: str, argument: Any = None) -> Any:
        """Call a function from one of the scripts that only slidegen's own commands load."""
        page.evaluate((BUILT_IN / script).read_text(encoding="utf-8") + ";0")
        return page.evaluate(f"argument => slidegen.{function}(argument)", argument)

    def pdf(self, files: Mapping[str, bytes], slides: str, *, steps: bool = False, paper: str = "") -> bytes:
        """A page for each slide, or for each step; or, given a size of `paper`, a handout."""
        with tempfile.TemporaryDirectory() as folder:
            for name, data in files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(data)
            with self.page(Path(folder, slides).as_uri() + "?print", within=Path(folder)) as page:
                page.emulate_media(media="print")
                self.run(page, "print.js", "layOutPages", {"steps": steps, "paper": paper})
                data = page.pdf(prefer_css_page_size=True, print_background=True, tagged=True, outline=True)
        # Blanking the dates keeps every offset in the file, and gives the same bytes each time.
        return re.sub(rb"/(?:Creation|Mod)Date \(D:[^)]*\)", lambda date: b" " * len(date[0]), data)
