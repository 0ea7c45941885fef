"""The mean of the draws so far, on its way to the exact one."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from slidegen.bayes.simulation.draws import Draws
from slidegen.figures.arguments import optional_pair
from slidegen.figures.figure import Figure, Range, Spec, Subject
from slidegen.figures.kinds.chosen_draws import ChosenDraws, Shown, exact_mean
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np
from slidegen.support.memo import remembered
from slidegen.support.printing import as_range, as_text, location

if TYPE_CHECKING:
    from slidegen.figures.marks import Mark, Panel

_EARLY = 100  # one in so many draws, at the start, may swing off the axis


def _means(draws: Draws) -> Array:
    return np.cumsum(draws.kept(), axis=1) / np.arange(1, draws.run.n + 1)


def _sd(draws: Draws) -> float:
    """Of the exact distribution, where that alone says how far a mean strays. Otherwise 0."""
    with suppress(Problem):
        if draws.exact is not None and all(run.is_independent for run in draws.runs):
            return float(draws.exact.sd) if draws.exact.sd < math.inf else 0
    return 0


def _reach(draws: Draws, means: Array, seen: slice) -> Range:
    """The first few swings would flatten all the rest."""
    first = max(seen.start, seen.stop // _EARLY)
    ends = [means[:, first : seen.stop].min(), means[:, first : seen.stop].max()]
    if (mean := exact_mean(draws)) is not None:
        ends += [mean + side * 2 * _sd(draws) / math.sqrt(max(first + 1, seen.stop / 20)) for side in (-1, 1)]
    return min(ends), max(ends)


def _exact_marks(draws: Draws, step: int) -> "Iterator[Mark]":
    from slidegen.figures.marks import Area, Bars, Strand

    if (mean := exact_mean(draws)) is None:
        return
    whose: dict[str, Any] = {"role": draws.about.role or "posterior", "step": step}
    yield Strand([0, draws.run.n], [float(mean)] * 2, 2.5, label="exact mean", **whose)
    if sd := _sd(draws):
        counts = np.geomspace(1, draws.run.n, 80)
        low, high = ((mean + side * 2 * sd / np.sqrt(counts)).tolist() for side in (-1, 1))
        yield Area(counts.tolist(), high, low, opacity=0.12, **whose)
        yield Bars((), (), 0, opacity=0.18, label="± 2 sd / √n", **whose)


@dataclass(frozen=True)
class RunningMeans(Subject):
    shown: tuple[Shown, ...]
    steps: bool = False

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.kinds.strands import in_sight, shared_axes, strands, stretches_for
        from slidegen.figures.marks import Axis, Panel

        found = [(draws, _means(draws), in_sight(draws.run.n, spec.xlim)) for draws, _ in self.shown]
        axes = shared_axes(self.shown, [_reach(*own) for own in found], 0.15)
        stretches = stretches_for(self.shown, spec)
        return [
            Panel(
                [*_exact_marks(draws, int(self.steps)), *strands(means, spec, stretches, 2.8)],
                Axis(0, draws.run.n * 1.05, whole=True),
                y,
                item.title,
            )
            for (draws, means, _), y, item in zip(found, axes, self.shown, strict=True)
        ]


@remembered
def _ends(draws: Draws) -> list[float]:
    """The least and the greatest of the chains' means, and the sd of the draws."""
    means = draws.kept().mean(axis=1)
    return [float(means.min()), float(means.max()), float(draws.kept().std())]


def _in_words(draws: Draws, digits: int) -> str:
    *ends, sd = _ends(draws)
    words = f"It ends at {as_range((location(end, sd) for end in dict.fromkeys(ends)), digits)}."
    if (mean := exact_mean(draws)) is not None:
        return f"{words} The exact mean is {as_text(mean, digits)}."
    return words if draws.exact is None else f"{words} There is no exact mean for it to settle on."


def running_mean(
    digits: int, what: Any = (), *, names: Any = (), labels: Any = (), steps: bool = False, ylim: Any = None
) -> Figure:
    chosen = ChosenDraws("running_mean", what, names, labels)
    has_steps = bool(steps) and any(exact_mean(draws) is not None for draws, _ in chosen.shown)
    has_warmup = any(draws.run.warmup for draws, _ in chosen.shown)
    spec = Spec(
        RunningMeans(chosen.shown, has_steps),
        chosen.noted("draws after warm-up" if has_warmup else "draws"),
        f"mean of {chosen.quantity}" if chosen.quantity else "running mean",
        columns=chosen.columns,
        clicks=int(has_steps),
        ylim=optional_pair("ylim", ylim),
    )
    return Figure(spec, chosen.described("Running mean", lambda draws: _in_words(draws, digits)))
