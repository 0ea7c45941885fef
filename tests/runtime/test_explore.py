import itertools
import random
from dataclasses import replace

import pytest
from exploring import VAGUE, deck, output
from helpers import ROOT, position, scenario
from playwright.sync_api import expect

from slidegen.bayes.data import Data
from slidegen.bayes.priors.conjugate import Conjugate
from slidegen.bayes.sliders import Total
from slidegen.support.printing import as_range, as_text

SCENARIOS = [
    VAGUE,
    "{model: gamma-poisson, prior: {mean: 3, between: [2, 4]}}",
    "{model: gamma-poisson, prior: {shape: 0.001, rate: 0.001}, data: {n: 1000000, mean: 3}}",
    "{model: beta-binomial, prior: {alpha: 0.5, beta: 0.5}, data: {y: 3, n: 10}}",
    "{model: beta-binomial, prior: {alpha: 200, beta: 2}, data: {y: 3, n: 1000000}}",
    "{model: normal-normal, prior: {mean: -20, sd: 5}, data: {values: [15.8, 20.5], sigma: 5}}",
    "{model: normal-normal, prior: {mean: 300, sd: 10}, data: {n: 100, mean: 299.852, sigma: 0.079}}",
    "{model: gamma-exponential, prior: {shape: 2, rate: 3}, data: [250, 400]}",
    "{model: beta-geometric, prior: {alpha: 2, beta: 3}, data: [4, 0, 7]}",
    "{model: geometric, prior: {pdf: x}, data: [4, 0, 7]}",
    "{model: binomial, prior: {pdf: e - exp(x)}, data: {y: 10, n: 50}}",
    "{model: binomial, prior: {pdf: '(x * (1 - x))^-0.5'}, data: {y: 1, n: 5}}",
    "{model: binomial, prior: {pdf: 1, support: [0.5, 1]}, data: {y: 10, n: 50}}",
    "{model: poisson, prior: {pdf: 1 / (1 + x^2)}, data: [6, 2]}",
    "{model: exponential, prior: {pdf: exp(-(log(x) - 1)^2 / 0.5) / x}, data: [0.4]}",
    "{model: normal, prior: {pdf: exp(-abs(x))}, data: {n: 3, mean: 1, sigma: 2}}",
    "{model: normal, prior: {pdf: 1 / (1 + x^2)}, data: {n: 3, mean: 1, sigma: 2}}",
]


def test_it_starts_at_the_scenario(course, view):
    page = view(deck(course, VAGUE))
    assert [output(page, name) for name in ("posterior", "posterior.mean", "posterior.sd")] == [
        "Gamma(11.5, 6)",
        "1.92",
        "0.565",
    ]
    ranges = page.evaluate(
        "[...document.querySelectorAll('[type=range]')].map(r => [r.name, +r.min, +r.max, +r.value])"
    )
    assert ranges == [["shape", 0.1, 5, 1.5], ["rate", 0.1, 5, 1], ["n", 1, 200, 5], ["sum", 0, 50, 10]]
    path = page.locator("[data-curve=likelihood]").get_attribute("d")
    peak = min(
        (tuple(map(float, point.split(",")))[::-1] for point in path[1:].split("L")),
        key=lambda point: point[0],
    )
    assert peak[1] == pytest.approx(
        float(page.locator(".explore-chart text", has_text="2").filter(has_not_text=".").get_attribute("x")),
        abs=1.5,
    )


def test_a_tuned_prior_starts_exactly_and_ranges_can_be_set(course, view):
    page = view(
        deck(
            course,
            "{model: gamma-poisson, prior: {mean: 3, between: [2, 4]}, data: [1, 1, 2], sliders: {n: [1, 500]}}",
        )
    )
    assert (output(page, "prior"), output(page, "posterior")) == (
        "Gamma(34.0342, 11.3447)",
        "Gamma(38.0342, 14.3447)",
    )
    assert page.locator("input[name=n]").get_attribute("max") == "500"


def test_keys_drags_and_boxes(course, view):
    page = view(deck(course, VAGUE))
    page.locator("input[name=shape]").press("ArrowRight")
    assert (output(page, "prior"), position(page)) == ("Gamma(1.6, 1)", (0, 0))
    expect(page.get_by_role("status").filter(has_text="Posterior")).to_contain_text("mean 1.93")
    box = page.get_by_label("Prior rate, as a number")
    for typed, prior in [("2.25", "Gamma(1.6, 2.25)"), ("", "Gamma(1.6, 2.25)"), ("-3", "Gamma(1.6, 2.25)")]:
        box.fill(typed)
        box.press("Enter")
        assert output(page, "prior") == prior
    page.get_by_role("button", name="Reset").press("Space")
    assert (output(page, "posterior"), position(page)) == ("Gamma(11.5, 6)", (0, 0))
    page.locator("input[name=n]").click()
    assert output(page, "posterior") != "Gamma(11.5, 6)"
    page.keyboard.press("PageDown")
    assert position(page) == (1, 0)


def test_switches(course, view):
    page = view(deck(course, VAGUE))
    chart = page.locator(".explore-chart")

    def curves():
        return sorted(curve.get_attribute("data-curve") for curve in page.locator("[data-curve]").all())

    ticks, paths = chart.text_content(), chart.locator("path").count()
    page.get_by_label("shade interval").check()
    assert chart.locator("path").count() == paths + 1
    page.get_by_label("hold axes").check()
    page.locator("input[name=n]").fill("200")
    assert chart.text_content() == ticks
    page.get_by_label("hold axes").uncheck()
    assert chart.text_content() != ticks
    page.get_by_label("likelihood", exact=True).uncheck()
    assert curves() == ["posterior", "prior"]
    page.get_by_label("predictive").check()
    assert curves() == ["predictive"]


def test_the_window_starts_as_the_static_figures_and_only_widens(course, view):
    page = view(deck(course, "{model: beta-binomial, prior: {alpha: 45, beta: 55}, data: {y: 30, n: 50}}"))

    def ticks(figure):
        return page.locator(
            f"{figure} text[text-anchor=middle], {figure} text[style*=middle]"
        ).all_text_contents()

    assert {"0", "0.2", "1"} <= set(ticks(".plot")) & set(ticks(".explore-chart"))
    page = view(deck(course, VAGUE))
    start = ticks(".explore-chart")
    page.locator("input[name=n]").fill("200")
    assert ticks(".explore-chart") == start and "10" not in start
    page.locator("input[name=sum]").fill("2000")
    assert {"0", "10"} <= set(ticks(".explore-chart"))


def test_widgets_are_independent(course, view):
    page = view(deck(course, SCENARIOS[3], ".pull-left[{{ explore(s) }}]\n.pull-right[{{ explore(s) }}]"))
    page.locator("input[name=n]").first.fill("3")
    assert page.locator("output[name=posterior]").all_inner_texts() == ["Beta(1.5, 2.5)", "Beta(3.5, 7.5)"]


def test_it_looks_like_the_static_figure_which_stands_in_for_print(course, view):
    page = view(deck(course, VAGUE))
    look = "paths => paths.map(path => { const s = getComputedStyle(path); return [s.stroke, s.strokeWidth, s.strokeDasharray].join() })"
    assert set(page.locator("[data-curve]").evaluate_all(look)) <= set(
        page.locator(".plot path").evaluate_all(look)
    )
    page.emulate_media(media="print")
    assert page.locator(".plot svg").is_visible() and not page.locator(".explore-chart").is_visible()


def positions(sliders, chance):
    """Every corner of the sliders' ranges, and points inside."""
    corners = list(itertools.product(*[(slider.low, slider.high) for slider in sliders]))
    inside = [[chance.uniform(slider.low, slider.high) for slider in sliders] for _ in range(12)]
    for values in [*corners, *inside]:
        named = {
            slider.name: round(value) if slider.whole else float(f"{value:.4g}")
            for slider, value in zip(sliders, values, strict=True)
        }
        for total in (slider for slider in sliders if isinstance(slider, Total)):
            share = named[total.name] / total.high  # of a range that follows n
            named[total.name] = round(share * total.means[1] * named["n"])
        yield named


def moved(start, values):
    parameters = [values[f"prior.{name}" if name == "mean" else name] for name in start.prior.parameters]
    total = values[start.model.totals[0]] if start.model.counts else values["n"] * values["mean"]
    prior = Conjugate(start.model.family(*parameters)) if parameters else start.belief
    return replace(
        start,
        belief=prior,
        data=Data(values["n"], total, None, {name: values[name] for name in start.model.known}),
    )


def with_modules(page):
    """The sliders' own modules, which the bundle keeps to itself, as `modules`."""
    folder = ROOT / "src/slidegen/runtime"
    page.route(
        "http://127.0.0.1/**",
        lambda route: route.fulfill(
            path=folder / route.request.url.split("/", 3)[3], headers={"Access-Control-Allow-Origin": "*"}
        ),
    )
    page.evaluate("""async () => {
      const load = (name) => import(`http://127.0.0.1/sliders/${name}.js`);
      window.modules = { ...await load("scenario"), ...await load("numbers") };
    }""")
    return page


IN_THE_BROWSER = """([values, points]) => {
  const root = document.querySelector(".explore");
  for (const [name, value] of Object.entries(values)) {
    const range = root.querySelector(`input[name="${name}"]`);
    range.value = value;
    range.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const chart = () => root.querySelector(".explore-chart").innerHTML;
  const state = modules.scenarioOf(JSON.parse(root.dataset.settings))(values);
  const found = {
    printed: Object.fromEntries([...root.querySelectorAll("output")].map((output) => [output.name, output.value])),
    numbers: [state.posterior.mean, state.posterior.sd, state.posterior.quantile(0.025), state.posterior.quantile(0.975)],
    heights: Object.entries(points).map(([role, x]) => Math.exp((role === "predictive" ? state.predictive() : state[role]).logPdf(x))),
    width: root.querySelector("[data-curve=posterior]").getBBox().width,
    charts: chart(),
  };
  for (const _ of [1, 2]) root.querySelector("[name=show-predictive]").click(), (found.charts += chart());
  return found;
}"""


@pytest.mark.parametrize("setting", SCENARIOS)
def test_the_browser_agrees_with_python_over_every_range(course, view, setting):
    page, start = with_modules(view(deck(course, setting))), scenario(setting)
    exact = bool(start.prior.parameters)
    for values in positions(start.sliders, random.Random(3)):
        state = moved(start, values)
        curves = {
            role: getattr(state, role)
            for role in ("prior", "likelihood", "posterior", "predictive")
            if values["n"] or role != "likelihood"
        }
        points = {
            role: curve.median
            for role, curve in curves.items()
            if curve.discrete or curve.support[0] + 1e-200 < curve.median < curve.support[1] - 1e-9
        }
        found = page.evaluate(IN_THE_BROWSER, [values, points])
        posterior = state.posterior
        close = {"rel": 1e-6} if exact else {"rel": 3e-4, "abs": 1e-3 * posterior.sd}
        assert found["numbers"] == pytest.approx(
            [posterior.mean, posterior.sd, *posterior.interval()], **close
        ), values
        assert found["heights"] == pytest.approx(
            [float(curves[role].density(x)) for role, x in points.items()], rel=1e-6 if exact else 1e-2
        ), values
        assert found["width"] > 30 and not any(
            word in found["charts"] for word in ("NaN", "Infinity", "undefined")
        ), values
        for role in ("prior", "posterior") if exact else ():
            curve = curves[role]
            expected = [
                str(curve),
                as_text(curve.reported("mean")),
                as_text(curve.sd),
                as_range(curve.interval()),
            ]
            assert [
                found["printed"][role + part] for part in ("", ".mean", ".sd", ".interval")
            ] == expected, values


def test_numbers_print_as_in_python(course, view):
    chance = random.Random(5)
    cases = [
        (
            float(f"{chance.uniform(-10, 10):.{chance.randint(0, 9)}f}e{chance.randint(-25, 25)}"),
            chance.randint(1, 12),
        )
        for _ in range(2000)
    ]
    cases += [(value, 3) for value in (2.675, 999.5, 0.00009995, 1e21, 100.0, 0.0, 9.995, 1e-300)]
    page = with_modules(view(deck(course, VAGUE)))
    assert page.evaluate(
        "cases => cases.map(pair => modules.asText(...pair))", [list(case) for case in cases]
    ) == [as_text(*case) for case in cases]
