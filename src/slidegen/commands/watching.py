"""Builds again whenever a file that the course uses is saved."""

import os
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from time import monotonic

from watchfiles import watch

from slidegen.site.course import Course
from slidegen.site.report import Report

# Where watchfiles must poll, as in WSL2, it compares whole seconds, and misses a second save within one.
_BLIND_SECONDS = 1.5


def _folders_to_watch(course: Course, report: Report) -> set[Path]:
    """Each is watched by itself, so that build/, .git and virtual environments are never walked."""
    folders = {course.base}
    for top in ("content", "templates"):
        folders |= {Path(folder) for folder, _, _ in os.walk(course.base / top)}
    for name in report.inputs:
        path = course.base / name
        for file in (Path(os.path.normpath(path)), path.resolve()):
            folders.add(next(folder for folder in file.parents if folder.is_dir()))
    return {
        folder
        for folder in folders
        if folder.is_relative_to(course.root) and not folder.is_relative_to(course.build)
    }


def _stamps(folders: set[Path]) -> dict[str, tuple[int, int]]:
    stamps = {}
    for folder in folders:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in filter(os.DirEntry.is_file, entries):
                stamps[entry.path] = entry.stat().st_mtime_ns, entry.stat().st_size
    return stamps


def keep_building(course: Course, report: Report, build: Callable[[], Report]) -> None:
    while True:
        folders = _folders_to_watch(course, report)
        changes = watch(
            *folders,
            watch_filter=None,
            recursive=False,
            debounce=200,
            step=4,
            rust_timeout=100,
            yield_on_timeout=True,
        )
        built_from, is_blind, blind_until = None, True, 0.0
        with suppress(FileNotFoundError), closing(changes):  # a folder can go before it is watched
            for changed in changes:
                # The first round builds regardless, for what was saved before the watch began.
                is_missed = is_blind and _stamps(folders) != built_from
                is_blind = monotonic() < blind_until
                if is_missed or any(Path(path) != course.build for _, path in changed):
                    built_from = _stamps(folders)
                    report = build()
                    is_blind, blind_until = True, monotonic() + _BLIND_SECONDS
                    if folders != _folders_to_watch(course, report) or any(
                        Path(path) in folders for _, path in changed
                    ):
                        break
