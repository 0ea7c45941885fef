"""Each draw of a chain in turn, with the exact distribution beside them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.simulation.draws import Draws
from slidegen.figures.arguments import optional_pair
from slidegen.figures.figure import Figure, Range, Spec, Subject
from slidegen.figures.kinds.chosen_draws import ChosenDraws, Shown, exact_mean
from slidegen.support.lazy import np
from slidegen.support.memo import remembered
from slidegen.support.printing import as_range, as_text, location

if TYPE_CHECKING:
    from slidegen.figures.marks import Axis, Mark, Panel

_STRIP = 0.09  # of the axis, for the exact density
_STACKED = 3  # panels, up to which each has the whole width
_ALWAYS_WHOLE = 60  # draws, of which none is left out in the smallest panel


def _iterations(length: int, *, has_strip: bool) -> "Axis":
    """No tick stands under the density."""
    from slidegen.figures.marks import Axis

    steps = (lead * 10**power for power in range(7) for lead in (1, 2, 5))
    step = next(found for found in steps if 10 * found >= length)
    end = length / (1 - _STRIP - 0.02) if has_strip else length * 1.01
    return Axis(0, end, ticks=tuple(range(0, length + 1, step)))


def _sideways(exact: Distribution, start: float, width: float, y: Range, step: int) -> "Iterator[Mark]":
    from slidegen.figures.marks import Intervals, Region, Strand

    low, high = max(y[0], exact.point(0.001)), min(y[1], exact.point(0.999))
    if low > high:
        return
    shares = (np.arange(40) + 0.5) / 40
    at = exact.outcomes(low, high) if exact.discrete else low + (high - low) * shares
    if not exact.discrete:  # the middle of a heavy-tailed one would fall between those
        at = np.unique([*at, *np.linspace(exact.point(0.1), exact.point(0.9), 15).clip(low, high)])
    at = at[:: 1 + len(at) // 100]
    heights = exact.density(at)
    heights = heights.clip(max=min(heights.max(where=np.isfinite(heights), initial=0), 1e300))  # at a spike
    x, at = (start + width * heights / (heights.max(initial=0) or 1)).tolist(), at.tolist()
    whose: dict[str, Any] = {"role": exact.about.role or "posterior", "step": step}
    if exact.discrete:
        yield Intervals([start] * len(x), at, x, at, 3, **whose)
    else:
        yield Region([start, *x, start, start], [at[0], *at, at[-1], at[0]], opacity=0.15, **whose)
        yield Strand(x, at, 2.5, **whose)


def _exact_lines(draws: Draws, end: float, step: int) -> "Iterator[Mark]":
    from slidegen.figures.marks import Strand

    assert draws.exact is not None
    role = draws.about.role or "posterior"
    if (mean := exact_mean(draws)) is not None:
        yield Strand([0, end], [float(mean)] * 2, 2.2, 2, role=role, step=step, label="exact mean")
    for level in map(float, draws.exact.interval()):
        yield Strand([0, end], [level] * 2, 1.5, 1.5, role="guide", step=step, label="exact 95%")


@dataclass(frozen=True)
class Traces(Subject):
    shown: tuple[Shown, ...]
    steps: bool = False

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.kinds.strands import in_sight, shared_axes, strands, stretches_for
        from slidegen.figures.marks import Area, Bars, Panel

        wholes, ranges = [item.draws.whole() for item in self.shown], []
        for (draws, _), rows in zip(self.shown, wholes, strict=True):
            seen = rows[:, in_sight(rows.shape[1], spec.xlim)]
            ends = [seen.min(), seen.max(), *(draws.exact.interval(0.99) if draws.exact else ())]
            ranges.append((min(ends), max(ends)))
        panels, stretches, step = [], stretches_for(self.shown, spec), int(self.steps)
        for (draws, title), rows, y in zip(
            self.shown, wholes, shared_axes(self.shown, ranges, 0.04), strict=True
        ):
            length, (bottom, top) = rows.shape[1], spec.ylim or y[:2]
            x, marks = _iterations(length, has_strip=draws.exact is not None), list["Mark"]()
            if spec.xlim:
                x = x._replace(whole=True, ticks=())
            marks += strands(rows, spec, stretches, 1.6)
            if warmup := draws.run.warmup:
                marks.append(Area([0, warmup + 0.5], [top] * 2, [bottom] * 2, role="rule", opacity=0.2))
                marks.append(Bars((), (), 0, role="rule", opacity=0.25, label="warm-up"))
            if draws.exact is not None:
                low, high = spec.xlim or x[:2]
                start, width = length + 0.012 * (high - low), _STRIP * (high - low)
                marks += _exact_lines(draws, start, step)
                marks += _sideways(draws.exact, start, width, (bottom, top), step)
            panels.append(Panel(marks, x, y, title))
        return panels


@remembered
def _course(draws: Draws) -> tuple[float, float, int]:
    """The least and the greatest, and the longest that any chain stays at one value."""
    rows = draws.whole()
    moves = (np.flatnonzero(np.diff(row, prepend=np.nan, append=np.nan)) for row in rows)
    return float(rows.min()), float(rows.max()), max(int(np.diff(own).max()) for own in moves)


def _in_words(draws: Draws, digits: int) -> str:
    low, high, stay = _course(draws)
    ends = as_range((location(end, high - low) for end in dict.fromkeys((low, high))), digits)
    words = f"The draws {'go from' if low < high else 'are all'} {ends}"
    words += (
        f", and stay at one value for up to {stay:,} iterations." if stay > max(draws.run.n / 50, 5) else "."
    )
    if draws.exact is None:
        return words
    mean = "" if (found := exact_mean(draws)) is None else f"mean is {as_text(found, digits)}, and the "
    return f"{words} The exact {mean}central 95% is {as_range(draws.exact.interval(), digits)}."


def trace(
    digits: int,
    what: Any = (),
    *,
    names: Any = (),
    labels: Any = (),
    steps: bool = False,
    ylim: Any = None,
    exact: bool = True,
) -> Figure:
    chosen = ChosenDraws("trace", what, names, labels)
    if not exact:
        chosen.shown = tuple(Shown(replace(draws, exact=None), title) for draws, title in chosen.shown)
    alt = chosen.described("Trace", lambda draws: _in_words(draws, digits))
    if any(draws.run.warmup + draws.run.n > _ALWAYS_WHOLE for draws, _ in chosen.shown):
        alt += " Where draws crowd, only the highest and lowest of each short stretch are drawn."
    is_stacked = len(chosen.shown) <= _STACKED
    has_steps = bool(steps) and any(draws.exact is not None for draws, _ in chosen.shown)
    spec = Spec(
        Traces(chosen.shown, has_steps),
        chosen.noted("iteration"),
        chosen.quantity,
        chosen.heading,
        rows=min(len(chosen.shown), _STACKED),
        columns=1 if is_stacked else chosen.columns,
        clicks=int(has_steps),
        ylim=optional_pair("ylim", ylim),
    )
    return Figure(spec, alt)
