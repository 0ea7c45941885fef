import re
import subprocess
import sys
from dataclasses import dataclass

import pytest
from helpers import CALLS, words

from slidegen.figures.figure import Figure, Spec, Subject
from slidegen.figures.marks import Axis, Bars, Panel
from slidegen.library import table


def figures(course, values, call):
    text = f"{CALLS}{{% vary n in {values} %}}\n{{{{ {call} }}}}\n{{% endvary %}}"
    return course.slide(text, "--strict").select(".plot > svg")


def frame(svg):
    """The box of each panel, and the ticks with their places."""
    boxes = {path["d"] for path in svg.select('path[style*="stroke-width: 1.3"]')}  # its axis
    tops = {rect["y"] for rect in svg.select("clippath rect")}
    texts = [(words(text), text.get("x"), text.get("y")) for text in svg.select("text")]
    return boxes | tops, [text for text in texts if re.fullmatch(r"−?[\d.]+", text[0])]


def points(path):
    return [(float(x), float(y)) for x, y in re.findall(r"(-?[\d.]+) (-?[\d.]+)", path["d"])]


@pytest.mark.parametrize(
    "call",
    [
        "plot(Normal(n, 1 / n))",
        "plot(Poisson(n))",
        "plot_gamma_poisson(2, 1, sum_y=n * n, n=n)",
        "tuning_grid(shape=[n, 2 * n], rate=[1, 2])",
        "plot([Gamma(2, 1), Gamma(3, 1)], labels=['a' * n, 'b' * n], width=500)",  # the legend wraps
        "plot([Gamma(2, 1)] * (1 if n == 2 else 2))",  # a title gives way to a legend
        "plot(calls, title='Many' if n > 2 else none)",
    ],
)
def test_each_round_has_the_same_axes(course, call):
    first, second = figures(course, [2, 30], call)
    assert str(first) != str(second) and frame(first) == frame(second) and all(frame(first))


def test_a_curve_runs_over_the_whole_of_the_shared_window(course):
    for svg in figures(course, [0, 9], "plot(Normal(n, 1))"):
        box, curve = (points(svg.select(f'path[style*="{style}"]')[-1]) for style in ("none", "round"))
        assert (curve[0][0], curve[-1][0]) == pytest.approx((box[0][0], box[-1][0]), abs=1)  # pixels


def test_a_spike_runs_off_the_top_of_the_shared_axes(course):
    spike, _ = figures(course, [0.5, 900], "plot(Beta(n, n))")
    assert min(y for _, y in points(spike.select('path[style*="round"]')[-1])) < 0


def test_an_authors_own_window_zooms(course):
    near, far = (frame(svg)[1] for svg in figures(course, [2, 50], "plot(Normal(0, 1), xlim=(0, n))"))
    assert "50" in {text for text, _, _ in far} - {text for text, _, _ in near}


@dataclass(frozen=True)
class Unlike(Subject):
    """Panels with axes of their own: named, below zero, and upside down."""

    n: int

    def panels(self, spec, style):
        marks = [Bars([0], [1], 0.5)]
        return [
            Panel(marks, Axis(-self.n, 1), Axis(-1, 1, names=("w" * self.n,))),
            Panel(marks, Axis(0, 1000 * self.n), Axis(1, -self.n)),
        ]


def test_any_subject_shares_panel_by_panel(course, monkeypatch):
    entry = table.figure(lambda n: Figure(Spec(Unlike(n), "x", "y", columns=2), "Bars."))
    monkeypatch.setitem(table.TABLE, "unlike", entry)
    first, second = map(frame, figures(course, [2, 10], "unlike(n)"))
    assert first == second and {"−10", "5000"} <= {text for text, _, _ in first[1]}


def test_an_edit_to_prose_draws_and_computes_nothing(course):
    figures(course, [2, 30], "plot(Gamma(n, 1))")
    before = course.soup().select(".plot")
    course.edit("a.md", "{% endvary", "More words.\n{% endvary")
    script = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); from slidegen.cli import main; main()"
    command = [sys.executable, "-c", script, "build", course.path]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "matplotlib"} & set(said.split()) and "0 figures drawn, 2 reused" in said
    assert course.soup().select(".plot") == before
