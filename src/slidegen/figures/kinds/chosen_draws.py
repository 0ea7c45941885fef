"""Which draws a figure shows, a panel each, and what each is called. Choosing them loads no numpy."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from slidegen.bayes.simulation.draws import Draws, unknowns_of
from slidegen.bayes.simulation.naming import differences, how_many, step_of
from slidegen.bayes.simulation.runs import Markov, Run
from slidegen.figures.arguments import items_of, key_labels, labels_for
from slidegen.figures.curves.draws_by_name import draws_called
from slidegen.figures.curves.names import axis_label
from slidegen.figures.figure import at_most
from slidegen.figures.labels import label_text, without_tex
from slidegen.support.diagnostics import Problem, counted
from slidegen.support.printing import as_percent, with_digits

MOST_PANELS = 12


class Shown(NamedTuple):
    draws: Draws
    title: str


def _accepted(run: Run) -> str:
    if not isinstance(run, Markov) or run.method == "Gibbs":  # which refuses nothing
        return ""
    return f"{as_percent(with_digits(run.acceptance, 2))} accepted"


def _joined(gap: str, *parts: str) -> str:
    return gap.join(filter(None, parts))


def _headings(firsts: Sequence[Draws]) -> list[str]:
    """Of each run."""
    runs = [draws.run for draws in firsts]
    if len(runs) == 1:
        own = [_joined(", ", runs[0].method, step_of(runs[0])) if isinstance(runs[0], Markov) else ""]
    else:
        own = differences(firsts)
    return [_joined(": ", text, _accepted(run)) if text else "" for text, run in zip(own, runs, strict=True)]


def run_in_words(run: Run) -> str:
    if run.is_independent:
        return how_many(run.n).replace(" ", " independent ")
    after = f" after {run.warmup:,} of warm-up" if run.warmup else ""
    method = f"{run.method} " if isinstance(run, Markov) else ""
    return f"{counted(run.chains, f'{method}chain')} of {how_many(run.n)}{after}"


class ChosenDraws:
    """From one run, a list of them, or a dictionary whose keys are labels."""

    def __init__(self, function: str, what: Any, names: Any, labels: Any) -> None:
        sources, names = items_of(what), items_of(names)
        if not sources or not all(map(unknowns_of, sources)):
            raise Problem(
                f"{function}() takes draws or a chain, or a list of them, as in {function}(metropolis(calls))"
            )
        self.runs, self.left_out = len(sources), ""
        each = [
            [draws for name in names for draws in draws_called(name, source).values()]
            if names
            else list(unknowns_of(source).values())
            for source in sources
        ]
        room, longest = max(MOST_PANELS // self.runs, 1), max(map(len, each))
        if longest > room and not names:
            each, self.left_out = [own[:room] for own in each], f"first {room} of {longest} unknowns"
        at_most(sum(map(len, each)), MOST_PANELS, "panels of draws")
        # Row by row, each unknown has its runs side by side.
        places = [(at, own[row]) for row in range(longest) for at, own in enumerate(each) if row < len(own)]
        self.is_of_one = len({draws.about.symbol for _, draws in places}) == 1
        things, noun = (sources, "runs") if self.runs > 1 else (places, "unknowns")
        given = labels_for(things, noun, labels or key_labels(what))
        titles = self._titles(places, [own[0] for own in each], list(map(label_text, given)))
        self.shown = tuple(Shown(draws, title) for (_, draws), title in zip(places, titles, strict=True))

    def _titles(self, places: list[tuple[int, Draws]], firsts: list[Draws], labels: list[str]) -> list[str]:
        if len(labels) == len(places):
            return labels
        if self.is_of_one:
            return [(labels or _headings(firsts))[at] for at, _ in places]
        whose = labels or (_headings(firsts) if self.runs > 1 else [""])
        return [_joined(", ", axis_label(draws), whose[at]) for at, draws in places]

    @property
    def quantity(self) -> str:
        """For an axis. Where there are several, the panels' titles name them."""
        return axis_label(self.shown[0].draws) if self.is_of_one else ""

    @property
    def heading(self) -> str | None:
        """Of a lone run whose panels are titled by its unknowns."""
        return None if self.runs > 1 or self.is_of_one else _headings([self.shown[0].draws])[0] or None

    @property
    def columns(self) -> int:
        """One for each run, where each has several unknowns; otherwise as many as suit."""
        return self.runs if 1 < self.runs < len(self.shown) else 0

    def noted(self, label: str) -> str:
        return f"{label} ({self.left_out})" if label and self.left_out else label or self.left_out

    def described(self, figure: str, sentence: Callable[[Draws], str]) -> str:
        runs = [run_in_words(draws.run) for draws, _ in self.shown]
        is_alike = len(set(runs)) == 1
        opening = self.noted(_joined(" of ", figure, self.quantity)) + f", from {runs[0]}" * is_alike
        panels = (
            _joined(". ", title, "" if is_alike or title == run else run, sentence(draws))
            for (draws, title), run in zip(self.shown, runs, strict=True)
        )
        return without_tex(f"{opening}. {' '.join(panels)}")


def exact_mean(draws: Draws) -> float | None:
    """If it is known, and there is one."""
    with suppress(Problem):
        if draws.exact is not None and math.isfinite(mean := draws.exact.mean):
            return draws.exact.located(mean)
    return None
