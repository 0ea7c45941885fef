"""Prior, likelihood and posterior, with a panel for each scenario."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from slidegen.bayes.scenario import Scenario
from slidegen.figures.curves.names import axis_label, curve_of, describe, full_name
from slidegen.figures.curves.subject import Overlay, figure_of
from slidegen.figures.figure import Figure, at_most
from slidegen.figures.labels import label_text
from slidegen.support import limits
from slidegen.support.diagnostics import Problem


def updates(
    scenarios: Sequence[Scenario],
    digits: int,
    *,
    steps: bool,
    prior: bool,
    likelihood: bool,
    posterior: bool,
    labels: Sequence[str] = (),
    columns: int = 0,
) -> Figure:
    at_most(len(scenarios), limits.PANELS, "panels")
    roles = list(compress(("prior", "likelihood", "posterior"), (prior, likelihood, posterior)))
    panels, sentences = [], []
    for index, scenario in enumerate(scenarios):
        shown = [getattr(scenario, role) for role in roles] if scenario.data.n else [scenario.prior]
        if not shown:
            raise Problem("with prior, likelihood and posterior all off, there is nothing to draw")
        # Marks go on the last curve, which is the posterior.
        curves = tuple(
            replace(curve_of(item, order if steps else 0, digits), highlighted=item is shown[-1])
            for order, item in enumerate(shown)
        )
        title = scenario.name.replace("_", " ") if len(scenarios) > 1 else ""
        title = label_text(labels[index]) if labels else title
        if len(curves) == 1 and not title:
            title = full_name(shown[0]) + ("" if scenario.data.n else ", no data yet")
        panels.append(Overlay(curves, title))
        kind = "Probabilities: " if shown[0].discrete else "Densities: "
        parts = [describe(item, digits) for item in shown]
        sentences.append((f"{title}: " if len(scenarios) > 1 else kind) + "; ".join(parts) + ".")
    columns = columns or (len(panels) if len(panels) <= 3 else math.ceil(math.sqrt(len(panels))))
    return figure_of(panels, axis_label(scenarios[0].prior), " ".join(sentences), columns)
