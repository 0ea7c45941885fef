"""Rows of cells, and which of them is the header."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from slidegen.scenarios.datafile.numerals import TRUTH, is_number
from slidegen.support.diagnostics import Problem, unknown

Row = tuple[int, list[str]]  # its line, and its cells
HEADER_WITHIN = 50  # rows of titles and notes that may stand above the header
# What people put where a value should be. None of these is a column's name.
_NO_NAME = re.compile(
    r"\W*|[#<(]?(?:n[./]?[ad]\.?|nan|null|nil|none|missing|unknown|tb[ad]|\w+(?:/0)?[!?])[>)]?|not? .*|=.*"
    r"|(?!.*[^\W\d_]{3})\W*\d.*|\W*[\d.,]+ ?[^\W\d_]+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Source:
    """A file, and the column by which its header is found."""

    file: str
    name: str = ""
    sheet: str = ""
    decimal: str = ""
    yes_or_no: bool = False  # words such as yes and no are observations


class Heading(NamedTuple):
    line: int  # 0 if the file has none
    names: list[str]
    doubted: int = 0  # the line of a title that may itself have been the header


class Rows(NamedTuple):
    header: Heading
    rows: Iterator[Row]  # all of them, from the top
    delimiter: str = ""  # none in a workbook


class BadCell(str):
    """A cell that can be no observation, whatever it shows."""

    reason: str


def key(cell: str) -> str:
    return re.sub(r"[\s_]+", " ", cell.strip().casefold())


def filled(cells: Sequence[str]) -> int:
    """How many cells a row has, not counting empty ones at its end."""
    return max((index + 1 for index, cell in enumerate(cells) if cell.strip()), default=0)


def is_name(cell: str) -> bool:
    return not (is_number(cell) or _NO_NAME.fullmatch(cell.strip()))


def _named(top: Sequence[Row], name: str) -> Heading | None:
    """The first row that has the name, unless that is a title: narrower than a later one, over no numbers."""
    found = [index for index, (_, cells) in enumerate(top) if key(name) in map(key, cells)]
    for this, later in zip(found, [*found[1:], None], strict=False):
        line, names = top[this]
        if later is None:
            return Heading(line, names)
        place = list(map(key, names)).index(key(name))
        under = [cells for _, cells in top[this + 1 : later] if filled(cells)]
        has_data = any(is_number(cell) for cells in under for cell in cells[place : place + 1])
        if under and (has_data or filled(names) >= filled(top[later][1])):
            return Heading(line, names)
    return None


def _unnamed(top: Sequence[Row], source: Source) -> Heading:
    """The first row of words, unless it is plainly a title over another."""
    rows = [(line, cells) for line, cells in top if filled(cells)]
    truths = [cell for _, cells in rows for cell in cells if source.yes_or_no and key(cell) in TRUTH]

    def is_value(cell: str) -> bool:
        # A lone T or F is a column's name; among its like, it is an observation.
        return is_number(cell) or (cell in truths and len(key(cell)) + len(truths) > 2)

    words = []
    for line, cells in rows:
        if any(map(is_value, cells)) or not any(map(is_name, cells)):
            break
        words.append((line, cells))
    header = Heading(*words[0]) if words else Heading(0, [])
    for line, cells in words[1:]:
        title, name = " ".join(header.names).strip(), " ".join(cells).strip()
        is_set_off, is_phrase = line > header.line + 1, " " in title
        if (
            title.startswith(("#", "sep="))
            or filled(header.names) < filled(cells)
            or (is_set_off and is_phrase)
        ):
            header = Heading(line, cells, header.doubted)
        elif is_set_off or is_phrase or (title.istitle() and name.islower()):
            header = Heading(line, cells, header.line)
        else:
            break
    return header


def find_header(top: Sequence[Row], source: Source) -> Heading | None:
    return _named(top, source.name) if source.name else _unnamed(top, source)


def no_such_column(tops: Sequence[Sequence[Row]], source: Source) -> Problem:
    """`tops` holds the first rows of each way to read the file."""
    wordy = [
        [cell.strip() for cell in cells if cell.strip() and not is_number(cell)]
        for top in tops
        for _, cells in top
    ]
    names = max(wordy, key=len, default=[])
    return Problem(f"{source.file}: {unknown('column', source.name, names)}", key="column")
