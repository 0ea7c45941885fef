"""The run that some files hold. They are parsed only for a number that is not remembered."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from slidegen.bayes.simulation.runs import Run
from slidegen.bayes.simulation.sample import FEWEST
from slidegen.scenarios.drawsfile.layout import Layout
from slidegen.scenarios.drawsfile.sheet import Sheet
from slidegen.support import limits
from slidegen.support.diagnostics import Problem, counted
from slidegen.support.lazy import Array, np
from slidegen.support.memo import key_of, remembered


def _refuse_unlike(layout: Layout, first: Layout) -> None:
    sheet, other = layout.sheet, first.sheet.file
    for name in [*layout.cells, *first.cells]:
        if name not in first.cells or name not in layout.cells:
            has, lacks = (sheet.file, other) if name in layout.cells else (other, sheet.file)
            raise sheet.problem(f"{has} has {name} and {lacks} does not; the files must be of one model")
    if (layout.length, layout.warmup) != (first.length, first.warmup):
        here, there = (
            counted(item.length - item.warmup, "draw")
            + f" after {item.warmup} of warm-up" * bool(item.warmup)
            for item in (layout, first)
        )
        raise sheet.problem(f"this has {here} and {other} has {there}; chains must be of one length", -1)


@dataclass(frozen=True)
class Saved(Run):
    files: dict[str, bytes] = field(repr=False)
    decimal: str = ""

    method = "MCMC"

    @cached_property
    def cache_key(self) -> str:
        return key_of(self.files, self.decimal)

    def __getstate__(self) -> dict[str, Any]:
        """Another process can parse the files sooner than it could be sent their cells."""
        return {name: value for name, value in vars(self).items() if name != "_layouts"}

    @cached_property
    def _layouts(self) -> list[Layout]:
        layouts = [Layout(Sheet(file, saved, self.decimal)) for file, saved in self.files.items()]
        first, chains = layouts[0], sum(layout.chains for layout in layouts)
        for layout in layouts[1:]:
            _refuse_unlike(layout, first)
        if (n := first.length - first.warmup) < FEWEST:
            raise first.sheet.problem(
                f"a chain has {counted(n, 'draw')} here, and needs at least {FEWEST}", -1
            )
        if chains > limits.SAVED_CHAINS or chains * first.length > limits.DRAWS:
            most = f"at most {limits.SAVED_CHAINS} chains, and {limits.DRAWS} draws in all"
            raise first.sheet.problem(f"there are {counted(chains, 'chain')} of {first.length}; save {most}")
        return layouts

    @cached_property
    @remembered
    def _outline(self) -> dict[str, Any]:
        first = self._layouts[0]
        return {
            "names": list(first.cells),
            "chains": sum(layout.chains for layout in self._layouts),
            "n": first.length - first.warmup,
            "warmup": first.warmup,
            "tells chains": first.tells_chains or len(self.files) > 1,
        }

    @property
    def names(self) -> list[str]:
        return list(self._outline["names"])

    @property
    def chains(self) -> int:
        return int(self._outline["chains"])

    @property
    def n(self) -> int:
        return int(self._outline["n"])

    @property
    def warmup(self) -> int:
        return int(self._outline["warmup"])

    @property
    def tells_chains(self) -> bool:
        """If not, several may stand one under another."""
        return bool(self._outline["tells chains"])

    @property
    def acceptance(self) -> float:
        raise Problem("a file of draws does not say which proposals were taken, so it has no acceptance rate")

    def column(self, name: str) -> Array:
        parts = [layout.sheet.numbers(*layout.cells[name]) for layout in self._layouts]
        return np.concatenate(parts).reshape(self.chains, -1)

    def whole(self) -> Array:
        return np.stack([self.column(name) for name in self.names], axis=-1)
