"""A figure for a quiz: nothing in it, its description or its markup says which curve is which."""

import math
from collections.abc import Sequence
from dataclasses import replace

from slidegen.bayes.families.finite import Named
from slidegen.figures.arguments import letters
from slidegen.figures.curves.subject import Curve, Curves, Overlay, curves_of
from slidegen.figures.figure import Figure
from slidegen.figures.labels import label_text, without_tex
from slidegen.support.printing import as_text


def _whereabouts(curve: Curve) -> str:
    """About what the eye would get from it, and too rough to give the parameters."""
    if isinstance(curve.distribution, Named):
        return f"highest at {curve.distribution.mode}"
    if not curve.distribution.proper:
        return "spread over the whole axis"
    low, high = curve.distribution.interval(0.9)
    places = -math.floor(math.log10(high - low)) if 0 < high - low < math.inf else 0
    low, high = (round(end, places + (high - low < 3 * 10.0**-places)) for end in (low, high))
    return f"mostly from {as_text(low, 12)} to {as_text(high, 12)}"


def _without_names(panel: Overlay, labels: Sequence[str]) -> Overlay:
    curves = list(panel.curves)
    if not labels and all(curve.role != "series" for curve in curves):  # an update's order is its roles'
        curves.sort(key=lambda curve: curve.distribution.point(0.5) if curve.distribution.proper else 0)
    names = labels or letters(len(curves))
    return replace(
        panel,
        curves=tuple(
            replace(curve, name=label_text(name), step=place.step, tags=())
            for curve, name, place in zip(curves, names, panel.curves, strict=True)
        ),
    )


def anonymous(figure: Figure, labels: Sequence[str] = (), *, of_panels: bool = False) -> Figure:
    """Letters stand in for the names, unless `labels` gives others: for the curves, or `of_panels`."""
    panels = curves_of(figure).overlays
    of_panels = of_panels or len(panels[0].curves) == 1
    titles = labels if labels and of_panels else letters(len(panels)) if len(panels) > 1 else [""]
    panels = tuple(
        replace(_without_names(panel, () if of_panels else labels), title=label_text(title))
        for panel, title in zip(panels, titles, strict=True)
    )
    kind = "Bars" if panels[0].curves[0].distribution.discrete else "Curve"
    sentences = []
    for panel in panels:
        for curve in panel.curves:
            name = curve.name if len(panel.curves) > 1 else ""
            parts = panel.title and f"{panel.title}:", kind, name, _whereabouts(curve)
            sentences.append(" ".join(filter(None, parts)))
    ylabel = "probability" if kind == "Bars" else "density"
    spec = replace(figure.spec, subject=Curves(panels, nameless=True), ylabel=ylabel)
    return replace(figure, spec=spec, alt=without_tex(". ".join(sentences) + "."))
