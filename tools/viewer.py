"""A page in Chromium, for the benchmark and the manual's pictures."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

from slidegen.commands.browser import find_browser


@contextmanager
def viewer() -> Iterator[Page]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_browser()) as browser,
    ):
        yield browser.new_page(viewport={"width": 1210, "height": 681})
