"""`slidegen export`: a lecture as one file."""

import base64
import posixpath
import re
from collections.abc import Callable, Collection
from contextlib import nullcontext
from dataclasses import dataclass, replace
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from slidegen.commands.browser import Browser
from slidegen.commands.tab import Files, Visit
from slidegen.site.build import build_locked, output_folder
from slidegen.site.cache import Cache
from slidegen.site.course import Course
from slidegen.site.lectures import CourseSettings
from slidegen.site.options import Options
from slidegen.site.output import Output
from slidegen.site.report import Report, progress
from slidegen.support.diagnostics import Place
from slidegen.support.files import digest, media_type, page_folder

_ENDINGS = {"pdf": ".pdf", "handout": "-handout.pdf", "html": ".html"}
_ASSET = re.compile(r"(?:(?:\.\./)+assets/|(?<=url\())([\w-]+-[0-9a-f]{10}[.\w]*)")
_SITE_LINK = re.compile(r'(?P<tag><a(?: [^<>]*?)?) href="(?![\w+.-]+:|/)(?P<path>[^"#]+)(?P<hash>#[^"]*)?"')


def _linked_to_exports(html: str, folder: str, lectures: Collection[str]) -> str:
    """A link to a lecture leads to its exported file. The index and the reading view are not exported."""

    def relinked(link: re.Match[str]) -> str:
        path = posixpath.normpath(posixpath.join(folder, unquote(unescape(link["path"]))))
        target = re.sub(r"/(?:index|read)\.html$", "", path)
        if path.startswith("assets/") and target not in lectures:
            return link[0]
        if target not in lectures:
            return link["tag"]
        address = quote(posixpath.relpath(f"/{target}.html", posixpath.dirname(f"/{folder}")))
        return f'{link["tag"]} href="{address}{link["hash"] or ""}"'

    return _SITE_LINK.sub(relinked, re.sub(r"<(a|script) data-site .*?</\1>", "", html))


def self_contained(files: Files, page: str, lectures: Collection[str]) -> bytes:
    def embedded(text: str) -> str:
        return _ASSET.sub(as_data, text)

    def as_data(link: re.Match[str]) -> str:
        if (data := files(f"assets/{link[1]}")) is None:
            return link[0]
        suffix = Path(link[1]).suffix
        if suffix in (".css", ".html", ".htm"):  # latin-1 gives every byte back as it was
            data = embedded(data.decode("latin-1")).encode("latin-1")
        charset = ";charset=utf-8" if suffix in (".css", ".js") else ""
        return f"data:{media_type(link[1])}{charset};base64,{base64.b64encode(data).decode()}"

    # A browser will not go to a data address, but will save one.
    html = re.sub(
        r'(<a [^>]*?|<a )(?=href="(?:\.\./)+assets/([\w.-]+))',
        r'\1download="\2" ',
        (files(page) or b"").decode(),
    )
    return embedded(_linked_to_exports(html, posixpath.dirname(page), lectures)).encode()


def _without_what_is_now_private(output: Output, course: Course, options: Options, report: Report) -> None:
    """An export goes if its lecture is deleted, turns draft, or hides solutions that the export shows."""
    settings = CourseSettings(course.sources()[1], course.tree())

    def may_stay(card: dict[str, Any]) -> bool:
        lecture = report.owners.get(card.get("lecture", ""))
        if not lecture or card.get("edition") != options.edition:
            return False
        record = report.records.get(lecture)
        if record and (record["solutions"] or not card.get("solutions", True)):
            return True  # as just built, it allows this, and its header need not be read again
        overrides = options.overrides if course.is_chosen(lecture) else ()
        return options.private or not settings.forbid(
            lecture, overrides, has_solutions=card.get("solutions", True)
        )

    output.keep_only({name for name, entry in output.entries.items() if may_stay(entry["card"])})


@dataclass
class _Exporter:
    built: Output
    output: Output
    browser: Browser | None
    kind: str
    steps: bool
    lectures: Collection[str]
    seals: dict[str, str]  # of the files that were exported before

    def seal(self, folder: str, name: str) -> str:
        maker = self.browser.key if self.browser else repr(sorted(self.lectures))
        return digest(maker, str(self.steps), self.built.contents(folder), self.output.contents(name))

    def order(self, folder: str) -> Callable[[], Visit]:
        """Starts on the file, and returns the way to wait for it."""
        entry, page = self.built.entries[folder], f"{folder}/index.html"

        def read(path: str) -> bytes | None:
            return self.built.read(path) if path in entry["files"] else None

        if not self.browser:
            return lambda: Visit(self_contained(read, page, self.lectures), [], [])
        paper = entry["card"]["paper"] if self.kind == "handout" else ""
        return self.browser.print(read, page, steps=self.steps, paper=paper).result

    def write(self, folder: str, name: str, made: Visit) -> None:
        solutions = self.built.entries[folder]["card"]["solutions"]
        card = {"lecture": folder, "edition": self.built.edition, "solutions": solutions}
        self.output.write(name, {name: made.result}, card)
        # What came over the network may be different next time.
        self.seals[name] = "" if made.remote else self.seal(folder, name)


def export(course: Course, options: Options, kind: str, *, steps: bool) -> tuple[Report, dict[Path, bool]]:
    """Each file, and whether it had to be made."""
    cache, files = Cache(course.build / "cache"), {}
    with Browser() if kind != "html" else nullcontext() as browser, cache.locked():
        # Built apart from the site, whose PDFs and options are not this command's to change.
        options = replace(options, out=cache.folder / f"export-{options.edition}")
        report = build_locked(course, options, cache, on_stale=browser.start if browser else None)
        built = Output(output_folder(course, options), options.edition, cache)
        name = "export-instructor" if options.private else "export"
        output = Output((course.build / name).resolve(), name, cache)
        _without_what_is_now_private(output, course, options, report)
        seals = {
            name: seal for name, seal in cache.load("seals", output.key).items() if name in output.entries
        }
        exporter = _Exporter(built, output, browser, kind, steps, report.owners, seals)
        names = {folder: folder + _ENDINGS[kind] for folder in map(page_folder, report.records)}
        orders = {
            folder: exporter.order(folder)
            for folder, name in names.items()
            if seals.get(name) != exporter.seal(folder, name)
        }
        with progress("Exporting", len(names)) as advance:
            for folder, name in names.items():
                with report.log.catching(Place(report.owners[folder], 1)):
                    if collect := orders.pop(folder, None):
                        exporter.write(folder, name, collect())
                    files[output.folder / name] = bool(collect)
                advance(1)
        output.close(report.log)
        cache.save("seals", output.key, seals)
    return report, files
