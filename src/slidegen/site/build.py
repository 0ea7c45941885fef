"""A build: find what is stale, have it compiled, write it, and remove what is no longer wanted.

With nothing stale, this imports neither Jinja nor Markdown, let alone scipy or matplotlib.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from slidegen.site.cache import Cache, theme_key
from slidegen.site.course import Course
from slidegen.site.options import FOLDERS, Options
from slidegen.site.output import Output
from slidegen.site.parts import included_files
from slidegen.site.report import Report, progress
from slidegen.support import limits
from slidegen.support.diagnostics import Diagnostic, Place, Problem
from slidegen.support.files import LECTURE_SUFFIXES, Reader, digest, page_folder

if TYPE_CHECKING:
    from slidegen.figures.painter import Painter
    from slidegen.site.compiler import Attempt, Compiler
    from slidegen.site.lectures import CourseSettings

INDEX = "/"  # the index's name as an owner of files; no lecture can have it
Record = dict[str, Any]


def output_folder(course: Course, options: Options) -> Path:
    return (options.out or course.build / FOLDERS[options.edition]).resolve()


def distinct_lectures(course: Course, lectures: list[str], report: Report) -> list[str]:
    """The chosen lectures, less those that would be written to the same place."""
    by_folder: dict[str, list[str]] = {}
    for lecture in lectures:
        by_folder.setdefault(page_folder(lecture).casefold(), []).append(lecture)
    chosen = []
    for lecture in filter(course.is_chosen, lectures):
        rivals = [other for other in by_folder[page_folder(lecture).casefold()] if other != lecture]
        if rivals:
            report.log.error(
                Place(lecture, 1),
                f"this and {rivals[0]} would be the same page; rename one, or start its name with _",
            )
            report.failed += 1
        else:
            chosen.append(lecture)
    if not any(map(course.is_chosen, lectures)):
        report.log.warning(Place("content"), "no lectures here; they are files that end in .md, .Rmd or .qmd")
    return chosen


def owners(course: Course, lectures: list[str]) -> dict[str, str]:
    """The lectures that still exist, by their folders. A lone file shares build/ with its neighbours."""
    if course.lone:
        lectures = [path.name for path in course.base.iterdir() if path.suffix.lower() in LECTURE_SUFFIXES]
    return {page_folder(lecture): lecture for lecture in lectures}


def _record(attempt: "Attempt") -> Record:
    deck = attempt.deck
    return {
        "inputs": attempt.reader.seen,
        "diagnostics": list(attempt.log),
        "draft": attempt.is_draft,
        "overridden": attempt.overridden,
        "figures": len(set(attempt.figure_keys)),
        "left_out": deck.left_out if deck else {"Quarto page" if attempt.is_page else "draft lecture": 1},
        "slides": [slide.place for slide in deck.slides] if deck else [],
        "links": deck.assets.links if deck else {},
        "kind": deck.header.kind if deck else "",
        "solutions": bool(deck and deck.header.solutions),
        "facts": deck.facts if deck else {},
    }


class _Build:
    def __init__(
        self, course: Course, options: Options, cache: Cache, stack: ExitStack, painter: "Painter | None"
    ) -> None:
        self.course, self.options, self.cache, self.stack = course, options, cache, stack
        if painter:
            self.painter = painter
        self.tree, self.report = course.tree(), Report()
        self.output = Output(
            output_folder(course, options), options.edition, cache, shared=options.out is not None
        )
        self.records = cache.load("records", self.output.key)
        files, self.settings_files = course.sources()
        self.theme_key = theme_key(None if course.lone else course.base / "templates")
        settings = [(file, self.tree.fingerprint(file)) for file in self.settings_files]
        self.key = digest(
            self.theme_key, repr((settings, options.run_code, options.overrides, bool(options.printer)))
        )
        if any(map(self.may_draw, filter(course.is_chosen, files))):
            self.painter.hire()
        parts = included_files(
            files, self.tree, cache, digest(repr((settings, options.overrides))), self.trial
        )
        self.lectures = [file for file in files if file not in parts]
        self.report.left_out["included file"] += sum(map(course.is_chosen, parts & set(files)))
        self.report.owners = owners(course, self.lectures)
        self.kept = {*self.report.owners, INDEX}
        self.applied: set[str] = set()

    @cached_property
    def settings(self) -> "CourseSettings":
        from slidegen.site.lectures import CourseSettings

        return CourseSettings(self.settings_files, self.tree)

    def trial(self, lecture: str, reader: Reader) -> None:
        self.compiler.trial(lecture, reader)

    @cached_property
    def painter(self) -> "Painter":
        from slidegen.figures.painter import Painter

        return self.stack.enter_context(closing(Painter()))

    @cached_property
    def compiler(self) -> "Compiler":
        from slidegen.site.compiler import Compiler

        return Compiler(
            self.course, self.settings, self.theme_key, self.options, self.cache, self.painter, self.report
        )

    def seal(self, owner: str, *more: Any) -> str:
        return digest(self.key, self.output.contents(owner), repr(more))

    def is_fresh(self, lecture: str) -> bool:
        record = self.records.get(lecture)
        if not record or record["seal"] != self.seal(page_folder(lecture)):
            return False
        return self.tree.is_unchanged(record["inputs"])

    def header_digest(self, lecture: str) -> str:
        with suppress(Problem):
            return digest(self.tree.read(lecture, limits.TEXT_BYTES).partition(b"\n---")[0])
        return ""

    def may_draw(self, lecture: str) -> bool:
        """A guess that can be made before anything slow is loaded: a new header means new figures."""
        record = self.records.get(lecture)
        if not record:  # an included file has none, nor has a lecture with errors
            return not self.records
        is_edited = record["inputs"].get(lecture) != self.tree.fingerprint(lecture)
        return bool(is_edited and record["figures"] and record["header"] != self.header_digest(lecture))

    def account_for(self, lecture: str, record: Record) -> None:
        self.report.inputs.update(record["inputs"])
        self.report.left_out += Counter(record["left_out"])
        self.applied.update(record["overridden"])
        if record["slides"]:
            self.report.records[lecture] = record

    def reuse(self, lecture: str) -> None:
        record = self.records[lecture]
        diagnostics = [
            self.report.log.add(Diagnostic(Place(*place), *rest)) for place, *rest in record["diagnostics"]
        ]
        self.account_for(lecture, record)
        if self.options.strict and self.options.stops_at(diagnostics):
            self.report.failed += 1
        elif record["slides"]:
            self.report.unchanged += 1
            self.report.reused += record["figures"]

    def accept(self, attempt: "Attempt") -> None:
        lecture, report, owner = attempt.lecture, self.report, page_folder(attempt.lecture)
        for diagnostic in attempt.log:
            report.log.add(diagnostic)
        if attempt.is_page or (attempt.is_draft and not self.options.private):
            report.withdrawn += [lecture] if owner in self.output.entries else []
            self.output.keep_only(self.output.entries.keys() - {owner})
        elif attempt.files is None:
            report.failed += 1
            report.inputs.update(attempt.reader.seen)
            self.applied.update(attempt.overridden)
            return
        else:
            is_new = owner not in self.output.entries and not self.options.private
            try:
                self.output.write(owner, attempt.files, attempt.card)
            except Problem as problem:  # the other lectures can still be written
                report.log.add(problem.at(Place(lecture, 1)))
                report.failed += 1
                return
            report.new += [lecture] if is_new else []
            failed = self.options.strict and self.options.stops_at(attempt.log)
            report.built, report.failed = report.built + (not failed), report.failed + failed
            report.sheets += not failed and attempt.card["kind"] == "sheet"
        record, before = _record(attempt), self.records.get(lecture, {}).get("facts", {})
        prefix = f"{owner}: " if len(self.kept) > 2 else ""
        report.moved += [
            f"{prefix}{name}: {before[name]} -> {now}"
            for name, now in record["facts"].items()
            if before.get(name, now) != now
        ]
        record["seal"] = "" if attempt.deck and attempt.deck.volatile else self.seal(owner)
        self.records[lecture] = record | {"header": self.header_digest(lecture)}
        self.account_for(lecture, record)

    def withdraw(self) -> bool:
        """A lecture that was not built keeps its old public pages, unless they show what it now hides."""
        gone = set()
        for owner, entry in self.output.entries.items():
            lecture = self.report.owners.get(owner)
            if (
                self.options.private
                or not lecture
                or lecture in self.report.records
                or self.is_fresh(lecture)
            ):
                continue
            overrides = self.options.overrides if self.course.is_chosen(lecture) else ()
            if self.settings.forbid(lecture, overrides, has_solutions=entry["card"].get("solutions", True)):
                gone.add(owner)
        self.report.withdrawn += sorted(self.report.owners[owner] for owner in gone)
        self.output.keep_only(self.kept - gone)
        return bool(gone)

    def write_index(self, *, has_lost_a_lecture: bool) -> None:
        cards = [entry["card"] for owner, entry in sorted(self.output.entries.items()) if owner != INDEX]
        if self.report.failed and not cards and INDEX not in self.output.entries:
            return
        if self.records.get(INDEX, {}).get("seal") != self.seal(INDEX, cards):
            # While course.yml is at fault, the last good index stays.
            is_at_fault = any(found.place.file in self.settings_files for found in self.report.errors)
            if INDEX in self.output.entries and is_at_fault and not has_lost_a_lecture:
                return
            with self.report.log.catching(Place("templates/index.html")):
                self.output.write(INDEX, self.compiler.index(cards), {})
                self.records[INDEX] = {"seal": self.seal(INDEX, cards)}

    def run(self, on_stale: Callable[[], None] | None) -> Report:
        before = dict(self.records)
        stale = []
        for lecture in distinct_lectures(self.course, self.lectures, self.report):
            self.reuse(lecture) if self.is_fresh(lecture) else stale.append(lecture)
        if stale and on_stale:
            on_stale()
        with progress("Building", len(stale)) as advance:
            for attempt in self.compiler.attempts(stale, advance) if stale else ():
                self.accept(attempt)
        for override in self.options.overrides:
            if override not in self.applied and not self.report.failed:
                self.report.log.error(
                    Place(f"--set {override}"), "no lecture has that scenario, param or header key"
                )
                self.report.failed += 1
        self.write_index(has_lost_a_lecture=self.withdraw())
        self.output.close(self.report.log)
        self.records = {
            name: record
            for name, record in self.records.items()
            if name == INDEX or page_folder(name) in self.kept
        }
        if self.records != before:
            self.cache.save("records", self.output.key, self.records)
        return self.report


def build_locked(
    course: Course,
    options: Options,
    cache: Cache,
    painter: "Painter | None" = None,
    on_stale: Callable[[], None] | None = None,
) -> Report:
    """For a caller that holds the cache's lock, because it goes on to read the output.

    `on_stale` is called before anything is compiled, to start what that caller will then need.
    """
    course.keep_private_output_from_git()
    with ExitStack() as stack:
        return _Build(course, options, cache, stack, painter).run(on_stale)


def build(course: Course, options: Options, painter: "Painter | None" = None) -> Report:
    folder = output_folder(course, options)
    course.check_output(folder)
    for edition, name in FOLDERS.items():
        if edition != options.edition and folder.is_relative_to((course.build / name).resolve()):
            raise Problem(f"this folder is for the {edition} edition; choose another", Place(str(folder)))
    cache = Cache(course.build / "cache")
    with cache.locked():
        return build_locked(course, options, cache, painter)
