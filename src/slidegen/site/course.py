"""What a PATH on the command line means: a course, some of its lectures, or a lone file."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from slidegen.support.diagnostics import Place, Problem
from slidegen.support.files import (
    LECTURE_SUFFIXES,
    SETTINGS_NAMES,
    Tree,
    files_under,
    is_paperwork,
    is_quartos,
)
from slidegen.support.theme import Theme

_PRIVATE_OUTPUT = ("cache", "draft", "export-instructor", "instructor", "preview")


def _is_private(name: str) -> bool:
    """Partials, hidden files, and what editors leave beside a file that is open."""
    return name.startswith(("_", ".", "~", "#"))


def _is_quarto_project(folder: Path) -> bool:
    """One that is built as it stands. Its .qmd files are then the only ones that may be lectures."""
    return not (folder / "content").is_dir() and any(folder.glob("_quarto.y*ml"))


@dataclass(frozen=True)
class Course:
    base: Path  # holds build/, and files are named relative to it
    root: Path  # nothing outside this may be read
    chosen: Path | None = None  # the lecture or folder to build, if not all
    lone: bool = False

    @property
    def build(self) -> Path:
        return self.base / "build"

    def tree(self) -> Tree:
        return Tree(self.base, self.root)

    def theme(self) -> Theme:
        """A templates folder beside a lone lecture belongs to something else."""
        return Theme(None if self.lone else self.tree())

    def whole(self) -> "Course":
        return self if self.lone else replace(self, chosen=None)

    def _files(self) -> Iterator[str]:
        files = files_under(self.base / "content", lambda name: _is_private(name) or name == "node_modules")
        return (path.relative_to(self.base).as_posix() for path in files)

    def sources(self) -> tuple[list[str], list[str]]:
        """The files that may be lectures, chosen or not; and each course.yml, the outermost first."""
        if self.lone and self.chosen:
            return [self.chosen.name], []
        if _is_quarto_project(self.base):
            skipped = (self.build.name, "node_modules", "renv", "venv")
            found = files_under(self.base, lambda name: _is_private(name) or name in skipped)
            names = (path.relative_to(self.base).as_posix() for path in found)
            return sorted(name for name in names if is_quartos(name) and not is_paperwork(name)), []
        files = [*(path.name for path in self.base.glob("[Cc][Oo]*")), *self._files()]
        lectures = [name for name in files if name.lower().endswith(LECTURE_SUFFIXES) and "/" in name]
        settings = [name for name in files if name.rpartition("/")[2].lower() in SETTINGS_NAMES]
        return sorted(name for name in lectures if not is_paperwork(name)), sorted(
            settings, key=lambda name: name.count("/")
        )

    def is_chosen(self, lecture: str) -> bool:
        return self.chosen is None or (self.base / lecture).is_relative_to(self.chosen)

    def is_named(self, lecture: str) -> bool:
        return self.base / lecture == self.chosen

    def keep_private_output_from_git(self) -> None:
        with suppress(OSError), (self.build / ".gitignore").open("x", encoding="ascii") as ignored:
            ignored.write("".join(f"/{name}/\n" for name in _PRIVATE_OUTPUT))

    def check_output(self, folder: Path) -> None:
        sources = [self.chosen] if self.lone and self.chosen else [self.base / "content"]
        for source in (*sources, self.base / "templates", self.root / ".git", self.build / "cache"):
            if source.resolve().is_relative_to(folder) or folder.is_relative_to(source.resolve()):
                relation = "lies in" if folder.is_relative_to(source.resolve()) else "holds"
                raise Problem(
                    f"the output folder {relation} {source.name}; choose another", Place(str(folder))
                )


def _as_named(path: Path) -> Path:
    """Links inside content/ keep their own names, so that the reader can judge where they lead."""
    typed = Path(os.path.abspath(path))  # noqa: PTH100 - it must not follow links
    content = next((folder for folder in typed.parents if folder.name == "content"), None)
    if content and typed.exists() and typed.samefile(path):
        return content.parent.resolve() / typed.relative_to(content.parent)
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def work_tree(start: Path) -> Path:
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), start)


def find_course(path: Path) -> Course:
    shown = Place(str(path))
    if not path.exists():
        raise Problem("no such file or folder", shown)
    path = _as_named(path)
    if path.is_file() and not path.name.lower().endswith(LECTURE_SUFFIXES):
        raise Problem("a lecture is a .md, .Rmd or .qmd file", shown)
    if (path / "content").is_dir():
        return Course(path, path)
    content = next((folder for folder in (path, *path.parents) if folder.name == "content"), None)
    if content and path.is_file() and any(map(_is_private, path.relative_to(content).parts)):
        raise Problem("names that start with _ are partials, and are built only inside a lecture", shown)
    if content:
        return Course(content.parent, content.parent, None if path == content else path)
    project = next(filter(_is_quarto_project, (path, *path.parents)), None)
    if project and (path.is_dir() or is_quartos(path.name)):
        return Course(project, work_tree(project), None if path == project else path)
    if path.is_dir():
        raise Problem(
            "no content/ folder here; name a lecture file, or start a course with: slidegen new DIR", shown
        )
    return Course(path.parent, work_tree(path.parent), path, lone=True)
