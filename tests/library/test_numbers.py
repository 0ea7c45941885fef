"""One rule for printing, wherever a number stands."""

import math

import pytest
from helpers import CALLS, scenario, words
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.normal import Normal
from slidegen.library.tables import summary
from slidegen.support.printing import as_text

HEADER = """---
params: {level: 0.9995, price: 2.50, n: {value: 10, min: 1}, g: {value: 9.8, unit: m}, text: '*1*'}
scenarios:
  light: {model: normal-normal, prior: {mean: 300, sd: 10}, data: {n: 100, mean: 299.852, sigma: 0.079}}
  s: {model: normal-normal, prior: {mean: 100.4, sd: 1e6}, data: {n: 100, mean: 100.4, sigma: 1}}
  listed: {model: normal-normal, prior: {mean: 0, sd: 1e4}, data: {values: [1000.11, 1000.14], sigma: 0.02}}
  third: {model: beta-binomial, prior: {alpha: 1, beta: 2}}
---
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ light.posterior.mean }} {{ light.posterior.interval() }}", "299.852 (299.8365, 299.8675)"),
        (
            "{{ light.posterior.mode }} {{ light.posterior['median'] }} {{ light.posterior.hdi().low }}",
            "299.852 299.852 299.8365",
        ),
        ("{{ light.posterior.quantile(0.975) }} {{ qnorm(0.975, 299.852, 0.0079) }}", "299.8675 299.8675"),
        (
            "{{ light.posterior.mean + 2 * light.posterior.sd }} {{ -light.posterior.mean / 10 }}",
            "299.8678 −29.9852",
        ),
        (
            "{{ [light.posterior] | map(attribute='mean') | list }} {{ light.posterior.mean | num(3) }}",
            "299.852 300",
        ),
        (
            "{{ listed.data.mean }} {{ mean(listed.data.values) }} {{ listed.data.sum }}",
            "1000.125 1000.125 2000.25",
        ),
        (
            "{{ Normal(1234567.891, 0.01) }} {{ Beta(71, 1).quantile(0.975) }}",
            "Normal(1234567.891, 0.01) 0.9996",
        ),
        (
            "{{ s.data.mean }} {{ s.prior.mean }} {{ params.level }} {{ params.price }} {{ -0.12345 }}",
            "100.4 100.4 0.9995 2.50 −0.12345",
        ),
        ("{{ 100 * params.level }}% {{ 1 - params.level }} {{ 1 / 3 }}", "99.95% 0.0005 0.333"),
        (
            "{{ Beta(71, 31).prob(0.5, 1) }} {{ 1 - Beta(71, 31).cdf(0.5) }} {{ 100 * pbeta(0.5, 31, 71) }}",
            "0.99997 0.99997 99.997",
        ),
        ("{{ Beta(71, 31).prob(0.5, 1) | num(2) }} {{ Poisson(0.0001).pmf(0) }}", "0.99997 0.9999"),
        (
            "{{ pnorm(9) }}; {{ 1 - pnorm(9) }}; {{ 1 - pnorm(-9) }}",
            "1 − 1.13 × 10⁻¹⁹; 1.13 × 10⁻¹⁹; 1 − 1.13 × 10⁻¹⁹",
        ),
        (
            "{{ pnorm(-50) }}; {{ Normal(0, 1).cdf(50) }}; {{ dpois(900, 1) }}",
            "< 10⁻³⁰⁰; > 1 − 10⁻³⁰⁰; < 10⁻³⁰⁰",
        ),
        (
            "{{ Beta(2, 2).prob(0, 1) }} {{ Gamma(2, 2).cdf(0) }} {{ Binomial(5, 1).pmf(5) }} {{ Binomial(5, 1).cdf(4) }} {{ Poisson(2).pmf(0.5) }}",
            "1 0 1 0 0",
        ),
        (
            "{{ (-light.posterior.mean) | abs }} {{ listed.data.values | sum }} {{ sum(listed.data.values) }}",
            "299.852 2000.25 2000.25",
        ),
        ("{{ round(pnorm(1), 5) }} {{ pnorm(1) | round(5) }}", "0.84134 0.84134"),
        (
            "{% set x %}{{ s.posterior.mean }}{% endset %}{{ x | float }} {{ x | replace('1', '0') }} {{ x | int }}",
            "100.4 000.4 100",
        ),
        (
            "{% macro m() %}{{ 1 / 3 }}{% endmacro %}{{ m() | length }} {{ m() == '0.333' }} {{ m()[2:] }} {{ (m() | float) * 3 }}",
            "5 true 333 1",
        ),
        ("{% filter replace('0', 'o') %}{{ 1 / 3 }}{% endfilter %}", "o.333"),
        ("{% set x %}{{ params.text }}{% endset %}{{ x | replace('1', '2') }}", "*2*"),
        ("{% macro m() %}{{ caller() }}{% endmacro %}{% call m() %}{{ params.text }}{% endcall %}", "*1*"),
        ("{{ params.n }} {{ params.g.value }}", "10 9.8"),
        ("`r 100/3` `r 1/300` `r 1e-5/3` `r {{ 0 - 2 }}^2`", "33.3333333 0.0033333 3.3333333 × 10⁻⁶ 4"),
    ],
)
def test_text(course, text, expected):
    assert words(course.slide(HEADER + text)) == expected


def test_tables_figures_alt_text_and_derivations(course):
    table, figure, working = course.slides(
        HEADER
        + "{{ summary(light) }}\n---\n{{ plot(light, mean=true, interval=0.9973) }}\n---\n{{ derivation(light) }}"
    )
    assert [words(cell) for cell in table.select("tr")[-1].select("td")] == [
        "299.852",
        "299.852",
        "0.0079",
        "299.8365 to 299.8675",
    ]
    for text in (words(figure.svg), figure.svg["aria-label"]):
        assert all(part in text for part in ("mean 299.852", "99.73% interval", "299.8283 to 299.8757"))
    assert "peaking at 299.852" in figure.svg["aria-label"] and "Normal(299.852,0.0079)" in words(working)


def read(text):
    return float(text.replace(" × 10", "e").translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")))


SIZE = st.floats(-0.5, 7).map(lambda power: 10**power)
CASES = (
    st.builds(lambda a, b: (Gamma(a, b), stats.gamma(a, scale=1 / b)), SIZE, SIZE)
    | st.builds(lambda a, b: (Beta(a, b), stats.beta(a, b)), SIZE, SIZE)
    | st.builds(lambda m, s: (Normal(m, 10 / s), stats.norm(m, 10 / s)), st.floats(-1e6, 1e6), SIZE)
)


@given(CASES, st.sampled_from([0.5, 0.8, 0.95, 0.999]), st.integers(1, 4))
def test_a_printed_interval_holds_its_printed_mean_and_has_its_true_width(case, level, digits):
    ours, theirs = case
    low, high = theirs.interval(level)
    cells = dict(zip(*summary(digits, ours, level).rows, strict=True))
    in_table = [*list(cells.values())[-1].split(" to "), cells["mean"]]
    assert in_table == [as_text(number, digits) for number in (*ours.interval(level), ours.reported("mean"))]
    first, last, mean = map(read, in_table)
    assert last - first == pytest.approx(high - low, rel=0.05, abs=0)
    assert first <= mean <= last or not low + theirs.std() / 10 < theirs.mean() < high - theirs.std() / 10
    assert abs(mean - theirs.mean()) <= theirs.std() / 19.99


def outputs(slide):
    return [block.get_text().strip() for block in slide.select("pre")]


def test_code_runs_and_is_shown_with_every_digit(course):
    chunk = "```{r}\npnorm(100.5, {{ s.posterior.mean }}, {{ s.posterior.sd }})\n{{ third.prior.mean }} * 3 == 1\nc({{ [third.prior.mean, 1] | join(', ') }})\n{{ third.prior.mean | num(2) }}\n```"
    shown = outputs(course.slide(HEADER + chunk + "\n```{r, eval=FALSE}\n{{ third.prior.mean }}\n```"))
    assert shown[1::2] == ["## [1] 0.8413447", "## [1] TRUE", "## [1] 0.3333333 1.0000000", "## [1] 0.33"]
    assert (shown[2], shown[-1]) == ("0.3333333333333333 * 3 == 1", "0.333")


def test_a_value_in_a_chunks_caption(course):
    assert (
        words(
            course.slide(HEADER + "```{r, fig.cap='At {{ s.data.mean }}'}\nplot_normal(0, 1)\n```").figcaption
        )
        == "At 100.4"
    )


def test_python_gets_every_digit_too(course):
    slide = course.slide(
        HEADER + "```{python, echo=FALSE}\n{{ third.prior.mean }} == third.prior.mean\n```", "--run-code"
    )
    assert outputs(slide) == ["## True"]


def test_a_negative_number_is_squared_in_brackets(course):
    assert words(course.slide("${{ 0 - 2 }}^2$")) == "(−2)2"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ 'many' | float }}", "'many' is not a number"),
        ("{% filter upper %}{{ summary(calls) }}{% endfilter %}", "holds a figure or table"),
        ("`r 1 < 2 < 3`", "three things in a row"),
        ("`r qgamma(-1000, 2, log.p=TRUE)`", "too small"),
        ("```{r, code=readLines('a.R')}\n```", "readLines()"),
        ("```{r, file='a.R'}\n```", "cannot find content/a.R"),
        ("```{r, engine='python'}\n2^3\n```", "the option engine"),
        ("`r x <- 1`<!--\n```{r}\nx <- 2\n```\n--> `r x`", "the code in a comment at content/a.md:9"),
    ],
)
def test_what_would_be_a_wrong_number_is_an_error(course, text, message):
    assert message in course.error(CALLS + text)


def test_a_figure_survives_being_captured_and_trimmed(course):
    assert course.slide(
        CALLS + "{% macro m() %} {{ summary(calls) }} {% endmacro %}{{ m() | trim | safe }}"
    ).table


def test_code_in_a_header_is_refused(course):
    assert course.error("---\nparams:\n  k: !r 2+3\n---\ntext", name="a.Rmd").startswith(
        "content/a.Rmd:3: error: !r code is not run"
    )


KNITTED = """```{r, code="3+3"}
```
```{r, file="a.R"}
```
<!--
```{r}
x <- x + 1
x
```
-->
Then `r x`, `r 100/3`, `r 2/3000`."""


@pytest.mark.parametrize("real", [False, True])
def test_chunks_run_as_knitr_runs_them(course, request, real):
    course.write("a.R", "x <- 4\n")
    needs_r = "\n```{r, echo=FALSE}\ninvisible(1)\n```" if real and request.getfixturevalue("rscript") else ""
    slide = course.slide(KNITTED + needs_r, "--strict", *["--run-code"] * real, name="a.Rmd")
    assert outputs(slide) == ["3+3", "## [1] 6", "x <- 4"]
    assert words(slide.select("p")[-1]).startswith("Then 5, 33.3333333, ")


def test_a_chunk_in_a_comment_need_not_be_in_the_subset(course):
    assert words(course.slide("<!--\n```{r}\nggplot(d)\n```\n-->text", "--strict", name="a.Rmd")) == "text"


def test_beside_x_pi_is_the_constant():
    prior = scenario("{model: binomial, prior: {pdf: sin(pi*x)}}").prior
    assert prior.mean == pytest.approx(0.5) and r"3.14159 \cdot \pi" in prior.tex
    assert scenario("{model: binomial, prior: {pdf: pi}}").prior.mean == pytest.approx(2 / 3)


@pytest.mark.parametrize("test", ["0.4<x<0.6", "0.6 >= x > 0.4", "0 < 0.4 <= x < 0.6 < 1"])
def test_a_chain_of_comparisons_is_a_range(test):
    def moment(power):
        return integrate.quad(
            lambda x: (5 if 0.4 < x < 0.6 else 1) * x ** (7 + power) * (1 - x) ** 3, 0, 1, points=[0.4, 0.6]
        )[0]

    found = scenario(f"{{model: binomial, prior: {{pdf: 'ifelse({test}, 5, 1)'}}, data: {{y: 7, n: 10}}}}")
    assert found.posterior.mean == pytest.approx(moment(1) / moment(0))


@pytest.mark.parametrize("far", [4, 9, 30])
def test_far_tails_of_a_formula(far):
    found = scenario("{model: normal, prior: {pdf: exp(-x^2/2)}, data: {sigma: 1}}")
    tails = [
        found.prior.prob(far, math.inf),
        found.prior.cdf(-far),
        found.predictive.prob(far * math.sqrt(2), math.inf),
    ]
    assert tails == pytest.approx([stats.norm.sf(far)] * 3, rel=1e-6, abs=0)
    assert found.prior.prob(far, far + 0.01) == pytest.approx(
        stats.norm.sf(far) - stats.norm.sf(far + 0.01), rel=1e-6, abs=0
    )


def test_far_tails_of_a_predictive_count():
    predictive = scenario("{model: poisson, prior: {pdf: x * exp(-2 * x)}}").predictive
    assert predictive.prob(80, math.inf) == pytest.approx(stats.nbinom(2, 2 / 3).sf(79), rel=1e-6, abs=0)
    assert as_text(predictive.prob(0, math.inf)) == "1" and as_text(predictive.prob(0.2, 0.8)) == "0"


def test_a_formula_that_rules_a_range_out_gives_it_0():
    prior = scenario("{model: binomial, prior: {pdf: x < 0.5}}").prior
    assert [as_text(prior.prob(*ends)) for ends in ((0.5, 1), (0, 0.5), (0.7, 0.8))] == ["0", "1", "0"]


def test_each_curve_of_an_overlay_is_marked_by_name(course):
    points, shaded = course.slides(
        "{{ plot([Binomial(10, 0.5), Binomial(10, 0.9)], at=7) }}\n---\n{{ plot([Beta(2, 2), Beta(2, 1)], labels=['a', 'b'], shade=(0, 0.5), mean=true) }}"
    )
    assert "Binomial(10, 0.5) P(7) = 0.117 Binomial(10, 0.9) P(7) = 0.0574" in " ".join(
        map(words, points.select("text"))
    )
    assert "Binomial(10, 0.9): At 7 it is 0.0574." in points.svg["aria-label"]
    assert "a mean 0.5 50% shaded b mean 0.667 25% shaded" in " ".join(map(words, shaded.select("text")))


@pytest.mark.parametrize(
    "call",
    ["calls.likelihood", "calls, prior=false, posterior=false", "[calls.likelihood, calls.likelihood]"],
)
def test_a_likelihood_is_never_called_a_density(course, call):
    svg = course.slide(CALLS + f"{{{{ plot({call}) }}}}").svg
    assert "scaled likelihood" in map(words, svg.select("text")) and "peaking at 2.75" in svg["aria-label"]
    assert "Gamma" not in str(svg) and "density" not in str(svg)
