"""The HTML for each thing that a placeholder can stand for."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from html import escape, unescape
from typing import Any, NamedTuple

from slidegen.bayes.distribution import Interval
from slidegen.deck.html import tex
from slidegen.deck.html.highlight import clicks_in, code_block
from slidegen.deck.html.macros import Macros
from slidegen.deck.html.steps import numbered
from slidegen.deck.values import PLACEHOLDER, Percent, Values
from slidegen.figures.figure import NARROW, WIDE, Figure, Spec
from slidegen.figures.labels import INLINE_MATH, symbol_text
from slidegen.lecture.nodes import Code, Math
from slidegen.library.results import Space, Table, Tex, Widget
from slidegen.rlang.console import Frame, printed
from slidegen.support import limits
from slidegen.support.diagnostics import Diagnostic, Log, Place, Problem
from slidegen.support.language import current, say
from slidegen.support.sentinels import FIGURE

_TABLE_ROWS = 9  # that fit under a heading at the usual size
_UNDER_A_SLIDER = 420  # the height that is left by a heading, a vary's slider and a line of text
_UNBROKEN_SYMBOLS, _UNBROKEN_LETTERS = 12, 24  # so many fit in a narrow column
_SHORT_FORMULA = '<span class="katex katex-short">'
_WITH_PUNCTUATION = re.compile(rf"[(\[“‘]{{0,3}}{PLACEHOLDER.pattern}[.,;:!?)\]”’]*")


class FigureUse(NamedTuple):
    spec: Spec
    alt: str
    place: Place
    first_click: int | None  # None if it appears whole
    spot: str = ""  # the same for figures that take turns in a vary


def error_html(diagnostic: Diagnostic) -> str:
    return f'<span class="slide-error">{escape(str(diagnostic))}</span>'


def _unbroken_if_short(formula: str) -> str:
    """A browser may break the line after each sign of an inline formula."""
    rest = formula.removeprefix('<span class="katex">')
    if rest == formula or rest.count('class="katex-base"') < 2:
        return formula
    symbols = unescape(re.sub(r"<[^<>]*>", "", rest.partition("</math>")[0]))
    return _SHORT_FORMULA + rest if len(symbols) <= _UNBROKEN_SYMBOLS else formula


class Filler:
    def __init__(
        self,
        values: Values,
        macros: Macros,
        room: int,
        widget_template: Callable[..., str],
        log: Log,
        *,
        leaves_space: bool,
    ) -> None:
        self.values, self.macros, self.widget_template, self.log = values, macros, widget_template, log
        self.room = room  # the width of a slide's text
        self.figures: list[FigureUse] = []
        self.drawn: set[Diagnostic] = set()
        self.widgets = 0
        self.leaves_space = leaves_space  # to write in

    def error(self, diagnostic: Diagnostic) -> str:
        self.drawn.add(diagnostic)
        return error_html(diagnostic)

    def _math(self, node: Math) -> tuple[str, int]:
        if errors := self.values.errors_in(node.tex):
            return "".join(map(self.error, errors)), 0
        source, macros = self.macros.at(node)
        try:
            tex.refuse_unclear_percent(source)
            html, clicks = tex.typeset(self.values.in_tex(source), node.display, macros)
            return _unbroken_if_short(html), clicks
        except Problem as problem:
            line = node.place.line + (problem.line if isinstance(problem, tex.BadTex) else 0)
            raise Problem(problem.message, Place(node.place.file, line)) from problem

    def text_with_math(self, text: str, place: Place) -> str:
        """A title, footer or caption: plain text, except for $...$."""
        parts = INLINE_MATH.split(text)
        return "".join(
            self.render(Math(part, False, place), place)[0] if index % 2 else escape(part)
            for index, part in enumerate(parts)
        )

    def _figure(self, figure: Figure, place: Place, clicks: int | None, share: float, spot: str = "") -> str:
        if len(self.figures) == limits.FIGURES:
            raise Problem(f"more than {limits.FIGURES} figures; split the lecture")
        width = min(WIDE[0], self.room) * share - (10 if share < 1 else 0)
        if isinstance(figure.width, str):
            width *= float(figure.width.removesuffix("%")) / 100
        width = figure.width if isinstance(figure.width, float | int) else max(width, 380)
        usual = 515 if figure.spec.rows > 2 else WIDE[1] if width > 700 else min(NARROW[1], width)
        height = figure.height or (min(usual, _UNDER_A_SLIDER) if spot else usual)
        self.figures.append(
            FigureUse(
                replace(figure.spec, size=(round(width), round(height))), say(figure.alt), place, clicks, spot
            )
        )
        caption = (
            f"<figcaption>{self.text_with_math(figure.caption, place)}</figcaption>" if figure.caption else ""
        )
        size = f"--width:{round(width)};--height:{round(height)}"
        drawing = FIGURE.of(len(self.figures) - 1)
        return f'<figure class="plot" style="{size}">{drawing}{caption}</figure>'

    def table(self, table: Table, place: Place) -> str:
        def at_step(html: str, column: int) -> str:
            return f'<span data-step="{column - 1}">{html}</span>' if table.steps and column > 1 else html

        rows = [[say(cell) for cell in row] for row in table.rows]
        head = "".join(
            f'<th scope="col">{at_step(self.text_with_math(cell, place), column)}</th>'
            if cell
            else "<td></td>"
            for column, cell in enumerate(rows[0])
        )
        body = ""
        for label, *cells in rows[1:]:
            data = "".join(
                f"<td>{at_step(escape(cell), column)}</td>" for column, cell in enumerate(cells, 1)
            )
            body += f'<tr><th scope="row">{escape(label)}</th>{data}</tr>'
        share = max(100 * _TABLE_ROWS // len(table.rows), 65)  # for less than that, `check` should speak up
        size = f' style="font-size:{share}%"' if share < 100 else ""
        return f'<table class="summary"{size}><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'

    def _widget(self, widget: Widget, place: Place, clicks: int | None, share: float) -> str:
        self.widgets += 1
        settings = widget.settings | {"xlabel": say(widget.settings["xlabel"])}
        return self.widget_template(
            scenario=widget.scenario,
            figure=self._figure(widget.figure, place, clicks, share),
            sliders=widget.scenario.sliders,
            settings=json.dumps(settings, separators=(",", ":")),
            narrow=share < 0.8,
        )

    def render(
        self, value: Any, place: Place, clicks: int | None = 0, share: float = 1, spot: str = ""
    ) -> tuple[str, int]:
        """The HTML and its own clicks, for a value shown after `clicks` in a `share` of the width."""
        try:
            match value:
                case Diagnostic():
                    return self.error(value), 0
                case Math():
                    html, inside = self._math(value)
                    return numbered(html, clicks), inside
                case Code(text, language, True):
                    html = code_block(self.values.in_code(text), language, value.attributes)
                    return numbered(html, clicks), clicks_in(value.attributes)
                case Code(text):
                    return f'<code class="remark-inline-code">{escape(self.values.in_code(text))}</code>', 0
                case Figure():
                    return self._figure(value, place, clicks, share, spot), value.spec.clicks
                case Widget():
                    return self._widget(value, place, clicks, share), 0
                case Space(height):
                    room = f'<div class="space" style="--space:{height:.2f}cm"></div>'
                    return room if self.leaves_space else "", 0
                case Frame():
                    return code_block(printed(value), "output"), 0
                case Table(rows):
                    inside = max(len(rows[0]) - 2, 0) if value.steps else 0
                    return numbered(self.table(value, place), clicks), inside
                case Tex() if "$" in symbol_text(value):
                    return self._math(Math(value, False, place))
            text = escape(
                self.values.text(symbol_text(value) if isinstance(value, Tex) else value), quote=False
            )
            if isinstance(value, float | Interval | Percent) and len(text) <= _UNBROKEN_LETTERS:
                text = text.replace(" ", "\xa0")
            # Among right-to-left words, a minus sign and the ends of an interval would change sides.
            return f"<bdi>{text}</bdi>" if current().is_right_to_left else text, 0
        except Problem as problem:
            return self.error(self.log.add(problem.at(place))), 0

    def fill(self, html: str) -> str:
        def filled(match: re.Match[str]) -> str:
            value, _ = self.render(*self.values[match])
            before, *_, after = PLACEHOLDER.split(match[0])
            # A browser would break the line between a formula and its full stop.
            if (before or after) and value.startswith(('<span class="katex">', _SHORT_FORMULA)):
                return f'<span class="unbroken">{before}{value}{after}</span>'
            return before + value + after

        return _WITH_PUNCTUATION.sub(filled, html)
