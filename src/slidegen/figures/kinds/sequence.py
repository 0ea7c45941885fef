"""The posterior after each observation, or evenly spread ones of many, or after each scenario of a chain."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

from slidegen.bayes.distribution import Distribution, as_list
from slidegen.bayes.priors.base import ImproperPosterior
from slidegen.bayes.scenario import Scenario, as_scenario
from slidegen.figures.curves.names import axis_label, curve_of, describe, scenario_name
from slidegen.figures.curves.subject import Curve, Overlay, figure_of
from slidegen.figures.figure import Figure, at_most
from slidegen.figures.labels import label_text
from slidegen.support import limits
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import as_text

_LONGEST_SEQUENCE = 8


def _by_observation(scenario: Scenario) -> list[tuple[str, str, Distribution]]:
    if not (total := len(scenario.data.observed)):
        raise Problem("this scenario has no observations to add one at a time")
    shown, stages = min(total, _LONGEST_SEQUENCE), []
    for count in (1 + round(index * (total - 1) / max(shown - 1, 1)) for index in range(shown)):
        name = f"n = {count}"
        if shown == total:
            value = scenario.data.values[count - 1]
            name += f"\nsaw {label_text(value) if isinstance(value, str) else as_text(value)}"
        with suppress(ImproperPosterior):  # an improper prior may need a few observations
            stages.append((name, str(count), scenario.after(count).posterior))
    return stages


def _by_scenario(chain: Sequence[Scenario]) -> list[tuple[str, str, Distribution]]:
    at_most(len(chain), limits.CURVES, "scenarios")
    for before, after in pairwise(chain):
        if after.prior not in (before.posterior, chain[0].prior):
            message = f"{after.name} does not start from the posterior of {before.name}"
            raise Problem(f"{message}; give it prior: {before.name}.posterior, or plot their posteriors")
    names = [scenario_name(scenario.posterior) for scenario in chain]
    return [(label_text(name), name, scenario.posterior) for name, scenario in zip(names, chain, strict=True)]


def plot_sequence(digits: int, scenario: Any, *, steps: bool = False) -> Figure:
    is_chain = isinstance(scenario, list | tuple)
    chain = [as_scenario("plot_sequence", item) for item in as_list(scenario)]
    stages = _by_scenario(chain) if is_chain else _by_observation(chain[0])
    prior = chain[0].prior
    curves, words = [curve_of(prior)], [describe(prior, digits)]
    for order, (name, after, posterior) in enumerate(stages, start=1):
        strength = 1.0 if order == len(stages) else 0.25 + 0.5 * order / len(stages)
        curves.append(Curve(posterior, "posterior", name, order if steps else 0, strength))
        words.append(f"after {after}, {describe(posterior, digits)}")
    curves[-1] = replace(curves[-1], name=curves[-1].name.replace("\n", ", "))
    alt = f"The update, {'stage by stage' if is_chain else 'observation by observation'}: {'; '.join(words)}."
    return figure_of([Overlay(tuple(curves))], axis_label(prior), alt)
