"""Puts each chunk's code and results in its place: R's subset here, and anything else only if allowed."""

import base64
import re
from pathlib import Path
from typing import Any

from slidegen.deck.chunks import running
from slidegen.deck.chunks.output import ChunkOptions, image, listing, printout
from slidegen.deck.chunks.r_session import RSession
from slidegen.deck.chunks.r_subset import ALLOW, RChunks
from slidegen.deck.chunks.split import Chunk, Inline, Splitter, without_highlights
from slidegen.deck.values import Picture, Values
from slidegen.lecture.nodes import Code
from slidegen.lecture.source import Source
from slidegen.rlang.vectors import elements
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Place, Problem, located
from slidegen.support.files import Reader, decode, digest, is_knitrs
from slidegen.support.sentinels import without_marks


class Knitter:
    def __init__(self, lecture: str, session: RSession, values: Values, reader: Reader, log: Log) -> None:
        self.lecture, self.session, self.values, self.reader, self.log = lecture, session, values, reader, log
        self.r = RChunks(session, values)
        self.shown: dict[Chunk | Inline, list[Any]] = {}  # text for the lecture, and values to hold
        self.python: dict[Chunk, tuple[str, ChunkOptions]] = {}
        self.volatile = False  # code ran that may read anything, so the result cannot be reused

    @property
    def folder(self) -> Path:
        return self.reader.tree.locate(self.lecture).parent

    def _written(self, chunk: Chunk, options: ChunkOptions, labelled: dict[str, str]) -> str:
        """A chunk's code: from its options, in knitr's order, or else its own."""
        if options["file"] is not None:
            found = (
                self.reader.find(str(name), chunk.place.file, self.lecture, limit=limits.TEXT_BYTES)
                for name in elements(options["file"])
            )
            return "\n".join(without_marks(decode(data)).removesuffix("\n") for _, data in found)
        if options["code"] is not None:
            return "\n".join(map(str, elements(options["code"])))
        references = [labelled.get(str(label), "") for label in elements(options["ref.label"])]
        return "\n".join(references) or chunk.code or labelled.get(chunk.label, "")

    def _piece(self, piece: Chunk | Inline, labelled: dict[str, str], *, run_code: bool) -> list[Any]:
        if isinstance(piece, Inline):
            return [self.r.inline(piece)]
        return self._chunk(piece, labelled, run_code=run_code)

    def _in_comment(self, piece: Chunk | Inline, labelled: dict[str, str], *, run_code: bool) -> None:
        engine = piece.engine if isinstance(piece, Chunk) else "r"
        if is_knitrs(self.lecture):
            if engine == "r" or (engine == "python" and run_code):
                with self.r.unseen():
                    self.shown[piece] = self._piece(piece, labelled, run_code=run_code)
        elif (
            engine == "r" and not piece.is_switched_off
        ):  # knitr would run it, and the author may not mean it to
            self.session.evaluator.forget(piece.code, f"the code in a comment at {piece.place}")

    def _chunk(self, chunk: Chunk, labelled: dict[str, str], *, run_code: bool) -> list[Any]:
        try:
            options = self.session.options(chunk)
            options |= {
                key: self.values.plain(text)
                for key, text in options.items()
                if isinstance(text, str) and key != "code"
            }
            written = self._written(chunk, options, labelled)
        except Problem as problem:
            self.session.skip(chunk.code)
            return [self.r.fault(problem, chunk.place)]
        # Code that runs is shown with the digits that it runs with, so that a student gets the same result.
        code = (self.values.in_program if options["eval"] else self.values.in_code)(written)
        if errors := self.values.errors_in(written):
            return [Code(code, chunk.engine), *errors]
        shown = listing(code, chunk.engine, options)
        if not options["eval"]:
            return shown
        if chunk.engine == "r":
            return self.r.chunk(chunk, code, options)
        if chunk.engine == "css":
            return [*shown, f"<style>{written}</style>"]
        if chunk.engine == "python" and run_code:
            self.python[chunk] = without_highlights(code), options
            return shown
        way_out = f"{ALLOW} to run it, or" if chunk.engine == "python" else "only R and Python can run, so"
        message = f"this {chunk.engine} chunk was not run: {way_out} add eval=FALSE to show it only"
        return [*shown, self.log.error(chunk.place, message)]

    def _declared_inputs(self, chunks: list[Chunk]) -> list[str] | None:
        """Hashes of all that the chunks say they read; None unless each one says."""
        if not chunks or any("inputs" not in chunk.options for chunk in chunks):
            self.volatile = True
            return None
        hashes = []
        for chunk in chunks:
            with located(chunk.place):
                keys = [key for key in ("inputs", "file") if key in chunk.options]
                names = [name for key in keys for name in elements(self.session.option(chunk, key))]
                hashes += [digest(self.reader.find(str(name), chunk.place.file)[1]) for name in names]
        return hashes

    def _picture(self, encoded: str, suffix: str, place: Place) -> str:
        return self.values.hold(Picture(base64.b64decode(encoded), suffix), place)

    def _run_python(self, style: dict[str, Any]) -> None:
        chunks = list(self.python)
        codes = [
            (code, options["fig.width"], options["fig.height"]) for code, options in self.python.values()
        ]
        results = running.python(codes, self.session.names, style, self.folder, self._declared_inputs(chunks))
        for chunk, result in zip(chunks, results, strict=False):
            _, options = self.python[chunk]
            for kind, content in result["outputs"] if options["include"] else []:
                if kind == "text":
                    self.shown[chunk] += printout(content, options)
                else:
                    self.shown[chunk] += image(
                        self._picture(content, ".svg", chunk.place), options, drawn=True
                    )
            if "error" in result:
                self.shown[chunk].append(self.log.error(chunk.line(result["line"]), result["error"]))

    def _run_knitr(self) -> None:
        pieces = [piece for piece in self.shown if isinstance(piece, Inline) or piece.engine == "r"]
        jobs = [self.values.in_program(piece.as_typed) for piece in pieces]
        inputs = self._declared_inputs([piece for piece in pieces if isinstance(piece, Chunk)])
        for piece, result in zip(
            pieces, running.knitr(jobs, self.session.names, self.folder, inputs), strict=True
        ):
            text = without_marks(result.get("text", ""))
            for name, encoded in result.get("images", {}).items():
                text = text.replace(name, self._picture(encoded, Path(name).suffix, piece.place))
            self.shown[piece] = [self.log.error(piece.place, result["error"]) if "error" in result else text]

    def _as_source(self, piece: Chunk | Inline) -> Source:
        """At the chunk's own indentation, so that a list or quotation around it goes on."""
        parts = [
            item if isinstance(item, str) else self.values.hold(item, piece.place)
            for item in self.shown[piece]
        ]
        indent = piece.indent if isinstance(piece, Chunk) else ""
        return Source.at(
            indent + "\n".join(parts).replace("\n", "\n" + re.sub(r"[^\s>]", " ", indent)), piece.place
        )

    def knit(self, source: Source, style: dict[str, Any], *, run_code: bool) -> Source:
        pieces = list(Splitter(self.reader, self.lecture, self.log).split(source))
        chunks = [piece for piece in pieces if isinstance(piece, Chunk)]
        labelled = {chunk.label: chunk.code for chunk in chunks if chunk.label and chunk.code}
        for piece in pieces:
            if isinstance(piece, Source):
                continue
            if piece.commented:
                self._in_comment(piece, labelled, run_code=run_code)
            else:
                self.shown[piece] = self._piece(piece, labelled, run_code=run_code)
        # Set-up code alone is no reason to demand R of someone who has none.
        is_missed = any(fault.severity == "error" for fault in self.r.faults)
        if run_code and self.r.needs_r and (is_missed or running.find_r()):
            with self.log.catching(self.r.faults[0].place):
                self._run_knitr()
        else:
            for fault in self.r.faults:
                self.log.add(fault)
        if self.python:
            with self.log.catching(next(iter(self.python)).place):
                self._run_python(style)
        # A failure may be gone next time, once R or a package has been installed.
        self.volatile |= run_code and any(found.severity == "error" for found in self.log)
        return Source.join(
            piece if isinstance(piece, Source) else self._as_source(piece)
            for piece in pieces
            if isinstance(piece, Source) or not piece.commented
        )
