"""Distributions as the subject of a figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from slidegen.bayes.distribution import Distribution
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
    shade: Range | None = None
    remarks: tuple[str, ...] = ()  # under its name in the legend


@dataclass(frozen=True)
class Overlay:
    """The curves of one panel."""

    curves: tuple[Curve, ...]
    title: str = ""
    note: str = ""


@dataclass(frozen=True)
class Curves(Subject):
    """Its panels share their axes."""

    overlays: tuple[Overlay, ...]
    nameless: bool = False  # neither looks nor words may give away a curve's role

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.curves.sampling import Sampler

        return Sampler(self, spec, style).panels()

    def anonymous(self, figure: Figure) -> Figure:
        from slidegen.figures.curves.anonymous import anonymous

        return anonymous(figure)


def curves_of(figure: Figure) -> Curves:
    assert isinstance(figure.spec.subject, Curves)
    return figure.spec.subject


def figure_of(overlays: Sequence[Overlay], xlabel: str, alt: str, columns: int = 1) -> Figure:
    curves = [curve for overlay in overlays for curve in overlay.curves]
    if len({curve.distribution.discrete for curve in curves}) > 1:
        raise Problem("bars and densities have different scales, so they cannot share a figure")
    ylabel = "probability" if curves[0].distribution.discrete else "density"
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
