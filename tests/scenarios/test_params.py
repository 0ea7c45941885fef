import pytest
from helpers import words

HEADER = "---\nparams: {c: 0.25, k: 3, m: -1, csv: 2}\nscenarios:\n  s: %s\n---\n"
TABLE = "likelihood: {a: {x: 0.5, z: 0.5}, b: {x: params.c, z: 0.75}}, data: x"


@pytest.mark.parametrize(
    ("scenario", "asked", "expected"),
    [
        (f"{{model: events, prior: {{a: params.c, b: 0.75}}, {TABLE}}}", "s.posterior.prob('a')", 0.4),
        ("{model: poisson, prior: {shape: params.k, rate: 1}, data: [params.k]}", "s.posterior.mean", 3),
        ("{model: binomial, prior: Beta(params.k, 1), data: {y: 1, n: params.k}}", "s.posterior.mean", 4 / 7),
        ("{model: binomial, prior: {pdf: 'x^(params.m^2)'}}", "s.prior.mean", 2 / 3),
        ("{model: poisson, prior: {shape: 1, rate: 1}, data: {file: params.csv}}", "s.posterior.mean", 4),
        ("{model: 'y ~ Normal(a, s); a ~ Flat()', data: {y: [1], s: params.k}}", "s.posterior.a.sd", 3),
    ],
)
def test_a_param_stands_for_a_number_in_any_scenario(course, scenario, asked, expected):
    course.write("params.csv", "y\n7\n")
    slide = course.slide(HEADER % scenario + f"{{{{ {asked} }}}}")
    assert float(words(slide)) == pytest.approx(expected, abs=0.001)


def test_a_param_that_is_not_there_is_refused_at_its_line(course):
    error = course.error(HEADER % f"{{model: events, prior: {{a: params.d, b: 0.75}}, {TABLE}}}" + "text")
    assert "a.md:4" in error and "params.d" in error
