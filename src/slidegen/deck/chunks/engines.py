"""Hands cells to real R or Python, and puts what comes back in them."""

import base64
import re
from typing import Any

from slidegen.deck.chunks import running
from slidegen.deck.chunks.cell import Cell
from slidegen.deck.chunks.options import Written
from slidegen.deck.chunks.output import Drawing, console, listing, printout, remark, source
from slidegen.deck.chunks.r_session import IDLE, PIXELS_PER_INCH
from slidegen.deck.chunks.r_subset import RChunks
from slidegen.deck.chunks.split import Chunk
from slidegen.deck.values import Picture
from slidegen.figures.figure import WIDE, Figure
from slidegen.lecture.syntax import without_highlights
from slidegen.library import bayesrules
from slidegen.rlang.literal import literal
from slidegen.rlang.vectors import elements
from slidegen.support.diagnostics import Diagnostic, Problem, located
from slidegen.support.files import Reader, digest
from slidegen.support.sentinels import without_marks

_LONGEST_ERROR = 200
_HEAVY = 2_000_000  # bytes of SVG


def _arguments(options: Written) -> str:
    return ", ".join(f"`{name}`={' '.join(text.splitlines())}" for name, text in options.items())


class Engines:
    def __init__(self, lecture: str, r: RChunks, reader: Reader, style: dict[str, Any], width: int) -> None:
        self.r, self.session, self.values = r, r.session, r.values
        self.reader, self.style, self.width = reader, style, min(width, WIDE[0])
        self.folder = reader.tree.locate(lecture).parent
        self.volatile = False  # code ran that may read anything, so the result cannot be reused

    def _declared_inputs(self, cells: list[Cell]) -> list[str] | None:
        """Hashes of all that the chunks say they read; None unless each one says."""
        chunks = [cell.piece for cell in cells if isinstance(cell.piece, Chunk)]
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

    def _room(self, cell: Cell) -> int:
        options = cell.options
        halves = 2 if str(options.get("output.location")).startswith("column") and options["echo"] else 1
        return round(self.width * cell.share / halves / max(options.get("layout.ncol") or 1, 1))

    def _output(self, cell: Cell, kind: str, content: Any, *details: str) -> list[Any]:
        options, place = cell.options, cell.piece.place
        width, caption, alt = map(without_marks, details or ("", "", ""))
        match kind:
            case "value":
                return [self.values.hold(content, place)]
            case "markdown" if cell.is_inline:
                return [without_marks(content).strip("\n")]
            case "markdown":
                is_hidden = cell.piece.engine == "python" and options["results"] == "hide"
                return [f"\n{without_marks(content).strip()}\n"] if content.strip() and not is_hidden else []
            case "source":
                return [source(without_marks(content).strip("\n"), "r", options)] if content.strip() else []
            case "console":
                return console(content)
            case "text":
                return printout(content, options)
            case "warning":
                return remark(content, options) if options["warning"] else []
            case "plot":
                return self.r.result(self.session.evaluate_apart(content), options)
            case "link":
                return [Drawing(content, width, caption, alt, is_drawn=False)]
        picture = Picture(base64.b64decode(content[0]), content[1])
        drawing = Drawing(self.values.hold(picture, place), width, caption, alt)
        if cell.piece.engine == "r" and picture.suffix == ".svg" and len(picture.data) > _HEAVY:
            size = f"{len(picture.data) / 1e6:.0f} MB"
            return [
                drawing,
                Diagnostic(place, f"this figure has {size}; dev='png' would load faster", "note"),
            ]
        return [drawing]

    def _shown(self, cell: Cell, result: dict[str, Any]) -> list[Any]:
        piece = cell.piece
        try:
            shown = [item for output in result["outputs"] for item in self._output(cell, *output)]
        except Problem as problem:
            return [problem.at(piece.place)]
        if "error" not in result:
            return shown
        if piece.engine == "python" and cell.options.get("error") and result["line"] >= 0:
            return [*shown, *remark(result["error"], cell.options)]
        place = (
            piece.line(result["line"]) if isinstance(piece, Chunk) and result["line"] >= 0 else piece.place
        )
        message = " ".join(without_marks(result["error"]).split())
        return [*shown, Diagnostic(place, message[:_LONGEST_ERROR] + "…" * (len(message) > _LONGEST_ERROR))]

    def python(self, cells: list[Cell]) -> None:
        jobs = []
        for cell in cells:
            width = cell.options.get("fig.width") or min(self._room(cell) / PIXELS_PER_INCH, 9)
            height = width * (cell.options.get("fig.asp") or 0) or cell.options.get("fig.height") or 4.2
            jobs.append(
                {"code": without_highlights(cell.code), "size": (width, height), "is_inline": cell.is_inline}
            )
        results = running.python(
            jobs, self.session.names, self.style, self.folder, self._declared_inputs(cells)
        )
        for cell, result in zip(cells, results, strict=False):
            shown = self._shown(cell, result)
            if cell.is_inline:
                cell.shown = shown
            else:
                kept = [item for item in shown if cell.options["include"] or isinstance(item, Diagnostic)]
                cell.shown = [*listing(cell.code, "python", cell.options), *kept]

    def _r_job(self, cell: Cell, index: int) -> dict[str, Any]:
        piece = cell.piece
        if isinstance(piece, Chunk):
            ours = {"slidegen.job": str(index), "slidegen.room": literal([self._room(cell), WIDE[1]])}
            label = {"label": literal(piece.label)} if piece.label else {}
            ticks = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", piece.code)))
            text = f"{ticks}{{r, {_arguments(label | piece.written | ours)}}}\n{piece.code}\n{ticks}"
        else:
            text = f"`r {piece.code}`"
        return {"text": self.values.in_program(text), "is_spare": not cell.faults}

    def _is_better_here(self, cell: Cell) -> bool:
        """Whether the subset's result holds something of ours, which R would only imitate."""
        words = set(re.findall(r"[\w.]+", cell.code))
        ours = {"Sys.Date", *self.session.names} - {"params", "metadata"}
        return bool(words & ours) or any(isinstance(item, Figure) for item in cell.shown)

    def knitr(self, cells: list[Cell], defaults: Written, labelled: dict[str, str]) -> None:
        """R runs every cell, for what it sets. One that the subset could run never gets worse by that."""
        setup = {
            "text": f"`r knitr::opts_chunk$set({_arguments(defaults).replace('`', chr(34))})`",
            "is_spare": False,
        }
        jobs = [setup, *(self._r_job(cell, index) for index, cell in enumerate(cells))]
        settings = {
            "labelled": {label: self.values.in_program(code).split("\n") for label, code in labelled.items()},
            "bayesrules": list(bayesrules.FUNCTIONS),
            "idle": IDLE,
            "font_size": self.style["font_size"],
            "digits": self.values.digits,
        }
        first, *results = running.knitr(
            jobs, self.session.names, settings, self.folder, self._declared_inputs(cells)
        )
        if "error" in first:
            raise Problem(first["error"])
        passed_over: list[tuple[Cell, str]] = []  # R's errors where the subset's results stand
        for index, (cell, result) in enumerate(zip(cells, results, strict=False)):
            has_ended_r = "error" in result and index == len(results) - 1 < len(cells) - 1
            if cell.faults or has_ended_r or not ("error" in result or self._is_better_here(cell)):
                cell.shown = self._shown(cell, result)
                while "error" in result and passed_over:  # a missing package, say, is likely the cause
                    earlier, message = passed_over.pop()
                    earlier.shown.append(
                        Diagnostic(earlier.piece.place, " ".join(message.split()), "warning")
                    )
            elif "error" in result and not cell.is_inline:
                passed_over.append((cell, result["error"]))
        for cell in cells[len(results) :]:
            if cell.faults:
                cell.shown = [Diagnostic(cell.piece.place, "this was not run, since R had stopped")]
