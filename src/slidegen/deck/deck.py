"""A compiled lecture, and what it was asked to hold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.numeric.evaluate import substituted
from slidegen.bayes.scenario import Scenario, Stated
from slidegen.deck.html.filler import FigureUse
from slidegen.deck.html.links import Assets
from slidegen.deck.html.slide import RenderedSlide
from slidegen.figures.curves.names import describe, is_written
from slidegen.lecture.header import Header
from slidegen.support.algebra import in_words
from slidegen.support.diagnostics import Diagnostic, Problem
from slidegen.support.expression import Constant, Name, call


@dataclass(frozen=True)
class Edition:
    """What a deck holds, beyond what every student sees."""

    private: bool = False  # notes and solutions
    errors_in_place: bool = False
    run_code: bool = False


@dataclass(frozen=True)
class Deck:
    header: Header
    slides: list[RenderedSlide]
    assets: Assets
    footer: str = ""
    sheets: Sequence[str] = ()
    figures: Sequence[FigureUse] = ()
    has_widgets: bool = False
    is_private: bool = False
    volatile: bool = False
    left_out: Counter[str] = field(default_factory=Counter)
    facts: dict[str, str] = field(default_factory=dict)  # so that a build can say what moved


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
