"""Distributions as the subject of a figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.finite import Listed, Named
from slidegen.figures.figure import Figure, Range, Spec, Subject
from slidegen.support.diagnostics import Problem

if TYPE_CHECKING:
    from slidegen.figures.marks import Panel


@dataclass(frozen=True)
class Curve:
    distribution: Distribution
    role: str = "other"  # a role in figures.json, or "series" to take the next of those looks
    name: str = ""  # in the legend, after the role's own name
    step: int = 0  # the click at which it appears
    strength: float = 1.0  # below 1, a paler line: the earlier posteriors of a sequence
    highlighted: bool = True  # whether `at`, `shade` and the like apply to it
    pins: tuple[tuple[float, str], ...] = ()  # where, and the label
    shade: tuple[Range, ...] = ()
    remarks: tuple[str, ...] = ()  # under its name in the legend
    tags: tuple[str, ...] = ()  # the heights of its bars, where there are few
    series: int | None = None  # its look, where that must be the same in panels with other curves


@dataclass(frozen=True)
class Overlay:
    """The curves of one panel."""

    curves: tuple[Curve, ...]
    title: str = ""
    note: str = ""


@dataclass(frozen=True)
class Curves(Subject):
    """Its panels share their axes, unless they are `apart`."""

    overlays: tuple[Overlay, ...]
    nameless: bool = False  # neither looks nor words may give away a curve's role
    apart: bool = False  # each panel is of another quantity

    @property
    def distributions(self) -> list[Distribution]:
        return [curve.distribution for overlay in self.overlays for curve in overlay.curves]

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.curves.sampling import Sampler, panels_apart

        return panels_apart(self, spec, style) if self.apart else Sampler(self, spec, style).panels()

    def anonymous(self, figure: Figure) -> Figure:
        from slidegen.figures.curves.anonymous import anonymous

        return anonymous(figure)


def curves_of(figure: Figure) -> Curves:
    assert isinstance(figure.spec.subject, Curves)
    return figure.spec.subject


def figure_of(overlays: Sequence[Overlay], xlabel: str, alt: str, columns: int = 1) -> Figure:
    curves = [curve for overlay in overlays for curve in overlay.curves]
    shown = [curve.distribution for curve in curves]
    bars = [item for item in shown if item.discrete]
    if len({item.names if isinstance(item, Named) else () for item in shown}) > 1:
        raise Problem("these are not over the same names, so they cannot share an axis")
    # A grid's masses over its spacing are a density, which is how it is seen to approximate one.
    if len(bars) < len(shown) and not all(isinstance(item, Listed) and item.spacing for item in bars):
        raise Problem("bars and densities have different scales, so they cannot share a figure")
    ylabel = "probability" if len(bars) == len(shown) else "density"
    if not any(item.proper for item in shown):
        ylabel = "density, up to a constant"
    if all(curve.distribution.about.role == "likelihood" for curve in curves):
        ylabel = "scaled likelihood"
    spec = Spec(
        Curves(tuple(overlays)),
        xlabel,
        ylabel,
        rows=-(-len(overlays) // columns),
        columns=columns,
        clicks=max(curve.step for curve in curves),
        compares=len(overlays[0].curves) > 1,
    )
    return Figure(spec, alt)
