"""The R subset as a lecture meets it: chunk options, a few calls of knitr and ggplot2, and `params`."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from slidegen.deck.chunks.output import LOCATIONS
from slidegen.deck.chunks.split import Chunk
from slidegen.figures.figure import Figure
from slidegen.figures.labels import symbol_text
from slidegen.figures.options import styled
from slidegen.library import public
from slidegen.rlang.evaluator import Evaluator, Form, NeedsR, function_name
from slidegen.rlang.vectors import elements, single
from slidegen.support.diagnostics import Diagnostic, Problem, unknown
from slidegen.support.expression import Call, Expression, Name, Unreadable, parse, statements

# The options that change what a slide shows. knitr has many more, and they are not looked at.
_DEFAULTS: dict[str, Any] = {
    "echo": True,
    "eval": True,
    "include": True,
    "results": "markup",
    "comment": "##",
    "warning": True,
    "error": False,
    "fenced": False,
}
_DEFAULTS |= dict.fromkeys(("code.fold", "code.summary", "code.line.numbers", "output.location", "tbl.cap"))
_DEFAULTS |= dict.fromkeys(("layout.ncol", "layout.nrow", "fig.subcap"))
_DEFAULTS |= dict.fromkeys(("ref.label", "code", "file", "engine", "opts.label", "out.width", "out.height"))
_DEFAULTS |= dict.fromkeys(
    f"fig.{name}" for name in ("show", "width", "height", "asp", "align", "alt", "cap")
)
_LABELS = {
    "x": "xlabel",
    "y": "ylabel",
    "title": "title",
    "subtitle": "caption",
    "caption": "caption",
    "alt": "alt",
}
PIXELS_PER_INCH = 96
_NUMBERS = ("fig.width", "fig.height", "fig.asp", "layout.ncol", "layout.nrow")
# They add to remark's show what ours has already, or does without.
_EXTRAS = """xaringan_extra panelset tile_view scribble clipboard editable share_again broadcast
slide_tone search animate_css animate_all tachyons fit_screen webcam freezeframe
progress_bar extra_styles logo banner"""
IDLE = (
    *(f"use_{name}" for name in _EXTRAS.split()),
    *(f"style_{name}" for name in ("panelset", "panelset_tabs", "share_again", "search", "banner")),
)


class _Today(str):
    """The result of Sys.Date()."""


def _format(x: Any, format: str = "%Y-%m-%d") -> str:
    if not isinstance(x, _Today) or not re.fullmatch(r"([^%]|%[aAbBdmyY])*", str(format)):
        raise NeedsR("format()")
    return date.fromisoformat(x).strftime(str(format))


@dataclass(frozen=True)
class Graphics:
    """The result of include_graphics()."""

    paths: list[str]


class RSession:
    def __init__(self, functions: Mapping[str, Callable[..., Any]], names: Mapping[str, Any]) -> None:
        self.names = names
        self.defaults = dict(_DEFAULTS)
        self.knows_the_date = False
        forms: dict[str, Form] = dict.fromkeys(("library", "require", *IDLE), lambda call: None)
        forms["opts_chunk$set"] = self._set_defaults
        graphics = {"include_graphics": lambda path, **_: Graphics([str(item) for item in elements(path)])}
        self.functions: dict[str, Any] = {**functions, **graphics, "Sys.Date": self._today, "format": _format}
        self.evaluator = Evaluator(self.functions, forms, self._add_layer, self._lookup)

    def _today(self) -> str:
        self.knows_the_date = True
        return _Today(date.today().isoformat())

    def evaluate_apart(self, code: str) -> Any:
        """For what real R hands back, to which the subset's variables do not apply."""
        return Evaluator(self.functions, {}, self._add_layer, self._lookup).evaluate(parse(code))

    def _lookup(self, name: str) -> Any:
        first, *rest = name.split("$")
        value = self.names[first]
        if isinstance(value, Diagnostic):
            raise Problem(value.message, value.place)
        for part in rest:
            value = value[part] if isinstance(value, dict) else public.attribute(value, part)
            if callable(value):
                raise LookupError(name)
        return value

    def _value(self, name: str, expression: Expression | Unreadable) -> Any:
        if isinstance(expression, Unreadable):
            raise NeedsR(f"{expression.message} in the option {name}")
        value = None if expression == Name("NA") else self.evaluator.evaluate(expression)
        if name in ("engine", "opts.label") and value not in (None, "r", "R"):
            raise NeedsR(f"the option {name}")
        if name in ("echo", "eval", "include") and not isinstance(value, bool):
            raise NeedsR(f"{name} set to anything but TRUE or FALSE")
        if name == "output.location" and value not in (None, *LOCATIONS):
            raise Problem(unknown("output-location", str(value), LOCATIONS))
        if name in _NUMBERS and value is not None and not 0 < single(name, value) < 10_000:
            raise Problem(f"{name} must be between 0 and 10000")
        return value

    def _set_defaults(self, call: Call) -> None:
        for name, value in call.arguments:
            self.set_default(name, value)

    def set_default(self, name: str, expression: Expression | Unreadable) -> None:
        if name in _DEFAULTS:
            self.defaults[name] = self._value(name, expression)

    def option(self, chunk: Chunk, name: str) -> Any:
        return self._value(name, chunk.options[name])

    def options(self, chunk: Chunk) -> dict[str, Any]:
        return self.defaults | {name: self.option(chunk, name) for name in chunk.options if name in _DEFAULTS}

    def known_options(self, chunk: Chunk) -> dict[str, Any]:
        """Those that need no R, for laying out results that came from elsewhere."""
        options = dict(self.defaults)
        for name in chunk.options.keys() & _DEFAULTS.keys():
            with suppress(Problem):
                options[name] = self.option(chunk, name)
        return options

    def skip(self, code: str) -> None:
        """Pass over code that cannot be run. Its chunk defaults still count: they may hide code."""
        self.evaluator.forget(code)
        for match in re.finditer(r"(?m)^(knitr::)?opts_chunk\$set\(", code):
            with suppress(Problem):
                self.evaluator.evaluate(
                    next(statements(code[match.start() : match.start() + 2000])).expression
                )

    def _label(self, expression: Expression) -> str:
        if isinstance(expression, Call) and expression.function == "expression":
            if [type(item) for item in expression.operands] != [Name]:
                raise NeedsR("expression() with more than a name")
            name = expression.operands[0].name  # type: ignore[union-attr]
            return letter if "$" not in (letter := symbol_text(f"\\{name}")) else name
        return " ".join(map(str, elements(self.evaluator.evaluate(expression)))) or " "

    def _add_layer(self, figure: Any, layer: Call) -> Figure:
        name = function_name(layer)
        if not isinstance(figure, Figure):
            raise Problem("only a number can be added to a number, and only labs() or theme() to a plot")
        if name == "theme" or name.startswith("theme_"):
            return figure
        alone = {"xlab": "x", "ylab": "y", "ggtitle": "title"}
        if name != "labs" and name not in alone:
            raise NeedsR(f"{name}()")
        given = {
            alone.get(name, key) if key in ("", "label") else key: value for key, value in layer.arguments
        }
        return styled(
            figure, {_LABELS[key]: self._label(value) for key, value in given.items() if key in _LABELS}
        )

    def sized(self, figure: Figure, options: dict[str, Any]) -> Figure:
        """knitr sizes in inches, for smaller type than a slide's, so a figure is kept big enough to read."""
        width, height = options["fig.width"], options["fig.height"]
        if options["fig.asp"]:
            height = (width or 7) * options["fig.asp"]
        share = options["out.width"]
        if isinstance(share, str) and re.fullmatch(r"([3-9]\d|100)%", share):
            figure = replace(figure, width=share)
        elif width:
            figure = replace(figure, width=min(max(width * PIXELS_PER_INCH, 420), 1080))
        if height:
            figure = replace(figure, height=min(max(height * PIXELS_PER_INCH, 280), 500))
        return styled(figure, {"caption": options["fig.cap"] or None, "alt": options["fig.alt"] or None})
