"""What a PATH on the command line means: a course, some of its lectures, or a lone file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from slidegen.diagnostics import Place, Problem
from slidegen.files import LECTURE_SUFFIXES, Tree, files_under
from slidegen.theme import Theme


def _is_private(name: str) -> bool:
    """Partials, hidden files, and what editors leave beside a file that is open."""
    return name.startswith(("_", ".", "~", "#"))


def _lectures_under(folder: Path) -> Iterator[Path]:
    files = files_under(folder, lambda name: _is_private(name) or name == "node_modules")
    return (path for path in files if path.name.lower().endswith(LECTURE_SUFFIXES))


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

    def lectures(self) -> list[str]:
        """Every lecture, chosen or not."""
        paths = [self.chosen] if self.lone and self.chosen else _lectures_under(self.base / "content")
        return sorted(path.relative_to(self.base).as_posix() for path in paths)

    def is_chosen(self, lecture: str) -> bool:
        return self.chosen is None or (self.base / lecture).is_relative_to(self.chosen)

    def settings_file(self) -> str | None:
        content = self.base / "content"
        names = (
            [] if self.lone or not content.is_dir() else sorted(path.name for path in content.glob("[Cc]*"))
        )
        return next(
            (f"content/{name}" for name in names if name.lower() in ("course.yml", "course.yaml")), None
        )

    def check_output(self, folder: Path) -> None:
        sources = [self.chosen] if self.lone and self.chosen else [self.base / "content"]
        for source in (*sources, self.base / "templates", self.root / ".git", self.build / "cache"):
            if source.resolve().is_relative_to(folder) or folder.is_relative_to(source.resolve()):
                relation = "lies in" if folder.is_relative_to(source.resolve()) else "holds"
                raise Problem(
                    f"the output folder {relation} {source.name}; choose another", Place(str(folder))
                )


def find_course(path: Path) -> Course:
    shown = Place(str(path))
    if not path.exists():
        raise Problem("no such file or folder", shown)
    # A lecture that is a link keeps its own name, so that the reader can judge where it leads.
    path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    if path.is_file() and not path.name.lower().endswith(LECTURE_SUFFIXES):
        raise Problem("a lecture is a .md or .Rmd file", shown)
    if (path / "content").is_dir():
        return Course(path, path)
    content = next((folder for folder in (path, *path.parents) if folder.name == "content"), None)
    if content and path.is_file() and any(map(_is_private, path.relative_to(content).parts)):
        raise Problem("names that start with _ are partials, and are built only inside a lecture", shown)
    if content:
        return Course(content.parent, content.parent, None if path == content else path)
    if path.is_dir():
        raise Problem(
            "no content/ folder here; name a lecture file, or start a course with: slidegen new DIR", shown
        )
    work_tree = next((folder for folder in path.parents if (folder / ".git").exists()), path.parent)
    return Course(path.parent, work_tree, path, lone=True)
