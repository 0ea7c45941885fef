"""The distribution of a function of independent variables."""

import math
from array import array
from collections.abc import Iterable, Mapping

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.finite import Estimated, Listed
from slidegen.bayes.families.tabulated import Moment, normal_scores, tabulated
from slidegen.bayes.numeric import lattice, pushforward
from slidegen.bayes.numeric.evaluate import divisors, evaluate
from slidegen.support.diagnostics import Problem
from slidegen.support.expression import Expression
from slidegen.support.lazy import Array, np, special
from slidegen.support.printing import as_percent

Sources = Mapping[str, Distribution]
# By the number of continuous variables: the points along the last, along each other, and the error.
_GRIDS = {1: (8001, 0, 1e-5), 2: (401, 1000, 1e-5), 3: (201, 56, 1e-4), 4: (121, 22, 1e-3)}
_MOST_POINTS = 8_000_000
MOST_TANGLED = max(_GRIDS)
POLE = "this distribution has no mean or sd, since it divides by something that can be 0; use its median"


def _on_grid(formula: Expression, points: Mapping[str, Array]) -> Array:
    if (size := math.prod(map(len, points.values()))) > _MOST_POINTS:
        raise Problem(
            f"these distributions have {size:.0e} combinations of values, which is too many to go through"
        )
    mesh = dict(zip(points, np.ix_(*points.values()), strict=True))
    return np.broadcast_to(evaluate(formula, mesh), [len(values) for values in points.values()])


def refuse_undefined(values: Array, weights: Array) -> None:
    reasons = {
        "the log or root of a negative number, or 0 / 0": np.isnan,
        "a division by 0, or log(0)": np.isinf,
    }
    for reason, is_wrong in reasons.items():
        if (chance := float(weights[is_wrong(values)].sum())) > 1e-9:
            raise Problem(f"this has no value {as_percent(chance)} of the time: it can be {reason}")


def merged(values: Array, weights: Array) -> tuple["array[float]", "array[float]"]:
    order = np.argsort(values)
    values, weights = values[order], weights[order]
    is_new = np.append(True, np.diff(values) > 1e-12 * np.abs(values[1:]) + 1e-15 * np.abs(values).mean())
    distinct = np.where(np.abs(values[is_new]) < 1e-15 * np.abs(values).mean(), 0.0, values[is_new])
    masses = np.add.reduceat(weights, np.flatnonzero(is_new))
    return array("d", distinct + 0.0), array("d", np.log(masses / masses.sum()))


def _influence(formula: Expression, sources: Sources, name: str) -> float:
    at = {key: np.array([source.point(0.6)]) for key, source in sources.items()}
    values = _on_grid(formula, at | {name: sources[name].inverse(np.linspace(0.1, 0.9, 9))})
    return float(np.nan_to_num(np.median(np.abs(np.diff(values.ravel())))))


def turns(formula: Expression, name: str, source: Distribution) -> bool:
    """Whether a function of one variable both rises and falls."""
    with np.errstate(all="ignore"):
        slopes = np.diff(_on_grid(formula, {name: lattice.axis_of(source, 41).values}))
    return bool((slopes > 0).any() and (slopes < 0).any())


def _has_steps(formula: Expression, axes: Mapping[str, lattice.Axis]) -> bool:
    """Whether the first variable's points, in a heavy tail, lie further apart than the second spreads."""
    (first, outer), (second, inner) = axes.items()
    points = {
        first: outer.values[np.abs(outer.scores) < 3.3],
        second: np.interp([-1, 1], inner.scores, inner.values),
    }
    values = _on_grid(formula, points)
    return bool(np.mean(np.abs(np.diff(values[:, 0])) > np.ptp(values[1:], axis=1) / 2) > 0.02)


def _axes(formula: Expression, sources: Sources) -> dict[str, lattice.Axis]:
    """The continuous variable that matters most comes last, and smooths out the steps of the others."""
    axes = {name: lattice.axis_of(source, 0) for name, source in sources.items() if source.discrete}
    if rest := sorted(
        sources.keys() - axes.keys(), key=lambda name: (_influence(formula, sources, name), name)
    ):
        inner, outer, _ = _GRIDS[len(rest)]
        if math.prod(len(axis.values) for axis in axes.values()) > 10:
            inner, outer = min(inner, 401), min(outer, 100)
        axes |= {name: lattice.axis_of(sources[name], inner if name == rest[-1] else outer) for name in rest}
        if len(axes) == len(rest) == 2 and _has_steps(formula, axes):
            axes[rest[0]] = lattice.axis_of(sources[rest[0]], 6 * outer)
    return axes


def _with_ends(source: Distribution, axis: lattice.Axis) -> Array:
    """A few of its points, and the ends of its support."""
    ends = [end for end in source.support if math.isinf(end) or not source.discrete]
    return np.concatenate([axis.values[:: 1 + len(axis.values) // 12], ends])


def _constant(values: Array, axes: Iterable[lattice.Axis]) -> float | None:
    """The one value that these are but for rounding, as in d - d."""
    centre = float(np.median(values))
    if np.ptp(values) <= 1e-13 * abs(centre):
        return centre
    smallest = min(float(np.abs(axis.values[axis.weights > 1e-5]).max()) for axis in axes)
    return 0.0 if np.abs(values).max() < 1e-15 * smallest and np.mean(values == 0) > 0.01 else None


def _refuse_lost_mass(
    formula: Expression, sources: Sources, axes: Mapping[str, lattice.Axis], spread: float
) -> None:
    """Mass too near the end of a support for a double is put at the last point, which is often as good."""
    middle = {name: np.array([source.point(0.6)]) for name, source in sources.items()}
    for name, axis in axes.items():
        for index, sign in () if axis.scores is None else ((0, 1), (-1, -1)):
            end = sources[name].support[index]
            values = _on_grid(formula, middle | {name: np.array([axis.values[index], end])})
            if special.ndtr(sign * axis.scores[index]) > 2e-4 and not np.ptp(values) < 1e-4 * spread:
                raise Problem(
                    f"{sources[name]} has too much of its mass right at {end:g} for this to be found"
                )


def _pole(formula: Expression, points: Mapping[str, Array], ends: Mapping[str, Array]) -> Moment | None:
    for divisor in divisors(formula):
        values = _on_grid(divisor, points)
        extremes = np.append(_on_grid(divisor, ends), [np.nanmin(values), np.nanmax(values)])
        if np.nanmin(extremes) < 0 < np.nanmax(extremes):
            return POLE
        central = np.abs(values[tuple(np.s_[size // 3 : size - size // 3] for size in values.shape)])
        if central.min() < 1e-4 * min(central.flat[0], central.flat[-1]):
            return lattice.UNSURE.format("mean and sd")
    return None


def distribution_of(formula: Expression, sources: Sources) -> Distribution:
    with np.errstate(all="ignore"):
        axes = _axes(formula, sources)
        points = {name: axis.values for name, axis in axes.items()}
        ends = {name: _with_ends(sources[name], axis) for name, axis in axes.items()}
        values, (*outer, inner) = _on_grid(formula, points), axes.values()
        weights = lattice.joint_weights([*outer, inner])
        refuse_undefined(values, weights)
        is_fine = np.isfinite(values)
        if inner.scores is None:
            is_whole = all(
                math.isfinite(sum(source.support)) and not source.finest for source in sources.values()
            )
            return (Listed if is_whole else Estimated)(*merged(values[is_fine], weights[is_fine]))
        bulk = values[is_fine & (weights > 1e-3 * weights.max())]
        if (constant := _constant(bulk, axes.values())) is not None:
            return Listed.of([constant], [1])
        low, centre, high = np.percentile(bulk, [30, 50, 70]).tolist()
        values = np.where(is_fine, values, centre)
        rows, row_weights = values.reshape(-1, len(inner.values)), lattice.joint_weights(outer).ravel()
        if pushforward.largest_atom(rows, row_weights, inner.weights) > 2e-3:
            raise Problem("this is neither discrete nor continuous: one value has a probability of its own")
        _refuse_lost_mass(formula, sources, axes, high - low)
        pole = _pole(formula, points, ends)
        extremes = np.append(_on_grid(formula, ends), [values.min(), values.max()])
        extremes[np.abs(extremes) < 1e-7 * (high - low)] = 0  # as near as the grid comes to the 0 of x²
        knots, below, above = pushforward.cdf_table(rows, row_weights, inner.scores)
        support = (
            (-math.inf, math.inf)
            if pole == POLE
            else (float(np.nanmin(extremes)), float(np.nanmax(extremes)))
        )
        moments = (pole, pole) if pole else lattice.moments(values, [*outer, inner], centre)
        error = _GRIDS[sum(not source.discrete for source in sources.values())][2]
        found = tabulated(knots, normal_scores(below, above), 0.0, support=support, moments=moments)
        return found.blurred(max(error, *(source.error for source in sources.values())))
