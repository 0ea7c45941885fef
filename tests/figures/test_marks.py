"""Marks that no figure of distributions uses, and panels with axes of their own."""

import io

import pytest
from bs4 import BeautifulSoup
from helpers import words
from PIL import Image

from slidegen.figures.draw import draw
from slidegen.figures.marks import (
    Area,
    Arrows,
    Axis,
    Bars,
    Chart,
    Intervals,
    Line,
    Panel,
    Points,
    Text,
)
from slidegen.support.theme import Theme

SQUARE = Axis(-2, 2)
WHOSE = {"role": "posterior", "step": 2}
# Each passes through (1, -1), and stays clear of (-1.5, 1.5).
MARKS = [
    Line([0, 2], [0, -2], **WHOSE),
    Area([0, 2], [-0.5, -0.5], base=[-1.5, -1.5], opacity=1, **WHOSE),
    Bars([1], [-1.5], 0.5, opacity=1, **WHOSE),
    Points([1], [-1], **WHOSE),
    Intervals([0], [-1], [2], [-1], **WHOSE),
    Arrows([0, 1.8], [-1, -1], **WHOSE),
    Text([1], [-1], ["█"], centred=True, **WHOSE),
]


def chart(*panels, columns=1):
    return Chart(panels, columns, (600, 400), "", "across", "up", Theme().figure_style)


def ink(marks):
    """The pixels that the marks add to an empty panel."""
    empty, full = (
        Image.open(io.BytesIO(draw(chart(Panel(some, SQUARE, SQUARE)), "png"))) for some in ([], marks)
    )
    before, after = empty.load(), full.load()
    return {
        (x, y)
        for x in range(0, full.width, 2)
        for y in range(0, full.height, 2)
        if before[x, y] != after[x, y]
    }


@pytest.fixture(scope="module")
def places():
    return [ink([Points([x], [y])]) for x, y in ((1, -1), (-1.5, 1.5))]


@pytest.mark.parametrize("mark", MARKS, ids=lambda mark: type(mark).__name__)
def test_each_mark_is_drawn_in_its_place_its_roles_colour_and_its_step(mark, places):
    drawn = ink([mark])
    assert drawn & places[0] and not drawn & places[1]
    stepped = BeautifulSoup(draw(chart(Panel([mark], SQUARE, SQUARE)), "inline"), "html.parser").select(
        "[data-step='2']"
    )
    assert stepped and (isinstance(mark, Text) or "#7a1446" in str(stepped))


def test_panels_share_ticks_only_where_their_axes_are_the_same():
    def ticks(*axes):
        svg = draw(chart(*(Panel([], Axis(0, 1, shown=False), axis) for axis in axes), columns=2), "inline")
        return [words(text) for text in BeautifulSoup(svg, "html.parser").select("text")][:-2]

    named = Axis(-0.5, 1.5, names=("ill", "well"))
    assert ticks(named, named) == ["ill", "well"]
    assert ticks(named, Axis(100, 101, whole=True)) == ["ill", "well", "100", "101"]
