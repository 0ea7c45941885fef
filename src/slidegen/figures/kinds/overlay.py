"""One distribution, or several on the same axes."""

from collections.abc import Sequence
from dataclasses import replace

from slidegen.bayes.distribution import Distribution
from slidegen.figures.curves.names import curve_of, describe, distinct_names, full_name, shared_axis_label
from slidegen.figures.curves.subject import Overlay, figure_of
from slidegen.figures.figure import Figure, at_most
from slidegen.figures.labels import label_text, without_tex
from slidegen.support import limits

_ROOM_FOR_PARAMETERS = 4  # curves whose legend has a second line


def overlay(shown: Sequence[Distribution], digits: int, *, steps: bool, labels: Sequence[str] = ()) -> Figure:
    at_most(len(shown), limits.CURVES, "curves")
    roles = [distribution.about.role for distribution in shown]
    is_one_update = all(roles) and len(set(roles)) == len(roles)
    curves = [curve_of(item, index if steps else 0, digits) for index, item in enumerate(shown)]
    words = [describe(distribution, digits) for distribution in shown]
    # Roles keep their colours only while the colours tell the curves apart.
    if len(shown) > 1 and (labels or not is_one_update):
        for index, name in enumerate(labels or distinct_names(shown)):
            own = curves[index].name if not labels and len(shown) <= _ROOM_FOR_PARAMETERS else ""
            words[index] = words[index] if name in words[index] else f"{without_tex(name)}: {words[index]}"
            legend = label_text(name) + (f"\n{own}" if own not in name else "")
            curves[index] = replace(curves[index], role="series", name=legend)
    title = full_name(shown[0]) if len(shown) == 1 else ""
    kind = "Bar chart of" if shown[0].discrete else "The" if set(roles) == {"likelihood"} else "Density of"
    xlabel = shared_axis_label(shown)
    return figure_of([Overlay(tuple(curves), title)], xlabel, f"{kind} {'; '.join(words)}.")
