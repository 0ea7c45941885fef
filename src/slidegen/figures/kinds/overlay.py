"""One distribution, or several on the same axes."""

from collections.abc import Sequence
from dataclasses import replace

from slidegen.bayes.distribution import Distribution
from slidegen.figures.curves.names import axis_label, curve_of, describe, full_name, short_name
from slidegen.figures.curves.subject import Overlay, figure_of
from slidegen.figures.figure import Figure, at_most
from slidegen.figures.labels import label_text
from slidegen.support import limits


def _series_names(shown: Sequence[Distribution]) -> list[str]:
    names = [
        full_name(item)
        if item.about.role == "likelihood"
        else short_name(item) or full_name(item) or str(item)
        for item in shown
    ]
    return [
        f"{item.about.scenario.replace('_', ' ')} {name}".strip() if names.count(name) > 1 else name
        for item, name in zip(shown, names, strict=True)
    ]


def overlay(shown: Sequence[Distribution], digits: int, *, steps: bool, labels: Sequence[str] = ()) -> Figure:
    at_most(len(shown), limits.CURVES, "curves")
    roles = [distribution.about.role for distribution in shown]
    # Roles keep their colours only while the colours tell the curves apart.
    by_role = len(shown) == 1 or (all(roles) and len(set(roles)) == len(roles) and not labels)
    curves = [curve_of(distribution, index if steps else 0) for index, distribution in enumerate(shown)]
    if not by_role:
        names = labels or _series_names(shown)
        curves = [
            replace(curve, role="series", name=label_text(name))
            for curve, name in zip(curves, names, strict=True)
        ]
    title = full_name(shown[0]) if len(shown) == 1 else ""
    kind = "Bar chart of" if shown[0].discrete else "The" if set(roles) == {"likelihood"} else "Density of"
    alt = f"{kind} {'; '.join(describe(distribution, digits) for distribution in shown)}."
    return figure_of([Overlay(tuple(curves), title)], axis_label(shown[0]), alt)
