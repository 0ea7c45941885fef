"""What a Quarto lecture inherits: from `_quarto.yml`, then each folder's `_metadata.yml`."""

import os
import posixpath
from dataclasses import replace
from fnmatch import fnmatch
from itertools import chain
from pathlib import PurePosixPath

from slidegen.lecture.dialects.quarto import formats, is_for_slides
from slidegen.lecture.header import split_header
from slidegen.lecture.settings import Setting, Settings, merged_setting, read_yaml_file
from slidegen.support import limits
from slidegen.support.diagnostics import Place, Problem
from slidegen.support.files import Reader

_PROJECTS_OWN = ("project", "website", "book", "profile", "title", "subtitle")


class NotSlides(Problem):
    """A page of a Quarto project, such as its syllabus."""


def read_file(reader: Reader, file: str) -> Settings:
    return read_yaml_file(posixpath.basename(file), reader.text(file), file).entries()


def _below(settings: Settings, *keys: str) -> list[str]:
    for key in keys[:-1]:
        settings = settings[key].entries() if key in settings else {}
    return [item.text() for item in settings[keys[-1]].items()] if keys[-1] in settings else []


def _is_named(path: str, pattern: str) -> bool:
    pattern = pattern.removeprefix("./").strip("/").replace("**/", "*")
    return any(fnmatch(path, form) for form in (pattern, f"{pattern}/*", f"*/{pattern}", f"*/{pattern}/*"))


def _is_held_back(path: str, project: Settings) -> bool:
    rendered = _below(project, "project", "render")
    barred = [*_below(project, "website", "drafts"), *(name[1:] for name in rendered if name[:1] == "!")]
    wanted = [name for name in rendered if name[:1] != "!"] or ["*"]
    return any(_is_named(path, name) for name in barred) or not any(_is_named(path, name) for name in wanted)


def _with_files(settings: Settings, reader: Reader) -> list[Settings]:
    listed = [
        item
        for key in ("metadata-file", "metadata-files")
        if key in settings
        for item in settings[key].items()
    ]
    files = []
    for item in listed:
        with item.blamed():
            files.append(read_file(reader, reader.find(item.text(), item.place.file)[0]))
    return [settings, *files]


def _is_sheet(levels: list[Settings], lecture: str, reader: Reader) -> bool:
    """By the nearest `kind`, which may be that of a course.yml."""
    files = (reader.yaml_in(str(folder), "course") for folder in PurePosixPath(lecture).parents[:-1])
    nearest_first = chain(reversed(levels), (read_file(reader, file) for file in files if file))
    kind = next((level["kind"] for level in nearest_first if "kind" in level), None)
    return kind is not None and str(kind.value).lower() == "sheet"


def with_inherited(header: Setting | None, lecture: str, reader: Reader) -> Setting:
    """One flat header. At each level, what stands under the slides' format counts before the rest."""
    own, start = header.entries() if header else {}, Place(lecture, 1)
    folders = reader.folders_to_project(lecture)
    project = read_file(reader, reader.yaml_in(folders[-1], "_quarto")) if folders else {}
    files = [reader.yaml_in(folder, "_metadata") for folder in reversed(folders)]
    inherited = {key: entry for key, entry in project.items() if key not in _PROJECTS_OWN}
    given = [inherited, *(read_file(reader, file) for file in files if file), own]
    levels = [level for settings in given for level in _with_files(settings, reader)]
    # A site's pages inherit its slides' format too, after their own.
    nearest = list(next(filter(None, map(formats, reversed(levels))), {}))
    has_slides = any(map(is_for_slides, nearest if formats(own) else nearest[:1]))
    if not (has_slides or _is_sheet(levels, lecture, reader)):
        raise NotSlides(
            "this is a page and not slides; put format: revealjs in its header, or kind: sheet", start
        )
    flat = Setting("the header", {}, start)
    for level in levels:
        options = [entry for name, entry in formats(level).items() if is_for_slides(name)]
        for entry in (replace(flat, value=level), *options):
            flat = merged_setting(flat, entry, limits.NESTING) if isinstance(entry.value, dict) else flat
    fixed, base = {"format": Setting("format", "revealjs", start)}, reader.tree.base
    if not has_slides:
        fixed["kind"] = Setting("kind", "sheet", start)
    if folders and _is_held_back(os.path.relpath(base / lecture, base / folders[-1]), project):
        fixed["draft"] = Setting("draft", "true", start)
    return Setting("the header", flat.entries() | fixed, start)


def is_slides(file: str, reader: Reader) -> bool:
    try:
        with_inherited(split_header(reader.text(file), file)[0], file, reader)
    except NotSlides:
        return False
    return True
