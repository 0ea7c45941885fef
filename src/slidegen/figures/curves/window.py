"""Which part of the plane a figure shows."""

import math
from collections.abc import Sequence

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.finite import Listed
from slidegen.figures.curves.subject import Curve, Curves, Overlay
from slidegen.figures.figure import Range
from slidegen.support.diagnostics import Problem
from slidegen.support.lazy import np
from slidegen.support.memo import remembered

_WIDEST = 20  # times the posterior's own width
_FEW_VALUES = 60  # of a discrete prior, which are all shown
_TALLEST = 6  # times the posterior's own height


def span(distribution: Distribution, tail: float = 0.001) -> Range:
    """Nearly all of the mass, but not the whole of a tail that would squash the rest."""
    median = distribution.point(0.5)

    def end(*shares: float) -> float:
        near, far = (distribution.point(share) - median for share in shares[:2])
        try:
            farthest = distribution.point(shares[2]) - median
        except Problem:  # an integral over many unknowns does not reach so far
            farthest = 1.3 * far
        heavy = abs(farthest) > 4 * abs(far) and abs(near) > 1e-6 * abs(farthest)
        return median + (near if heavy else farthest)

    return end(0.05, 0.01, tail), end(0.95, 0.99, 1 - tail)


def union(ranges: Sequence[Range]) -> Range:
    return min(low for low, _ in ranges), max(high for _, high in ranges)


def _width(extent: Range) -> float:
    return extent[1] - extent[0]


def is_unbounded(distribution: Distribution) -> bool:
    ends = [end for end in distribution.support if math.isfinite(end)]
    return (
        distribution.proper
        and not distribution.discrete
        and any(distribution.pdf(end) == math.inf for end in ends)
    )


def posterior_of(curves: Sequence[Curve]) -> Distribution | None:
    """The curve that must stay readable, if the panel shows an update."""
    posteriors = [curve.distribution for curve in curves if curve.role == "posterior"]
    is_crowd = all(curve.strength < 1 for curve in curves)  # of groups, none of which comes first
    return posteriors[-1] if posteriors and not is_crowd else None


def _around_posterior(posterior: Distribution, curves: Sequence[Curve], widest_prior: float) -> Range:
    """Take in each other curve unless it would swamp the posterior; the prior has the weakest claim."""
    window = span(posterior)
    own = _width(window)
    for curve in sorted(curves, key=lambda curve: curve.role == "prior"):
        other = span(curve.distribution, 0.01 if curve.role == "prior" else 0.001)
        both = union([window, other])
        if curve.role != "prior" and is_unbounded(posterior):  # a spike is a spike at any scale
            window, own = both, _width(both)
        elif _width(both) <= _WIDEST * own and (
            curve.role != "prior" or _width(other) <= widest_prior * _width(window)
        ):
            window = both
        else:
            margin = own / 3
            window = union([window, (max(both[0], window[0] - margin), window[0])])
            window = union([window, (window[1], min(both[1], window[1] + margin))])
    return window


@remembered
def _gap(lists: list[Distribution], low: float, high: float) -> float:
    values = np.unique(np.concatenate([item.outcomes(low, high) for item in lists]))
    return max(float(np.diff(values).min()), (high - low) / 100) if len(values) > 1 else abs(high) or 1


def x_range(panel: Overlay, *, small: bool, widest_prior: float = 5) -> Range:
    """A `small` panel gives up more of the tails. `widest_prior` is in widths of the posterior."""
    curves = [curve for curve in panel.curves if curve.distribution.proper]
    first, last = union([curve.distribution.support for curve in panel.curves])
    if not curves:  # nothing says where to look
        low = first if math.isfinite(first) else min(last, 10) - 20
        return low, last if math.isfinite(last) else max(low, 0) + 10
    posterior = posterior_of(curves)
    is_discrete = all(curve.distribution.discrete for curve in curves)
    lists = [curve.distribution for curve in curves if curve.distribution.listed]
    values = sorted({value for item in lists if isinstance(item, Listed) for value in item.points})
    if is_discrete and 0 < len(values) <= _FEW_VALUES:
        low, high = values[0], values[-1]
    elif posterior:
        low, high = _around_posterior(posterior, curves, widest_prior)
    else:
        low, high = union([span(curve.distribution, 0.01 if small else 0.001) for curve in curves])
    # The far end of shade=(2, 1000) means "and beyond", and must not squash the curve.
    near = [
        end
        for curve in curves
        for ends in curve.shade
        for end in ends
        if abs(end - (low + high) / 2) < high - low
    ]
    for mark in dict.fromkeys([*(x for curve in curves for x, _ in curve.pins), *near]):
        margin = 0.08 * _width(union([(low, high), (mark, mark)]))
        low, high = union(
            [(low, high), (min(mark, max(mark - margin, first)), max(mark, min(mark + margin, last)))]
        )
    if is_discrete:
        gap = _gap(lists, low, high) if lists else 1
        low = first if low - first < (high - low) / 3 else low
        high = (last if last - high < (high - low) / 3 else high) if lists else max(high, low + 1)
        return low - 0.7 * gap, high + 0.7 * gap
    width = high - low
    if width < max(1e-11 * abs(high), 1e-200):  # everything sits on one point
        width = 1e-9 * abs(high) or 1.0
        low, high = max(low - width, first), min(high + width, last)
    if (first, last) == (0, 1) and width > 0.4:
        return min(low, first), max(high, last)
    # An axis that nearly reaches the end of the support goes all the way.
    return (
        min(first, low) if low - first < width / 3 else low - width / 30,
        max(last, high) if last - high < width / 3 else high + width / 30,
    )


def window_of(subject: Curves) -> Range:
    if subject.apart:
        return x_range(subject.overlays[0], small=False, widest_prior=2)
    return union([x_range(panel, small=len(subject.overlays) > 1) for panel in subject.overlays])


def y_top(curves: Sequence[Curve], peaks: Sequence[float]) -> float:
    """The highest peak, unless that would flatten the posterior."""
    posterior = posterior_of(curves)
    own = [peak for curve, peak in zip(curves, peaks, strict=True) if curve.distribution is posterior]
    if posterior and not posterior.discrete and own[-1] > 0 and not is_unbounded(posterior):
        return min(max(peaks), _TALLEST * own[-1])
    return max(peaks)
