"""Marks what appears at each click. A slide is laid out once, whole, so nothing moves when a step appears."""

import re
from collections.abc import Callable

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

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
        self.waiting = False  # a step with nothing after it takes no click

    def run(self) -> None:
        for mark in self.soup.find_all(MARK):
            # A step at the start of a list item hides the bullet too.
            while mark.parent and mark.parent is not self.soup and not _has_content_before(mark):
                if not any(str(sibling).strip() for sibling in mark.next_siblings):
                    break
                mark.parent.insert_before(mark)
        self._visit(self.soup, 0)

    def _visit(self, parent: Tag, inherited: int) -> None:
        for child in list(parent.children):
            if isinstance(child, Tag) and child.name == MARK:
                self.waiting = True
                child.decompose()
            elif isinstance(child, Tag) and child.name in ("style", "script", "link"):
                continue
            elif isinstance(child, Tag) or (isinstance(child, NavigableString) and child.strip()):
                self.clicks += self.waiting
                self.waiting = False
                shown_at = self.clicks
                if shown_at > inherited:
                    element = child if isinstance(child, Tag) else child.wrap(self.soup.new_tag("span"))
                    element["class"] = " ".join([*element.get_attribute_list("class"), "fragment"])
                    element["data-fragment-index"] = str(shown_at - 1)
                if isinstance(child, Tag) and not (inside := self.fill_block(child, shown_at)):
                    self._visit(child, shown_at)
                elif isinstance(child, Tag):
                    self.clicks += inside
