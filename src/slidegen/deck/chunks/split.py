"""Finds knitr's chunks and inline code in a lecture, and reads their options."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from slidegen.deck.chunks.options import OPTION_LINE, Written, from_comments, from_fence
from slidegen.lecture.header import split_header
from slidegen.lecture.privacy import PRIVATE_WORDS, SOLUTION_WORDS
from slidegen.lecture.settings import inside
from slidegen.lecture.source import Source
from slidegen.lecture.syntax import VERBATIM, fenced_code
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Place, Problem
from slidegen.support.expression import Call, Constant, Expression, Name, Unreadable, parse
from slidegen.support.files import Reader, decode

_CHUNK_HEADER = re.compile(r"\s*\{([A-Za-z]\w*)(?:[ ,]+(.*))?\}\s*")
_LABEL = re.compile(r"""\s*(?:["']?([^,="']*)["']?\s*(?:,|$)|([^\s,=]+)\s+(?=[\w.]+\s*=))""")
INLINE = re.compile(r"(?<!`)`(?:r|\{(?P<engine>r|python)\})[ \n](?P<code>[^`]+)`")
_PRIVATE_OPTION = (
    rf"(?i)\bclass(?:es|[.-]\w+)? *[=:](?:[^,\n]|,(?![^,\n]*=)|\n#\| *-)*\b(?:{PRIVATE_WORDS})\b"
    rf"|\b(?:{SOLUTION_WORDS}) *[=:] *T"
)
_MOST_CHILDREN = 1000


@dataclass(frozen=True, eq=False)
class Chunk:
    engine: str
    code: str
    place: Place  # of the opening fence
    first_line: Place
    indent: str
    label: str
    opening: str  # the fence and the `#|` lines
    written: Written
    options: dict[str, Expression | Unreadable]
    commented: bool = False

    @property
    def is_switched_off(self) -> bool:
        return self.options.get("eval") in (Name("FALSE"), Name("F"))

    def line(self, offset: int) -> Place:
        return Place(self.first_line.file, self.first_line.line + offset)


@dataclass(frozen=True, eq=False)
class Inline:
    code: str
    place: Place
    engine: str = "r"
    commented: bool = False
    is_switched_off = False


Piece = Source | Chunk | Inline


def parsed(written: Written) -> dict[str, Expression | Unreadable]:
    """Each is parsed alone, so that one this subset cannot read matters only if it is used."""
    options: dict[str, Expression | Unreadable] = {}
    for name, text in written.items():
        try:
            options[name] = parse(text)
        except Unreadable as error:
            options[name] = error
    return options


def _chunk(match: re.Match[str], engine: str, header: str, source: Source) -> Chunk:
    named = _LABEL.match(header)
    lines, first = fenced_code(match).split("\n"), source.place(match.start("code"))
    comments = list(takewhile(OPTION_LINE.match, lines))
    written = from_fence(header[named.end() :] if named else header) | from_comments(comments, first)
    label = written.pop("label", "").strip("\"'") or ((named[1] or named[2] or "").strip() if named else "")
    return Chunk(
        engine.lower(),
        "\n".join(lines[len(comments) :]),
        source.place(match.start("ticks")),
        Place(first.file, first.line + len(comments)),
        match["indent"] or "",
        label,
        "\n".join([f"```{{{engine.lower()} {header}".rstrip() + "}", *comments]),
        written,
        parsed(written),
    )


class Splitter:
    def __init__(self, reader: Reader, lecture: str, log: Log) -> None:
        self.reader, self.lecture, self.log = reader, lecture, log
        self.children = 0
        self.size = 0

    def _child(self, chunk: Chunk, depth: int) -> Iterator[Piece]:
        option = chunk.options["child"]
        names = option.operands if isinstance(option, Call) and option.function == "c" else [option]
        for name in names:
            if not (isinstance(name, Constant) and isinstance(name.value, str)):
                raise Problem("child must be a file name in quotes")
            file, data = self.reader.include(name.value, chunk.place.file, self.lecture)
            self.children, self.size = self.children + 1, self.size + len(data)
            if (
                depth >= limits.INCLUDE_DEPTH
                or self.children > _MOST_CHILDREN
                or self.size > limits.TEMPLATE_CHARS
            ):
                raise Problem(
                    f"too many children, or over {limits.INCLUDE_DEPTH} deep; does one include itself?"
                )
            header, body = split_header(decode(data), file)
            draft = inside(header).get("draft")
            if draft and draft.flag():
                raise draft.problem(
                    "a child cannot be a draft; put the chunk that brings it in inside .hidden[...]"
                )
            yield from self.split(body, depth + 1)
            yield Source.at("\n", chunk.place)

    def _with_inline(self, source: Source, start: int, end: int) -> Iterator[Piece]:
        for match in INLINE.finditer(source.text, start, end):
            yield source.cut(start, match.start())
            yield Inline(match["code"], source.place(match.start()), match["engine"] or "r")
            start = match.end()
        yield source.cut(start, end)

    def _commented(self, comment: Source, depth: int) -> Iterator[Piece]:
        """knitr runs the code in a comment too, so what that code sets counts."""
        opened = replace(comment, text=comment.text.replace("<!--", "."))
        for piece in Splitter(self.reader, self.lecture, Log()).split(opened, depth + 1):
            if isinstance(piece, Chunk) or (isinstance(piece, Inline) and "<-" in piece.code):
                yield replace(piece, commented=True)

    def split(self, source: Source, depth: int = 0) -> Iterator[Piece]:
        position = 0
        for match in VERBATIM.finditer(source.text):
            # Knitted math in backticks may hold inline R. Two backticks show it instead of running it.
            if match["inline_code"] and len(match["tick"]) == 1:
                continue
            yield from self._with_inline(source, position, match.start())
            position = match.end()
            header = _CHUNK_HEADER.fullmatch(match["info"] or "") if match["fence_end"] else None
            if match["comment_end"] and "`" in match[0]:
                yield from self._commented(source.cut(match.start(), match.end()), depth)
            if not header:
                yield source.cut(match.start(), match.end())
                continue
            try:
                chunk = _chunk(match, header[1], header[2] or "", source)
            except Problem as problem:  # its options may have hidden it, so it is left out
                self.log.add(problem.at(source.place(match.start())))
                continue
            if slip := re.search(_PRIVATE_OPTION, chunk.opening):
                typed = re.sub(r"\n#\| *", " ", slip[0])
                self.log.error(chunk.place, f"'{typed}' hides nothing; put the chunk inside .solution[...]")
            if "child" not in chunk.options:
                yield chunk
            elif not chunk.is_switched_off:
                with self.log.catching(chunk.place):
                    yield from self._child(chunk, depth)
        yield from self._with_inline(source, position, len(source.text))
