"""Puts each chunk's code and results in its place: from R's subset, from `_freeze`, or by running it."""

import re
from typing import Any

from slidegen.deck.chunks.cell import Cell
from slidegen.deck.chunks.options import Written, from_header
from slidegen.deck.chunks.output import ChunkOptions, arranged, is_source, listing, source
from slidegen.deck.chunks.r_session import RSession
from slidegen.deck.chunks.r_subset import ALLOW, RChunks
from slidegen.deck.chunks.room import Room
from slidegen.deck.chunks.split import Chunk, Inline, Splitter, parsed
from slidegen.deck.values import Values
from slidegen.lecture.header import Header
from slidegen.lecture.nodes import Code
from slidegen.lecture.source import Source
from slidegen.rlang.evaluator import NeedsR
from slidegen.rlang.vectors import elements
from slidegen.support import limits
from slidegen.support.diagnostics import Diagnostic, Log, Place, Problem
from slidegen.support.files import Reader, decode, is_knitrs
from slidegen.support.sentinels import without_marks

_NEVER_RUN = ("ojs", "mermaid", "dot", "tikz")


class Knitter:
    def __init__(
        self, lecture: str, header: Header, session: RSession, values: Values, reader: Reader, log: Log
    ) -> None:
        self.lecture, self.header, self.session = lecture, header, session
        self.values, self.reader, self.log = values, reader, log
        self.r = RChunks(session, values)
        self.labelled: dict[str, str] = {}
        self.volatile = False  # the result depends on more than the files that were read

    def _defaults(self) -> Written:
        place = self.header.places.get("execute", Place(self.lecture, 1))
        defaults: Written = {}
        with self.log.catching(place):
            defaults = from_header(self.header.execute, self.header.dialect.chunk_options)
            for name, expression in parsed(defaults).items():
                try:
                    self.session.set_default(name, expression)
                except NeedsR as problem:
                    raise Problem(f"cannot run {problem.message} in the header; give the value") from None
        return defaults

    def _written(self, chunk: Chunk, options: ChunkOptions) -> str:
        """A chunk's code: from its options, in knitr's order, or else its own."""
        if options["file"] is not None:
            found = (
                self.reader.find(str(name), chunk.place.file, self.lecture, limit=limits.TEXT_BYTES)
                for name in elements(options["file"])
            )
            return "\n".join(without_marks(decode(data)).removesuffix("\n") for _, data in found)
        if options["code"] is not None:
            return "\n".join(map(str, elements(options["code"])))
        references = [self.labelled.get(str(label), "") for label in elements(options["ref.label"])]
        return "\n".join(references) or chunk.code or self.labelled.get(chunk.label, "")

    def _chunk(self, chunk: Chunk, cell: Cell) -> list[Any]:
        options = cell.options = {
            key: self.values.plain(value) if isinstance(value, str) and key != "code" else value
            for key, value in self.session.known_options(chunk).items()
        }
        try:
            self.session.options(chunk)
            written = self._written(chunk, options)
        except Problem as problem:
            self.session.skip(chunk.code)
            options["eval"] &= chunk.engine == "r"
            return [self.r.fault(problem, chunk.place)]
        # Code that runs is shown with the digits that it runs with, so that a student gets the same result.
        code = cell.code = (self.values.in_program if options["eval"] else self.values.in_code)(written)
        if errors := self.values.errors_in(written):
            options["eval"] = False
            return [Code(code, chunk.engine), *errors]
        shown = listing(code, chunk.engine, options)
        if not options["eval"] or chunk.engine in _NEVER_RUN:
            return shown
        if chunk.engine == "r":
            return self.r.chunk(chunk, code, options)
        if chunk.engine == "css":
            return [*shown, f"<style>{written}</style>"]
        way_out = ALLOW if chunk.engine == "python" else "only R and Python can run, so add eval=FALSE"
        return [*shown, Diagnostic(chunk.place, f"this {chunk.engine} chunk was not run; {way_out}")]

    def _cell(self, piece: Chunk | Inline) -> Cell:
        """With what can be had of it here."""
        cell = Cell(piece, self.values.in_program(piece.code))
        if isinstance(piece, Chunk):
            cell.shown = self._chunk(piece, cell)
        elif piece.engine == "r":
            cell.shown = [self.r.inline(piece)]
        else:
            cell.shown = [Diagnostic(piece.place, f"this Python was not run; {ALLOW}")]
        return cell

    def _cells(self, pieces: list[Source | Chunk | Inline]) -> list[Cell]:
        cells = []
        for piece in pieces:
            if isinstance(piece, Source):
                continue
            if not piece.commented or is_knitrs(self.lecture):
                cells.append(self._cell(piece))
            elif piece.engine == "r" and not piece.is_switched_off:
                # knitr would run it, and the author may not mean it to.
                self.session.evaluator.forget(piece.code, f"the code in a comment at {piece.place}")
        return cells

    def _run(self, pieces: list[Any], cells: list[Cell], defaults: Written, style: dict[str, Any]) -> None:
        from slidegen.deck.chunks import engines, running

        room, by_piece = Room(), {id(cell.piece): cell for cell in cells}
        for piece in pieces:
            if isinstance(piece, Source):
                room.read(piece.text)
            elif id(piece) in by_piece:
                by_piece[id(piece)].share = room.share
        real = engines.Engines(self.lecture, self.r, self.reader, style, self.header.text_width)
        faults = [fault for cell in cells if not cell.piece.commented for fault in cell.faults]
        beyond = [fault for fault in faults if fault in self.r.beyond]
        # Set-up code alone is no reason to demand R of someone who has none.
        if beyond and (any(fault.severity == "error" for fault in beyond) or running.find_r()):
            in_r = [cell for cell in cells if cell.piece.engine == "r"]
            try:
                real.knitr(in_r, defaults, self.labelled)
            except Problem as problem:
                for cell in in_r:
                    cell.shown = [problem.at(beyond[0].place)] if cell.faults else cell.shown
        if in_python := [
            cell for cell in cells if cell.piece.engine == "python" and cell.options.get("eval", True)
        ]:
            for cell in in_python:
                cell.shown = []
            with self.log.catching(in_python[0].piece.place):
                real.python(in_python)
        # A failure may be gone next time, once R or a package has been installed.
        self.volatile = real.volatile or any(fault.is_fault for cell in cells for fault in cell.faults)

    def _warn_of_engines(self, cells: list[Cell]) -> None:
        unrun = [cell.piece for cell in cells if cell.piece.engine in _NEVER_RUN and cell.options["eval"]]
        if unrun:
            names = " and ".join(dict.fromkeys(piece.engine for piece in unrun))
            self.log.warning(unrun[0].place, f"{names} chunks cannot run here; put an image in their place")

    def _laid_out(self, chunk: Chunk, cell: Cell) -> list[Any]:
        shown = [item for item in cell.shown if not isinstance(item, Diagnostic) or item.severity == "error"]
        has_failed = any(isinstance(item, Diagnostic) for item in shown)
        has_code = any(map(is_source, shown))
        # Only a draft is built in spite of an error, and there the code stands in for its results.
        if has_failed and not has_code and cell.options["include"] and cell.code.strip():
            return [
                source(cell.code, chunk.engine, cell.options),
                *arranged(shown, cell.options, chunk.label),
            ]
        if cell.options["fenced"] and has_code:
            opening = re.sub(
                r"\n#\| *echo: *fenced *$", "", self.values.plain(chunk.opening), flags=re.MULTILINE
            )
            whole = source(f"{opening}\n{cell.code}\n```", "text", cell.options)
            shown = [whole, *(item for item in shown if not is_source(item))]
        return arranged(shown, cell.options, chunk.label)

    def _as_source(self, cell: Cell) -> Source:
        """At the chunk's own indentation, so that a list or quotation around it goes on."""
        piece = cell.piece
        for fault in cell.faults:
            self.log.add(fault)
        items, indent = (
            (self._laid_out(piece, cell), piece.indent) if isinstance(piece, Chunk) else (cell.shown, "")
        )
        parts = [item if isinstance(item, str) else self.values.hold(item, piece.place) for item in items]
        text = "\n".join(parts).replace("\n", "\n" + re.sub(r"[^\s>]", " ", indent))
        return Source.at(indent + text, piece.place)

    def knit(self, body: Source, style: dict[str, Any], *, run_code: bool) -> Source:
        pieces = list(Splitter(self.reader, self.lecture, self.log).split(body))
        chunks = [piece for piece in pieces if isinstance(piece, Chunk)]
        self.labelled = {chunk.label: chunk.code for chunk in chunks if chunk.label and chunk.code}
        defaults = self._defaults()
        cells = self._cells(pieces)
        if cells and run_code:
            self._run(pieces, cells, defaults, style)
        elif cells and self.header.dialect.has_frozen_results:
            from slidegen.deck.chunks.frozen import Freezer

            Freezer(self.lecture, self.header, self.values, self.reader, self.log).thaw(cells)
        self.volatile |= self.session.knows_the_date
        visible = [cell for cell in cells if not cell.piece.commented]
        self._warn_of_engines(visible)
        sources = {id(cell.piece): self._as_source(cell) for cell in visible}
        return Source.join(
            piece if isinstance(piece, Source) else sources[id(piece)]
            for piece in pieces
            if isinstance(piece, Source) or not piece.commented
        )
