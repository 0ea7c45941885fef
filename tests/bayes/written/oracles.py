"""Models with posteriors found another way: in closed form, or on a dense grid in the unknowns' own units.

Each case is a function that gives the model, its data, and for some expressions the true distribution.
"""

from typing import NamedTuple

import numpy as np
from scipy import special, stats

CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


def rng():
    return np.random.default_rng(7)


class OnGrid(NamedTuple):
    x: np.ndarray
    masses: np.ndarray

    def mean(self):
        return self.masses @ self.x

    def std(self):
        return np.sqrt(self.masses @ (self.x - self.mean()) ** 2)

    def ppf(self, p):
        return np.interp(p, np.cumsum(self.masses) - self.masses / 2, self.x)


def axes(*ranges, count):
    """Midpoints, as an open mesh."""
    return np.ix_(*(low + (high - low) * (np.arange(count) + 0.5) / count for low, high in ranges))


def margins(log, *mesh):
    masses = special.softmax(log)
    others = (tuple(other for other in range(log.ndim) if other != axis) for axis in range(log.ndim))
    return [OnGrid(x.ravel(), masses.sum(axis=rest)) for x, rest in zip(mesh, others, strict=True)]


def linear(columns, y):
    """Flat priors on the coefficients and on log sigma give Student t's."""
    x = np.column_stack([np.ones(len(y)), *columns.values()])
    q, r = np.linalg.qr(x)
    best, df = np.linalg.solve(r, q.T @ y), len(y) - x.shape[1]
    variance = ((y - x @ best) ** 2).sum() / df
    errors = np.sqrt(variance * (np.linalg.inv(r) ** 2).sum(axis=1))
    terms = "".join(f" + b{index} * {name}" for index, name in enumerate(columns, start=1))
    priors = "".join(f"b{index} ~ Flat()\n" for index in range(x.shape[1]))
    truths = {f"b{index}": stats.t(df, best[index], errors[index]) for index in range(x.shape[1])}
    if df > 8:
        truths["v"] = stats.invgamma(df / 2, scale=df * variance / 2)
    model = f"y ~ Normal(b0{terms}, exp(s))\n{priors}s ~ Flat()\nv = exp(2 * s)"
    return model, {**columns, "y": y}, truths


@case
def raw_years_and_dollars():
    year = np.arange(1990, 2021.0)
    return linear({"year": year}, 30000 + 900 * (year - 1990) + rng().normal(0, 2500, 31))


@case
def raw_years_squared():
    year = np.arange(1990, 2021.0)
    return linear({"year": year, "square": year**2}, 5e4 + 9 * (year - 2000) ** 2 + rng().normal(0, 900, 31))


@case
def tiny_units():
    x = rng().uniform(1e6, 2e6, 20)
    return linear({"x": x}, 1e-9 * (x / 1e6 + np.random.default_rng(1).normal(0, 0.1, 20)))


@case
def far_from_0():
    return linear({}, 299792458 + rng().normal(0, 0.02, 12))


@case
def few_rows():
    return linear({"x": np.arange(7.0)}, rng().normal(0, 1, 7))


@case
def twelve_unknowns():
    x = rng().normal(0, 1, (10, 40)) * 10.0 ** np.arange(-3, 7)[:, None]
    x[1] += 50 * x[0]
    return linear(
        {f"x{index}": row for index, row in enumerate(x)}, 4e4 + x[3] * 1e3 + rng().gamma(2, 900, 40)
    )


@case
def five_unknowns_and_few_rows():
    x = rng().normal(0, 1, (3, 11))
    return linear({f"x{index}": row for index, row in enumerate(x)}, x[0] + rng().gamma(2, 1, 11))


@case
def logistic_in_raw_years():
    year = np.arange(1980, 2020.0)
    y = rng().random(40) < special.expit((year - 2003) / 8)
    a, b = axes((-7, 5), (-0.15, 1.3), count=1200)
    log = sum(
        special.log_expit((2 * won - 1) * (a + b * (at - 2000))) for at, won in zip(year, y, strict=True)
    )
    model = "y ~ Bernoulli(inv_logit(a + b * year))\na ~ Flat()\nb ~ Flat()\nc = a + 2000 * b"
    return model, {"year": year, "y": y * 1.0}, dict(zip("cb", margins(log, a, b), strict=True))


@case
def poisson_regression_with_large_counts():
    x = np.linspace(0, 50, 15)
    y = rng().poisson(2e4 * np.exp(0.02 * x))
    a, b = axes((9.88, 9.93), (0.0193, 0.0207), count=600)
    log = sum(stats.poisson.logpmf(count, np.exp(a + b * at)) for at, count in zip(x, y, strict=True))
    log += stats.norm.logpdf(a, 0, 10) + stats.norm.logpdf(b)
    model = "y ~ Poisson(exp(a + b * x))\na ~ Normal(0, 10)\nb ~ Normal(0, 1)"
    return model, {"x": x, "y": y}, dict(zip("ab", margins(log, a, b), strict=True))


@case
def two_narrow_modes():
    (m,) = axes((-4, 4), count=400_000)
    log = stats.norm.logpdf(9, m**2, 0.05) + stats.norm.logpdf(m, 0.5, 2)
    return "y ~ Normal(m^2, 0.05)\nm ~ Normal(0.5, 2)", {"y": [9]}, {"m": margins(log, m)[0]}


@case
def two_modes_of_two_unknowns():
    y = np.array([-10.2, -9.7, -10.0, 11.8, 12.1, 12.4])
    m, s = axes((-60, 60), (-4, 3), count=2400)
    log = sum(stats.cauchy.logpdf(value, m, np.exp(s)) for value in y) + stats.norm.logpdf(s, -1, 0.5)
    model = "y ~ Cauchy(m, exp(s))\nm ~ Flat()\ns ~ Normal(-1, 0.5)"
    return model, {"y": y}, dict(zip("ms", margins(log, m, s), strict=True))


@case
def prior_against_data():
    """One mode believes the prior and blames the noise. The other believes the data."""
    y = 50 + rng().normal(0, 1, 10)
    m, s = axes((-45, 65), (-2, 6.5), count=2400)
    log = sum(stats.norm.logpdf(value, m, np.exp(s)) for value in y) + stats.norm.logpdf(m, 0, 5.8)
    return "y ~ Normal(m, exp(s))\nm ~ Normal(0, 5.8)\ns ~ Flat()", {"y": y}, {"m": margins(log, m, s)[0]}


@case
def a_product_of_unknowns():
    a, b = axes((-6, 6), (-6, 6), count=1500)
    log = stats.norm.logpdf(2, a * b, 0.5) + stats.norm.logpdf(a, 0.3) + stats.norm.logpdf(b)
    model = "y ~ Normal(a * b, 0.5)\na ~ Normal(0.3, 1)\nb ~ Normal(0, 1)"
    return model, {"y": [2]}, dict(zip("ab", margins(log, a, b), strict=True))


@case
def a_frequency():
    x = np.arange(1, 7.0)
    y = np.sin(2.2 * x) + rng().normal(0, 0.5, 6)
    (w,) = axes((0, 12), count=200_000)
    log = sum(stats.norm.logpdf(value, np.sin(w * at), 0.5) for at, value in zip(x, y, strict=True))
    return "y ~ Normal(sin(w * x), 0.5)\nw ~ Uniform(0, 12)", {"x": x, "y": y}, {"w": margins(log, w)[0]}


@case
def a_growth_curve():
    x = np.arange(1, 13.0)
    y = 200 * x / (3 + x) + rng().normal(0, 10, 12)
    top, k, s = axes((130, 330), (0.3, 10), (2, 30), count=210)
    log = sum(stats.norm.logpdf(value, top * at / (k + at), s) for at, value in zip(x, y, strict=True))
    log += stats.norm.logpdf(top, 200, 100) + stats.expon.logpdf(k, 0, 5) + stats.halfnorm.logpdf(s, 0, 10)
    model = (
        "y ~ Normal(top * x / (k + x), s)\ntop ~ Normal(200, 100)\nk ~ Exponential(0.2)\ns ~ HalfNormal(10)"
    )
    return model, {"x": x, "y": y}, dict(zip(("top", "k", "s"), margins(log, top, k, s), strict=True))


@case
def the_lasso():
    x = rng().normal(0, 1, 10)
    y = 0.2 * x + np.random.default_rng(2).normal(0, 1, 10)
    a, b = axes((-2.5, 2.5), (-2.5, 2.5), count=1200)
    log = (
        sum(stats.norm.logpdf(value, a + b * at) for at, value in zip(x, y, strict=True))
        - 3 * abs(a)
        - 3 * abs(b)
    )
    model = "y ~ Normal(a + b * x, 1)\na ~ Laplace(0, 1/3)\nb ~ Laplace(0, 1/3)"
    return model, {"x": x, "y": y}, dict(zip("ab", margins(log, a, b), strict=True))


@case
def serial_numbers():
    return (
        "y ~ Uniform(0, top)\ntop ~ Flat(0, inf)",
        {"y": [19, 40, 42, 60, 3, 55]},
        {"top": stats.pareto(5, scale=60)},
    )


@case
def a_vague_gamma_and_no_events():
    return "y ~ Poisson(r)\nr ~ Gamma(0.5, 0.001)", {"y": [0, 0, 0]}, {"r": stats.gamma(0.5, scale=1 / 3.001)}


@case
def a_prior_of_the_bugs_kind():
    y = rng().normal(100, 15, 14)
    model = "y ~ Normal(m, precision = p)\nm ~ Flat()\np ~ Gamma(0.001, 0.001)"
    return model, {"y": y}, {"p": stats.gamma(6.501, scale=1 / (0.001 + 7 * y.var()))}


@case
def a_change_point():
    x = np.arange(20.0)
    y = rng().poisson(np.where(x < 8, 5, 2.5))
    (k,) = axes((0, 19), count=19_000)
    log = sum(stats.poisson.logpmf(count, np.where(at < k, 5, 2.5)) for at, count in zip(x, y, strict=True))
    return (
        "y ~ Poisson(ifelse(x < k, 5, 2.5))\nk ~ Uniform(0, 19)",
        {"x": x, "y": y},
        {"k": margins(log, k)[0]},
    )


def in_groups(shared, log_prior, theta, log_own, log_likelihoods):
    """The shared unknowns, and the first group's, with every integral a plain sum."""
    own = np.exp(log_own)
    areas = [own @ np.exp(log - log.max()) for log in log_likelihoods]
    log = log_prior + sum(map(np.log, areas))
    first = np.tensordot(special.softmax(log) / areas[0], own, log.ndim) * np.exp(log_likelihoods[0])
    return [*margins(log, *shared), OnGrid(theta, first / first.sum())]


@case
def a_logistic_hierarchy():
    n, y = [20, 5, 400, 31, 12, 1, 50, 18, 9, 60], [0, 5, 130, 9, 2, 1, 11, 10, 0, 25]
    (mu, tau), theta = axes((-5, 3.5), (0, 6), count=150), np.linspace(-25, 20, 1800)
    own = stats.norm.logpdf(theta, mu[..., None], tau[..., None])
    likelihoods = [stats.binom.logpmf(*pair, special.expit(theta)) for pair in zip(y, n, strict=True)]
    truths = in_groups(
        (mu, tau), stats.norm.logpdf(mu, 0, 2) + stats.halfnorm.logpdf(tau), theta, own, likelihoods
    )
    model = "y ~ Binomial(n, inv_logit(a[g]))\na[g] ~ Normal(mu, tau)\nmu ~ Normal(0, 2)\ntau ~ HalfNormal(1)"
    return model, {"g": range(1, 11), "n": n, "y": y}, dict(zip(("mu", "tau", "a[1]"), truths, strict=True))


@case
def heavy_tails_and_an_outlying_group():
    y = [30, 0.5, -1, 1.2, 0.1, -0.4, 0.8, 2]
    (mu, tau), theta = axes((-4, 5), (0.02, 6), count=150), np.linspace(-12, 60, 3600)
    own = stats.t.logpdf(theta, 3, mu[..., None], tau[..., None])
    likelihoods = [stats.norm.logpdf(value, theta, se) for value, se in zip(y, [6] + [1] * 7, strict=True)]
    truths = in_groups((mu, tau), 0 * mu + stats.gamma.logpdf(tau, 4, 0, 0.25), theta, own, likelihoods)
    model = "y ~ Normal(a[g], se)\na[g] ~ StudentT(3, mu, tau)\nmu ~ Flat()\ntau ~ Gamma(4, 4)"
    return (
        model,
        {"g": range(8), "se": [6] + [1] * 7, "y": y},
        dict(zip(("mu", "tau", "a[0]"), truths, strict=True)),
    )


@case
def a_beta_hierarchy():
    n = rng().integers(10, 50, 30)
    y = rng().binomial(n, rng().beta(2, 12, 30))
    m, k = axes((0.02, 0.4), (0, 7), count=400)
    a, b = m * np.exp(k), (1 - m) * np.exp(k)
    log = sum(stats.betabinom.logpmf(won, size, a, b) for won, size in zip(y, n, strict=True))
    log += stats.norm.logpdf(k, 2, 1)
    model = (
        "y ~ Binomial(n, p[g])\np[g] ~ Beta(m * exp(k), (1 - m) * exp(k))\nm ~ Beta(1, 1)\nk ~ Normal(2, 1)"
    )
    return model, {"g": range(30), "n": n, "y": y}, dict(zip("mk", margins(log, m, k), strict=True))


def normal_groups(count, each, tau, ranges, model=None):
    """With the groups' means integrated out on paper."""
    y = 5e4 + rng().normal(0, tau, (count, 1)) + np.random.default_rng(3).normal(0, 1000, (count, each))
    mu, spread, sigma = axes(*ranges, count=150)
    means, width = y.mean(axis=1), spread**2 + sigma**2 / each
    log = -count * (np.log(width) + (means.var() + (means.mean() - mu) ** 2) / width) / 2
    log = log - count * (each - 1) * np.log(sigma) - y.size * y.var(axis=1).mean() / (2 * sigma**2)
    model = model or "y ~ Normal(a[g], sigma)\na[g] ~ Normal(mu, tau)"
    priors = "\nmu ~ Flat()\ntau ~ Flat(0, inf)\nsigma ~ Flat(0, inf)"
    data = {"g": np.repeat(range(count), each), "y": y.ravel()}
    return (
        model + priors,
        data,
        dict(zip(("mu", "tau", "sigma"), margins(log, mu, spread, sigma), strict=True)),
    )


@case
def three_shared_unknowns():
    return normal_groups(15, 4, 800, [(48300, 51500), (0, 2600), (600, 1900)])


@case
def groups_that_do_not_differ():
    return normal_groups(30, 5, 0, [(49400, 50600), (0, 900), (750, 1450)])


@case
def groups_far_sharper_than_their_prior():
    return normal_groups(40, 3, 1e6, [(-1.3e6, 7e5), (4.5e5, 1.7e6), (700, 1700)])


@case
def not_centred():
    model = "y ~ Normal(a[g], sigma)\na[g] = mu + tau * z[g]\nz[g] ~ Normal(0, 1)"
    return normal_groups(15, 4, 800, [(48300, 51500), (0, 2600), (600, 1900)], model)


@case
def groups_with_nothing_shared():
    data = {"g": list("ABCDE"), "y": [0, 3, 9, 20, 20]}
    return (
        "y ~ Binomial(20, p[g])\np[g] ~ Beta(0.5, 0.5)",
        data,
        {"p['A']": stats.beta(0.5, 20.5), "p['C']": stats.beta(9.5, 11.5)},
    )


@case
def two_unknowns_a_group():
    x, y = np.tile(np.arange(6.0), 3), rng().normal(0, 1, 18)
    best = np.polyfit(x[:6], y[:6], 1)[0]
    model = "y ~ Normal(a[g] + b[g] * x, 1)\na[g] ~ Flat()\nb[g] ~ Flat()"
    return model, {"g": np.repeat(list("ABC"), 6), "x": x, "y": y}, {"b['A']": stats.norm(best, 17.5**-0.5)}
