import json
import math
import re
from dataclasses import dataclass

import numpy as np
import pytest
from helpers import ROOT, scenario
from scipy import stats

from slidegen.bayes.simulation.draws import Draws, variable
from slidegen.bayes.simulation.runs import Markov, Run
from slidegen.figures.draw import draw
from slidegen.figures.kinds.walk import walk
from slidegen.figures.kinds.walk_moves import CHAIN, PROPOSAL
from slidegen.figures.kinds.walk_words import compared
from slidegen.figures.marks import Arrows, Line, Narration, Points
from slidegen.library.sampling import gibbs, hmc, metropolis
from slidegen.support.diagnostics import Problem

STYLE = json.loads((ROOT / "templates/figures.json").read_text())
RATE = "{model: gamma-poisson, prior: {shape: 12, rate: 4}, data: [6, 2, 2, 1]}"  # Gamma(23, 8)
PAIR = '{model: "a ~ Normal(0, 1); b ~ Normal(a, 0.5)"}'
THREE = '{model: "a ~ Normal(0, 1); b ~ Normal(a, 0.5); c ~ Normal(b, 1)"}'
HEADER = f"---\nscenarios:\n  s: {RATE}\n  two: {PAIR}\n  three: {THREE}\n---\n"
NUMBER = r"−?[\d.]+(?: × 10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?"


def panel_of(figure):
    (panel,) = figure.spec.chart(STYLE).panels
    return panel


def showing(panel, click, kind):
    marks = (mark for mark in panel.marks if isinstance(mark, kind))
    return [mark for mark in marks if mark.step <= click < (mark.until or math.inf)]


def said(panel, click):
    return " ".join(" ".join(mark.text for mark in showing(panel, click, Narration)).split())


def numbers(pattern, text):
    found = re.search(pattern.replace("#", f"({NUMBER})"), text).groups()
    plain = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
    return [float(item.rstrip(".").replace(" × 10", "e").translate(plain)) for item in found]


def log_pair(point):
    return stats.norm.logpdf(point[0]) + stats.norm.logpdf(point[1], point[0], 0.5)


def test_the_heights_the_ratio_and_the_verdict_are_those_of_the_chain():
    chain = metropolis(scenario(RATE), step=1.5, n=20)
    panel, exact = panel_of(walk(3, chain)), stats.gamma(23, scale=1 / 8)
    for number, move in enumerate(chain.run.first_moves(20), 1):
        text = said(panel, 3 * number)
        here, there = exact.pdf(np.ravel(move.path))
        assert numbers("# ÷ # . #", text) == pytest.approx([there, here, there / here], rel=6e-3)
        uniform, ratio = numbers("draw # . #", text)
        assert (uniform < ratio) == (" < " in text) == ("taken" in text) == move.taken[0]
    record = [mark for mark in showing(panel, 61, Points) if mark.role == CHAIN]
    assert [mark.x[0] for mark in record[1:]] == chain.values  # a refusal repeats the value


def test_in_two_unknowns_the_ratio_is_of_the_joint_density():
    chain = metropolis(scenario(PAIR), chains=2)
    panel = panel_of(walk(3, chain, first=8))
    for number, move in enumerate(chain.a.run.first_moves(8), 1):
        ratio = math.exp(log_pair(move.path[1][0]) - log_pair(move.path[0][0]))
        assert numbers("here: #", said(panel, 3 * number)) == pytest.approx([ratio], rel=6e-3)


@pytest.mark.parametrize(("uniform", "ratio"), [(0.50001, 0.50002), (0.31239, 0.31231), (0.99999, 1.00001)])
def test_a_close_comparison_is_true_as_printed(uniform, ratio):
    left, right = map(float, compared(uniform, math.log(ratio), 3))
    assert left != right and (left < right) == (uniform < ratio)


def test_gibbs_draws_one_unknown_a_click_from_the_conditional_that_it_shows():
    chain = gibbs(scenario(PAIR), start=[0, 1])
    panel = panel_of(walk(3, chain.b, chain.a, first=3))  # a is drawn first, though it is the one going up
    assert "Draw a given b = 1," in said(panel, 1) and "Draw b" not in said(panel, 1)
    assert "Draw b given a" in said(panel, 2)
    (bump,) = (mark for mark in showing(panel, 1, Line) if mark.role == PROPOSAL)
    heights, exact = abs(np.array(bump.x) - 1), stats.norm.pdf(bump.y, 0.8, math.sqrt(0.2))
    assert heights / heights.max() == pytest.approx(exact / exact.max())
    for track in (mark for mark in showing(panel, 7, Line) if mark.role == CHAIN):
        assert track.x[0] == track.x[1] and track.y[1] == track.y[2]


@pytest.mark.parametrize("model", [RATE, PAIR])
def test_hmc_shows_each_leap(model):
    panel = panel_of(walk(3, hmc(scenario(model), leaps=7), first=2))
    assert [len(mark.x) for mark in showing(panel, 1, Line) if mark.role == PROPOSAL] == [8]
    power, ratio = numbers(r"exp\(#\) ≈ #", said(panel, 2))
    assert ratio == pytest.approx(math.exp(power), rel=6e-3)


def test_unknowns_that_are_not_shown_are_owned_up_to():
    figure = walk(3, metropolis(scenario(THREE)), names=["c", "a"], first=2)
    assert (figure.spec.xlabel, figure.spec.ylabel) == ("c", "a")
    for text in (figure.alt, *(said(panel_of(figure), click) for click in (0, 2, 7))):
        assert "1 other unknown" in text


def test_the_window_holds_a_far_start_and_points_to_what_would_squash_the_density():
    far = panel_of(walk(3, metropolis(scenario(RATE), start=80), steps=False))
    assert far.x.low < 2 and far.x.high > 80
    wild = panel_of(walk(3, metropolis(scenario(RATE), step=30), steps=False))
    refused, beyond = numbers("# refused, # off", said(wild, 0))
    (rings,) = (mark for mark in showing(wild, 0, Points) if mark.hollow)
    assert len(showing(wild, 0, Arrows)) == beyond == refused - np.isfinite(rings.x).sum()
    assert wild.x.high - wild.x.low < 25


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", [RATE, PAIR])
def test_a_path_that_diverges_is_drawn(model):
    figure = walk(3, hmc(scenario(model), step=50, leaps=200), first=2)
    assert b"diverged" in draw(figure.spec.chart(STYLE), "inline")


def test_later_moves_can_take_one_click_each():
    figure = walk(3, metropolis(scenario(RATE)), 5, slowly=2)
    assert figure.spec.clicks == 2 * 3 + 3 + 1
    assert re.match(r"Move 3 .* Uniform", said(panel_of(figure), 7))


def test_a_file_has_the_still_picture_and_the_chain_is_not_run(monkeypatch):
    monkeypatch.setattr(Markov, "_carry_out", None)
    chain = metropolis(scenario(RATE))
    stepped, still = (walk(3, chain, first=5, steps=steps) for steps in (True, False))
    assert still.spec.clicks == 0 and said(panel_of(still), 0) == said(panel_of(stepped), 16)
    file = draw(stepped.spec.chart(STYLE), "svg")
    assert b"moves taken" in file and b"Propose" not in file


def test_many_moves_are_light():
    figure = walk(3, metropolis(scenario(PAIR)), first=500, steps=False)
    assert len(draw(figure.spec.chart(STYLE), "inline")) < 150_000


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("walk()", "takes a chain"),
        ("walk(s)", "takes a chain"),
        ("walk([metropolis(s)])", "takes a chain"),
        ("walk(draws(s))", "independent"),
        ("walk(draws(three))", "independent"),
        ("walk(metropolis(s) * 2)", "computed from them"),
        ("walk(metropolis(s), metropolis(s))", "give it once"),
        ("walk(metropolis(two).a)", "two different ones"),
        ("walk(metropolis(two), metropolis(two))", "takes one chain"),
        ("walk(metropolis(two).a, gibbs(two).b)", "different chains"),
        ("walk(metropolis(three))", 'names=["a", "b"]'),
        ("walk(metropolis(three), names=['a', 'z'])", "'z'"),
        ("walk(metropolis(s), names=['a', 'b'])", "none to choose"),
        ("walk(metropolis(s), first=0)", "from 1 to 50"),
        ("walk(metropolis(s), first='all')", "must be a number"),
        ("walk(metropolis(s), first=501, steps=false)", "from 1 to 500"),
        ("walk(metropolis(s, n=5), first=6)", "length of this chain"),
        ("walk(hmc(s, leaps=500, n=50), first=11)", "500 leaps"),
        ("walk(metropolis(s), steps=0.5)", "true or false"),
        ("walk(metropolis(s), slowly=-1)", "from 0 to"),
        ("walk(metropolis(s), ylim=(0, 1))", "two unknowns"),
        ("walk(metropolis(s, start=-1))", "cannot start"),
    ],
)
def test_what_cannot_be_walked_is_an_error(course, call, message):
    assert message in course.error(f"{HEADER}{{{{ {call} }}}}")


def test_a_run_from_elsewhere_has_no_walk():
    @dataclass(frozen=True)
    class Saved(Run):
        def whole(self):
            return np.zeros((1, 10, 1))

    with pytest.raises(Problem, match="no record of what was proposed"):
        walk(3, Draws((Saved(),), variable(0, "x")))


def test_a_walk_is_loaded_only_on_use_and_an_edit_to_prose_computes_nothing(course):
    def imported():
        return course.spawn("build", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    course.write("a.md", HEADER + "{{ plot(s) }}")
    assert not re.search(r"kinds\.walk|narrated", imported())
    course.write("a.md", HEADER + "prose {{ walk(metropolis(s), first=1) }} {{ walk(gibbs(two), first=1) }}")
    assert "kinds.walk" in imported()
    course.edit("a.md", "prose", "other prose")
    assert "numpy" not in imported()
