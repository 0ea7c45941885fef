"""Results that Quarto has kept in `_freeze`, if they are those of this very source."""

import hashlib
import json
import os
import posixpath
import re
import textwrap
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from slidegen.deck.chunks.alignment import DIV, FENCE, Executed, Run, align, chunks_in, fence_end, is_cell
from slidegen.deck.chunks.cell import Cell
from slidegen.deck.chunks.output import Drawing, console, source
from slidegen.deck.chunks.split import Chunk
from slidegen.deck.values import PLACEHOLDER, Picture, Values
from slidegen.lecture.header import Header, split_header
from slidegen.support.diagnostics import Log, Place, Problem
from slidegen.support.files import Missing, Reader, decode

_IMAGE = re.compile(r"\s*!\[(?P<caption>.*)\]\((?P<link>[^()]+)\)(?P<attributes>\{.*\})?\s*")
_NOT_RUN_BY_QUARTO = ("ojs", "mermaid", "dot", "css")


class _Unusable(Exception):
    """Says why."""


def _hashes(data: bytes) -> set[str]:
    """Quarto hashes the source with Unix line ends. Its first versions took them as they were."""
    unix = data.replace(b"\r\n", b"\n")
    texts = (data, unix, unix.replace(b"\n", b"\r\n"), unix.removeprefix(b"\xef\xbb\xbf"))
    return {hashlib.md5(text, usedforsecurity=False).hexdigest() for text in texts}


def _attribute(name: str, attributes: str) -> str:
    found = re.search(rf"""\b{name}=(?:(["'])(.*?)(?<!\\)\1|([^\s}}]+))""", attributes)
    return (found[2] or found[3] or "").replace("\\'", "'") if found else ""


def _is_caption(line: str, cell: Cell) -> bool:
    """Quarto writes the caption of several figures, or of a table, as a line of the cell."""
    words = re.sub(r"^(?:Table)?: | *\{#tbl-.*\}$", "", line.strip())
    return bool(words) and words in (
        str(cell.options[name]).strip() for name in ("fig.cap", "tbl.cap") if cell.options[name]
    )


class Freezer:
    def __init__(self, lecture: str, header: Header, values: Values, reader: Reader, log: Log) -> None:
        self.lecture, self.header, self.values, self.reader, self.log = lecture, header, values, reader, log
        self.folder = ""  # this lecture's, in _freeze

    def _find(self) -> bytes | None:
        """`_freeze` is at the top of the project, and has the lecture's path from there."""
        tree = self.reader.tree
        path = tree.base / self.lecture
        for project in (folder for folder in path.parents if folder.is_relative_to(tree.root)):
            folder = project / "_freeze" / path.relative_to(project).with_suffix("")
            self.folder = Path(os.path.relpath(folder, tree.base)).as_posix()
            try:
                return self.reader.read(f"{self.folder}/execute-results/html.json")
            except Missing:
                continue
        return None

    def _refuse_other_inputs(self, cells: list[Cell], executed: Executed, text: str) -> None:
        """The hash covers the lecture's own file, and nothing that reaches its code from elsewhere."""
        changed = {*self.header.scenarios, "scenarios"} if self.header.scenarios else set()
        changed |= {"params"} if any(path.startswith("params") for path in self.header.overridden) else set()
        for cell in cells:
            piece = cell.piece
            typed = piece.code + (piece.opening if isinstance(piece, Chunk) else "")
            if cell.options.get("eval", True) and (
                piece.place.file != self.lecture or cell.options.get("file")
            ):
                raise _Unusable(f"the code at {piece.place} is in another file, which may have changed")
            if PLACEHOLDER.search(typed) or changed & set(re.findall(r"\w+", typed)):
                raise _Unusable(f"the code at {piece.place} takes values from the header")
        typed = "".join(chunks_in(text))
        if re.search(r"\{\{<\s*include", typed):
            raise _Unusable("a chunk includes another file, which may have changed")
        lines = [cell.piece.place.line for cell in cells if not cell.is_inline]
        is_as_typed = "{%" not in typed and lines == [line for run in executed.runs for line in run.lines]
        if self.header.scenarios and "{%" in text and not is_as_typed:
            raise _Unusable("Jinja decides what code runs")

    def _link(self, link: str, place: Place) -> str:
        """A figure is linked in `<lecture>_files`, and kept in the lecture's frozen folder."""
        _, is_made, name = unquote(link).partition(f"{posixpath.basename(self.folder)}_files/")
        if not is_made:
            return link
        data = self.reader.read(f"{self.folder}/{name}")
        return self.values.hold(Picture(data, posixpath.splitext(name)[1]), place)

    def _text(self, text: str, place: Place) -> str:
        return re.sub(
            r"""(?<=[("'])[^()"'\n]+_files/figure-[^()"'\n]+""", lambda link: self._link(link[0], place), text
        )

    def _shown(self, lines: list[str], cell: Cell) -> list[Any]:
        """A cell without its own divs, which the chunk's options make again."""
        place, lines = cell.piece.place, textwrap.dedent("\n".join(lines)).split("\n")
        shown: list[Any] = []
        is_ours: list[bool] = []  # for each open div
        at = 0
        while at < len(lines):
            line = lines[at]
            if fence := FENCE.fullmatch(line):
                start, at = at + 1, fence_end(lines, at)
                text = "\n".join(lines[start:at])
                if ".cell-code" in fence[2]:
                    shown.append(source(text.strip("\n"), cell.piece.engine, cell.options))
                else:
                    shown += [f"\n{self._text(text, place)}\n"] if "=html" in fence[2] else console(text)
            elif div := DIV.fullmatch(line):
                is_ours += [bool(re.search(r"\.cell\b|\.ansi-", div[1]))] if div[1] else []
                is_dropped = bool(is_ours) and (is_ours[-1] if div[1] else is_ours.pop())
                shown += [] if is_dropped else [f"\n{line}\n"]
            elif image := _IMAGE.fullmatch(line):
                width, alt = (_attribute(name, image["attributes"] or "") for name in ("width", "fig-alt"))
                shown.append(Drawing(self._link(image["link"], place), width, image["caption"], alt))
            elif _is_caption(line, cell):
                pass
            elif shown and isinstance(shown[-1], str):
                shown[-1] += f"{self._text(line, place)}\n"
            elif line.strip():
                shown.append(f"\n{self._text(line, place)}\n")
            at += 1
        return shown

    def _of_run(self, run: Run, chunks: dict[int, Cell]) -> dict[Cell, list[Any]]:
        cells = [chunks[line] for line in run.lines if line in chunks]
        visible = [cell for cell in cells if cell.options["include"]]
        parts = [part for part in run.parts if is_cell(part[0]) or not run.has_include]
        if run.has_include and len(parts) > len(visible):
            raise _Unusable("an included file had code in it then")
        if (
            run.has_include
            and len(parts) < len(visible)
            and any(cell.options["results"] == "asis" for cell in visible)
        ):
            raise _Unusable("a chunk's text cannot be told from that of the include beside it")
        if len(parts) != len(visible):  # nothing stands between them, so it is all the same whose they are
            if parts and cells and not visible:
                raise _Unusable("they show a chunk that is now hidden")
            parts, visible = [[line for part in parts for line in part]], visible[-1:]
        found: dict[Cell, list[Any]] = {cell: [] for cell in cells}
        found |= {cell: self._shown(part, cell) for cell, part in zip(visible, parts, strict=False)}
        return {cell: shown for cell, shown in found.items() if cell.piece.engine not in _NOT_RUN_BY_QUARTO}

    def _results(self, kept: bytes, cells: list[Cell]) -> dict[Cell, list[Any]]:
        data = self.reader.read(self.lecture)
        try:
            record = json.loads(kept)
            is_fresh, markdown = (
                record["hash"] in _hashes(data),
                record["result"]["markdown"].replace("\r\n", "\n"),
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise _Unusable("they are not as Quarto writes them") from None
        if not is_fresh:
            raise _Unusable("the lecture has changed since; run quarto render again")
        _, body = split_header(decode(data), self.lecture)
        executed = align(body, split_header(markdown, self.lecture)[1].text)
        if not executed:
            raise _Unusable("they could not be matched with the lecture's chunks")
        self._refuse_other_inputs(cells, executed, body.text)
        own = [cell for cell in cells if cell.piece.place.file == self.lecture]
        chunks = {cell.piece.place.line: cell for cell in own if not cell.is_inline}
        found = {cell: shown for run in executed.runs for cell, shown in self._of_run(run, chunks).items()}
        inline = [cell for cell in own if cell.is_inline]
        on_line, seen = Counter(cell.piece.place.line for cell in inline), Counter[int]()
        for cell in inline:
            line = cell.piece.place.line
            values = executed.inline.get(line, [])
            if len(values) == on_line[line] and (cell.faults or "Sys.Date" not in cell.code):
                found[cell] = [re.sub(r"\\([-.+])", r"\1", values[seen[line]])]  # Quarto escapes them
            seen[line] += 1
        return found

    def thaw(self, cells: list[Cell]) -> None:
        """Give the cells their frozen results: all of them, or none."""
        place = Place(self.lecture)
        try:
            if (kept := self._find()) is None:
                return
            results = self._results(kept, cells)
        except (_Unusable, Problem) as reason:
            self.log.note(place, f"the results in {self.folder} are not used: {reason}")
            return
        for cell, shown in results.items():
            cell.shown = shown
        self.log.note(place, f"the code was not run: its results are Quarto's, from {self.folder}")
