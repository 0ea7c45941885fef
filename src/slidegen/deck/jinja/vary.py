"""`{% vary n in [4, 40] %}`: a `for` loop whose rounds are marked, each with the words for its slider."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from jinja2 import nodes
from jinja2.ext import Extension
from jinja2.parser import Parser
from markupsafe import Markup

from slidegen.bayes.scenario import Scenario
from slidegen.deck.values import Values
from slidegen.figures.labels import symbol_text
from slidegen.lecture.source import Source
from slidegen.lecture.syntax import VERBATIM
from slidegen.support import limits
from slidegen.support.diagnostics import Problem, counted
from slidegen.support.language import listed
from slidegen.support.sentinels import ROUND, VARY_END, VARY_START

_LONGEST_VALUE = 50  # characters; more would leave no room for the slider


def _as_label(name: str) -> str:
    """alpha_0 and alpha0 are α₀, and prior_sd is "prior sd"."""
    words, index = re.fullmatch(r"(.+?)_?(\d*)", name).groups()  # type: ignore[union-attr]
    letters = (word if "$" in (letter := symbol_text(f"\\{word}")) else letter for word in words.split("_"))
    return " ".join(letters).strip() + (symbol_text(f"_{{{index}}}") if index else "")


def _printed(value: Any, values: Values, *, is_part: bool) -> str | None:
    """None for what has no short form, such as a figure."""
    if isinstance(value, Scenario):
        return value.name.replace("_", " ")
    if type(value) in (list, tuple, range):
        parts = [_printed(item, values, is_part=True) for item in value[:_LONGEST_VALUE]]
        text = listed(filter(None, parts))
        return None if not text else f"({text})" if is_part else text
    try:
        return values.text(value)
    except Problem:
        return None


def _caption(labels: Sequence[str], items: Sequence[Any], values: Values) -> str:
    """With a label for each value, or one for all of them."""
    texts = [_printed(item, values, is_part=len(items) > 1) for item in items]
    for index, item in enumerate(items):
        if isinstance(item, Scenario) and item.name in texts[:index]:  # as in scenarios.items()
            texts[index] = None
    if len(labels) != len(items):
        texts = [listed(filter(None, texts)) or None]
    parts = []
    for label, text in zip(labels, texts, strict=True):
        if text is not None:
            is_long = len(text) > _LONGEST_VALUE and "$" not in text
            short = text[:_LONGEST_VALUE].rpartition(" ")[0] + " …" if is_long else text
            parts.append(f"{label} = {short}" if label else short)
    return listed(parts)


class VaryTag(Extension):
    tags = {"vary"}  # noqa: RUF012
    environment: Any

    def parse(self, parser: Parser) -> list[nodes.Node]:
        line = next(parser.stream).lineno
        target = parser.parse_assign_target(extra_end_rules=("name:in",))
        if not parser.stream.skip_if("name:in"):
            parser.fail("write it as {% vary n in [4, 40, 400] %}", line)
        items = parser.parse_tuple(with_condexpr=False, extra_end_rules=("name:label",))
        names = [name.name for name in (target, *target.find_all(nodes.Name)) if isinstance(name, nodes.Name)]
        labels: list[nodes.Expr] = [nodes.Const(_as_label(name)) for name in names]
        if parser.stream.skip_if("name:label"):
            given = parser.parse_tuple()
            labels = given.items if isinstance(given, nodes.Tuple | nodes.List) else [given]
        if parser.stream.current.type != "block_end":
            parser.fail('after its values a vary takes only a label, as in label "days"', line)
        if len(labels) not in (1, len(names)):
            parser.fail(f"this vary has {counted(len(names), 'name')} and {len(labels)} labels", line)
        body = parser.parse_statements(("name:endvary",), drop_needle=True)

        def call(method: str, *arguments: nodes.Expr) -> nodes.Node:
            return self.call_method(method, list(arguments)).set_lineno(line)

        def write(method: str, *arguments: nodes.Expr) -> nodes.Node:
            return nodes.Output([call(method, *arguments)], lineno=line)

        width = len(target.items) if isinstance(target, nodes.Tuple) else 0
        current = nodes.List([nodes.Name(name, "load") for name in names])
        number = nodes.Getattr(nodes.Name("loop", "load"), "index", "load")
        body.insert(0, write("start_round", nodes.List(labels), current, number))
        loop = nodes.For(
            target, call("rounds", items, nodes.Const(width)), body, [], None, False, lineno=line
        )
        return [loop, write("end")]

    def rounds(self, items: Any, width: int) -> list[Any]:
        """`width` is the number of names that each item is unpacked into, if it is."""
        if isinstance(items, str) or not isinstance(items, Iterable):
            raise Problem("a vary needs a list of values, as in [4, 40, 400] or range(1, 11)")
        rounds = list(items)
        if not 0 < len(rounds) <= limits.ROUNDS:
            raise Problem(f"a vary takes from 1 to {limits.ROUNDS} values, not {len(rounds)}")
        if width and any(not isinstance(item, list | tuple) or len(item) != width for item in rounds):
            raise Problem(f"this vary has {width} names, so each round needs {width} values in brackets")
        return rounds

    # Each mark has a line of its own and ends a paragraph, so that no inline formula runs over it.
    def start_round(self, labels: list[Any], items: list[Any], number: int) -> Markup:
        values = self.environment.values
        caption = _caption(list(map(values.text, labels)), items, values) or f"round {number}"
        start = VARY_START if number == 1 else ""
        return Markup(f"\n\n{start}{ROUND}{values.hold(caption, self.environment.here)}\n")

    def end(self) -> Markup:
        return Markup(f"\n\n{VARY_END}\n")


def refuse_vary_in_code(body: Source) -> None:
    """The scanner does this for all else, but never sees a chunk."""
    for region in VERBATIM.finditer(body.text) if ROUND in body.text else ():
        if region["fence_end"] and (offset := region[0].find(VARY_START)) >= 0:
            message = "a vary cannot start inside a block of code; put it around the block"
            raise Problem(message, body.place(region.start() + offset))
