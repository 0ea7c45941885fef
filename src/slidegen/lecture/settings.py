"""YAML, read into values that know their lines."""

import math
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from slidegen.support import limits
from slidegen.support.diagnostics import Place, Problem, unknown
from slidegen.support.printing import Typed
from slidegen.support.sentinels import without_marks

FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"[-+]?([0-9][0-9_]*\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?", re.IGNORECASE)
# What double quotes make of TeX such as "\beta", "\alpha", "\theta", "\rho" or "\frac".
_EATEN_BACKSLASH = re.compile(r"[\a\b\f\v\r\x1b\x85\u2028\u2029]|\t(?=[a-z])")
_QUOTE_HINT = "in double quotes a backslash starts an escape; use single quotes, as in '\\beta'"


def to_number(text: str) -> float | None:
    text = text.strip().replace("−", "-")
    if re.fullmatch(r"[-+]?\.?(inf(inity)?|∞)", text, re.IGNORECASE):
        return -math.inf if text.startswith("-") else math.inf
    return float(text.replace("_", "")) if _NUMBER.fullmatch(text) else None


@dataclass(frozen=True)
class Setting:
    """A value as typed. The reader says what it wants, so `16:9`, `no` and `1.10` are never misread."""

    name: str
    value: "str | list[Setting] | dict[str, Setting] | None"
    place: Place
    quoted: bool = False
    tight: bool = False  # it follows a comma in a list, with no space between
    tag: str = ""  # such as R Markdown's !r
    below: bool = False  # its text starts on the next line, after a |

    def problem(self, message: str) -> Problem:
        return Problem(message, self.place)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Point a problem that has no line at the key that it names, or else at this setting."""
        try:
            yield
        except Problem as problem:
            entries = inside(self).values()
            at_fault = next((entry for entry in entries if entry.name.lower() == problem.key.lower()), self)
            problem.place = problem.place or at_fault.place
            raise

    def _refuse_code(self) -> None:
        if self.tag:
            raise self.problem(
                f"{self.tag} code is not run in a header; write the value of {self.name} itself"
            )

    def text(self) -> str:
        self._refuse_code()
        if isinstance(self.value, list | dict):
            raise self.problem(f"{self.name} must be text; put it in single quotes")
        return self.value or ""

    def number(self) -> float:
        self._refuse_code()
        text = self.value if isinstance(self.value, str) else ""
        above, slash, below = text.partition("/")
        found, divisor = to_number(above), to_number(below) if slash else 1
        if found is not None and divisor:
            return found / divisor if slash else Typed(found)
        hint = "; write decimals with a point" if re.fullmatch(r"-?\d+,\d+", text) else ""
        raise self.problem(f"{self.name} must be a number" + (f", not '{text}'{hint}" if text else ""))

    def flag(self) -> bool:
        return FLAGS[self.choice(FLAGS)]

    def choice(self, allowed: Collection[str]) -> str:
        word = re.sub(r"[\s_–—-]+", "-", self.text().strip().lower())
        if word not in allowed:
            raise self.problem(
                unknown(f"{self.name} value" if self.name != "model" else "model", word, allowed)
            )
        return word

    def items(self) -> "list[Setting]":
        """A list; one value alone counts as a list of one."""
        if isinstance(self.value, dict):
            raise self.problem(f"{self.name} must be a list, as in [1, 2]")
        return [] if self.value is None else self.value if isinstance(self.value, list) else [self]

    def pair(self) -> tuple[float, float]:
        if len(items := self.items()) != 2:
            raise self.problem(f"{self.name} must be two numbers, as in [2, 4]")
        return items[0].number(), items[1].number()

    def entries(self) -> "dict[str, Setting]":
        """A mapping whose keys are the author's own."""
        if self.value is None:
            return {}
        if not isinstance(self.value, dict):
            raise self.problem(f"{self.name} must hold key: value pairs, with a space after each colon")
        for key, entry in self.value.items():
            if entry.value is None and key.isdigit():
                raise entry.problem(f"',{key}' starts a new key here; write decimals with a point")
            if entry.value is None and ":" in key:
                raise entry.problem(f"put a space after the colon in '{key}'")
        return self.value

    def fields(self, allowed: Collection[str]) -> "dict[str, Setting]":
        """A mapping with fixed keys, in any letter case."""
        found: dict[str, Setting] = {}
        for key, entry in self.entries().items():
            if key.lower() not in allowed:
                raise entry.problem(unknown(f"{self.name} key", key, allowed))
            if found.setdefault(key.lower(), entry) is not entry:
                raise entry.problem(f"'{key}' is given twice")
        return found

    def plain(self) -> Any:
        """As ordinary Python values, for `params`."""
        self._refuse_code()
        if isinstance(self.value, dict):
            return {key: entry.plain() for key, entry in self.entries().items()}
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        if self.value is None or self.quoted:
            return self.value
        if self.value.lower() in ("true", "false", "yes", "no"):
            return FLAGS[self.value.lower()]
        number = None if re.match(r"0\d", self.value) else to_number(self.value)
        if number is None:
            return self.value
        if re.fullmatch(r"-?[0-9]{1,18}", self.value):
            return int(self.value)
        return Typed(number, self.value if re.fullmatch(r"-?[0-9]+\.[0-9]+", self.value) else "")


Settings = dict[str, Setting]


def inside(setting: Setting | None) -> Settings:
    """Its entries, or none if it is no mapping. For a key whose shape is not slidegen's to check."""
    return setting.value if setting and isinstance(setting.value, dict) else {}


def merged_setting(under: Setting | None, over: Setting, depth: int) -> Setting:
    if not (depth and under and isinstance(under.value, dict) and isinstance(over.value, dict)):
        return over
    changed = {
        key: merged_setting(under.value.get(key), entry, depth - 1) for key, entry in over.value.items()
    }
    return replace(over, value=under.value | changed)


class _Converter:
    def __init__(self, start: Place) -> None:
        self.start = start
        self.nodes = 0

    def place(self, mark: Any) -> Place:
        return Place(self.start.file, self.start.line and self.start.line + mark.line)

    def convert(self, name: str, node: Any, place: Place, depth: int = 0) -> Setting:
        self.nodes += 1
        if self.nodes > limits.YAML_NODES:
            raise Problem(f"more than {limits.YAML_NODES} values, counting each use of an alias", place)
        if depth > limits.NESTING:
            raise Problem(f"nested more than {limits.NESTING} deep", place)
        if node.id == "sequence":
            items = [self.convert(name, item, self.place(item.start_mark), depth + 1) for item in node.value]
            for index, (before, item) in enumerate(pairwise(node.value), start=1):
                if item.start_mark.index == before.end_mark.index + 1:
                    items[index] = replace(items[index], tight=True)
            return Setting(name, items, place)
        if node.id == "mapping":
            return Setting(name, self.mapping(node, depth), place)
        if node.style == '"' and _EATEN_BACKSLASH.search(node.value):
            raise Problem(_QUOTE_HINT, place)
        is_null = not node.style and node.value in ("", "~", "null", "Null", "NULL")
        tag = str(node.tag) if str(node.tag).startswith("!") else ""
        return Setting(
            name,
            None if is_null else without_marks(node.value),
            place,
            bool(node.style),
            tag=tag,
            below=node.style == "|",
        )

    def mapping(self, node: Any, depth: int) -> dict[str, Setting]:
        merged: dict[str, Setting] = {}
        own: dict[str, Setting] = {}
        for key, value in node.value:
            place = self.place(key.start_mark)
            if key.id != "scalar":
                raise Problem("{{ }} does not work in the header; to keep it as text, use quotes", place)
            if key.value in own:
                raise Problem(f"'{key.value}' is given twice (first at {own[key.value].place})", place)
            entry = self.convert(without_marks(key.value), value, place, depth + 1)
            if key.value == "<<":
                for parent in entry.value if isinstance(entry.value, list) else [entry]:
                    merged = parent.entries() | merged
            else:
                own[entry.name] = entry
        return merged | own


def read_yaml(name: str, text: str, start: Place) -> Setting:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    if len(text) > limits.HEADER_CHARS:
        raise Problem(f"more than {limits.HEADER_CHARS} characters; put long data in a CSV file", start)
    # The YAML scanner's time grows with the square of the nesting, so this cannot wait for the converter.
    if re.search(rf"(?:[\[{{]\s*){{{limits.NESTING + 1}}}", text):
        raise Problem(f"nested more than {limits.NESTING} deep", start)
    # YAML allows neither tabs nor the no-break spaces that pasted text brings as indentation.
    text = re.sub(
        r"(?m)^[ \t\xa0]+|(?<=[:,-])[\t\xa0]+", lambda gap: gap[0].expandtabs(4).replace("\xa0", " "), text
    )
    converter = _Converter(start)
    try:
        root = YAML(typ="base", pure=True).compose(text)
    except RecursionError:
        raise Problem(f"nested more than {limits.NESTING} deep", start) from None
    except (YAMLError, ValueError, AssertionError) as error:
        problem = str(getattr(error, "problem", None) or error).splitlines()[0]
        context = getattr(error, "context", None) or ""
        # An unclosed bracket or quote shows up lines later; the line to mend is where it opened.
        opened = "flow" in context or "quoted" in context or "simple key" in context
        mark = getattr(error, "context_mark" if opened else "problem_mark", None)
        if "escape" in problem:
            problem = _QUOTE_HINT
        elif "mapping values" in problem:
            problem = (
                "a colon is out of place; check the indentation, and put text that has a colon in quotes"
            )
        elif opened:
            problem = f"{context}, {problem}"
        raise Problem(f"bad YAML: {problem}", converter.place(mark) if mark else start) from error
    return Setting(name, None, start) if root is None else converter.convert(name, root, start)


def read_yaml_file(name: str, text: str, file: str) -> Setting:
    """People fence such a file with --- like a header, and to YAML that starts another document."""
    return read_yaml(name, text.rstrip().removesuffix("\n---"), Place(file, 1))
