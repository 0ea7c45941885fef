"""From a stated belief to the one prior that holds it."""

import math
from collections.abc import Mapping

from slidegen.bayes.distribution import number, positive, probability
from slidegen.bayes.families.base import PriorFamily
from slidegen.bayes.numeric.search import boundary, summit
from slidegen.support.diagnostics import Problem
from slidegen.support.memo import remembered
from slidegen.support.printing import as_percent, in_full

Pair = tuple[float, float]
Family = type[PriorFamily]


def _check_inside(family: Family, key: str, value: float) -> None:
    low, high = family.support
    if not low < number(key, value) < high:
        allowed = f"between {low:g} and {high:g}" if math.isfinite(high) else f"above {low:g}"
        raise Problem(f"{key} of a {family.family} must be {allowed}, not {in_full(value)}", key=key)


def from_sd(family: Family, mean: float, sd: float) -> PriorFamily:
    _check_inside(family, "mean", mean)
    return family.from_moments(mean, positive("sd", sd))


def from_range(family: Family, mean: float, between: Pair, mass: float) -> PriorFamily:
    """Where several priors fit, the most concentrated: the others pile up at an end of the support."""
    _check_inside(family, "mean", mean)
    if not between[0] < between[1]:
        raise Problem("between must be [low, high], with low below high", key="between")
    return family.from_moments(mean, _sd_for_range(family, mean, between, probability("mass", mass)))


@remembered
def _sd_for_range(family: Family, mean: float, between: Pair, mass: float) -> float:
    def inside(log_sd: float) -> float:
        return family.from_moments(mean, math.exp(log_sd)).mass(*between)

    gaps = [abs(end - mean) for end in (*between, *family.support) if 0 < abs(end - mean) < math.inf] or [1]
    first = math.log(min(gaps)) - 9
    last = min(math.log(family.widest_sd(mean)) - 1e-7, math.log(max(gaps)) + 12)
    grid = [first + (last - first) * step / 800 for step in range(801)]
    masses = [inside(log_sd) for log_sd in grid]
    # A target just short of a peak or trough is crossed between two grid points.
    for sign in (1, -1):
        best = max(range(1, 800), key=lambda index: sign * masses[index])
        turn = summit(lambda log_sd: sign * inside(log_sd), grid[best - 1], grid[best + 1])  # noqa: B023
        grid[best], masses[best] = turn, inside(turn)
    starts_above = masses[0] > mass
    for index, reached in enumerate(masses):
        if (reached > mass) != starts_above:
            return math.exp(
                boundary(lambda at: (inside(at) > mass) == starts_above, *grid[index - 1 : index + 1])
            )
    bound = f"at least {as_percent(min(masses))}" if starts_above else f"at most {as_percent(max(masses))}"
    raise Problem(
        f"no {family.family} with mean {in_full(mean)} puts {as_percent(mass)} between "
        f"{in_full(between[0])} and {in_full(between[1])}: it can put {bound} there",
        key="between",
    )


def from_quantiles(family: Family, quantiles: Mapping[float, float]) -> PriorFamily:
    if len(quantiles) != 2:
        raise Problem("give exactly two quantiles, as in {0.1: 2, 0.9: 4}", key="quantiles")
    for share, value in quantiles.items():
        probability("quantiles", share)
        _check_inside(family, "quantiles", value)
    lower, upper = sorted(quantiles.items())
    if lower[1] >= upper[1]:
        raise Problem(f"the {upper[0]:g} quantile must be above the {lower[0]:g} quantile", key="quantiles")
    return family.of(*_parameters_for_quantiles(family, lower, upper))


@remembered
def _parameters_for_quantiles(family: Family, lower: Pair, upper: Pair) -> Pair:
    found = family.through(lower, upper)
    if any(abs(family.of(*found).mass_below(value) - share) > 1e-6 for share, value in (lower, upper)):
        message = f"these quantiles need a {family.family} with parameters beyond 1e-8 to 1e13"
        raise Problem(message, key="quantiles")
    return found
