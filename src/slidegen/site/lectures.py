"""Reads a lecture's header together with the course's settings."""

from collections.abc import Sequence
from functools import cached_property

from slidegen.diagnostics import Log, Place, Problem
from slidegen.files import Reader, Tree
from slidegen.lecture.header import Header, Settings, known_settings, read_header, split_header
from slidegen.lecture.settings import Setting, read_yaml
from slidegen.lecture.source import Source


class CourseSettings:
    def __init__(self, file: str | None, tree: Tree) -> None:
        self.file, self.tree = file, tree

    @cached_property
    def _read(self) -> tuple[Settings, Log]:
        log = Log()
        if self.file:
            with log.catching(Place(self.file, 1)):
                # People fence it with --- like a header, and to YAML that starts another document.
                text = Reader(self.tree).text(self.file).rstrip().removesuffix("\n---")
                return known_settings(read_yaml("course.yml", text, Place(self.file, 1)), log)[0], log
        return {}, log

    def header(self) -> Header:
        """The course's own title, author and language, for the index."""
        settings = self._read[0]
        title = {key: settings[key] for key in ("title",) if key in settings}

        return read_header(Setting("course.yml", title, Place(self.file or "")), settings, (), Log())

    def open(self, lecture: str, reader: Reader, overrides: Sequence[str], log: Log) -> tuple[Header, Source]:
        defaults, faults = self._read
        for diagnostic in faults:
            log.add(diagnostic)
            if diagnostic.severity == "error":
                raise Problem(diagnostic.message, diagnostic.place)
        root, body = split_header(reader.text(lecture), lecture)
        return read_header(root, defaults, overrides, log), body
