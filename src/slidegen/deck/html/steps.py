"""Marks what appears at each click. A slide is laid out once, whole, so nothing moves when a step appears."""

import re
from collections.abc import Callable
from typing import cast

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from slidegen.lecture.layouts import HOLD

MARK = "slide-step"
_SHOWN_BEFORE = re.compile(r"(?:semi-)?fade-out|highlight-.*|strike|grow|shrink")  # a fragment of these kinds


def _has_content_before(mark: Tag) -> bool:
    return any(
        sibling.name != MARK if isinstance(sibling, Tag) else str(sibling).strip()
        for sibling in mark.previous_siblings
    )


def lift_marks(soup: BeautifulSoup) -> None:
    """A step at the start of a list item hides the bullet too."""
    for mark in soup.find_all(MARK):
        while mark.parent and mark.parent is not soup and not _has_content_before(mark):
            if not any(str(sibling).strip() for sibling in mark.next_siblings):
                break
            mark.parent.insert_before(mark)


def classes_of(element: Tag) -> list[str]:
    return " ".join(element.get_attribute_list("class")).split()


def appears_at(element: Tag, click: int, *classes: str) -> None:
    element["class"] = " ".join(dict.fromkeys([*classes_of(element), "fragment", *classes]))
    element["data-fragment-index"] = str(click - 1)


def _is_later_round(element: Tag) -> bool:
    """Whether it is a layer of a vary's stack, above the first."""
    stack = element.parent
    return stack is not None and "vary-stack" in str(stack.get("class")) and element.get("data-round") != "0"


def numbered(html: str, first: int | None) -> str:
    """Turn the `data-step`s inside a formula or figure into the slide's own fragments, unless None."""
    if first is None:
        return html

    def fragment(step: re.Match[str]) -> str:
        classes = f"{step[1] or ''} fragment".strip()
        return f' class="{classes}" data-fragment-index="{first + int(step[2]) - 1}"'

    return re.sub(r'(?: class="([^"]*)")? data-step="(\d+)"(?=[^<>]*>)', fragment, html)


class Stepper:
    def __init__(self, soup: BeautifulSoup, fill_block: Callable[[Tag, int | None], int]) -> None:
        """`fill_block` renders a block that appears after so many clicks, and returns its own clicks.

        With None, the block appears whole.
        """
        self.soup = soup
        self.fill_block = fill_block
        self.clicks = 0
        self.showing = 0  # the click at which what comes next appears; after a panel set, an earlier one
        self.held = 0
        self.ordered: dict[str, int] = {}  # the click of each fragment-index that the author gave
        self.waiting = False  # a step with nothing after it takes no click

    def run(self) -> None:
        lift_marks(self.soup)
        given = {
            str(part["data-fragment-index"])
            for part in self.soup.find_all(True, attrs={"data-fragment-index": True})
        }
        self.ordered = {
            index: click for click, index in enumerate(sorted(given, key=lambda at: (len(at), at)), 1)
        }
        self.clicks = len(self.ordered)
        self._visit(self.soup, 0)

    def _click(self) -> int:
        if self.waiting:
            self.showing = self.clicks = self.clicks + 1
            self.waiting = False
        return self.showing

    def _columns(self, table: Tag) -> int:
        """The clicks of a table that a vary has opened."""
        cells = table.find_all("span", attrs={"data-step": True})
        for cell in cells:
            appears_at(cell, self.clicks + int(str(cell["data-step"])))
        return max((int(str(cell["data-step"])) for cell in cells), default=0)

    def _rounds(self, vary: Tag) -> None:
        """They come after the first round's own steps. What follows with no step does not wait for them."""
        for layer in vary.find_all(_is_later_round):
            appears_at(layer, self.clicks + int(str(layer["data-round"])), "custom")
            for element in layer.find_all(lambda inner: "fragment" in classes_of(inner)):
                element["class"] = " ".join(name for name in classes_of(element) if name != "fragment")
            for element in (layer, *layer.find_all(True)):
                self.fill_block(element, None)
        self.clicks += int(str(vary["data-vary-rounds"])) - 1

    def _enter(self, element: Tag, shown_at: int) -> None:
        is_summary = element.name == "table" and element.get("class") == ["summary"]
        if inside := (is_summary and self._columns(element)) or self.fill_block(element, self.clicks):
            self.showing = self.clicks = self.clicks + inside
        else:
            self._visit(element, shown_at)
        if "panelset" in classes_of(element):
            self.showing = shown_at
        if element.has_attr("data-vary-rounds"):
            self._rounds(element)

    def _fragment(self, element: Tag) -> None:
        """It has a click of its own, and what follows does not wait for it."""
        click, before = self.ordered.get(str(element.get("data-fragment-index"))), self.showing
        if self.waiting:  # the step that it follows is its click
            before = self._click()
            click = click or before
        elif click is None:
            click = self.clicks = self.clicks + 1
        appears_at(
            element, click, *(["custom"] if any(map(_SHOWN_BEFORE.fullmatch, classes_of(element))) else [])
        )
        self.showing = click
        self._enter(element, click)
        self.showing = before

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
            elif isinstance(child, Tag) and (
                child.name in ("style", "script", "link") or _is_later_round(child)
            ):
                continue
            elif isinstance(child, Tag) and "fragment" in classes_of(child):
                self._fragment(child)
            elif isinstance(child, Tag) or (isinstance(child, NavigableString) and child.strip()):
                shown_at = self._click()
                if shown_at > inherited:
                    # reveal.js starts and stops the media inside a step, but not one that is the step.
                    is_own_step = isinstance(child, Tag) and child.name not in ("video", "audio", "iframe")
                    element = cast("Tag", child if is_own_step else child.wrap(self.soup.new_tag("span")))
                    appears_at(element, shown_at)
                if isinstance(child, Tag):
                    self._enter(child, shown_at)
