"""The sliders' axes, and what stays in place."""

import numpy as np
import pytest
from exploring import PHONE, RIDES, VAGUE, box, deck, fault, of_every_model, output, slider, type_in
from helpers import scenario

from slidegen.figures.curves.sampling import Sampler
from slidegen.figures.curves.subject import curves_of
from slidegen.library.plots import plot

POSTERIOR = """svg => {
  const points = svg.querySelector("[data-curve=posterior]").getAttribute("d").slice(1).split("L")
    .map((point) => point.split(",").map(Number));
  const frame = svg.querySelector("svg").viewBox.baseVal;
  const floor = frame.y + frame.height - 4;
  const peak = Math.min(...points.map(([, y]) => y));
  const upper = points.filter(([, y]) => y < (peak + floor) / 2).map(([x]) => (x - frame.x) / frame.width);
  const ticks = [...svg.querySelectorAll("text[text-anchor=middle]")].map((text) => text.outerHTML);
  return { from: upper[0], to: upper.at(-1), height: (floor - peak) / (floor - frame.y), ticks };
}"""


def posterior(page):
    """Where it is above half its height, and that height, as shares of the plotting area; and the x axis."""
    return page.locator(".explore-chart").evaluate(POSTERIOR)


@pytest.mark.parametrize("setting", [*of_every_model(5), *of_every_model(100), RIDES.replace("4}", "400}")])
def test_the_posterior_narrows_on_a_steady_axis(course, view, setting):
    page, drawn = view(deck(course, setting)), []
    for n in ("5", "50", "200"):
        slider(page, "n").fill(n)
        drawn.append(posterior(page))
    few, more, most = (curve["to"] - curve["from"] for curve in drawn)
    assert few > more > most
    assert all(curve["ticks"] == drawn[0]["ticks"] and 0.3 < curve["height"] < 1 for curve in drawn)


def test_typing_n_leaves_the_axis_alone(course, view):
    page = view(deck(course, RIDES.replace("n: 5", "n: 50")))
    before = posterior(page)
    type_in(page, n=200)
    page.keyboard.press("Enter")
    assert posterior(page)["ticks"] == before["ticks"]


@pytest.mark.parametrize(
    "setting",
    [
        *of_every_model(5),
        "{model: binomial, prior: {pdf: 1, support: [0.5, 1]}, data: {y: 10, n: 50}}",
        "{model: binomial, prior: {pdf: '(x * (1 - x))^-0.5'}, data: {y: 2, n: 5}}",
        "{model: gamma-poisson, prior: {mean: 3, between: [2, 4]}}",
    ],
)
def test_the_y_axis_starts_as_the_static_figures(course, view, setting):
    page, figure = view(deck(course, setting)), plot(3, scenario(setting))
    static = Sampler(curves_of(figure), figure.spec, {})
    peak = np.nanmax(static.samples[0][-1].y)
    assert posterior(page)["height"] == pytest.approx(peak / static.top, rel=0.03)
    still, live = (
        [float(text) for text in page.locator(ticks).all_text_contents()]
        for ticks in (".plot text[style*='anchor: end']", ".explore-chart text[text-anchor=end]")
    )
    assert live == still


@pytest.mark.parametrize("mean", [-200, 500])
def test_a_needle_that_left_the_window_gets_a_margin(course, view, mean):
    page = view(deck(course, RIDES))
    type_in(page, n=10000, mean=mean)
    assert 0.1 < posterior(page)["from"] < 0.9


PLACES = """root => [root, ...root.querySelectorAll(".explore-chart, th, td, [type=range], button")]
  .map((element) => Object.values(element.getBoundingClientRect().toJSON()).map(Math.round))"""
CUT_OFF = """root => [...root.querySelectorAll("output, [type=number], .explore-chart text")].filter((element) => {
  const [own, all] = [element, root].map((each) => each.getBoundingClientRect());
  const spills = !element.matches("text") && element.scrollWidth > element.clientWidth + 1;
  return spills || own.left < all.left - 10 || own.right > all.right + 10;
}).map((element) => element.value ?? element.textContent)"""


@pytest.mark.parametrize("place", ["wide", "column", "4:3", "4:3 column", "phone"])
def test_nothing_moves_or_is_lost(course, view, place):
    body = "## Try it\n" + (".pull-left[{{ explore(s) }}]" if "column" in place else "{{ explore(s) }}")
    path = deck(course, RIDES, body, "ratio: '4:3'" if "4:3" in place else "")
    page = view(path.with_name("read.html"), **PHONE) if place == "phone" else view(path)
    root = page.locator(".explore")
    if place == "phone":  # tall enough that typing does not scroll
        page.set_viewport_size({"width": 390, "height": 1200})
    before = root.evaluate(PLACES)
    for texts in (
        {"mean": -123456789, "n": 999999999},
        {"sigma": 0.00000001, "mean": 0.000012345, "prior.mean": 987654321, "sd": 12345.678},
        {"n": -1},
    ):
        for name, text in texts.items():
            box(page, name).fill(str(text))
        assert root.evaluate(PLACES) == before and root.evaluate(CUT_OFF) == []
        assert "posterior" in page.locator(".explore-chart text").all_text_contents()
    assert fault(page)


def test_the_charts_text_can_be_read_on_a_phone(course, view):
    page = view(deck(course, VAGUE).with_name("read.html"), **PHONE)
    sizes = page.locator(".explore-chart text").evaluate_all(
        "all => all.map(text => parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a)"
    )
    assert min(sizes) >= 12 and page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize("data", ["{sigma: 2}", "{n: 3, mean: 1, sigma: 2}"])
def test_a_prior_needs_no_mean(course, view, data):
    page = view(deck(course, f"{{model: normal, prior: {{pdf: '1/(1+x^2)'}}, data: {data}}}"))
    type_in(page, n=4, mean=0)
    assert [output(page, name) for name in ("prior.mean", "prior.interval")] == ["undefined", "−12.7 to 12.7"]
    assert output(page, "posterior.mean") == "0"
