"""Test statistics, and where the real data's lies among those of replicated data."""

import math
from collections.abc import Callable
from typing import NamedTuple

from slidegen.bayes.data import Data
from slidegen.bayes.replicas import OfOneUnknown, Replicas
from slidegen.support.diagnostics import Problem, unknown
from slidegen.support.lazy import Array, np
from slidegen.support.printing import as_text


class Statistic(NamedTuple):
    words: str
    of_rows: Callable[[Array], Array]
    of_sum: Callable[[Array, int], Array] | None = None  # for n values that are each 0 or 1
    fewest: int = 1  # observations


def _standardised(third: Array, second: Array) -> Array:
    """Values that are all the same have no skew."""
    return third / np.maximum(second, 1e-200) ** 1.5


def _skewness(y: Array) -> Array:
    off = y - y[:, :1]  # which is exactly 0 if all are the same
    off = off - off.mean(axis=1, keepdims=True)
    return _standardised((off * off * off).mean(axis=1), (off * off).mean(axis=1))


def _variance(k: Array, n: int) -> Array:
    return k * (n - k) / (n * (n - 1))


STATISTICS = {
    "mean": Statistic("mean", lambda y: y.mean(axis=1), lambda k, n: k / n),
    "sum": Statistic("sum", lambda y: y.sum(axis=1), lambda k, n: k),
    "sd": Statistic("sd", lambda y: y.std(axis=1, ddof=1), lambda k, n: _variance(k, n) ** 0.5, 2),
    "var": Statistic("variance", lambda y: y.var(axis=1, ddof=1), _variance, 2),
    "min": Statistic("minimum", lambda y: y.min(axis=1), lambda k, n: 1.0 * (k == n)),
    "max": Statistic("maximum", lambda y: y.max(axis=1), lambda k, n: 1.0 * (k > 0)),
    "median": Statistic("median", lambda y: np.median(y, axis=1), lambda k, n: (np.sign(2 * k - n) + 1) / 2),
    "range": Statistic("range", lambda y: np.ptp(y, axis=1), lambda k, n: 1.0 * (k % n > 0), 2),
    "zeros": Statistic("number of zeros", lambda y: (y == 0).sum(axis=1), lambda k, n: n - k),
    "proportion of zeros": Statistic(
        "proportion of zeros", lambda y: (y == 0).mean(axis=1), lambda k, n: (n - k) / n
    ),
    "switches": Statistic("number of switches", lambda y: (y[:, 1:] != y[:, :-1]).sum(axis=1), fewest=2),
    "skewness": Statistic(
        "skewness", _skewness, lambda k, n: _standardised(k * (n - k) * (n - 2 * k), k * (n - k)), 3
    ),
}
_SPELLINGS = {own.words: name for name, own in STATISTICS.items()} | {"skew": "skewness", "total": "sum"}


def statistic_for(data: Data, name: str) -> Statistic:
    """Of named results, one's name stands for how often it comes."""
    if name in data.results:
        return Statistic(f"number of “{name}”", lambda y: (y == data.results.index(name)).sum(axis=1))
    name = name.replace("_", " ")
    name = _SPELLINGS.get(name, name)
    if name not in (known := [*data.results, "switches"] if data.results else list(STATISTICS)):
        raise Problem(unknown("statistic of named results" if data.results else "statistic", name, known))
    if name == "switches" and not (data.yes_or_no or data.results):
        raise Problem("switches are counted in a list of 0s and 1s, and these data are not one")
    if "zeros" in name and not data.counts:
        raise Problem("this model is of measurements, so it never gives a 0; zeros is for counts")
    if data.listed is None and not _follows_from_sum(data, STATISTICS[name]):
        raise Problem(
            f"the scenario gives only a summary, which does not tell the {STATISTICS[name].words}; "
            'list the data, or use stat="mean"'
        )
    return STATISTICS[name]


def _follows_from_sum(data: Data, statistic: Statistic) -> bool:
    return statistic.words in ("mean", "sum") or (data.yes_or_no and statistic.of_sum is not None)


def compared(replicas: Replicas, statistic: Statistic) -> tuple[float, Array]:
    """The real data's, and each replicate's. One that differs from the real only by rounding is a tie."""
    data = replicas.data
    if statistic.of_sum and _follows_from_sum(data, statistic):
        count = 20_000 if isinstance(replicas, OfOneUnknown) else replicas.affordable
        own, found = (statistic.of_sum(sums, data.n) for sums in (np.float64(data.sum), replicas.sums(count)))
    else:
        found = np.concatenate([statistic.of_rows(batch) for batch in replicas.batches(replicas.affordable)])
        own = statistic.of_rows(np.asarray(data.observed, dtype=float)[None])[0]
    is_tie = np.isclose(found, own, rtol=1e-13, atol=1e-12) if data.counts or data.results else False
    return float(own), np.where(is_tie, float(own), found)


def chance_in_words(hits: int, count: int) -> str:
    """As in "= 0.31" or "< 0.001": no finer than the simulation can tell, and never 0 or 1."""
    rarer = min(hits, count - hits)
    error = math.sqrt(rarer * (count - rarer) / count) / count
    if rarer >= 5 and 0 < (share := round(hits / count, -math.ceil(math.log10(error)))) < 1:
        return f"= {as_text(share, 6)}"
    bound = (rarer + 2 * math.sqrt(rarer) + 3) / count  # which for none at all is the rule of three
    places = -math.floor(math.log10(bound))
    bound = math.ceil(bound * 10**places) / 10**places
    return f"< {as_text(bound)}" if rarer == hits else f"> {as_text(1 - bound, places)}"
