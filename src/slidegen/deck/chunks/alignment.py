"""Finds, in Markdown that Quarto has executed, what became of each chunk and inline expression.

The slides are still made from the source, so its lines and its private parts hold for the results too.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from slidegen.deck.chunks.split import INLINE
from slidegen.lecture.source import Source

# As knitr finds them, which is in comments too.
_CODE = re.compile(
    r"(?P<chunk>^[ \t>]*(?P<ticks>`{3,})[ \t]*\{[A-Za-z].*\}[ \t]*\n(?s:.*?)^[ \t>]*(?P=ticks)`*[ \t]*$)"
    rf"|(?P<include>^[ \t]*\{{\{{< *include .*>\}}\}}[ \t]*$)|{INLINE.pattern}",
    re.MULTILINE,
)
DIV = re.compile(r"[ \t>]*:{3,}[ \t]*(.*?)[ \t]*")
FENCE = re.compile(r"[ \t>]*(`{3,})([^`]*)")
_CHUNK, _INCLUDE, _VALUE = "\0chunk", "\0include", "\1"


@dataclass
class Run:
    """Chunks with nothing between them, and the cells or other text that they gave."""

    lines: list[int] = field(default_factory=list)
    parts: list[list[str]] = field(default_factory=list)
    has_include: bool = False


@dataclass
class Executed:
    runs: list[Run] = field(default_factory=list)
    inline: dict[int, list[str]] = field(default_factory=dict)  # by line, from left to right


def chunks_in(text: str) -> list[str]:
    return [match[0] for match in _CODE.finditer(text) if match["chunk"]]


def is_cell(line: str) -> bool:
    return bool((div := DIV.fullmatch(line)) and re.search(r"\.cell(?![\w-])", div[1]))


def fence_end(lines: list[str], start: int) -> int:
    """The index of the line that closes the fence of code at `start`."""
    ticks = re.findall("`+", lines[start])[0]
    ends = (at for at in range(start + 1, len(lines)) if re.fullmatch(rf"[ \t>]*{ticks}`*\s*", lines[at]))
    return next(ends, len(lines) - 1)


def _block_end(lines: list[str], start: int) -> int:
    """After the div, fence or single line at `start`."""
    depth, at = 0, start
    while at < len(lines):
        if FENCE.fullmatch(lines[at]):
            at = fence_end(lines, at)
        elif div := DIV.fullmatch(lines[at]):
            depth += 1 if div[1] else -1
        at += 1
        if depth <= 0:
            break
    return at


def _template(body: Source) -> Iterator[tuple[str, list[int]]]:
    """The lines that are not blank, with marks for their code, and the line number of each mark."""
    numbers = iter(
        [
            body.place(match.end("ticks") if match["chunk"] else match.start()).line
            for match in _CODE.finditer(body.text)
        ]
    )
    marked = _CODE.sub(
        lambda match: _CHUNK if match["chunk"] else _INCLUDE if match["include"] else _VALUE, body.text
    )
    for line in filter(_bare, marked.split("\n")):
        yield line, [next(numbers) for _ in re.findall("[\0\1]", line)]


def _bare(line: str) -> str:
    """Without what executing may change."""
    return line.strip(" \t>\xa0").replace("{{", "{").replace("}}", "}")


def _values(pattern: str, line: str) -> list[str] | None:
    if _VALUE not in pattern:
        return [] if _bare(pattern) == _bare(line) else None
    first, *middle, last = pattern.strip().split(_VALUE)
    rest = line.strip()
    if not rest.startswith(first.rstrip()) or not rest[len(first.rstrip()) :].endswith(last.lstrip()):
        return None
    rest, found = rest[len(first) : len(rest) - len(last)], []
    for text in middle:
        value, between, rest = rest.partition(text) if text else ("", "-", rest)
        if not between:
            return None
        found.append(value)
    return [*found, rest]


def _prose(block: list[tuple[str, list[int]]], lines: list[str], at: int) -> tuple[int, Executed] | None:
    """If the prose stands at this line: where it ends, and its inline values."""
    found = Executed()
    for pattern, numbers in block:
        while at < len(lines) and not _bare(lines[at]):
            at += 1
        values = _values(pattern, lines[at]) if at < len(lines) and not is_cell(lines[at]) else None
        if values is None:
            return None
        for number, value in zip(numbers, values, strict=True):
            found.inline.setdefault(number, []).append(value)
        at += 1
    return at, found


def align(body: Source, markdown: str) -> Executed | None:
    """None if the Markdown is not this source with its code replaced."""
    stretches: list[tuple[Run, list[tuple[str, list[int]]]]] = [(Run(), [])]
    for line, numbers in _template(body):
        if line not in (_CHUNK, _INCLUDE):
            stretches[-1][1].append((line, numbers))
            continue
        if stretches[-1][1]:
            stretches.append((Run(), []))
        stretches[-1][0].lines += numbers if line == _CHUNK else []
        stretches[-1][0].has_include |= line == _INCLUDE
    lines, at, executed = markdown.split("\n"), 0, Executed()
    for run, block in stretches:
        while not (found := _prose(block, lines, at) if block or at == len(lines) else None):
            is_stray = at < len(lines) and (div := DIV.fullmatch(lines[at])) and not div[1]
            if at == len(lines) or is_stray or not (run.lines or run.has_include):
                return None
            end = _block_end(lines, at)
            if is_cell(lines[at]) or (_bare(lines[at]) and (not run.parts or is_cell(run.parts[-1][0]))):
                run.parts.append([])
            if run.parts and (not run.parts[-1] or not is_cell(run.parts[-1][0])):
                run.parts[-1] += lines[at:end]
            at = end
        at = found[0]
        executed.runs.append(run)
        executed.inline |= found[1].inline
    return executed
