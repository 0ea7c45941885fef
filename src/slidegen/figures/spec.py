"""What a figure shows. A spec is cheap to make, and is the figure's identity in the cache."""

from dataclasses import dataclass

from slidegen.bayes.distribution import Distribution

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


@dataclass(frozen=True)
class Panel:
    curves: tuple[Curve, ...]
    title: str = ""
    # Marks on the last curve:
    at: tuple[float, ...] = ()
    shade: Range | None = None
    shade_label: str = ""
    lines: tuple[tuple[str, float], ...] = ()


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

    @property
    def clicks(self) -> int:
        return max(curve.step for panel in self.panels for curve in panel.curves)
