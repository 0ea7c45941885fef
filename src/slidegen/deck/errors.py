"""Errors drawn on the slides, in the draft edition and the preview."""

from bisect import bisect_right
from collections import Counter

from slidegen.deck.deck import Deck
from slidegen.deck.html.filler import Filler, error_html
from slidegen.deck.html.links import Assets
from slidegen.deck.html.slide import RenderedSlide
from slidegen.lecture.header import Header
from slidegen.support.diagnostics import Log, Place
from slidegen.support.files import Reader


def with_errors(slides: list[RenderedSlide], filler: Filler, log: Log) -> list[RenderedSlide]:
    """Errors that belong to no one spot go at the foot of the slide that holds their line."""
    starts = sorted((slide.place, index) for index, slide in enumerate(slides))
    for diagnostic in log:
        if diagnostic.severity == "error" and diagnostic not in filler.drawn:
            before = bisect_right(starts, (diagnostic.place, len(slides))) - 1
            index = (
                starts[before][1] if before >= 0 and starts[before][0].file == diagnostic.place.file else 0
            )
            slides[index] = slides[index]._replace(html=slides[index].html + filler.error(diagnostic))
    return slides


def error_deck(lecture: str, reader: Reader, log: Log) -> Deck:
    """What `--draft` shows when a fault leaves no slides to draw it on."""
    slide = RenderedSlide(
        Place(lecture, 1), "".join(error_html(found) for found in log if found.severity == "error")
    )
    return Deck(Header(), [slide], Assets(lecture, reader, log), left_out=Counter(), facts={})
