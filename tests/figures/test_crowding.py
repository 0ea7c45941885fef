"""Many curves, names and ticks, measured as matplotlib sets them."""

from itertools import combinations

import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.text import Text

from slidegen.figures.artists import look_of
from slidegen.figures.draw import theme_settings
from slidegen.figures.figure import NARROW, WIDE
from slidegen.figures.layout import Layout
from slidegen.figures.marks import Axis, Chart, Line, Panel
from slidegen.support.theme import Theme

STYLE = Theme().figure_style
UNIT = Axis(0, 1, shown=False)


def texts(panel, size):
    """Each text that is drawn, with its box."""
    with rc_context(theme_settings(STYLE)):
        figure = Layout(Chart([panel], 1, size, "", "across", "up", STYLE)).draw()
        shown = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
        return [(text, text.get_window_extent(RendererAgg(*size, 72))) for text in shown]


def collisions(found):
    upright = [(text, box.padded(-2)) for text, box in found if not text.get_rotation() % 90]
    return [(a, b) for (a, first), (b, second) in combinations(upright, 2) if first.overlaps(second)]


@pytest.mark.parametrize("listed", [1, 2, 5, 6, 12])
def test_twelve_curves_differ_in_colour_and_no_two_share_both_hue_and_dashes(listed):
    style = STYLE | {"series": STYLE["series"][:listed]}
    looks = [look_of(Line((), (), role=number), style) for number in range(12)]
    assert len({look["colour"] for look in looks}) == 12
    assert len({(number % listed, str(look["dashes"])) for number, look in enumerate(looks)}) == 12


@pytest.mark.parametrize("size", [WIDE, NARROW])
def test_a_legend_of_twelve_can_be_read(size):
    lines = [Line([0, 1], [0, 1], role=number, label=f"Beta({number}, 12)") for number in range(12)]
    found = texts(Panel(lines, Axis(0, 1), Axis(0, 1)), size)
    entries = [text for text, _ in found if text.get_text().startswith("Beta")]
    assert len(entries) == 12 and min(text.get_fontsize() for text in entries) >= 16 and not collisions(found)
    assert all(box.x1 <= size[0] + 1 for _, box in found)


@pytest.mark.parametrize("size", [WIDE, NARROW])
@pytest.mark.parametrize("count", [2, 5, 12, 200])
def test_names_stay_apart_and_inside(count, size):
    names = tuple(f"somewhat agree {number}" for number in range(count))
    found = texts(Panel([], Axis(-0.7, count - 0.3, names=names), UNIT), size)
    assert len(found) >= 2 + min(count, 10) and not collisions(found)
    slanted = sorted((box.x1, text.get_fontsize()) for text, box in found if text.get_rotation() % 90)
    assert all(right - left > 1.3 * font for (left, font), (right, _) in combinations(slanted, 2))
    assert all(box.y0 >= 0 and box.x0 > -10 for _, box in found)


def test_given_ticks_are_used_and_thinned():
    def ticks(*values):
        found = texts(Panel([], Axis(-0.05, 1.05, ticks=values), UNIT), NARROW)
        assert not collisions(found)
        return [text.get_text() for text, _ in found][:-2]

    assert ticks(0.1, 1 / 3, 0.8, 7) == ["0.1", "0.333", "0.8"]
    assert ticks(0.01, 0.02, 0.5) == ["0.01", "0.5"]
    assert ticks(*(step / 200 for step in range(1, 201))) == ["0.25", "0.5", "0.75", "1"]


def test_names_are_never_cut_until_they_read_alike():
    names = tuple(f"the posterior after day {day} of the second trial" for day in range(12))
    for x, y in ((Axis(-0.7, 11.7, names=names), UNIT), (UNIT, Axis(-0.7, 11.7, names=names))):
        written = " ".join(text.get_text() for text, _ in texts(Panel([], x, y), NARROW))
        assert all(str(day) in written.replace("…", " ").split() for day in range(12))
