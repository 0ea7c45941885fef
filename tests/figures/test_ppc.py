import math
import re
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from helpers import CALLS, scenario
from scipy import integrate, stats

from slidegen.bayes.checking import STATISTICS, chance_in_words
from slidegen.figures.kinds.ppc import ppc
from slidegen.figures.marks import Bars, Intervals
from slidegen.support.diagnostics import Problem
from slidegen.support.theme import Theme

COUNTS = "{model: gamma-poisson, prior: {shape: 12, rate: 4}, data: [6, 2, 2, 1]}"
WRITTEN_COUNTS = r'{model: "y ~ Poisson(r)\nr ~ Gamma(12, 4)", data: {y: [6, 2, 2, 1]}}'
EVENTS = "{model: events, prior: {a: 1, b: 3}, likelihood: {a: {x: 0.8, z: 0.2}, b: {x: 0.1, z: 0.9}}, data: [x, x, z]}"


def over(belief, chance):
    return integrate.quad(lambda x: belief.pdf(x) * chance(x), *belief.ppf([1e-9, 1 - 1e-9]))[0]


def gamma(shape, rate):
    return stats.gamma(shape, scale=1 / rate)


MAX_OF_COUNTS = over(gamma(23, 8), lambda x: 1 - stats.poisson.cdf(5, x) ** 4)
TAILS = [
    (COUNTS, "max", False, MAX_OF_COUNTS),
    (WRITTEN_COUNTS, "max", False, MAX_OF_COUNTS),
    (COUNTS, "mean", True, stats.nbinom(12, 0.5).sf(10)),
    (WRITTEN_COUNTS, "mean", True, stats.nbinom(12, 0.5).sf(10)),
    (
        "{model: gamma-poisson, prior: {shape: 3, rate: 5}, data: {values: [3, 0], exposure: [2, 0.5]}}",
        "zeros",
        False,
        over(gamma(6, 7.5), lambda x: 1 - (1 - math.exp(-2 * x)) * (1 - math.exp(-x / 2))),
    ),
    ("{model: binomial, prior: flat, data: {y: 3, n: 10}}", None, False, stats.betabinom(10, 4, 8).sf(2)),
    (
        "{model: binomial, prior: {values: [0.2, 0.5]}, data: [1, 0, 1]}",
        "switches",
        True,
        (0.2 * 0.8 + 0.5 * 0.5) / 2,
    ),
    (
        "{model: normal, prior: flat, data: {values: [1, 2, 6], sigma: 2}}",
        "var",
        False,
        stats.chi2(2).sf(2 * 7 / 4),
    ),
    (
        '{model: exponential, prior: {pdf: "exp(-x)", support: [0, inf]}, data: [0.5, 2]}',
        "min",
        False,
        (3.5 / 4.5) ** 3,
    ),
    (
        "{model: geometric, prior: flat, data: [1, 4]}",
        "min",
        False,
        over(stats.beta(3, 6), lambda x: (1 - x) ** 2),
    ),
    (EVENTS, "x", False, (0.128 * stats.binom.sf(1, 3, 0.8) + 0.027 * stats.binom.sf(1, 3, 0.1)) / 0.155),
    (  # each group's mean is Normal(y / 2, 1 / 2), and its replicate has variance 3 / 2
        r'{model: "y ~ Normal(m[g], 1)\nm[g] ~ Normal(0, 1)", data: {g: [1, 2, 3, 4], y: [2, 0, -1, 1]}}',
        "max",
        False,
        1 - stats.norm.cdf(2, np.array([2, 0, -1, 1]) / 2, 1.5**0.5).prod(),
    ),
]


@pytest.mark.parametrize(("yaml", "stat", "prior", "exact"), TAILS)
def test_a_tail_probability_is_the_exact_one_with_its_ties(yaml, stat, prior, exact):
    figure = ppc(3, scenario(yaml), stat, prior=prior)
    assert float(re.search(r"≥ \S+\) = (0\.\d+)", figure.alt)[1]) == pytest.approx(exact, abs=0.025)


@pytest.mark.parametrize("name", [name for name, own in STATISTICS.items() if own.of_sum])
def test_a_statistic_of_0s_and_1s_follows_from_their_sum(name):
    rows, own = np.tril(np.ones((7, 6)), -1), STATISTICS[name]
    assert own.of_sum(rows.sum(axis=1), 6) == pytest.approx(own.of_rows(rows))


def test_skewness_is_the_usual_one():
    rows = np.random.default_rng(1).exponential(size=(3, 9))
    assert STATISTICS["skewness"].of_rows(rows) == pytest.approx(stats.skew(rows, axis=1))


@pytest.mark.parametrize("count", [250, 2500, 20_000])
def test_a_chance_is_never_0_or_1_nor_finer_than_its_error(count):
    for hits in [*range(60), count // 3, *range(count - 60, count + 1)]:
        sign, said = chance_in_words(hits, count).split()
        share, value = hits / count, float(said)
        assert 0 < value < 1
        if sign == "=":
            assert 10.0 ** -(len(said) - 2) >= math.sqrt(share * (1 - share) / count) * 0.999
        else:
            assert share < value if sign == "<" else share > value


def test_counts_stand_under_the_range_of_their_replicates():
    known = scenario("{model: poisson, prior: {values: [2, 2.0001]}, data: %s}" % ([0, 1, 1, 2, 5] * 20))
    marks = ppc(3, known).spec.chart(Theme().figure_style).panels[0].marks
    bars, ranges = (next(mark for mark in marks if isinstance(mark, kind)) for kind in (Bars, Intervals))
    assert bars.y[:6] == [20, 40, 20, 0, 0, 20]
    for ends, share in ((ranges.y, 0.05), (ranges.y_end, 0.95)):
        assert ends == pytest.approx(stats.binom.ppf(share, 100, stats.poisson.pmf(ranges.x, 2)), abs=2)


def test_only_the_seed_changes_the_replicates():
    first, other, again = (ppc(3, scenario(COUNTS), "sd", seed=seed) for seed in (1, 2, 1))
    assert first == again != other


def test_much_data_takes_little_memory_or_is_refused():
    many = scenario(COUNTS.replace("[6, 2, 2, 1]", str([1, 2, 3, 4] * 2500)))
    tracemalloc.start()
    ppc(3, many, "max")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6
    poll = scenario("{model: binomial, prior: flat, data: {y: 1100000, n: 2000000}}")
    assert "≥ 1100000) = 0.5" in ppc(3, poll).alt


@pytest.mark.parametrize(
    ("yaml", "options", "words"),
    [
        (COUNTS, {"stat": "meen"}, "did you mean 'mean'"),
        (COUNTS, {"stat": "switches"}, "0s and 1s"),
        (EVENTS, {"stat": "mean"}, "named results"),
        ("{model: poisson, prior: flat, data: {n: 5, sum: 9}}", {}, "only a summary"),
        ("{model: poisson, prior: flat, data: {n: 5, sum: 9}}", {"stat": "max"}, "the maximum"),
        ("{model: poisson, prior: flat, data: [1]}", {"prior": True}, "improper"),
    ],
)
def test_refusals(yaml, options, words):
    with pytest.raises(Problem, match=words):
        ppc(3, scenario(yaml), **options)


def imported(course):
    script = (
        "import sys, atexit; atexit.register(lambda: print(*sys.modules)); import slidegen.cli as c; c.main()"
    )
    command = [sys.executable, "-c", script, "build", course.path]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_a_named_model_loads_nothing_of_written_ones(course):
    course.write("a.md", CALLS + '{{ ppc(calls) }} {{ ppc(calls, stat="max") }}')
    assert not [name for name in imported(course) if "bayes.written" in name or name == "scipy.stats"]


def test_rounds_from_no_data_build_and_an_edit_to_prose_computes_nothing(course):
    course.write(
        "a.md",
        r"""---
scenarios:
  s:
    model: "y ~ Normal(a[g] + b * x, 1)\na[g] ~ Normal(0, 2)\nb ~ Normal(0, 1)"
    data: {g: [A, B, A], x: [101, 102, 104], y: [1, 3, 2]}
---
prose
{% vary n in [0, 1, 3] %}
{% set t = s.but(n=n) %}
{{ plot_fit(t) }} {{ shrinkage(t) }} {{ ppc(t) }} {{ ppc(t, stat="sd") }}
{% endvary %}
""",
    )
    assert "numpy" in imported(course)
    # The round with no data takes the others' axis.
    assert "105" in course.soup().svg.get_text()
    course.edit("a.md", "prose", "other prose")
    assert not {"numpy", "matplotlib"} & imported(course)
