"""A slide's footnotes come last, yet each appears at the click of its mark."""

from collections.abc import Iterator
from contextlib import contextmanager

from bs4 import BeautifulSoup, Tag

from slidegen.deck.html.steps import appears_at

FOOT, MARK = "slide-foot", "data-note"


def _click_of(mark: Tag) -> int:
    indices = (element.get("data-fragment-index") for element in (mark, *mark.parents))
    return max((int(str(index)) + 1 for index in indices if str(index).isdecimal()), default=0)


@contextmanager
def following_marks(soup: BeautifulSoup) -> Iterator[None]:
    """Around the marking of steps. Meanwhile the notes stand first, where no step reaches them."""
    foot = soup.find(class_=FOOT)
    if foot:
        soup.insert(0, foot)
    yield
    if not foot:
        return
    foot.extract()
    for note in foot.find_all("div", recursive=False):
        number = note.find(True, attrs={MARK: True})
        marks = soup.find_all(True, attrs={MARK: str(number[MARK])}) if number else []
        if click := min(map(_click_of, marks), default=0):
            appears_at(note, click)
    soup.append(foot)
