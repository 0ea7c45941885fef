"""A slider's range and step, suited to the value that it starts at."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from slidegen.bayes import notation
from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution
from slidegen.support.diagnostics import Problem, unknown
from slidegen.support.printing import as_code

_LABELS = {"alpha": "α", "beta": "β", "prior.mean": "mean", "sigma": "σ"}
_LARGEST = 1e9  # the browser's formulas are tested up to here


@dataclass(frozen=True)
class Slider:
    name: str
    group: str  # "Prior", "Data", or "Parameters" of a lone distribution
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


@dataclass(frozen=True)
class Total(Slider):
    """The sum of n counts. It follows n when n is dragged, and so does its range."""

    mean: float = 0  # what dragging n holds at first
    means: tuple[float, float] | None = None  # its range for each observation, unless the scenario fixes one
    excess: str = ""  # what to say of a total that n observations cannot give

    def over(self, n: float, means: tuple[float, float]) -> "Total":
        low, high = (round(end * n) for end in means)
        return replace(self, means=means, low=min(low, math.floor(self.value)), high=max(high, 1))

    def for_browser(self) -> dict[str, Any]:
        return {"name": self.name, "mean": self.mean, "means": self.means, "excess": self.excess}


def _round_up(value: float) -> float:
    power = math.floor(math.log10(value))
    return next(found for lead in (1, 2, 5, 10) if (found := float(f"{lead}e{power}")) >= value)


def positive(name: str, group: str, value: float, at_least: float = 0) -> Slider:
    high = _round_up(max(3 * value, at_least))
    low = min(10.0 ** math.floor(math.log10(value / 2)), 0.1 if at_least else high / 100)
    return Slider(name, group, value, float(f"{low:.1e}"), high, least=1e-100)


def centred(name: str, group: str, value: float, covering: list[float], margin: float) -> Slider:
    unit = _round_up((max(covering) - min(covering) + 2 * margin) / 10)
    low, high = math.floor((min(covering) - margin) / unit), math.ceil((max(covering) + margin) / unit)
    return Slider(name, group, value, float(f"{low * unit:.14e}"), float(f"{high * unit:.14e}"))


def total(name: str, data: Data, mean: float, most: float) -> Total:
    """`most` is the largest that one observation can be."""
    excess = "More successes than trials" if most == 1 else "Too few observations for this sum"
    slider = Total(name, "Data", data.sum, 0, 0, least=0, whole=True, mean=float(mean), excess=excess)
    high = most if math.isfinite(most) else _round_up(max(3 * mean, 10 / (data.n or 10)))
    return slider.over(data.n, (0, high))


def sample_size(n: int) -> Slider:
    return Slider("n", "Data", n, min(n, 1), _round_up(max(200, 2 * n)), least=0, whole=True)


def of_parameters(prior: Distribution, group: str = "Prior") -> list[Slider]:
    shown = notation.noted(prior.family, prior.parameters) if prior.parameters else {}
    # A scale is in the units of the unknown, so no range suits them all.
    return [positive(name, group, value, 0 if name == "scale" else 5) for name, value in shown.items()]


class Controls(NamedTuple):
    """What the page needs to know of a lone distribution, under the names that a scenario has for it."""

    name: str
    sliders: list[Slider]


def of_distribution(shown: Distribution) -> Controls:
    group = "Parameters"
    if shown.family != "Normal":
        return Controls(shown.family, of_parameters(shown, group))
    mean = centred("mean", group, shown.mean, [shown.mean], 3 * shown.sd)
    return Controls(shown.family, [mean, positive("sd", group, shown.sd)])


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


def with_ranges(suited: list[Slider], ranges: Mapping[str, tuple[float, ...]]) -> list[Slider]:
    """With the ranges that a scenario sets."""
    sliders = {slider.name: slider for slider in suited}
    counted = next((slider for slider in suited if isinstance(slider, Total)), None)
    for key, given in ranges.items():
        names = (key, key.removeprefix("prior."), key.removeprefix("data."))
        if name := next((name for name in names if name in sliders), None):
            slider = _with_range(sliders[name], key, given)
            sliders[name] = replace(slider, means=None) if isinstance(slider, Total) else slider
        elif counted and "mean" in names:
            mean = _with_range(Slider("mean", "Data", counted.mean, 0, 1, least=0), key, given)
            sliders[counted.name] = counted.over(sliders["n"].value, (mean.low, mean.high))
        else:
            raise Problem(unknown("slider", key, sliders), key=key)
    return list(sliders.values())
