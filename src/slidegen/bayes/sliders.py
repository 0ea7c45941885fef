"""A slider's range and step, suited to the value that it starts at."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from slidegen.bayes.distribution import Distribution
from slidegen.support.diagnostics import Problem, unknown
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


def positive(name: str, group: str, value: float, at_least: float = 0) -> Slider:
    high = _round_up(max(3 * value, at_least))
    low = min(10.0 ** math.floor(math.log10(value / 2)), 0.1 if at_least else high / 100)
    return Slider(name, group, value, float(f"{low:.1e}"), high, least=1e-100)


def centred(name: str, group: str, value: float, covering: list[float], margin: float) -> Slider:
    unit = _round_up((max(covering) - min(covering) + 2 * margin) / 10)
    low, high = math.floor((min(covering) - margin) / unit), math.ceil((max(covering) + margin) / unit)
    return Slider(name, group, value, float(f"{low * unit:.14e}"), float(f"{high * unit:.14e}"))


def from_zero(name: str, value: float) -> Slider:
    return Slider(name, "Data", value, 0, _round_up(max(10, 2 * value)), least=0)


def sample_size(n: int) -> Slider:
    return Slider("n", "Data", n, min(n, 1), _round_up(max(200, 2 * n)), least=0, whole=True)


def of_parameters(prior: Distribution) -> list[Slider]:
    return [positive(name, "Prior", value, 5) for name, value in prior.parameters.items()]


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
    for key, given in ranges.items():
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
        sliders["y"] = y if {"y", "data.y"} & set(ranges) else replace(y, high=n.high)
    return list(sliders.values())
