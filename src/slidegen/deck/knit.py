"""Puts each chunk's code and results in its place: R's subset here, and anything else only if allowed."""

import base64
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from html import escape
from typing import Any

from slidegen import limits
from slidegen.deck import running
from slidegen.deck.chunks import Chunk, Inline, Piece, Splitter
from slidegen.deck.r_session import Graphics, RSession
from slidegen.deck.values import Picture, Values
from slidegen.diagnostics import Diagnostic, Log, Place, Problem, located
from slidegen.expression import Unreadable, statements
from slidegen.figures.catalog import Figure
from slidegen.files import Reader, digest
from slidegen.lecture.nodes import Code
from slidegen.lecture.source import Source, without_marks
from slidegen.printing import Precise
from slidegen.rlang.console import Frame, printed
from slidegen.rlang.evaluator import NeedsR
from slidegen.rlang.vectors import elements

_ALLOW = "build with --run-code (or SLIDEGEN_RUN_CODE=1)"


@dataclass(frozen=True)
class Surroundings:
    """What a lecture's code can see."""

    lecture: str
    functions: Mapping[str, Callable[..., Any]]
    names: Mapping[str, Any]  # the scenarios, `params` and `metadata`
    run_code: bool


class Knitter:
    def __init__(self, around: Surroundings, values: Values, reader: Reader, log: Log) -> None:
        self.around, self.values, self.reader, self.log = around, values, reader, log
        self.session = RSession(around.functions, around.names)
        self.done: dict[Chunk | Inline, str] = {}
        self.r_diagnostics: list[Diagnostic] = []
        self.needs_r = False
        self.python: dict[Chunk, dict[str, Any]] = {}
        self.labelled: dict[str, str] = {}
        self.volatile = False  # code ran that may read anything, so the result cannot be reused

    def blocks(self, chunk: Chunk, shown: list[Any]) -> str:
        parts = [item if isinstance(item, str) else self.values.hold(item, chunk.place) for item in shown]
        later = re.sub(r"[^\s>]", " ", chunk.indent)
        return chunk.indent + f"\n{later}".join(parts)

    def r_fault(
        self, problem: Problem, place: Place, code: str, *, hidden: bool = False, inline: bool = False
    ) -> Diagnostic:
        message, beyond = problem.message, isinstance(problem, NeedsR | Unreadable)
        if beyond:
            other = "" if inline or hidden else ", or add eval=FALSE to show the code only"
            message = f"cannot run {message} without R; {_ALLOW} to use your own R{other}"
        # R takes some things that this subset refuses, but a bad argument to bayesrules is just that.
        elif not problem.place and not re.search(r"\b(plot|summarize)_", code):
            message += f"; if R accepts this, {_ALLOW}"
        self.needs_r |= message != problem.message
        severity = "warning" if hidden and message != problem.message else "error"
        self.r_diagnostics.append(Diagnostic(problem.place or place, message, severity))
        return self.r_diagnostics[-1]

    def image(self, link: str, options: dict[str, Any], *, drawn: bool = False) -> str:
        sizes = {
            key: str(options[f"out.{key}"]).removesuffix(".0")
            for key in ("width", "height")
            if options.get(f"out.{key}")
        }
        style = ";".join(f"{key}:{size}{'px' * size.isdigit()}" for key, size in sizes.items())
        alt = options.get("fig.alt") or options.get("fig.cap")
        described = f' alt="{escape(str(alt))}"' if alt else ""
        classes = f"chunk-image {'drawn' * drawn} {escape(str(options.get('fig.align') or 'center'))}"
        tag = f'<img src="{escape(link)}"{described} style="{escape(style)}">'
        caption = (
            f"<figcaption>{escape(str(options['fig.cap']))}</figcaption>" if options.get("fig.cap") else ""
        )
        return f'<figure class="{classes}">{tag}{caption}</figure>'.replace("\n", " ")

    def output(self, text: str, options: dict[str, Any]) -> list[Any]:
        if options["results"] in ("hide", False) or not text.strip():
            return []
        if options["results"] == "asis":
            return [f"\n{without_marks(text)}\n"]
        prefix = f"{options['comment']} " if options["comment"] else ""
        return [
            Code("\n".join(prefix + line for line in without_marks(text).rstrip("\n").split("\n")), "output")
        ]

    def result(self, value: Any, options: dict[str, Any]) -> list[Any]:
        if isinstance(value, Figure | Graphics) and options["fig.show"] == "hide":
            return []
        if isinstance(value, Figure):
            return [self.session.sized(value, options)]
        if isinstance(value, Graphics):
            return [self.image(path, options) for path in value.paths]
        if not isinstance(value, Frame | list | tuple | str | int | float | None):
            value = self.values.text(value)
        return self.output(printed(value), options)

    def run_r(self, chunk: Chunk, code: str, options: dict[str, Any]) -> list[Any]:
        """Code and results take turns, as knitr has them."""
        lines, hidden = code.split("\n"), not options["include"]
        shown: list[Any] = []
        echoed = start = 0
        fault = None

        def echo(end: int) -> None:
            nonlocal echoed
            if options["echo"] and (text := "\n".join(lines[echoed:end]).strip("\n")):
                shown.append(Code(text, "r"))
            echoed = max(end, echoed)

        evaluator = self.session.evaluator
        # Plain code that starts and ends with {{ }} is a highlighted line, and runs without the braces.
        runnable = re.sub(r"(?m)^(\s*)\{\{(.+)\}\}\s*$", r"\1\2", code)
        try:
            if len(code) > 10 * limits.BLOCK_CHARS:
                raise NeedsR("a chunk this long")
            for expression, start, last in statements(runnable):
                value = evaluator.evaluate(expression)
                if not evaluator.is_silent(expression) and (results := self.result(value, options)):
                    echo(len(lines) if options["results"] == "hold" else last + 1)
                    shown += results
                start = last
        except Problem as problem:
            line = problem.line if isinstance(problem, Unreadable) else start
            fault = self.r_fault(problem, chunk.line(line), code, hidden=hidden)
            self.session.skip("\n".join(lines[start:]))
        echo(len(lines))
        if fault and fault.severity == "error":
            return [fault] if hidden else [*shown, fault]
        return [] if hidden else shown

    def chunk(self, chunk: Chunk) -> list[Any]:
        try:
            options = self.session.options(chunk)
        except Problem as problem:
            return [self.r_fault(problem, chunk.place, "")]
        references = [self.labelled.get(str(label), "") for label in elements(options.get("ref.label"))]
        code = self.values.in_code(
            "\n".join(references) if references else chunk.code or self.labelled.get(chunk.label, "")
        )
        if errors := self.values.errors_in(chunk.code):
            return [Code(code, chunk.engine), *errors]
        listing = (
            [Code(code, chunk.engine)] if options["echo"] and options["include"] and code.strip() else []
        )
        if not options["eval"]:
            return listing
        if chunk.engine == "r":
            return self.run_r(chunk, code, options)
        if chunk.engine == "css":
            return [*listing, f"<style>{code}</style>"]
        if chunk.engine == "python" and self.around.run_code:
            self.python[chunk] = options | {"code": code}
            return listing
        way_out = (
            f"{_ALLOW} to run it, or add" if chunk.engine == "python" else "only R and Python can run; add"
        )
        return [
            *listing,
            self.log.error(
                chunk.place, f"this {chunk.engine} chunk was not run: {way_out} eval=FALSE to show it only"
            ),
        ]

    def inline(self, piece: Inline) -> str:
        try:
            value = None
            for expression, _, _ in statements(self.values.in_code(piece.code)):
                value = self.session.evaluator.evaluate(expression)
                value = None if self.session.evaluator.is_silent(expression) else value
            items = [
                str(item).upper()
                if isinstance(item, bool)
                else Precise(item, 7)
                if isinstance(item, float)
                else item
                for item in elements(value)
            ]
            return self.values.hold(items[0] if len(items) == 1 else items, piece.place)
        except Problem as problem:
            self.session.skip(piece.code)
            return self.values.hold(self.r_fault(problem, piece.place, piece.code, inline=True), piece.place)

    def declared_inputs(self, chunks: list[Chunk]) -> list[str] | None:
        """Hashes of all that the chunks say they read; None unless each one says."""
        if not chunks or any("inputs" not in chunk.options for chunk in chunks):
            self.volatile = True
            return None
        hashes = []
        for chunk in chunks:
            with located(chunk.place):
                names = elements(self.session.option(chunk, "inputs"))
                hashes += [digest(self.reader.find(str(name), chunk.place.file)[1]) for name in names]
        return hashes

    def picture(self, encoded: str, suffix: str, place: Place) -> str:
        return self.values.hold(Picture(base64.b64decode(encoded), suffix), place)

    def run_python(self, style: dict[str, Any]) -> None:
        chunks = list(self.python)
        folder = self.reader.tree.locate(self.around.lecture).parent
        codes = [
            (options["code"], options.get("fig.width"), options.get("fig.height"))
            for options in self.python.values()
        ]
        results = running.python(codes, self.around.names, style, folder, self.declared_inputs(chunks))
        for chunk, result in zip(chunks, results, strict=False):
            options, shown = self.python[chunk], []
            for kind, content in result["outputs"] if options["include"] else []:
                if kind == "text":
                    shown += self.output(content, options)
                elif options["fig.show"] != "hide":
                    shown.append(self.image(self.picture(content, ".svg", chunk.place), options, drawn=True))
            if "error" in result:
                self.volatile = True
                shown.append(self.log.error(chunk.line(result["line"]), result["error"]))
            self.done[chunk] += "\n" + self.blocks(
                replace(chunk, indent=re.sub(r"[^\s>]", " ", chunk.indent)), shown
            )

    def run_knitr(self, pieces: list[Chunk | Inline]) -> None:
        jobs = [self.values.in_code(piece.as_typed) for piece in pieces]
        inputs = self.declared_inputs([piece for piece in pieces if isinstance(piece, Chunk)])
        folder = self.reader.tree.locate(self.around.lecture).parent
        results = running.knitr(jobs, self.around.names, folder, inputs)
        for piece, result in zip(pieces, results, strict=True):
            text = without_marks(result.get("text", ""))
            for name, encoded in result.get("images", {}).items():
                text = text.replace(name, self.picture(encoded, name[name.rindex(".") :], piece.place))
            if "error" in result:
                self.volatile = True
                text = self.values.hold(self.log.error(piece.place, result["error"]), piece.place)
            indent = piece.indent if isinstance(piece, Chunk) else ""
            self.done[piece] = indent + text.replace("\n", "\n" + re.sub(r"[^\s>]", " ", indent))

    def knit(self, source: Source, style: dict[str, Any]) -> Source:
        pieces: list[Piece] = list(Splitter(self.reader, self.around.lecture, self.log).split(source))
        self.labelled = {
            piece.label: piece.code
            for piece in pieces
            if isinstance(piece, Chunk) and piece.label and piece.code
        }
        for piece in pieces:
            if isinstance(piece, Chunk):
                self.done[piece] = self.blocks(piece, self.chunk(piece))
            elif isinstance(piece, Inline):
                self.done[piece] = self.inline(piece)
        in_r = [piece for piece in self.done if isinstance(piece, Inline) or piece.engine == "r"]
        only_setup = all(found.severity == "warning" for found in self.r_diagnostics)
        if self.needs_r and self.around.run_code and not (only_setup and not running.has_r()):
            with self.log.catching(self.r_diagnostics[0].place):
                self.run_knitr(in_r)
        else:
            for diagnostic in self.r_diagnostics:
                self.log.add(diagnostic)
        if self.python:
            with self.log.catching(next(iter(self.python)).place):
                self.run_python(style)
        return Source.join(
            piece if isinstance(piece, Source) else Source.at(self.done[piece], piece.place)
            for piece in pieces
        )
