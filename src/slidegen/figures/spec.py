"""What a figure shows. A spec is cheap to make, and is the figure's identity in the cache."""

from dataclasses import dataclass
from typing import Any

from slidegen.bayes.distribution import Distribution, number
from slidegen.support.diagnostics import Problem

Range = tuple[float, float]
WIDE = (1080, 500)
NARROW = (530, 470)


@dataclass(frozen=True)
class Curve:
    distribution: Distribution
    role: str = "other"  # a role in figures.json, or "series" to take the next of those looks
    name: str = ""  # in the legend, after the role's own name
    step: int = 0  # the click at which it appears
    strength: float = 1.0  # below 1, a paler line: the earlier posteriors of a sequence
    marked: bool = True  # whether `at`, `shade` and the like apply to it
    pins: tuple[tuple[float, str], ...] = ()  # where, and the label
    shade: Range | None = None
    remarks: tuple[str, ...] = ()  # under its name in the legend


@dataclass(frozen=True)
class Panel:
    curves: tuple[Curve, ...]
    title: str = ""
    note: str = ""


@dataclass(frozen=True)
class Spec:
    panels: tuple[Panel, ...]
    xlabel: str
    ylabel: str = ""
    title: str = ""
    columns: int = 1
    size: tuple[int, int] = WIDE
    xlim: Range | None = None
    digits: int = 3
    anonymous: bool = False  # neither looks nor words may give away a curve's role

    @property
    def clicks(self) -> int:
        return max(curve.step for panel in self.panels for curve in panel.curves)


@dataclass(frozen=True)
class Figure:
    """A spec, and how it stands on a slide."""

    spec: Spec
    alt: str
    caption: str = ""
    width: float | str | None = None
    height: float | None = None


def pair(name: str, value: Any, *, infinite: bool = False) -> Range:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise Problem(f"{name} must be two numbers, as in {name}=(2, 4)")
    for end in value:
        number(name, end, infinite=infinite)
    # A float stays the one that was given, which knows how it prints.
    low, high = (end if isinstance(end, float) else float(end) for end in value)
    if low > high or (low == high and not infinite):
        raise Problem(f"{name} must go from the lower number to the higher")
    return low, high


def at_most(count: int, limit: int, what: str) -> None:
    if not 0 < count <= limit:
        raise Problem(f"a figure takes from 1 to {limit} {what}, not {count}")
