"""Each scenario's priors and posteriors in a few words, so that a build can say what moved."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.numeric.evaluate import substituted
from slidegen.bayes.scenario import Scenario, Stated
from slidegen.figures.curves.names import describe, is_written
from slidegen.support.algebra import in_words
from slidegen.support.diagnostics import Diagnostic, Problem
from slidegen.support.expression import Constant, Name, call


def _of_written(scenario: Any, digits: int) -> Iterator[tuple[str, str]]:
    """Its lines and data; and only those posteriors that the lecture asked for, so nothing is integrated."""
    model = scenario.model
    numbers = {name: Constant(value) for name, value in model.constants.items()}
    for line in model.lines:
        right = substituted(call(line.law, *line.arguments) if line.law else line.arguments[0], numbers)
        yield line.name, in_words(right, lambda part: part.name if isinstance(part, Name) else None)
    yield "data", f"n = {model.columns.n}"
    for name, part in scenario.posterior._made.items():
        if isinstance(part, Distribution):
            with suppress(Problem):
                yield f"posterior.{name}", describe(part, digits).removeprefix("posterior with ")


def facts_of(scenarios: dict[str, Stated | Diagnostic], digits: int) -> dict[str, str]:
    facts: dict[str, str] = {}
    for name, scenario in scenarios.items():
        if is_written(scenario):
            facts |= {f"{name}.{part}": words for part, words in _of_written(scenario, digits)}
        for role in ("prior", "posterior") if isinstance(scenario, Scenario) else ():
            with suppress(Problem):  # one with no mean to report is no fault in the lecture
                part = getattr(scenario, role)
                facts[f"{name}.{role}"] = (
                    str(part) if part.parameters else describe(part, digits).removeprefix(f"{role} with ")
                )
    return facts
