"""Chains as lines, light enough for a page however long they are, and the axes that they stand on."""

import math
from collections.abc import Iterator, Sequence

from slidegen.figures.figure import Range, Spec
from slidegen.figures.fitting import columns_for
from slidegen.figures.kinds.chosen_draws import Shown
from slidegen.figures.marks import Axis, Mark, Points, Strand
from slidegen.support.lazy import Array, np

_MOST_STRETCHES = 3000  # in a whole figure, which is then about 30 kB gzipped
_MOST_KEYS = 6  # chains that a wide legend has room for
_FEW = 60  # draws that each get a dot


def extremes(values: Array, stretches: int) -> Array:
    """The places of the ends, and of the lowest and highest of each stretch. So no excursion is lost."""
    if len(values) <= 2 * stretches:
        return np.arange(len(values))
    length = math.ceil(len(values) / stretches)
    rows = np.pad(values, (0, -len(values) % length), mode="edge").reshape(-1, length)
    starts = length * np.arange(len(rows))
    return np.unique([0, len(values) - 1, *(starts + rows.argmin(axis=1)), *(starts + rows.argmax(axis=1))])


def panel_size(spec: Spec, panels: int) -> tuple[float, float]:
    """About, in pixels."""
    (width, height), columns = spec.size, spec.columns or columns_for(panels, spec.size)
    return max(width / columns - 70, 50), max((height - 100) / math.ceil(panels / columns) - 50, 30)


def stretches_for(shown: Sequence[Shown], spec: Spec) -> int:
    lines = sum(item.draws.run.chains for item in shown)
    return min(round(panel_size(spec, len(shown))[0] / 1.2), _MOST_STRETCHES // lines)


def in_sight(length: int, xlim: Range | None) -> slice:
    """Of draws that are numbered from 1, with one more on each side for the line to run to."""
    low, high = xlim or (1, length)
    return slice(min(max(math.floor(low) - 1, 0), length - 1), max(min(math.ceil(high), length), 1))


def chain_keys(count: int, spec: Spec) -> list[str]:
    """In a column, their legend would leave little room for the chains."""
    has_room = 1 < count <= _MOST_KEYS and spec.size[0] > 700
    return ["chain 1", *map(str, range(2, count + 1))] if has_room else [""] * count


def strands(rows: Array, spec: Spec, stretches: int, width: float) -> Iterator[Mark]:
    """A colour for each row. `width` is of a long line."""
    seen, keys = in_sight(rows.shape[1], spec.xlim), chain_keys(len(rows), spec)
    for chain, values in enumerate(rows[:, seen]):
        places = extremes(values, stretches)
        x, y = (seen.start + 1 + places).tolist(), values[places].tolist()
        is_sparse = np.count_nonzero(np.diff(values)) <= stretches / 2
        own = max(width, 2.8 if is_sparse else 0)
        yield Strand(x, y, own, role=chain, label=keys[chain], opacity=0.7 if len(rows) > 1 else None)
        if len(values) <= min(_FEW, stretches / 6) or len(values) == 1:
            yield Points(x, y, 7, role=chain)


def shared_axes(shown: Sequence[Shown], ranges: Sequence[Range], margin: float) -> list[Axis]:
    """For each panel, one that covers the ranges of all the panels of its quantity."""
    axes = []
    for item in shown:
        symbol = item.draws.about.symbol
        ends = [own for other, own in zip(shown, ranges, strict=True) if other.draws.about.symbol == symbol]
        low, high = float(np.min(ends)), float(np.max(ends))
        spare = margin * (high - low) if high - low > 1e-11 * abs(high) else abs(high) / 10 or 1
        axes.append(Axis(low - spare, high + spare))
    return axes
