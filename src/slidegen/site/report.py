"""What a command did, and how that is said."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from slidegen.support import limits
from slidegen.support.diagnostics import Diagnostic, Log, Problem, counted
from slidegen.support.files import Tree, decode

_MOST_MOVES = 8
Advance = Callable[[float], None]


@dataclass
class Report:
    log: Log = field(default_factory=Log)
    records: dict[str, dict[str, Any]] = field(default_factory=dict)  # of each lecture in the output
    owners: dict[str, str] = field(default_factory=dict)  # every lecture of the course, by its folder
    new: list[str] = field(default_factory=list)  # to the public site
    withdrawn: list[str] = field(default_factory=list)
    inputs: set[str] = field(default_factory=set)
    built: int = 0
    sheets: int = 0  # of those that were built
    unchanged: int = 0
    failed: int = 0
    drawn: int = 0
    reused: int = 0
    moved: list[str] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.log if diagnostic.severity == "error"]

    def summary(self) -> list[str]:
        failed = f", {self.failed} failed" if self.failed else ""
        made = decks_and_sheets(self.built - self.sheets, self.sheets)
        lines = [
            f"{made} built, {self.unchanged} unchanged{failed}; "
            f"{counted(self.drawn, 'figure')} drawn, {self.reused} reused",
            *self.moved[:_MOST_MOVES],
        ]
        if len(self.moved) > _MOST_MOVES:
            lines.append(f"and {len(self.moved) - _MOST_MOVES} more")
        return [
            *lines,
            *self.omissions(),
            *listed("new to the site", self.new),
            *listed("taken off the site", self.withdrawn),
        ]

    def omissions(self) -> list[str]:
        return listed(
            "left out", [counted(number, kind) for kind, number in sorted((+self.left_out).items())]
        )


def decks_and_sheets(decks: int, sheets: int) -> str:
    """A kind of which there is none goes unsaid, unless there is nothing at all."""
    kinds = [counted(number, kind) for number, kind in ((decks, "deck"), (sheets, "sheet")) if number]
    return " and ".join(kinds) or counted(0, "deck")


def listed(heading: str, items: Iterable[str]) -> list[str]:
    """A line for the items, if there are any."""
    text = ", ".join(items)
    return [f"{heading}: {text}"] if text else []


def describe(diagnostics: Iterable[Diagnostic], tree: Tree) -> Iterator[str]:
    """Each diagnostic, with its source line beneath."""
    texts: dict[str, list[str]] = {}
    for diagnostic in diagnostics:
        file, line = diagnostic.place
        if line and file not in texts:
            texts[file] = []
            with suppress(Problem):
                texts[file] = (
                    []
                    if file.lower().endswith(".xlsx")
                    else decode(tree.read(file, limits.TEXT_BYTES)).split("\n")
                )
        source = texts[file][line - 1].strip()[:160] if 0 < line <= len(texts.get(file, ())) else ""
        text = f"{diagnostic}\n{line:>6} | {source}" if source else str(diagnostic)
        yield "".join(
            character if character.isprintable() or character == "\n" else " " for character in text
        )


@contextmanager
def progress(description: str, total: int) -> Iterator[Advance]:
    """Yields a function to call with each bit of work done. The bar appears once the work proves long."""
    started, done = monotonic(), 0.0
    bars: list[Any] = []
    with ExitStack() as stack:

        def advance(work: float) -> None:
            nonlocal done
            done += work
            if not bars and done < total and monotonic() - started > 1 and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import Progress

                bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
                bars.append((bar, bar.add_task(description, total=total)))
            for bar, task in bars:
                bar.update(task, completed=done)

        yield advance
