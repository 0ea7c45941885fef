"""Reads a lecture's header together with the settings of the folders that it is in."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress

from slidegen.lecture.dialects import dialect_of
from slidegen.lecture.header import Header, known_settings, merged, read_header, split_header
from slidegen.lecture.project import NotSlides, with_inherited
from slidegen.lecture.settings import Setting, Settings, read_yaml_file
from slidegen.lecture.slips import UNPUBLISHED
from slidegen.lecture.source import Source
from slidegen.support.diagnostics import Log, Place, Problem
from slidegen.support.files import Reader, Tree, is_quartos

_MAY_BE_DRAFT = re.compile(
    rf"(?i){UNPUBLISHED}|\bdrafts?[ \t]*[:=](?![ \t]*(?:false|no|off)\b)|\A\s*---\s*exclude"
)


class CourseSettings:
    def __init__(self, files: Sequence[str], tree: Tree) -> None:
        self.files, self.tree = files, tree
        self._read: dict[str, tuple[Settings, Log]] = {}

    def _files_over(self, lecture: str) -> list[str]:
        return [file for file in self.files if lecture.startswith(file[: file.rfind("/") + 1])]

    def _settings(self, file: str) -> tuple[Settings, Log]:
        if file not in self._read:
            settings: Settings = {}
            log = Log()
            with log.catching(Place(file, 1)):
                if "/" not in file:
                    raise Problem("this is not read here; move it into content/")
                if [posixpath.dirname(other) for other in self.files].count(posixpath.dirname(file)) > 1:
                    raise Problem("this folder has two files of settings; keep one course.yml")
                text = Reader(self.tree).text(file)
                settings = known_settings(read_yaml_file("course.yml", text, file), log)
            self._read[file] = settings, log
        return self._read[file]

    def header(self) -> Header:
        """The course's own title, author and language, for the index."""
        file = next((file for file in self.files if file.count("/") == 1), "")
        settings = self._settings(file)[0] if file else {}
        title = {key: settings[key] for key in ("title",) if key in settings}
        return read_header(Setting("course.yml", title, Place(file)), settings, (), Log())

    def open(self, lecture: str, reader: Reader, overrides: Sequence[str], log: Log) -> tuple[Header, Source]:
        defaults: Settings = {}
        for file in self._files_over(lecture):
            settings, faults = self._settings(file)
            for diagnostic in faults:
                log.add(diagnostic)
                if diagnostic.severity == "error":
                    raise Problem(diagnostic.message, diagnostic.place)
            defaults = merged(defaults, settings)
        root, body = split_header(reader.text(lecture), lecture)
        if is_quartos(lecture) or dialect_of(root).inherits_from_project:
            root = with_inherited(root, lecture, reader)
        return read_header(root, defaults, overrides, log), body

    def forbid(self, lecture: str, overrides: Sequence[str], *, has_solutions: bool) -> bool:
        """Whether public files made earlier must go. If a fault leaves that in doubt, they must."""
        log, header, doubtful = Log(), None, []
        with log.catching(Place(lecture)):
            try:
                header, body = self.open(lecture, Reader(self.tree), overrides, log)
            except NotSlides:
                return True
            doubtful = [body.text]
        if any(found.severity == "error" for found in log):
            for file in (lecture, *self._files_over(lecture)):
                with suppress(Problem):
                    doubtful.append(Reader(self.tree).text(file))
        if has_solutions and not (header and header.solutions):
            return True
        return bool(header and header.draft) or any(map(_MAY_BE_DRAFT.search, doubtful))
