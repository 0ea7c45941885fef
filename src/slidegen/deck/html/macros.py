"""TeX macros. A definition holds from where it is written, even in a slide that this edition leaves out."""

from collections.abc import Sequence

from slidegen.deck.html.tex import Definitions, take_definitions
from slidegen.deck.values import Values
from slidegen.lecture.nodes import Math
from slidegen.lecture.settings import Settings
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Problem


class Macros:
    def __init__(self, header: Settings, formulas: Sequence[Math], values: Values, log: Log) -> None:
        self._of_header: Definitions = {}
        for name, setting in header.items():
            with log.catching(setting.place):
                # MathJax's way to give a macro with arguments is [body, count].
                self._of_header["\\" + name.lstrip("\\")] = (setting.items() or [setting])[0].text()
        self._formulas: dict[Math, tuple[str, Definitions]] = {}
        in_force = self._of_header
        for formula in formulas:
            rest, defined = take_definitions(formula.tex)
            for name, body in defined.items():
                with log.catching(formula.place):
                    if len(in_force) >= limits.MACROS:
                        raise Problem(f"more than {limits.MACROS} macros")
                    in_force = in_force | {name: values.in_tex(body)}
            self._formulas[formula] = rest, in_force

    def at(self, formula: Math) -> tuple[str, Definitions]:
        """Its TeX without its definitions, and the macros in force there."""
        return self._formulas.get(formula, (formula.tex, self._of_header))
