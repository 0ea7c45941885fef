"""From a fit to marks: the data, and for each series its curve, band and draws."""

from collections.abc import Iterator
from typing import Any

from slidegen.bayes.written.regression import TRIALS, Band
from slidegen.figures.figure import Range, Spec
from slidegen.figures.kinds.fit import Fit, Series
from slidegen.figures.labels import label_text
from slidegen.figures.marks import Area, Axis, Bars, Intervals, Line, Mark, Panel, Points
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import Array, np
from slidegen.support.printing import as_percent, in_full

_MOST_DOTS = 800
_ALONG = 65  # points of a curve


def _window(fit: Fit, x: Array) -> Range:
    if fit.labels:
        return -0.6, len(fit.labels) - 0.4
    low, high = (float(x.min()), float(x.max())) if len(x) else (0.0, 1.0)
    spare = (high - low) / 30 or abs(high) / 10 or 1
    return low - spare, high + spare


def _dodge(fit: Fit, order: int) -> float:
    """Under a label, the colours stand side by side."""
    return 0.7 * ((order + 0.5) / len(fit.series) - 0.5) if fit.labels and len(fit.series) > 1 else 0


def _data(fit: Fit, x: Array, y: Array, window: Range, ylim: Range | None) -> Iterator[Mark]:
    random, columns = np.random.default_rng(7), fit.regression.model.columns.named
    shown = np.zeros(len(x), dtype=bool)
    shown[random.permutation(len(x))[:_MOST_DOTS]] = True
    name = "data" if shown.all() else f"{_MOST_DOTS} of {in_full(len(x))} rows"
    size, opacity = (14, 0.85) if len(x) <= 30 else (10, 0.6) if len(x) <= 150 else (7, 0.35)
    if fit.labels:
        x = np.searchsorted(list(fit.labels.values()), x)
        x = x + random.uniform(-0.2, 0.2, len(x)) / len(fit.series) * (len(x) > len(fit.labels))
    if fit.regression.line.law == "Bernoulli" and len(x) > 30:
        if len(x) >= 200 and fit.is_fitted and not (fit.held or fit.labels or fit.series[1:]):
            bins = np.array_split(np.argsort(x, kind="stable"), 10)
            middles, shares = ([float(part[own].mean()) for own in bins] for part in (x, y))
            yield Points(middles, shares, 14, label="binned")
        y = y + (2 * y - 1) * random.uniform(0, 0.04, len(x))  # outwards, clear of the curve
    shown &= (window[0] <= x) & (x <= window[1]) & np.isfinite(y)
    if ylim:
        shown &= (ylim[0] <= y) & (y <= ylim[1])
    if not fit.colours:
        label = name if len(x) and (fit.is_fitted or name != "data") else ""
        yield Points(x[shown].tolist(), y[shown].tolist(), size, label=label, opacity=opacity)
        return
    for order, (key, said) in enumerate(fit.colours.items()):
        own = shown & (np.asarray(columns[fit.by].numbers) == key)
        yield Points(
            (x[own] + _dodge(fit, order)).tolist(), y[own].tolist(), size, role=order, opacity=opacity
        )
        yield Points([], [], role=order, label=said)
    if name != "data":
        yield Points([], [], label=name, opacity=0)


def _band(fit: Fit, series: Series, x: Array) -> Band:
    level, regression = fit.level or 0.95, fit.of_faint if series.is_faint else fit.regression
    if not fit.labels:
        return regression.band(series.rows[0], x, level, fit.lines)
    each = [regression.band(row, x[:1], level, fit.lines) for row in series.rows]
    return Band(*(np.concatenate(parts, axis=-1) for parts in zip(*each, strict=True)))


def _lines(x: Array, rows: Array, **look: Any) -> Iterator[Mark]:
    """A few to a mark, which is quick to draw and still darker where they crowd."""
    for first in range(min(len(rows), 10)):
        y = np.pad(rows[first::10], ((0, 0), (0, 1)), constant_values=np.nan)
        yield Line(np.tile([*x, np.nan], len(y)).tolist(), y.ravel().tolist(), **look)


def _between(fit: Fit, x: Array, low: Array, high: Array, opacity: float, **look: Any) -> Iterator[Mark]:
    known = np.isfinite(high - low)
    if fit.labels:
        x, low, high = (part[known].tolist() for part in (x, low, high))
        half = 0.3 / len(fit.series)
        for at, bottom, top in zip(x, low, high, strict=True):
            yield Area([at - half, at + half], [top] * 2, [bottom] * 2, opacity=opacity, **look)
        return
    for run in np.split(np.arange(len(x)), np.flatnonzero(np.diff(known)) + 1):
        if known[run[0]]:
            yield Area(x[run].tolist(), high[run].tolist(), low[run].tolist(), opacity=opacity, **look)


def _curves(fit: Fit, x: Array, reach: list[Array]) -> Iterator[Mark]:
    """Adds to `reach` the heights that the axis must cover."""
    source, step = "prior" if fit.regression.is_prior else "posterior", int(fit.steps)
    bands = {order: _band(fit, own, x) for order, own in enumerate(fit.series) if not own.is_faint}
    # Under heavy tails a mean may not exist, and then that of the draws is noise.
    is_steady = all(
        np.all(band.error[np.isfinite(band.median)] <= np.nanmax(band.high - band.low, initial=0) / 50)
        for band in bands.values()
    )
    if faint := [_band(fit, own, x).mean for own in fit.series if own.is_faint]:
        reach += faint
        yield from _lines(x, np.array(faint), step=step, opacity=0.35 if len(faint) < 40 else 0.15)
        yield Line([], [], step=step, opacity=0.35, label="each group")
    is_coloured = bool(fit.colours and fit.series and fit.series[0].label)
    for order, band in bands.items():
        series, at = fit.series[order], x + _dodge(fit, order)
        look: dict[str, Any] = {"role": order if is_coloured else source, "step": step}
        if fit.predictive:
            places = x[:1] if fit.labels else x
            ends = np.hstack([fit.regression.predicted(row, places, fit.predictive) for row in series.rows])
            reach += list(ends)
            own = {"role": order if is_coloured else "predictive", "step": 2 * step}
            yield from _between(fit, at, ends[0], ends[1], 0.13, **own)
        centre = band.mean if is_steady else band.median
        reach += [centre, band.low, band.high]
        if fit.level:
            yield from _between(fit, at, band.low, band.high, 0.25, **look)
        yield from _lines(at, band.some, opacity=0.5 if look["role"] == "prior" else 0.2, **look)
        name = "" if is_coloured else series.label or f"{source} {'mean' if is_steady else 'median'}"
        if fit.labels:
            half, y = 0.3 / len(fit.series), centre.tolist()
            yield Intervals((at - half).tolist(), y, (at + half).tolist(), y, label=name, **look)
        else:
            yield Line(at.tolist(), centre.tolist(), label=name, **look)
            if look["role"] == "posterior" and fit.regression.model.columns.n > 500:
                # A line lies under the dots, which would hide it, and strokes lie over them.
                yield Intervals(
                    *(own[part].tolist() for part in (np.s_[:-1], np.s_[1:]) for own in (at, centre)), **look
                )
    if bands:
        role = "rule" if is_coloured else source
        if fit.lines:
            yield Line([], [], role=role, step=step, opacity=0.3, label=f"{fit.lines} draws")
        if fit.level:
            name = f"{as_percent(fit.level)} {source if is_coloured else 'interval'}"
            yield Bars([], [], 0, role=role, step=step, opacity=0.3, label=name)
        if fit.predictive:
            role, name = "rule" if is_coloured else "predictive", f"{as_percent(fit.predictive)} predictive"
            yield Bars([], [], 0, role=role, step=2 * step, opacity=0.15, label=name)


def panel_of(fit: Fit, spec: Spec) -> Panel:
    regression = fit.regression
    x, y = np.asarray(regression.model.columns.named[regression.x].numbers), regression.observed()
    window = spec.xlim or _window(fit, x)
    along = np.arange(len(fit.labels), dtype=float) if fit.labels else np.linspace(*window, _ALONG)
    data = list(_data(fit, x, y, window, spec.ylim))
    reach: list[Array] = [y] if len(y) and not fit.is_fitted else []
    with np.errstate(all="ignore"):  # a vague prior can overflow
        marks = [*data, *(_curves(fit, along, reach) if fit.is_fitted else ())]
    if not reach:
        return Panel([], Axis(*window, shown=False), Axis(0, 1), note="no data yet")
    if not np.any(np.abs(np.concatenate(reach)) < 1e100):
        raise Problem(f"{regression.line.name} has no finite expectation for {regression.x} in this range")
    heights = np.concatenate([*reach, *(mark.y for mark in data)])
    heights = heights[np.abs(heights) < 1e100]
    is_share = regression.line.law in ("Bernoulli", *TRIALS)
    low, high = (
        (0.0, 1.0) if is_share and heights.max() > 0.5 else (float(heights.min()), float(heights.max()))
    )
    spare = 0.06 * (high - low) or abs(high) / 10 or 1
    note = fit.held if spec.title is not None else ""  # the figure's title takes the place of the panel's
    # 0 and 1 stay numbers, so that this axis can be shared with one on which they are.
    is_binary = list(fit.labels) == ["0", "1"]
    names = () if is_binary else tuple(map(label_text, fit.labels))
    across = Axis(*window, names=names, ticks=(0, 1) if is_binary else ())
    return Panel(marks, across, Axis(low - spare, high + spare * (3 if note else 1)), fit.held, note)
