"""`slidegen export`: a lecture as one file."""

import base64
import posixpath
import re
from collections.abc import Collection, Mapping
from contextlib import nullcontext
from dataclasses import replace
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from slidegen.commands.browser import Browser
from slidegen.site.build import build_locked, output_folder
from slidegen.site.cache import Cache
from slidegen.site.course import Course
from slidegen.site.lectures import CourseSettings
from slidegen.site.options import Options
from slidegen.site.output import Output
from slidegen.site.report import Report, progress
from slidegen.support.diagnostics import Place
from slidegen.support.files import media_type, page_folder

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


def self_contained(files: Mapping[str, bytes], page: str, lectures: Collection[str]) -> bytes:
    def embedded(text: str) -> str:
        return _ASSET.sub(as_data, text)

    def as_data(link: re.Match[str]) -> str:
        if (data := files.get(f"assets/{link[1]}")) is None:
            return link[0]
        suffix = Path(link[1]).suffix
        if suffix in (".css", ".html", ".htm"):  # latin-1 gives every byte back as it was
            data = embedded(data.decode("latin-1")).encode("latin-1")
        charset = ";charset=utf-8" if suffix in (".css", ".js") else ""
        return f"data:{media_type(link[1])}{charset};base64,{base64.b64encode(data).decode()}"

    # A browser will not go to a data address, but will save one.
    html = re.sub(
        r'(<a [^>]*?|<a )(?=href="(?:\.\./)+assets/([\w.-]+))', r'\1download="\2" ', files[page].decode()
    )
    return embedded(_linked_to_exports(html, posixpath.dirname(page), lectures)).encode()


def _without_what_is_now_private(output: Output, course: Course, options: Options, report: Report) -> None:
    """An export goes if its lecture is deleted, turns draft, or hides solutions that the export shows."""
    settings = CourseSettings(course.sources()[1], course.tree())

    def may_stay(card: dict[str, Any]) -> bool:
        lecture = report.owners.get(card.get("lecture", ""))
        if not lecture or card.get("edition") != options.edition:
            return False
        overrides = options.overrides if course.is_chosen(lecture) else ()
        return options.private or not settings.forbid(
            lecture, overrides, has_solutions=card.get("solutions", True)
        )

    output.keep_only({name for name, entry in output.entries.items() if may_stay(entry["card"])})


def export(course: Course, options: Options, kind: str, *, steps: bool) -> tuple[Report, list[Path]]:
    cache, written = Cache(course.build / "cache"), []
    with Browser() if kind != "html" else nullcontext() as browser, cache.locked():
        # Built apart from the site, whose PDFs and options are not this command's to change.
        options = replace(options, out=cache.folder / f"export-{options.edition}")
        report = build_locked(course, options, cache)
        built = Output(output_folder(course, options), options.edition, cache)
        name = "export-instructor" if options.private else "export"
        output = Output((course.build / name).resolve(), name, cache)
        _without_what_is_now_private(output, course, options, report)
        with progress("Exporting", len(report.records)) as advance:
            for lecture in report.records:
                folder = page_folder(lecture)
                entry = built.entries[folder]
                files = {path: (built.folder / path).read_bytes() for path in entry["files"]}
                page, name = f"{folder}/index.html", folder + _ENDINGS[kind]
                paper = entry["card"]["paper"] if kind == "handout" else ""
                with report.log.catching(Place(lecture, 1)):
                    data = (
                        browser.pdf(files, page, steps=steps, paper=paper)
                        if browser
                        else self_contained(files, page, report.owners)
                    )
                    card = {
                        "lecture": folder,
                        "edition": options.edition,
                        "solutions": entry["card"]["solutions"],
                    }
                    output.write(name, {name: data}, card)
                    written.append(output.folder / name)
                advance(1)
        output.close(report.log)
    return report, written
