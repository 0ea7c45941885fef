"""Answers what real R asks about the scenarios, so that nothing is computed unless its code wants it.

bridge.R is the other end. A question and its answer are files, each with one expression of R.
"""

from pathlib import Path
from typing import Any

from slidegen.bayes.distribution import Interval
from slidegen.deck.values import Values
from slidegen.library import public, table
from slidegen.rlang.console import Frame
from slidegen.rlang.evaluator import Evaluator
from slidegen.rlang.literal import literal
from slidegen.support.diagnostics import Problem, unknown
from slidegen.support.expression import parse
from slidegen.support.files import decode

_ELEMENTWISE = ("pdf", "pmf", "cdf", "quantile")


def _whole(value: Any) -> Any:
    """R has 20 as a double."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


class Bridge:
    def __init__(self, scratch: Path, digits: int) -> None:
        self.scratch, self.digits = scratch, digits
        self.held: list[Any] = []  # R knows each by its index
        self.functions: dict[str, Any] = {
            **table.for_chunks(digits),
            "held": lambda index: self.held[int(index)],
            "part": self._part,
            "call": self._call,
            "text": self._text,
        }

    def _text(self, value: Any) -> str:
        try:
            return Values(self.digits).as_typed(value)
        except Problem:
            return f"<with {', '.join(public.public_names(value))}>"

    def _part(self, value: Any, name: str) -> Any:
        if name not in public.public_names(value):
            raise Problem(unknown("name", name, public.public_names(value)))
        return public.attribute(value, name)

    def _call(self, *arguments: Any, **named: Any) -> Any:
        function, *given = map(_whole, arguments)
        if getattr(function, "__name__", "") in _ELEMENTWISE and given and isinstance(given[0], list):
            return [function(item) for item in given[0]]
        return function(*given, **{name: _whole(value) for name, value in named.items()})

    def written(self, value: Any) -> str:
        """As R code. What R has no value for stays here."""
        if isinstance(value, Frame):
            return f"as.data.frame({literal(value.columns)})"
        if hasattr(value, "tolist"):
            return literal(value.tolist())
        self.held.append(value)
        return f"{'method' if callable(value) else 'held'}({len(self.held) - 1})"

    def _answer(self, question: str) -> str:
        evaluator = Evaluator(self.functions, {}, lambda figure, _: figure, dict[str, Any]().__getitem__)
        try:
            value = evaluator.evaluate(parse(question))
            if isinstance(value, Interval):
                return f"c(low = {literal(value.low)}, high = {literal(value.high)})"
            return literal(value, self.written)
        except (Problem, TypeError, ValueError, ArithmeticError) as error:
            return f"stop({literal(str(error))}, call. = FALSE)"

    def attend(self) -> None:
        for question in self.scratch.glob("*.question"):
            text = decode(question.read_bytes())
            question.unlink()
            question.with_suffix(".draft").write_text(self._answer(text.strip()), encoding="utf-8")
            question.with_suffix(".draft").replace(question.with_suffix(".answer"))
