"""The samplers, against theory."""

import json
import math
import shutil
from collections import OrderedDict

import numpy as np
import pytest
from helpers import CALLS, contents, scenario, words
from scipy import stats

from slidegen.bayes import solved
from slidegen.bayes.families.named import DISTRIBUTIONS
from slidegen.bayes.simulation import samplers
from slidegen.bayes.simulation.draws import unknowns_of
from slidegen.library.sampling import draws, gibbs, hmc, metropolis
from slidegen.support.printing import as_text

Normal, Beta, Gamma, Poisson = (DISTRIBUTIONS[name] for name in ("Normal", "Beta", "Gamma", "Poisson"))
Y = [1.64, 1.7, 1.72, 1.74, 1.82, 1.82, 1.82, 1.9, 2.08]


def written(model, **data):
    return scenario(json.dumps({"model": model, "data": data}))


def lag_1(values):
    return np.corrcoef(values[1:], values[:-1])[0, 1]


def assert_samples(found, truth):
    """Within 4 standard errors, which batch means give independently of the product's own."""
    for statistic, expected in (
        (lambda x: x, truth.mean()),
        (lambda x: (x - truth.mean()) ** 2, truth.var()),
        (lambda x: x < truth.ppf(0.2), truth.cdf(truth.ppf(0.2) - 1e-9)),
    ):
        batches = statistic(np.array(found.values)).reshape(20, -1).mean(axis=1)
        assert abs(batches.mean() - expected) < 4 * batches.std(ddof=1) / 20**0.5


@pytest.mark.parametrize("step", [0.5, 2, 10])
def test_metropolis_accepts_as_theory_says(step):
    """On a Normal that is 2/π · arctan(2/step), which for a step of 2 is a half."""
    chain = metropolis(Normal(0, 1), step, 10_000, chains=4)
    assert chain.acceptance == pytest.approx(2 / math.pi * math.atan(2 / step), abs=0.01)


@pytest.mark.parametrize("r", [0, 0.8, -0.95])
def test_gibbs_has_autocorrelation_r_squared(r):
    chain = gibbs(written(f"x ~ Normal(0, 1); y ~ Normal({r} * x, {(1 - r * r) ** 0.5})"), 2000, chains=6)
    assert np.mean([lag_1(row) for row in chain.x.kept()]) == pytest.approx(
        r * r, abs=0.03 * (1 - r**4) + 0.005
    )
    assert_samples(chain.y, stats.norm())
    assert chain.acceptance == 1 and chain.ess == pytest.approx(12_000 * (1 - r * r) / (1 + r * r), rel=0.3)


@pytest.mark.parametrize("sampler", [draws, metropolis, hmc])
@pytest.mark.parametrize(
    ("target", "truth"),
    [
        (Normal(3e4, 50), stats.norm(3e4, 50)),
        (Gamma(1, 4), stats.gamma(1, scale=0.25)),
        (Beta(0.7, 3), stats.beta(0.7, 3)),
    ],
    ids=["far", "positive", "a share"],
)
def test_moments_of_one_unknown(sampler, target, truth):
    options = {
        draws: {"n": 20_000},
        metropolis: {"chains": 4},
        hmc: {"n": 500, "chains": 8, "step": 0.25, "leaps": 6},
    }
    assert_samples(sampler(target, **options[sampler]), truth)


@pytest.mark.parametrize("sampler", [draws, metropolis, gibbs, hmc])
def test_moments_of_a_mean_and_a_precision(sampler):
    found = written("y ~ Normal(mu, precision = p); mu ~ Flat(); p ~ Gamma(2, 0.02); v = 1 / p", y=Y)
    options = {
        draws: {"n": 8000},
        metropolis: {"chains": 4},
        gibbs: {"chains": 4},
        hmc: {"n": 500, "chains": 8, "step": 0.25, "leaps": 6},
    }
    chain, rate = sampler(found, **options[sampler]), 0.02 + 4.5 * np.var(Y)
    assert_samples(chain.p, stats.gamma(6, scale=1 / rate))
    assert_samples(chain.mu, stats.t(12, np.mean(Y), (rate / 6 / 9) ** 0.5))
    assert chain.v.values == pytest.approx(1 / np.array(chain.p.values)) and chain.rhat < 1.02


@pytest.mark.parametrize("sampler", [draws, gibbs])
def test_groups(sampler):
    found = written("y ~ Poisson(r[g]); r[g] ~ Gamma(2, b); b ~ Gamma(3, 2)", g=list("ABCD"), y=[0, 3, 9, 4])
    chain = sampler(found, **({"n": 4000} if sampler is draws else {"n": 500, "chains": 8}))
    assert list(unknowns_of(chain)) == ["b", "r[A]", "r[B]", "r[C]", "r[D]"]
    for drawn in (chain.b, chain.r["A"], chain.r["C"] - chain.r["B"]):
        assert abs(drawn.mean - drawn.exact.mean) < 4 * drawn.mcse and drawn.sd == pytest.approx(
            drawn.exact.sd, rel=0.08
        )


def test_gibbs_finds_its_way_from_afar():
    found = written("y ~ Normal(mu, s); mu ~ Flat(); s ~ HalfCauchy(1)", y=Y)
    chain = gibbs(found, 50, start={"mu": 500, "s": 0.001}, warmup=20)
    assert chain.mu.median == pytest.approx(1.8, abs=0.05) and chain.mu.whole().shape == (1, 70)


def test_hmc_follows_an_orbit():
    """On a Normal the puck goes round a circle, and a quarter of a turn forgets where it began."""
    chain = hmc(Normal(0, 1), 0.1, 16, 1000)
    assert chain.acceptance > 0.99 and abs(lag_1(chain.values)) < 0.3
    assert lag_1(hmc(Normal(0, 1), 0.1, 31, 200).values) < -0.8
    assert hmc(Normal(0, 1), 2.6, 20, 100).acceptance == 0


def test_draws_of_counts_and_their_arithmetic():
    counts = draws(Poisson(3), 20_000)
    assert_samples(counts, stats.poisson(3))
    assert counts.pmf(2) == pytest.approx(stats.poisson.pmf(2, 3), abs=0.01)
    assert counts.interval(0.8) == stats.poisson(3).interval(0.8)
    gap = draws(Normal(1, 3), 20_000) - draws(Normal(0, 4), 20_000)
    assert_samples(gap, stats.norm(1, 5))
    assert gap.exact.sd == pytest.approx(5) and (counts - counts).sd == 0
    assert gap.hdi(0.9) == pytest.approx(stats.norm(1, 5).interval(0.9), abs=0.4)
    assert gap.pdf(1) == pytest.approx(0.08, rel=0.05)


def test_an_estimate_prints_as_far_as_its_error():
    few, many = (draws(Normal(100.25, 15), n) for n in (100, 1_000_000))
    assert [len(as_text(item.reported("mean"), 9).partition(".")[2]) for item in (few, many)] == [0, 2]
    assert few.mcse == pytest.approx(1.5, rel=0.2) and as_text(few.prob(200)) == "< 10⁻²"
    assert few.values == many.values[:100] != draws(Normal(100.25, 15), 100, seed=2).values


def test_chains_that_have_not_met_are_told():
    apart, stuck = (
        metropolis(Normal(0, 1), 0.01, 500, start=[-2, 2]),
        metropolis(Normal(0, 1), 1e9, 50, chains=2),
    )
    assert (
        apart.rhat > 1.5 and apart.ess < 10 and (stuck.acceptance, stuck.ess, stuck.rhat) == (0, 2, math.inf)
    )


def test_equal_bytes_and_no_slide_changes_another(course):
    line = "{{ metropolis(calls, n=99).values[-1] | num(12) }} {{ draws(calls.predictive, 5).values }}"
    alone = words(course.slide(CALLS + line))
    before = contents(course.site)
    shutil.rmtree(course.path / "build")
    course.spawn("build")
    assert contents(course.site) == before
    assert (
        words(
            course.slides(
                CALLS + "{{ metropolis(calls, n=9).mean }} {{ draws(calls, 9).mean }}\n---\n" + line
            )[1]
        )
        == alone
    )


def test_a_chain_is_cached_by_content(course, monkeypatch):
    course.slide(CALLS + "{{ metropolis(calls, 1).mean }}")
    monkeypatch.setattr(samplers, "metropolis", lambda *_: pytest.fail("it ran again"))
    monkeypatch.setattr(solved, "_solutions", OrderedDict())
    assert 0.5 < float(words(course.slide(CALLS + "{{ metropolis(calls, 1).sd }}"))) < 0.7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("metropolis(calls.predictive)", "discrete; use draws()"),
        ("gibbs(calls)", "only one"),
        ("hmc(Beta(0, 0))", "improper"),
        ("draws(3)", "takes a scenario or a distribution"),
        ("metropolis(calls, start=-1).mean", "density is 0"),
        ("metropolis(calls, step=0)", "above 0"),
        ("metropolis(calls, start=[1, 2], chains=3)", "2 starts for 3 chains"),
        ("metropolis(calls, n=900000)", "at most 400000"),
        ("metropolis(calls, chains=9)", "from 0 to 8"),
        ("draws(calls, 0)", "at least 1"),
        ("draws(calls).acceptance", "no acceptance"),
        ("draws(calls, 9) - draws(calls, 8, seed=2)", "as many of each"),
        ("draws(Normal(0, 1)) - draws(Normal(0, 1))", "another seed"),
        ("draws(calls) - calls.prior", "take draws()"),
    ],
)
def test_a_bad_call(course, text, message):
    error = course.error(CALLS + f"{{{{ {text} }}}}")
    assert "a.md:8:" in error and message in error
