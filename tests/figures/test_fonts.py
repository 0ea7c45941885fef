import pytest
from matplotlib import font_manager

from slidegen.figures import fonts
from slidegen.figures.draw import draw
from slidegen.figures.marks import Axis, Chart, Panel
from slidegen.support.diagnostics import Problem
from slidegen.support.theme import Theme

LETTER = "\N{SCRIPT SMALL G}"  # in STIX, which comes with matplotlib, and not in DejaVu Sans


@pytest.fixture(autouse=True)
def only_stix(monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [font_manager.findfont("STIXGeneral")])
    fonts._best_for.cache_clear()
    yield
    fonts._best_for.cache_clear()


def chart(label):
    return Chart([Panel([], Axis(0, 1), Axis(0, 1))], 1, (400, 300), "", label, "", Theme().figure_style)


def test_a_letter_comes_from_an_installed_font():
    assert b"STIXGeneral" in draw(chart(f"rate {LETTER}"), "pdf")


def test_a_letter_in_no_font_is_an_error_except_in_a_page():
    with pytest.raises(Problem, match=r"no installed font has .* for the label '电话数'"):
        draw(chart("电话数"), "png")
    assert "电话数" in draw(chart("电话数"), "inline").decode()
