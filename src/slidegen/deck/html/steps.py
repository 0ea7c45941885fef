"""Marks what appears at each click. A slide is laid out once, whole, so nothing moves when a step appears."""

import re
from collections.abc import Callable
from typing import cast

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from slidegen.lecture.edition import HOLD

MARK = "slide-step"


def _has_content_before(mark: Tag) -> bool:
    return any(
        sibling.name != MARK if isinstance(sibling, Tag) else str(sibling).strip()
        for sibling in mark.previous_siblings
    )


def numbered(html: str, first: int) -> str:
    """Turn the `data-step`s inside a formula or figure into the slide's own fragments."""

    def fragment(step: re.Match[str]) -> str:
        classes = f"{step[1] or ''} fragment".strip()
        return f' class="{classes}" data-fragment-index="{first + int(step[2]) - 1}"'

    return re.sub(r'(?: class="([^"]*)")? data-step="(\d+)"(?=[^<>]*>)', fragment, html)


class Stepper:
    def __init__(self, soup: BeautifulSoup, fill_block: Callable[[Tag, int], int]) -> None:
        """`fill_block` renders a block that appears after so many clicks, and returns its own clicks."""
        self.soup = soup
        self.fill_block = fill_block
        self.clicks = 0
        self.showing = 0  # the click at which what comes next appears; after a panel set, an earlier one
        self.held = 0
        self.waiting = False  # a step with nothing after it takes no click

    def run(self) -> None:
        for mark in self.soup.find_all(MARK):
            # A step at the start of a list item hides the bullet too.
            while mark.parent and mark.parent is not self.soup and not _has_content_before(mark):
                if not any(str(sibling).strip() for sibling in mark.next_siblings):
                    break
                mark.parent.insert_before(mark)
        self._visit(self.soup, 0)

    def _click(self) -> int:
        if self.waiting:
            self.showing = self.clicks = self.clicks + 1
            self.waiting = False
        return self.showing

    def _enter(self, element: Tag, shown_at: int) -> None:
        if inside := self.fill_block(element, self.clicks):
            self.showing = self.clicks = self.clicks + inside
        else:
            self._visit(element, shown_at)
        if "panelset" in " ".join(element.get_attribute_list("class")).split():
            self.showing = shown_at

    def _visit(self, parent: Tag, inherited: int) -> None:
        for child in list(parent.children):
            if isinstance(child, Tag) and child.name == MARK:
                self.waiting = True
                child.decompose()
            elif isinstance(child, Tag) and child.name == "meta" and child.has_attr("data-steps"):
                if child["data-steps"] == HOLD:
                    self.held = self._click()
                else:
                    self.showing, self.waiting = self.held, False
                child.decompose()
            elif isinstance(child, Tag) and child.name in ("style", "script", "link"):
                continue
            elif isinstance(child, Tag) or (isinstance(child, NavigableString) and child.strip()):
                shown_at = self._click()
                if shown_at > inherited:
                    # reveal.js starts and stops the media inside a step, but not one that is the step.
                    is_own_step = isinstance(child, Tag) and child.name not in ("video", "audio", "iframe")
                    element = cast("Tag", child if is_own_step else child.wrap(self.soup.new_tag("span")))
                    element["class"] = " ".join([*element.get_attribute_list("class"), "fragment"])
                    element["data-fragment-index"] = str(shown_at - 1)
                if isinstance(child, Tag):
                    self._enter(child, shown_at)
