"""What a walk says at each click."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from slidegen.figures.fitting import unbroken
from slidegen.figures.kinds.walk_moves import CHAIN, INK, MASSES, PROPOSAL, Moves, Turn
from slidegen.figures.labels import symbol_text, without_tex
from slidegen.figures.marks import Narration
from slidegen.support.diagnostics import counted
from slidegen.support.language import listed
from slidegen.support.lazy import Array
from slidegen.support.printing import as_percent, as_text, from_log, in_full, location

_MOST_DIGITS = 15
_BEYOND_PRINT = 1e4  # a log, past which a power of ten says no more than a bound does
_RULES = {
    "Metropolis": "A proposal is taken if a uniform draw from 0 to 1 is below its ratio.",
    "Gibbs": "Each unknown in turn is drawn from a slice through the density, with the rest held still.",
    "HMC": "Think of a puck on the surface −log density. Its energy changes only by the error of the leaps.",
}
Said = tuple[str, int | str]  # a paragraph and its role


def from_any_log(log: float, digits: int) -> str:
    if abs(log) > _BEYOND_PRINT and log != -math.inf:
        return unbroken("almost 0" if log < 0 else "over 10⁴⁰⁰⁰")
    return unbroken(from_log(log, digits))


def compared(uniform: float, log_ratio: float, digits: int) -> tuple[str, str]:
    """The draw and the ratio, with as many digits as it takes to see which is the larger."""
    ratio = math.exp(min(log_ratio, 1))
    while digits < _MOST_DIGITS and as_text(uniform, digits) == as_text(ratio, digits):
        digits += 1
    return unbroken(as_text(uniform, digits)), from_any_log(log_ratio, digits)


@dataclass(frozen=True)
class Words:
    moves: Moves
    digits: int

    def symbol(self, column: int) -> str:
        """Not as TeX, since a line with a formula cannot be wrapped."""
        return without_tex(symbol_text(self.moves.exact[self.moves.columns.index(column)].about.symbol))

    def value(self, point: Array, column: int) -> str:
        """To as many digits as show a small step."""
        moves = self.moves
        spread = moves.exact[moves.columns.index(column)].spread
        if moves.run.method == "Metropolis":
            spread = min(spread, moves.run.steps[column])
        return as_text(location(float(point[column]), spread), self.digits)

    def equation(self, point: Array, column: int) -> str:
        return unbroken(f"{self.symbol(column)} = {self.value(point, column)}")

    def place(self, point: Array) -> str:
        return listed(self.equation(point, column) for column in self.moves.columns)

    @property
    def _others(self) -> str:
        return counted(self.moves.others, "other unknown")

    @property
    def _step(self) -> str:
        run = self.moves.run
        steps = [in_full(run.steps[column]) for column in self.moves.columns]
        return " and ".join(dict.fromkeys(steps))

    @property
    def sampler(self) -> str:
        run = self.moves.run
        if run.method == "Gibbs":
            return "Gibbs"
        if run.method == "HMC":
            return f"HMC, {counted(run.leaps, 'leap')} of {self._step}"
        return f"Metropolis, step {self._step}"

    def caveats(self) -> list[str]:
        """What the marks stand on, and what it leaves out."""
        if len(self.moves.columns) == 1:
            return []
        if not self.moves.others:
            return [f"Contours hold {', '.join(map(as_percent, MASSES))}."]
        if self.moves.run.method == "Gibbs":
            return [f"Each sweep also draws {self._others}, not shown."]
        return [f"Each move and its ratio also take in {self._others}, not shown."]

    def opening(self) -> Iterator[Narration]:
        start = f"The chain starts at\n{self.place(self.moves.turns[0].path[0])}."
        said: list[Said] = [(self.sampler, INK), (start, CHAIN), (_RULES[self.moves.run.method], INK)]
        for text, role in (*said, *((text, INK) for text in self.caveats())):
            yield Narration((), (), text, role=role, until=1)

    def closing(self, beyond: int) -> Iterator[Narration]:
        """`beyond` proposals lie outside the window."""
        moves = self.moves
        said: list[Said] = [(self.sampler, INK)]
        if moves.run.method == "Gibbs":
            said.append((f"● {counted(moves.first, 'sweep')};\nnone is ever refused", CHAIN))
        else:
            off = f",\n{beyond} off the figure" if beyond else ""
            said.append((f"● {moves.taken} of {counted(moves.first, 'move')} taken", CHAIN))
            said.append((f"○ {moves.first - moves.taken} refused{off}", PROPOSAL))
        for text, role in (*said, *((text, INK) for text in self.caveats())):
            yield Narration((), (), text, role=role, step=moves.last_click)

    def of(self, turn: Turn) -> Iterator[Narration]:
        is_gibbs = self.moves.run.method == "Gibbs"
        heading = f"{'Sweep' if is_gibbs else 'Move'} {turn.number} of {self.moves.first}"
        if not is_gibbs:
            heading += f",\nfrom {self.place(turn.path[0])}"
        for beat, text, role in [(0, heading, INK), *(self._sweep(turn) if is_gibbs else self._trial(turn))]:
            yield Narration((), (), text, role=role, step=turn.clicks[beat], until=turn.until)

    def _sweep(self, turn: Turn) -> Iterator[tuple[int, str, int | str]]:
        order = sorted(self.moves.columns)
        for beat, (drawn, given) in enumerate((order, order[::-1])):
            rest = f" and the {self._others}" if self.moves.others else ""
            known, new = self.equation(turn.path[drawn], given), self.equation(turn.path[drawn + 1], drawn)
            text = f"{beat + 1}. Draw {self.symbol(drawn)} given {known}{rest}, from the dashed curve: {new}."
            yield beat, text, PROPOSAL
        if self.moves.others:
            yield 1, "Each of the rest has its turn too.", INK

    def _trial(self, turn: Turn) -> Iterator[tuple[int, str, int | str]]:
        uniform, ratio = compared(turn.uniform, turn.log_ratio, self.digits)
        yield 0, f"1. {self._proposing(turn)}.", PROPOSAL
        counting = f",\ncounting the {self._others}" if self.moves.others else ""
        yield 1, f"2. {self._weighing(turn, ratio)}{counting}.", INK
        sign, verdict = ("<", "taken, so move") if turn.taken else (">", "refused, so repeat")
        text = f"3. Uniform draw {unbroken(f'{uniform} {sign} {ratio}')}:\n{verdict}."
        yield 2, text, CHAIN if turn.taken else PROPOSAL

    def _proposing(self, turn: Turn) -> str:
        if self.moves.run.method == "HMC":
            leaps = counted(self.moves.run.leaps, "leap")
            way = " (drawn downwards)" if len(self.moves.columns) == 1 else ""
            return f"Flick it at random. It glides {leaps}{way}, pulled towards high density"
        return f"Propose {self.place(turn.path[-1])}\nfrom a Normal around here"

    def _weighing(self, turn: Turn, ratio: str) -> str:
        if self.moves.run.method == "HMC":
            if turn.log_ratio < -_BEYOND_PRINT:
                return f"The path has diverged,\nso the ratio is {ratio}"
            change = (
                f"{'fell' if turn.log_ratio > 0 else 'rose'} by {as_text(abs(turn.log_ratio), self.digits)}"
            )
            power = unbroken(f"exp({as_text(turn.log_ratio, self.digits)}) ≈ {ratio}")
            return f"Its energy {change}:\nratio {power}"
        if len(self.moves.columns) > 1:
            return f"Ratio of the densities,\nthere ÷ here: {ratio}"
        here, there = self.heights(turn)
        sign = "=" if there == "0" else "≈"
        return f"Ratio of the heights:\n{there} ÷ {here} {sign} {ratio}"

    def heights(self, turn: Turn) -> list[str]:
        return [from_any_log(float(log), self.digits) for log in self.moves.log_heights(turn.path[:, 0])]
