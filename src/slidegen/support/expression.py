"""A parser for expressions in R's syntax. R chunks and density formulas both use it; it evaluates nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from slidegen.support import limits
from slidegen.support.diagnostics import Problem


@dataclass(frozen=True)
class Constant:
    value: float | str


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Call:
    """A function call or an operator. An argument passed by position has the name ""."""

    function: str
    arguments: tuple[tuple[str, "Expression"], ...]

    @property
    def operands(self) -> list["Expression"]:
        return [value for _, value in self.arguments]


Expression = Constant | Name | Call


class Statement(NamedTuple):
    expression: Expression
    first_line: int
    last_line: int


class Unreadable(Problem):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


_TOKEN = re.compile(
    r"""(?P<skip>[^\S\n]+|\#[^\n]*)
    |(?P<end>[\n;])
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?L?)
    |(?P<name>(?:[^\W\d]|\.)[\w.]*(?:(?:::|\$)[^\W\d][\w.]*)*)
    |(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<symbol><<-|<-|->|\*\*|[<>=!]=|\|>|%[^%\n]*%|.)""",
    re.VERBOSE | re.DOTALL,
)
# Operator -> how tightly it binds, from R's ?Syntax.
_BINDING = {"=": 1, "<-": 2, "->": 3, "+": 6, "-": 6, "*": 7, "/": 7, "%%": 8, "%/%": 8, ":": 9, "^": 11}
_COMPARISONS = ("<", ">", "<=", ">=", "==", "!=")
_BINDING |= dict.fromkeys(_COMPARISONS, 5)
_SIGN_BINDING = 10
_RIGHT_TO_LEFT = ("=", "<-", "^")
_KEYWORDS = ("function", "if", "else", "for", "while", "repeat")
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", '"': '"', "'": "'"}
_LONGEST_CHAIN = 200  # a + b + ... nests to the left, and whatever walks the tree recurses that deep


def call(function: str, *operands: Expression) -> Call:
    return Call(function, tuple(("", operand) for operand in operands))


def chained_comparison(node: Call) -> Call | None:
    """In a < b < c, the a < b. Mathematics reads the whole as a range, and R refuses it."""
    first = node.operands[0] if node.function in _COMPARISONS else None
    return first if isinstance(first, Call) and first.function in _COMPARISONS else None


class _Parser:
    def __init__(self, text: str, *, indexing: bool) -> None:
        self.indexing = indexing
        self.tokens: list[_Token] = []
        line = 0
        for match in _TOKEN.finditer(text):
            if match.lastgroup != "skip":
                self.tokens.append(_Token(match.lastgroup or "", "^" if match[0] == "**" else match[0], line))
            line += match[0].count("\n")
        self.tokens += [_Token("stop", "", line)] * 2
        self.position = 0
        self.open_brackets = 0
        self.depth = 0
        self.chain = 0

    def peek(self, *, across_lines: bool = False) -> _Token:
        while (across_lines or self.open_brackets) and self.tokens[self.position].text == "\n":
            self.position += 1
        return self.tokens[self.position]

    def take(self) -> _Token:
        token = self.peek(across_lines=True)
        if token.kind == "stop":
            raise Unreadable("an expression that stops short", token.line)
        self.position += 1
        return token

    def expect(self, text: str) -> None:
        if (token := self.take()).text != text:
            raise Unreadable(f"'{token.text}'", token.line)

    def expression(self, weakest: int = 0) -> Expression:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise Unreadable(f"an expression nested more than {limits.NESTING} deep", self.peek().line)
        chain = self.chain
        left = self.operand()
        while _BINDING.get(operator := self.peek().text, -1) >= weakest:
            self.chain += 1
            if self.chain > _LONGEST_CHAIN:
                raise Unreadable(f"more than {_LONGEST_CHAIN} operators in a row", self.peek().line)
            self.take()
            right = self.expression(_BINDING[operator] + (operator not in _RIGHT_TO_LEFT))
            if operator == "->":
                left = call("<-", right, left)
            else:
                left = call("<-" if operator == "=" else operator, left, right)
        self.depth -= 1
        if not self.depth:
            self.chain = chain
        return left

    def operand(self) -> Expression:
        kind, text, line = self.take()
        if kind == "number":
            number = float(text.removesuffix("L"))
            return Constant(int(number) if text.endswith("L") and number.is_integer() else number)
        if kind == "string":
            if odd := set(re.findall(r"\\(.)", text, re.DOTALL)) - set(_ESCAPES):
                raise Unreadable(f"the escape \\{min(odd)} in a string", line)
            return Constant(re.sub(r"\\(.)", lambda match: _ESCAPES[match[1]], text[1:-1]))
        if kind == "name" and self.indexing and self.peek().text == "[":
            self.take()
            index = self.expression()
            self.expect("]")
            return call("[", Name(text), index)
        if kind == "name" and text not in _KEYWORDS:
            return Call(text, self.arguments()) if self.peek().text == "(" else Name(text)
        if text in ("-", "+"):
            return call(text, self.expression(_SIGN_BINDING))
        if text == "(":
            self.open_brackets += 1
            inner = self.expression()
            self.expect(")")
            self.open_brackets -= 1
            return call("(", inner)
        raise Unreadable(f"'{text}'", line)

    def arguments(self) -> tuple[tuple[str, Expression], ...]:
        self.expect("(")
        self.open_brackets += 1
        found = []
        while self.peek().text != ")":
            name = ""
            if self.peek().kind == "name" and self.tokens[self.position + 1].text == "=":
                name = self.take().text
                self.take()
            found.append((name, self.expression(_BINDING["<-"])))
            if self.peek().text != ")":
                self.expect(",")
        self.take()
        self.open_brackets -= 1
        return tuple(found)


def statements(text: str, *, indexing: bool = False) -> Iterator[Statement]:
    """One statement at a time, so that a caller meets faults in the order they were written."""
    parser = _Parser(text, indexing=indexing)
    while (first := parser.peek()).kind != "stop":
        if first.kind == "end":
            parser.position += 1
            continue
        expression = parser.expression()
        if (after := parser.peek()).kind not in ("end", "stop"):
            raise Unreadable(f"'{after.text}'", after.line)
        yield Statement(expression, first.line, after.line)


def parse(text: str, *, indexing: bool = False) -> Expression:
    """With `indexing`, a[b] is a call of [."""
    found = list(statements(text, indexing=indexing))
    if len(found) != 1:
        raise Unreadable("more than one expression" if found else "an empty expression", 0)
    return found[0].expression
