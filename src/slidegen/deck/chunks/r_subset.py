"""R chunks and inline R, run by the subset. Faults are kept aside, since real R may yet take over."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from slidegen.deck.chunks.output import ChunkOptions, image, listing, printout
from slidegen.deck.chunks.r_session import Graphics, RSession
from slidegen.deck.chunks.split import Chunk, Inline, without_highlights
from slidegen.deck.values import Values
from slidegen.figures.figure import Figure
from slidegen.rlang.console import Frame, printed
from slidegen.rlang.evaluator import NeedsR
from slidegen.rlang.vectors import elements
from slidegen.support import limits
from slidegen.support.diagnostics import Diagnostic, Place, Problem
from slidegen.support.expression import Unreadable, statements
from slidegen.support.printing import Extreme, Precise

ALLOW = "build with --run-code (or SLIDEGEN_RUN_CODE=1)"


def _as_inline(item: Any) -> Any:
    if isinstance(item, bool):
        return str(item).upper()
    if not isinstance(item, float) or isinstance(item, Extreme) or not 0 < abs(item) < math.inf:
        return item
    # knitr keeps seven decimal places: of the number, or of what it multiplies by a power of ten.
    power = math.floor(math.log10(abs(item)))
    return Precise(item, max(8 + power if abs(power) < 4 else 8, getattr(item, "digits", 0)))


class RChunks:
    def __init__(self, session: RSession, values: Values) -> None:
        self.session, self.evaluator, self.values = session, session.evaluator, values
        self.faults: list[Diagnostic] = []
        self.needs_r = False

    def fault(
        self, problem: Problem, place: Place, code: str = "", *, hidden: bool = False, hint: str = ""
    ) -> Diagnostic:
        message = problem.message
        if isinstance(problem, NeedsR | Unreadable):
            message = f"cannot run {message} without R; {ALLOW} to use your own R{hint}"
        # R takes some things that this subset refuses, but a bad argument to bayesrules is just that.
        elif not problem.place and not re.search(r"\b(plot|summarize)_", code):
            message += f"; if R accepts this, {ALLOW}"
        r_might_run_it = message != problem.message
        self.needs_r |= r_might_run_it
        self.faults.append(
            Diagnostic(problem.place or place, message, "warning" if hidden and r_might_run_it else "error")
        )
        return self.faults[-1]

    def _result(self, value: Any, options: ChunkOptions) -> list[Any]:
        if isinstance(value, Figure):
            return [] if options["fig.show"] == "hide" else [self.session.sized(value, options)]
        if isinstance(value, Graphics):
            return [part for path in value.paths for part in image(path, options)]
        is_r_value = isinstance(value, Frame | list | tuple | str | int | float | None)
        return printout(printed(value if is_r_value else self.values.text(value)), options)

    def chunk(self, chunk: Chunk, code: str, options: ChunkOptions) -> list[Any]:
        """Code and results take turns, as knitr has them."""
        lines, hidden = code.split("\n"), not options["include"]
        shown: list[Any] = []
        errors = []
        echoed = start = 0
        try:
            if len(code) > limits.SLIDE_CHARS:
                raise NeedsR("a chunk this long")
            for expression, start, last in statements(without_highlights(code)):
                value = self.evaluator.evaluate(expression)
                if not (self.evaluator.is_silent(expression) or hidden) and (
                    results := self._result(value, options)
                ):
                    end = len(lines) if options["results"] == "hold" else last + 1
                    shown += [*listing("\n".join(lines[echoed:end]).strip("\n"), "r", options), *results]
                    echoed = end
                start = last
        except Problem as problem:
            place = chunk.line(problem.line if isinstance(problem, Unreadable) else start)
            hint = "" if hidden else ", or add eval=FALSE to show the code only"
            fault = self.fault(problem, place, code, hidden=hidden, hint=hint)
            errors = [fault] if fault.severity == "error" else []
            self.session.skip("\n".join(lines[start:]))
        return [*shown, *listing("\n".join(lines[echoed:]).strip("\n"), "r", options), *errors]

    @contextmanager
    def unseen(self) -> Iterator[None]:
        """For code that shows nothing. If it cannot be run, that matters only where its results are used."""
        faults, needs_r = list(self.faults), self.needs_r
        yield
        self.faults, self.needs_r = faults, needs_r

    def inline(self, piece: Inline) -> str:
        try:
            items = []
            for expression, _, _ in statements(self.values.in_program(piece.code)):
                value = self.evaluator.evaluate(expression)
                items = [] if self.evaluator.is_silent(expression) else list(map(_as_inline, elements(value)))
            return self.values.hold(items[0] if len(items) == 1 else items, piece.place)
        except Problem as problem:
            self.session.skip(piece.code)
            return self.values.hold(self.fault(problem, piece.place, piece.code), piece.place)
