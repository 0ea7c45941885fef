"""Builds the lectures that are stale. It is imported only when there is one."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from slidegen.deck.compile import compile_deck
from slidegen.deck.deck import Deck, Edition
from slidegen.deck.errors import error_deck
from slidegen.deck.finish import finish
from slidegen.deck.html.filler import FigureUse
from slidegen.deck.html.pages import Pages
from slidegen.deck.language import language_of
from slidegen.figures.figure import Spec
from slidegen.figures.painter import Painter
from slidegen.figures.shared import on_shared_axes
from slidegen.lecture.project import NotSlides
from slidegen.library.table import TABLE
from slidegen.site.cache import Cache
from slidegen.site.course import Course
from slidegen.site.drawings import Drawings
from slidegen.site.index import index_files
from slidegen.site.lectures import CourseSettings
from slidegen.site.options import Options
from slidegen.site.report import Advance, Report
from slidegen.support import lazy
from slidegen.support.diagnostics import Diagnostic, Log, Place, Problem
from slidegen.support.files import Reader, digest
from slidegen.support.language import Language, speaking
from slidegen.support.memo import remembering

BUG = "slidegen itself failed here; please report it with this lecture"
_FIGURES_AHEAD = 100  # compiling runs this far ahead of drawing, which bounds the decks held in memory


@dataclass
class Attempt:
    lecture: str
    reader: Reader
    log: Log = field(default_factory=Log)
    deck: Deck | None = None
    language: Language | None = None
    is_draft: bool = False
    is_page: bool = False  # of a Quarto project, and no lecture
    overridden: Sequence[str] = ()
    figure_keys: list[str] = field(default_factory=list)
    files: dict[str, bytes] | None = None  # None if there is nothing fit to write
    card: dict[str, Any] = field(default_factory=dict)


@lru_cache(maxsize=1)
def _pages(course: Course, theme_key: str) -> Pages:
    """The preview keeps its compiled templates from one save to the next."""
    return Pages(course.theme())


def _specs(figures: Sequence[FigureUse], style: dict[str, Any]) -> list[Spec]:
    """Only this edition's figures are here, so one that is hidden has no say in the axes."""
    specs = [use.spec for use in figures]
    for spot in {use.spot for use in figures} - {""}:
        indices = [index for index, use in enumerate(figures) if use.spot == spot]
        for index, spec in zip(indices, on_shared_axes([specs[at] for at in indices], style), strict=True):
            specs[index] = spec
    return specs


class Compiler:
    def __init__(
        self,
        course: Course,
        settings: CourseSettings,
        theme_key: str,
        options: Options,
        cache: Cache,
        painter: Painter,
        report: Report,
    ) -> None:
        self.tree, self.options, self.cache, self.painter = settings.tree, options, cache, painter
        self.course, self.settings = course, settings
        self.pages = _pages(course, theme_key)
        self.drawings = Drawings(cache, painter, report)
        self.edition = Edition(options.private, options.errors_in_place, options.run_code)

    def _compile(self, attempt: Attempt) -> None:
        header, body = self.settings.open(
            attempt.lecture, attempt.reader, self.options.overrides, attempt.log
        )
        attempt.is_draft, attempt.overridden = header.draft, sorted(header.overridden)
        if header.draft and not self.options.private:
            attempt.log = Log()  # its faults are nobody's concern yet
            return
        # Needing numpy means that some number is new, and then figures will be too.
        calls = sum(TABLE[name].draws for name in re.findall(r"\b(\w+)\(", body.text) if name in TABLE)
        if calls > 1 or (calls and "endvary" in body.text):
            lazy.before_import[:] = [self.painter.hire]
        known = self.cache.load("memo", digest(attempt.lecture, self.options.edition))
        before = set(known)
        attempt.language = language_of(header)
        with remembering(known) as used, speaking(attempt.language):
            attempt.deck = compile_deck(header, body, self.edition, attempt.reader, self.pages, attempt.log)
            is_drawn = self.options.errors_in_place or not self.options.stops_at(attempt.log)
            specs = _specs(attempt.deck.figures, self.pages.theme.figure_style) if is_drawn else []
        if set(used) != before:
            self.cache.save("memo", digest(attempt.lecture, self.options.edition), used)
        with speaking(attempt.language):
            attempt.figure_keys = [
                self.drawings.order(spec, self.pages.theme.figure_style, "inline") for spec in specs
            ]

    def trial(self, lecture: str, reader: Reader) -> None:
        """Compile for the sake of what the `reader` records."""
        known = self.cache.load("memo", digest(lecture, self.options.edition))
        with suppress(Exception), remembering(known), self.cache.for_large_results():
            header, body = self.settings.open(lecture, reader, self.options.overrides, Log())
            compile_deck(header, body, Edition(), reader, self.pages, Log())

    def _start(self, lecture: str) -> Attempt:
        attempt = Attempt(lecture, Reader(self.tree))
        try:
            with self.cache.for_large_results():
                self._compile(attempt)
        except NotSlides as page:
            attempt.is_page = not self.course.is_named(lecture)
            if not attempt.is_page:
                attempt.log.add(page.at(Place(lecture, 1)))
        except Exception as error:  # the other lectures, and the preview, must outlive even a bug
            problem = error if isinstance(error, Problem) else Problem(f"{BUG}: {error!r}")
            attempt.log.add(problem.at(Place(lecture, 1)))
            attempt.deck = (
                error_deck(lecture, attempt.reader, attempt.log) if self.options.edition == "draft" else None
            )
        finally:
            lazy.before_import.clear()
        return attempt

    def _finish(self, attempt: Attempt, advance: Advance) -> Attempt:
        deck, log = attempt.deck, attempt.log
        advance(0 if attempt.figure_keys else 1)
        if deck is None:
            return attempt
        drawings: list[str | Diagnostic] = []
        for use, key in zip(deck.figures, attempt.figure_keys, strict=False):
            try:
                drawings.append(self.drawings.collect(key).decode())
            except Problem as problem:
                drawings.append(log.add(problem.at(use.place)))
            advance(1 / len(deck.figures))
        if self.options.errors_in_place or not self.options.stops_at(log):
            with log.catching(Place(attempt.lecture, 1)), speaking(attempt.language):
                printer = self.options.printer
                files, attempt.card = finish(deck, drawings, self.pages, has_pdf=printer is not None)
                if printer:
                    files[attempt.card["pdf"]] = printer(files, f"{attempt.card['folder']}/index.html")
                attempt.files = files
        return attempt

    def attempts(self, lectures: Sequence[str], advance: Advance) -> Iterator[Attempt]:
        """Later lectures compile while the figures of earlier ones are drawn."""
        waiting: deque[Attempt] = deque()
        for lecture in lectures:
            waiting.append(self._start(lecture))
            while sum(len(attempt.figure_keys) + 5 for attempt in waiting) > _FIGURES_AHEAD:
                yield self._finish(waiting.popleft(), advance)
        while waiting:
            yield self._finish(waiting.popleft(), advance)

    def index(self, cards: list[dict[str, Any]]) -> dict[str, bytes]:
        header = self.settings.header()
        with speaking(language_of(header)):
            return index_files(cards, header, self.pages)
