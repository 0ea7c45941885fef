"""What `explore` hands to the browser: the sliders, and for a formula, the prior as a table."""

import math
from dataclasses import dataclass, replace
from typing import Any

from slidegen.bayes.priors.density import Custom
from slidegen.bayes.scenario import Scenario
from slidegen.support.diagnostics import Problem, unknown
from slidegen.support.lazy import np
from slidegen.support.memo import remembered
from slidegen.support.printing import as_code

_LABELS = {"alpha": "α", "beta": "β", "prior.mean": "mean", "sigma": "σ", "y": "y", "n": "n"}
_LARGEST = 1e9  # the browser's formulas are tested up to here


@dataclass(frozen=True)
class Slider:
    name: str
    group: str  # "Prior" or "Data"
    value: float
    low: float
    high: float
    least: float = -math.inf  # the smallest value that gives a valid model
    whole: bool = False
    stride: float = 0

    @property
    def label(self) -> str:
        return _LABELS.get(self.name, self.name)

    @property
    def step(self) -> float:
        return self.stride or (
            1 if self.whole else 10.0 ** math.floor(math.log10((self.high - self.low) / 40))
        )

    @property
    def shown(self) -> str:
        return as_code(self.value, max(6, 2 + int(math.log10(abs(self.value) / self.step + 1))))


def _round_up(value: float) -> float:
    power = math.floor(math.log10(value))
    return next(found for lead in (1, 2, 5, 10) if (found := float(f"{lead}e{power}")) >= value)


def _positive(name: str, group: str, value: float, at_least: float = 0) -> Slider:
    high = _round_up(max(3 * value, at_least))
    low = min(10.0 ** math.floor(math.log10(value / 2)), 0.1 if at_least else high / 100)
    return Slider(name, group, value, float(f"{low:.1e}"), high, least=1e-100)


def _centred(name: str, group: str, value: float, covering: list[float], margin: float) -> Slider:
    unit = _round_up((max(covering) - min(covering) + 2 * margin) / 10)
    low, high = math.floor((min(covering) - margin) / unit), math.ceil((max(covering) + margin) / unit)
    return Slider(name, group, value, float(f"{low * unit:.14e}"), float(f"{high * unit:.14e}"))


def _suited(scenario: Scenario) -> list[Slider]:
    prior, data, model = scenario.prior, scenario.data, scenario.model.name
    n = Slider("n", "Data", data.n, min(data.n, 1), _round_up(max(200, 2 * data.n)), least=0, whole=True)
    typical = prior.median or prior.mean
    if model == "normal":
        if math.isnan(data.sigma):
            raise Problem("the sliders need the sd of one observation; add it to the data, as in {sigma: 5}")
        mean = data.mean if data.n else typical
        centres, quartiles = [mean, typical], prior.interval(0.5)
        margin = 3 * max(data.sigma, min(quartiles.high - quartiles.low, 10 * data.sigma))
        sliders = [n, _centred("mean", "Data", mean, centres, margin), _positive("sigma", "Data", data.sigma)]
        if isinstance(prior, Custom):
            return sliders
        return [
            _centred("prior.mean", "Prior", prior.mean, centres, margin),
            _positive("sd", "Prior", prior.sd),
            *sliders,
        ]
    if model == "binomial":
        statistic = Slider("y", "Data", data.sum, 0, n.high, least=0, whole=True)
    elif model == "poisson":
        mean = data.mean if data.n else float(as_code(typical, 2))
        statistic = Slider("mean", "Data", mean, 0, _round_up(max(10, 2 * mean)), least=0)
    else:
        statistic = _positive(
            "mean", "Data", data.mean if data.n else float(as_code(1 / max(typical, 1e-6), 2)), 10
        )
    return [*(_positive(name, "Prior", value, 5) for name, value in prior.parameters.items()), n, statistic]


def _with_range(slider: Slider, key: str, given: tuple[float, ...]) -> Slider:
    if len(given) not in (2, 3) or not given[0] < given[1] or min(given[2:], default=1) <= 0:
        raise Problem(f"{key} takes [low, high] or [low, high, step]", key=key)
    low, high, *stride = given
    if max(map(abs, given)) > max(_LARGEST, 10 * abs(slider.value)):
        raise Problem("a slider's range must stay within 1e9", key=key)
    if low < slider.least:
        raise Problem(f"{key} must start {'above' if slider.least else 'at or above'} 0", key=key)
    if slider.whole and any(end != int(end) for end in given):
        raise Problem(f"{key} takes whole numbers", key=key)
    if not low <= slider.value <= high:
        raise Problem(f"{key} starts at {slider.shown}, which is outside [{low:g}, {high:g}]", key=key)
    return replace(slider, low=low, high=high, stride=stride[0] if stride else 0)


def sliders_of(scenario: Scenario) -> list[Slider]:
    sliders = {slider.name: slider for slider in _suited(scenario)}
    for key, given in scenario.sliders.items():
        name = next(
            (
                name
                for name in (key, key.removeprefix("prior."), key.removeprefix("data."))
                if name in sliders
            ),
            None,
        )
        if name is None:
            raise Problem(unknown("slider", key, sliders), key=key)
        sliders[name] = _with_range(sliders[name], key, given)
    if "y" in sliders:  # y never passes n, so n cannot go below y's least value either
        y, n = sliders["y"], sliders["n"]
        sliders["n"] = replace(n, low=max(n.low, y.low))
        sliders["y"] = y if {"y", "data.y"} & set(scenario.sliders) else replace(y, high=n.high)
    return list(sliders.values())


@remembered
def _prior_table(prior: Custom) -> list[list[float]]:
    """The log of the prior on the stretched axis, at enough points that straight lines join them."""
    table = prior.table
    first, last = max(table.edges[0], -60), min(table.edges[-1], 60)

    def height(t: Any) -> Any:
        return np.clip(table.log_integrand(t) - table.log_area, -1e9, None)

    with np.errstate(all="ignore"):
        t = np.unique(
            np.concatenate(
                [
                    np.linspace(first, last, 40),
                    table.t_of_share(np.linspace(0.01, 0.99, 30)).clip(first, last),
                ]
            )
        )
        for _ in range(30):
            middle, heights = (t[:-1] + t[1:]) / 2, height(t)
            at_middle = height(middle)
            # Far out in a tail, only the slope matters, and a coarser table serves.
            tolerance = (
                2e-4
                * np.maximum(1, (np.minimum(-at_middle, 1e4) / 12) ** 2)
                * np.maximum(1, -at_middle / 1e4)
            )
            error = np.abs(at_middle - (heights[:-1] + heights[1:]) / 2) / tolerance * (np.diff(t) > 1e-9)
            if error.max() <= 1 or len(t) > 3000:
                break
            t = np.unique(np.append(t, middle[error > 1]))
        places = int(np.clip(4 - np.log10(np.median(np.diff(t))), 4, 14))
        t = np.unique(
            np.where(np.diff(t, prepend=-np.inf) > 10.0**-places, t.round(places), t).clip(first, last)
        )
        return [t.tolist(), height(t).round(4).tolist()]


def configuration(scenario: Scenario) -> dict[str, Any]:
    found: dict[str, Any] = {"model": scenario.model.name}
    if isinstance(prior := scenario.prior, Custom):
        t, heights = _prior_table(prior)
        support = [end if math.isfinite(end) else None for end in prior.support]
        found["custom"] = {"support": support, "t": t, "log": heights}
        for name in ("mean", "sd"):
            try:
                found["custom"][name] = str(getattr(prior, name)).replace("inf", "Infinity")
            except Problem:
                found["custom"][name] = "NaN"
    return found
