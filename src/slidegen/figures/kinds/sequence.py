"""The posterior after each observation, or after evenly spread ones when there are many."""

from dataclasses import replace
from typing import Any

from slidegen.bayes.scenario import as_scenario
from slidegen.figures.curves.names import axis_label, curve_of, describe
from slidegen.figures.curves.subject import Curve, Overlay, figure_of
from slidegen.figures.figure import Figure
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import Typed, as_text

_LONGEST_SEQUENCE = 8


def plot_sequence(digits: int, scenario: Any, *, steps: bool = False) -> Figure:
    scenario = as_scenario("plot_sequence", scenario)
    values = scenario.data.observed
    if not values:
        raise Problem("this scenario has no observations to add one at a time")
    shown = min(len(values), _LONGEST_SEQUENCE)
    counts = [1 + round(index * (len(values) - 1) / max(shown - 1, 1)) for index in range(shown)]
    curves, words = [curve_of(scenario.prior)], [describe(scenario.prior, digits)]
    for order, count in enumerate(counts, start=1):
        posterior = scenario.after(count).posterior
        name = f"n = {count}" + (f"\nsaw {as_text(Typed(values[count - 1]))}" if shown == len(values) else "")
        strength = 1.0 if order == shown else 0.25 + 0.5 * order / shown
        curves.append(Curve(posterior, "posterior", name, order if steps else 0, strength))
        words.append(f"after {count}, {describe(posterior, digits)}")
    curves[-1] = replace(curves[-1], name=curves[-1].name.replace("\n", ", "))
    alt = f"The update, observation by observation: {'; '.join(words)}."
    return figure_of([Overlay(tuple(curves))], axis_label(scenario.prior), alt)
