"""`summary` and `intervals` of draws."""

import re

import numpy as np
import pytest
from helpers import CALLS, scenario, words
from scipy import signal, stats

from slidegen.bayes.simulation.fit import Fit
from slidegen.figures.kinds.forest import intervals
from slidegen.library.sampling import draws, metropolis
from slidegen.library.tables import summary
from slidegen.scenarios.drawsfile.run import Saved

RATE = scenario("{model: gamma-poisson, prior: {shape: 12, rate: 4}, data: [6, 2, 2, 1]}")
NOISE = np.random.default_rng(1).normal(size=(4, 1000))


def fit(columns, **labels):
    chain = np.repeat(range(4), 1000)
    rows = zip(chain, *(values.ravel() for values in columns.values()), strict=True)
    text = "\n".join(",".join(map(str, row)) for row in [["chain", *columns], *rows])
    return Fit(Saved({"fit.csv": text.encode()}), labels, name="fit")


def rows(*args, **options):
    return [[cell.replace("\xa0", " ") for cell in row] for row in summary(3, *args, **options).rows]


def names(*args, **options):
    return [row[0] for row in rows(*args, **options)[1:]]


def test_independent_draws_have_no_diagnostics():
    head, own, exact = rows(draws(RATE, 1000))
    truth = stats.gamma(23, scale=1 / 8)
    assert head == ["λ", "mean", "sd", "95% interval"] and own[0] == "Monte Carlo"
    assert exact == ["exact", "2.88", f"{truth.std():.3f}", "{:.2f} to {:.2f}".format(*truth.interval(0.95))]
    assert len(rows(draws(RATE, 1000), exact=False)) == 2


@pytest.mark.parametrize("r", [0, 0.6])
@pytest.mark.parametrize("sd", [0.0096, 0.94, 0.97, 31])
def test_an_estimate_prints_as_far_as_its_error_allows(r, sd):
    """For this autoregression, the ESS is n (1 - r) / (1 + r)."""
    values = 1234 + sd * signal.lfilter([(1 - r * r) ** 0.5], [1, -r], NOISE)
    _, mean, spread, interval, ess, rhat = rows(fit({"x": values}))[1]
    worth = 4000 * (1 - r) / (1 + r)
    assert int(ess) == pytest.approx(worth, rel=0.25) and float(rhat) < 1.03
    truths = [values.mean(), values.std(), *np.quantile(values, [0.025, 0.975])]
    for text, truth in zip([mean, spread, *interval.split(" to ")], truths, strict=True):
        assert 10.0 ** -len(text.partition(".")[2]) > sd / worth**0.5 / 10
        assert float(text) == pytest.approx(truth, abs=6 * sd / worth**0.5)


def test_chains_that_disagree_and_a_column_that_is_fixed():
    run = fit({"apart": NOISE + np.arange(4)[:, None], "fixed": 0 * NOISE + 0.1, "flag": 1 * (NOISE > 0)})
    _, apart, fixed, flag = rows(run)
    assert float(apart[-1]) > 1.4 and float(apart[-1]) == pytest.approx(run.posterior.rhat, abs=0.005)
    assert fixed == ["fixed", "0.1", "0", "0.1 to 0.1", "–", "–"]
    assert flag[3] == "0 to 1 (holds every draw)"


def test_each_unknown_has_its_exact_values_under_it():
    model = scenario("{model: 'a ~ Normal(3, 2); b ~ Normal(-1, 5)'}")
    chain, other = metropolis(model, n=500), draws(model, 500)
    head, a, exact_a, b, exact_b = rows(chain)
    assert head == ["", "mean", "sd", "95% interval", "ESS", "R-hat"] and (a[0], b[0]) == ("a", "b")
    assert (exact_a[:3], exact_b[:3]) == (["a, exact", "3", "2"], ["b, exact", "−1", "5"])
    assert names([chain, other])[:4] == ["a, Metropolis", "a, Monte Carlo", "a, exact", "b, Metropolis"]
    assert names([chain, model]) == ["a, Metropolis", "a, exact", "b, Metropolis", "b, exact"]
    assert names([chain, model], names="b") == ["Metropolis", "exact"]


def priors(count):
    return "{model: '" + "; ".join(f"v{k}x ~ Normal({k}, {k + 1})" for k in range(count)) + "'}"


def test_many_unknowns_have_the_exact_means_and_sds_beside_them():
    head, *body = rows(draws(scenario(priors(7)), 500))
    assert head == ["", "mean", "exact", "sd", "exact", "95% interval"]
    assert [row[2:5:2] for row in body[1:]] == [[str(k), str(k + 1)] for k in range(1, 7)]


def test_exact_values_fit_on_a_slide(course, chromium):
    tables = [f"summary(chain, names={[f'v{k}x' for k in range(count)]})" for count in (3, 6, 7, 10)]
    slides = "\n---\n".join(f"# Title\n{{{{ {table} }}}}" for table in tables)
    course.write(
        "a.md",
        f"---\nscenarios: {{s: {priors(10)}}}\n---\n{{% set chain = metropolis(s, n=500) %}}\n{slides}",
    )
    assert "shrunk" not in course.run("check").output


def test_runs_are_named_by_what_tells_them_apart():
    runs = [metropolis(RATE, step, 200) for step in (0.5, 5)]
    assert names(runs) == ["step 0.5", "step 5", "exact"]
    assert names(runs, labels=["a", "b"]) == names(dict(zip("ab", runs, strict=True))) == ["a", "b", "exact"]
    assert names([draws(RATE, n) for n in (10, 100)]) == ["10 draws", "100 draws", "exact"]


def test_a_long_table_says_what_it_leaves_out():
    run = fit({f"theta.{k}": NOISE + k for k in range(1, 16)} | {"mu": NOISE, "lp__": NOISE}, mu="centre")
    assert names(run) == ["centre", *(f"θ[{k}]" for k in range(1, 11)), "5 more θ"]
    assert names(run, names=["theta[15]", "lp__"]) == ["θ[15]", "lp"]
    assert names(run.posterior.theta, names=[2, 3]) == ["θ[2]", "θ[3]"]
    assert names(fit({f"v{k}x": NOISE for k in range(14)}))[-2:] == ["v10x", "3 more"]


def test_intervals():
    run = fit({"theta.1": NOISE, "theta.2": 2 * NOISE + 1}, theta="effect")
    theta, spec = run.posterior.theta, intervals(3, run.posterior.theta, level=0.8).spec
    assert spec.xlabel == "effect (θ)" and [row.name for row in spec.subject.rows] == ["1", "2"]
    assert spec.subject.rows[1][1:4] == pytest.approx(np.quantile(2 * NOISE + 1, [0.5, 0.1, 0.9]))
    (row,) = intervals(3, theta[2] - theta[1]).spec.subject.rows
    assert row.name == "θ[2] − θ[1]" and row.centre == pytest.approx(np.median(NOISE) + 1)


def test_on_a_slide(course):
    text = "{% set chain = metropolis(calls, 1, 500) %}{{ summary(chain) }}\n\n{{ intervals(chain) }}"
    assert re.search(r"ESS\s*R-hat", words(course.slide(CALLS + text).table))


def test_a_lecture_without_draws_loads_none_of_their_code(course):
    course.write("a.md", CALLS + "{{ summary(calls) }}\n\n{{ intervals([calls]) }}")
    loaded = course.spawn("build", env={"PYTHONVERBOSE": "1"}).stderr
    assert "import 'slidegen.library.tables'" in loaded
    assert not re.search(r"import 'slidegen\S*\.(simulation|drawsfile|fit|estimates)\b", loaded)
