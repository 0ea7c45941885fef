"""How like each draw is to those that came so many steps before it."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from slidegen.bayes.distribution import whole
from slidegen.bayes.simulation.draws import Draws
from slidegen.figures.figure import Figure, Spec, Subject
from slidegen.figures.kinds.chosen_draws import ChosenDraws, Shown
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import np
from slidegen.support.memo import remembered

if TYPE_CHECKING:
    from slidegen.figures.marks import Panel

_USUAL_LAGS, _MOST_LAGS = 40, 1000
_BAR = 4  # pixels that each lag needs; closer ones run together into an area


@remembered
def _correlations(draws: Draws, lags: int) -> list[float]:
    """From lag 0, averaged over the chains. One that never moves has 1 at every lag."""
    rows = draws.kept()
    power = np.abs(np.fft.rfft(rows - rows.mean(axis=1, keepdims=True), 2 * rows.shape[1])) ** 2
    sums, moves = np.fft.irfft(power)[:, : min(lags + 1, rows.shape[1])], np.ptp(rows, axis=1) > 0
    each = np.divide(sums, sums[:, :1], out=np.ones_like(sums), where=moves[:, None])
    return list(each.mean(axis=0).round(4).tolist())


@dataclass(frozen=True)
class Autocorrelations(Subject):
    shown: tuple[Shown, ...]
    lags: int

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.kinds.strands import panel_size
        from slidegen.figures.marks import Area, Axis, Bars, Mark, Panel, Strand

        found = [_correlations(draws, self.lags) for draws, _ in self.shown]
        chance = [1.96 / math.sqrt(draws.n) for draws, _ in self.shown]
        x = Axis(-0.6 - self.lags / 100, self.lags + 0.6, whole=True)
        y = Axis(max(min(*map(min, found), -max(chance)), -1) - 0.06, 1.04)
        (low, high), panels = spec.xlim or x[:2], []
        is_crowded = panel_size(spec, len(found))[0] < _BAR * (high - low)
        for (_, title), heights, limit in zip(self.shown, found, chance, strict=True):
            lags = list(range(len(heights)))
            marks: list[Mark] = [
                Area(lags, heights, opacity=0.75) if is_crowded else Bars(lags, heights, 0.6)
            ]
            marks.append(Strand([low, high], [0, 0], 1.3, role="rule"))
            marks += [
                Strand([low, high], [level] * 2, 1.5, role="guide", label="95% if independent")
                for level in (-limit, limit)
            ]
            panels.append(Panel(marks, x, y, title))
        return panels


def _in_words(draws: Draws, lags: int) -> str:
    found = _correlations(draws, lags)
    faded = next((lag for lag, height in enumerate(found) if abs(height) < 0.1), 0)
    later = (
        f", and first within 0.1 of 0 at lag {faded}"
        if faded
        else f", and {found[-1]:.2f} at lag {len(found) - 1}"
    )
    return f"It is {found[1]:z.2f} at lag 1{later if faded != 1 and found[2:] else ''}."


def autocorrelation(what: Any = (), lags: Any = None, *, names: Any = (), labels: Any = ()) -> Figure:
    chosen = ChosenDraws("autocorrelation", what, names, labels)
    lengths = [draws.run.n for draws, _ in chosen.shown]
    if min(lengths) < 2:
        raise Problem("one draw has no autocorrelation")
    most = min(max(lengths) - 1, _MOST_LAGS)
    if not (last := min(_USUAL_LAGS, most) if lags is None else whole("lags", lags, most)):
        raise Problem("lags must be at least 1")
    alt = chosen.described("Autocorrelation", lambda draws: _in_words(draws, last))
    spec = Spec(
        Autocorrelations(chosen.shown, last), chosen.noted("lag"), "autocorrelation", columns=chosen.columns
    )
    return Figure(spec, alt)
