"""A compiled lecture, and what it was asked to hold."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from slidegen.bayes.scenario import Scenario, Stated
from slidegen.deck.html.filler import FigureUse
from slidegen.deck.html.links import Assets
from slidegen.deck.html.slide import RenderedSlide
from slidegen.figures.curves.names import describe
from slidegen.lecture.header import Header
from slidegen.support.diagnostics import Diagnostic, Problem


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
    volatile: bool = False
    left_out: Counter[str] = field(default_factory=Counter)
    facts: dict[str, str] = field(default_factory=dict)  # so that a build can say what moved


def facts_of(scenarios: dict[str, Stated | Diagnostic], digits: int) -> dict[str, str]:
    facts = {}
    for name, scenario in scenarios.items():
        for role in ("prior", "posterior") if isinstance(scenario, Scenario) else ():
            with suppress(Problem):  # one with no mean to report is no fault in the lecture
                part = getattr(scenario, role)
                facts[f"{name}.{role}"] = (
                    str(part) if part.parameters else describe(part, digits).removeprefix(f"{role} with ")
                )
    return facts
