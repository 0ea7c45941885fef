"""R chunks and inline R, run by the subset. Faults are not logged, since real R may yet take over."""

import math
import re
from typing import Any

from slidegen.deck.chunks.output import ChunkOptions, Drawing, listing, printout
from slidegen.deck.chunks.r_session import Graphics, RSession
from slidegen.deck.chunks.split import Chunk, Inline
from slidegen.deck.values import Values
from slidegen.figures.figure import Figure
from slidegen.lecture.syntax import without_highlights
from slidegen.rlang.console import Frame, printed
from slidegen.rlang.evaluator import NeedsR
from slidegen.rlang.vectors import elements
from slidegen.support import limits
from slidegen.support.diagnostics import Diagnostic, Place, Problem
from slidegen.support.expression import Unreadable, statements
from slidegen.support.printing import Extreme, Precise

ALLOW = "build with --run-code"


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
        self.beyond: set[Diagnostic] = set()  # the faults that real R might not find

    def fault(self, problem: Problem, place: Place, code: str = "", *, hidden: bool = False) -> Diagnostic:
        message = problem.message
        if isinstance(problem, NeedsR | Unreadable):
            message = f"cannot run {message} without R; {ALLOW}"
        # R takes some things that this subset refuses, but a bad argument to bayesrules is just that.
        elif not problem.place and not re.search(r"\b(plot|summarize)_", code):
            message += f"; if R accepts this, {ALLOW}"
        r_might_run_it = message != problem.message
        fault = Diagnostic(
            problem.place or place, message, "warning" if hidden and r_might_run_it else "error"
        )
        self.beyond |= {fault} if r_might_run_it else set()
        return fault

    def result(self, value: Any, options: ChunkOptions) -> list[Any]:
        if isinstance(value, Figure):
            return [] if options["fig.show"] == "hide" else [self.session.sized(value, options)]
        if isinstance(value, Graphics):
            return [Drawing(path, is_drawn=False) for path in value.paths]
        is_r_value = isinstance(value, Frame | list | tuple | str | int | float | None)
        return printout(printed(value if is_r_value else self.values.as_typed(value)), options)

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
                    results := self.result(value, options)
                ):
                    end = len(lines) if options["results"] == "hold" else last + 1
                    shown += [*listing("\n".join(lines[echoed:end]).strip("\n"), "r", options), *results]
                    echoed = end
                start = last
        except Problem as problem:
            place = chunk.line(problem.line if isinstance(problem, Unreadable) else start)
            errors = [self.fault(problem, place, code, hidden=hidden)]
            self.session.skip("\n".join(lines[start:]))
        return [*shown, *listing("\n".join(lines[echoed:]).strip("\n"), "r", options), *errors]

    def inline(self, piece: Inline) -> str | Diagnostic:
        try:
            items = []
            for expression, _, _ in statements(self.values.in_program(piece.code)):
                value = self.evaluator.evaluate(expression)
                items = [] if self.evaluator.is_silent(expression) else list(map(_as_inline, elements(value)))
            return self.values.hold(items[0] if len(items) == 1 else items, piece.place)
        except Problem as problem:
            self.session.skip(piece.code)
            return self.fault(problem, piece.place, piece.code)
