"""Columns: how wide each is, and which two stand side by side."""

import re

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement

from slidegen.deck.html.divs import DIV
from slidegen.deck.html.steps import MARK, classes_of

_BESIDE = "data-beside"  # theme.css lets such a left column rise to the right one before it
_SHARES = {"pull-left": 0.5, "pull-right": 0.5, "left-column": 0.25, "right-column": 0.75}
_SHARES |= {
    f"pull-{side}-{size}": share
    for side in ("left", "right")
    for size, share in (("wide", 0.7), ("narrow", 0.28))
}


def _share_of_column(element: Tag) -> float:
    """Of its parent's width."""
    parent = element.parent
    if parent and (count := str(parent.get("data-layout-ncol", ""))).isdecimal():
        return 1 / max(int(count), 1)
    if not (parent and element.has_attr(DIV) and "column" in classes_of(element)):
        return 1
    width = re.search(r"(?<![\w-])width: *(\d{1,3}(?:\.\d+)?)%", str(element.get("style")))
    return float(width[1]) / 100 if width else 1 / max(len(parent.find_all(True, recursive=False)), 1)


def share_of_width(element: Tag) -> float:
    share = _share_of_column(element)
    for parent in element.parents:
        share *= _share_of_column(parent)
        if parent.name == "tr":
            share /= len(parent.find_all(("td", "th"), recursive=False)) or 1
        for name in classes_of(parent):
            column = re.fullmatch(r"kol-(\d)-([1-9])", name)
            share *= int(column[1]) / int(column[2]) if column else _SHARES.get(name, 1)
    return share


def _is_gap(part: PageElement) -> bool:
    return part.name == MARK if isinstance(part, Tag) else not str(part).strip()


def _left_column(column: Tag, side: int) -> Tag | None:
    """The one just before (-1) or after (1), if any. A column on one line stands in a paragraph."""
    siblings = column.next_siblings if side > 0 else column.previous_siblings
    found = next((part for part in siblings if not _is_gap(part)), None)
    if found is None and column.parent and column.parent.name == "p":
        return _left_column(column.parent, side)
    if isinstance(found, Tag) and found.name == "p":
        found = next((part for part in found.contents[::side] if not _is_gap(part)), None)
    return found if isinstance(found, Tag) and "pull-left" in str(found.get("class")) else None


def pair_columns(soup: BeautifulSoup) -> None:
    """A left column starts a new row, unless it follows a right one that has no partner yet."""
    for right in soup.find_all(class_=re.compile("pull-right")):
        before, after = _left_column(right, -1), _left_column(right, 1)
        if after and (not before or before.has_attr(_BESIDE)):
            after[_BESIDE] = ""
