"""The data of a written model."""

import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from slidegen.support.lazy import Array, np
from slidegen.support.printing import Typed

_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,14})(\.0+)?")  # labels that are such numbers are put in their order


def as_label(value: Any) -> str:
    """7, 7.0 and "7" are one label."""
    return repr(float(value)).removesuffix(".0") if isinstance(value, int | float) else str(value).strip()


@dataclass(frozen=True)
class Column:
    numbers: "array[float]"
    texts: tuple[str, ...] = ()  # if it is a column of text, `numbers` are positions in this

    @classmethod
    def of(cls, values: Sequence[float] | Sequence[str]) -> "Column":
        if all(not isinstance(value, str) or _WHOLE.fullmatch(value) for value in values):
            return cls(array("d", map(float, values)))
        positions = {text: index for index, text in enumerate(dict.fromkeys(map(as_label, values)))}
        return cls(array("d", (positions[as_label(value)] for value in values)), tuple(positions))

    @property
    def values(self) -> list[Any]:
        return [self.texts[int(number)] if self.texts else Typed(number) for number in self.numbers]

    @property
    def levels(self) -> dict[str, float]:
        """Each label that occurs, and its number. Texts keep the order in which they first come."""
        return {self.texts[int(x)] if self.texts else as_label(x): x for x in sorted(set(self.numbers))}


@dataclass(frozen=True)
class Columns:
    named: dict[str, Column] = field(default_factory=dict)

    @property
    def n(self) -> int:
        return min((len(column.numbers) for column in self.named.values()), default=0)

    def arrays(self) -> dict[str, Array]:
        return {name: np.asarray(column.numbers) for name, column in self.named.items()}

    def first(self, count: int) -> "Columns":
        return Columns(
            {name: replace(column, numbers=column.numbers[:count]) for name, column in self.named.items()}
        )
