"""Lays the rounds of a vary over each other, part by part.

Each paragraph, cell or figure that differs becomes a stack, with a layer for each round. A stack is as
large as its largest layer, so nothing moves from one round to the next.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any, cast

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement

from slidegen.deck.html.divs import HEADINGS
from slidegen.deck.html.steps import MARK
from slidegen.lecture.syntax import BLOCK_TAGS

Parts = list[PageElement]
_ONLY_TEXT = ("p", *HEADINGS)
# These can hold no stack of their own, so they match only if their children do.
_RIGID = ("ul", "ol", "dl", "table", "thead", "tbody", "tfoot", "tr")
_CONTAINERS = ("div", "span", "blockquote", "center", "figure", "figcaption", "li", "dt", "dd", "th", "td")


def _is_mark(part: PageElement) -> bool:
    return isinstance(part, Tag) and part.name == MARK


def _unmarked(parts: Sequence[PageElement]) -> Parts:
    return [part for part in parts if not _is_mark(part)]


def _children(element: Tag) -> Parts:
    return [child for child in element.children if isinstance(child, Tag) or str(child).strip()]


def _shape(part: PageElement) -> Any:
    """Parts of one shape can become one element."""
    if not isinstance(part, Tag) or part.name not in (*_ONLY_TEXT, *_RIGID, *_CONTAINERS):
        return str(part)
    inside = list(map(_shape, _unmarked(_children(part)))) if part.name in _RIGID else None
    return part.name, part.attrs, inside


def _holds_blocks(element: Tag) -> bool:
    """Or one span, such as a column that was written on one line. Running text is stacked whole."""
    names = [child.name if isinstance(child, Tag) else "" for child in _unmarked(_children(element))]
    return names == ["span"] or (element.name not in _ONLY_TEXT and BLOCK_TAGS.issuperset(names))


def stack_of(soup: BeautifulSoup, layers: Sequence[Sequence[PageElement | str]], name: str = "span") -> Tag:
    stack = soup.new_tag(name, attrs={"class": "vary-stack"})
    for number, parts in enumerate(layers):
        layer = soup.new_tag(name, attrs={"data-round": str(number)})
        layer.extend(list(parts))
        stack.append(layer)
    return stack


class Stacker:
    def __init__(self, soup: BeautifulSoup, holds_figure: Callable[[PageElement], bool]) -> None:
        self.soup, self.holds_figure = soup, holds_figure

    def merge(self, versions: Sequence[Tag]) -> None:
        """The first takes in the others. Only it may have steps."""
        first = versions[0]
        if all(version == first for version in versions):
            return
        if first.name in _RIGID or all(map(_holds_blocks, versions)):
            parts = self._aligned([_children(version) for version in versions])
        else:
            name = "span" if first.name in (*_ONLY_TEXT, "span") else "div"
            parts = [stack_of(self.soup, [version.contents for version in versions], name)]
        first.clear()
        first.extend(parts)

    def _aligned(self, rounds: list[Parts]) -> Parts:
        """Figures are paired first, so that a remark which only some rounds make does not push one down."""
        places = [[at for at, part in enumerate(parts) if self.holds_figure(part)] for parts in rounds]
        if len(set(map(len, places))) > 1:
            return self._paired(rounds)
        aligned: Parts = []
        cuts = [[0, *(at + side for at in found for side in (0, 1)), None] for found in places]
        for piece in range(len(cuts[0]) - 1):
            aligned += self._paired(
                [parts[cut[piece] : cut[piece + 1]] for parts, cut in zip(rounds, cuts, strict=True)]
            )
        return aligned

    def _take_alike(self, rounds: list[Parts], end: int) -> Parts:
        """Merges parts at one end of the rounds, 0 or -1, for as long as they are alike, and removes them."""
        first, *others = rounds
        taken: Parts = []
        while first:
            if not _is_mark(part := first[end]):
                shape = _shape(part)
                if not all(parts and _shape(parts[end]) == shape for parts in others):
                    break
                versions = [part, *(parts.pop(end) for parts in others)]
                if isinstance(part, Tag):
                    self.merge(cast("list[Tag]", versions))
            taken.append(first.pop(end))
        return taken

    def _paired(self, rounds: list[Parts]) -> Parts:
        """Part by part from both ends, with all that is left between them in one stack."""
        head, tail = self._take_alike(rounds, 0), self._take_alike(rounds, -1)
        if any(rounds):
            head.append(stack := stack_of(self.soup, rounds, "div"))
            stack["class"] = "vary-stack vary-blocks"
        return head + tail[::-1]


def leading_headings(element: Tag) -> int:
    return len(list(takewhile(lambda part: getattr(part, "name", "") in HEADINGS, element.contents)))
