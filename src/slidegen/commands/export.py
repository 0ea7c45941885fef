"""`slidegen export`: a lecture as one file."""

import base64
import re
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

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


def self_contained(files: Mapping[str, bytes], page: str) -> bytes:
    def embedded(text: str) -> str:
        return _ASSET.sub(as_data, text)

    def as_data(link: re.Match[str]) -> str:
        if (data := files.get(f"assets/{link[1]}")) is None:
            return link[0]
        suffix = Path(link[1]).suffix
        data = embedded(data.decode()).encode() if suffix == ".css" else data
        charset = ";charset=utf-8" if suffix in (".css", ".js") else ""
        return f"data:{media_type(link[1])}{charset};base64,{base64.b64encode(data).decode()}"

    # A browser will not go to a data address, but will save one.
    html = re.sub(
        r'(<a [^>]*?|<a )(?=href="(?:\.\./)+assets/([\w.-]+))', r'\1download="\2" ', files[page].decode()
    )
    return embedded(html).encode()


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


def export(
    course: Course, options: Options, kind: str, *, steps: bool, paper: str
) -> tuple[Report, list[Path]]:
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
                with report.log.catching(Place(lecture, 1)):
                    data = (
                        browser.pdf(files, page, steps=steps, paper=paper if kind == "handout" else "")
                        if browser
                        else self_contained(files, page)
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
