"""A compiled lecture, and what it was asked to hold."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from slidegen.deck.html.filler import FigureUse
from slidegen.deck.html.links import Assets
from slidegen.deck.html.slide import RenderedSlide
from slidegen.lecture.header import Header


class Edition(NamedTuple):
    """What a deck holds, beyond what every student sees."""

    private: bool = False  # notes and solutions
    errors_in_place: bool = False
    run_code: bool = False


class Deck(NamedTuple):
    header: Header
    slides: list[RenderedSlide]
    assets: Assets
    left_out: Counter[str]
    facts: dict[str, str]  # so that a build can say what moved
    footer: str = ""
    style_sheets: Sequence[str] = ()
    figures: Sequence[FigureUse] = ()
    has_widgets: bool = False
    is_private: bool = False
    volatile: bool = False
