"""Reading a course's files, safely and on the record; and writing files whole or not at all."""

import hashlib
import os
import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from slidegen.support import limits
from slidegen.support.diagnostics import Problem, did_you_mean

LECTURE_SUFFIXES = (".md", ".rmd", ".qmd")
SETTINGS_NAMES = ("course.yml", "course.yaml")


def is_knitrs(lecture: str) -> bool:
    """Such a lecture keeps to knitr's ways: its braces are not Jinja's, and code in its comments runs."""
    return lecture.lower().endswith((".rmd", ".qmd"))


def is_quartos(lecture: str) -> bool:
    return lecture.lower().endswith(".qmd")


def is_paperwork(name: str) -> bool:
    """A README or the like, which is about the folder and is no lecture."""
    return bool(
        re.match(r"(?:(?i:read_?me)|LICEN[CS]E|CONTRIBUTING|CHANGELOG|TODO)\b", posixpath.basename(name))
    )


def digest(*parts: bytes | str) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        hasher.update(b"%d:" % len(data))
        hasher.update(data)
    return hasher.hexdigest()[:32]


def decode(data: bytes) -> str:
    from bs4 import UnicodeDammit

    # It would log a complaint about an empty file.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    return re.sub(r"\r\n?", "\n", text or "")


@cache
def _media_types() -> dict[str, str]:
    import mimetypes

    # Python's own table, not the system's, which differs from one machine to the next.
    newer = {".woff2": "font/woff2", ".webp": "image/webp", ".js": "text/javascript"}
    return mimetypes.MimeTypes().types_map[True] | newer


def media_type(name: str) -> str:
    return _media_types().get(posixpath.splitext(name)[1], "application/octet-stream")


def write_whole(path: Path, data: bytes, scratch: Path) -> None:
    """Write through `scratch`, which is on the same disk, so that no reader ever sees half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        scratch.write_bytes(data)
        scratch.replace(path)
    except OSError as error:
        scratch.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error


def files_under(top: Path, passed_over: Callable[[str], bool]) -> Iterator[Path]:
    """At any depth, in order, and through links to folders: each folder once, by its real name if it can."""
    seen: set[Path] = set()
    waiting = [top]
    for start in waiting:
        if start != top and top.resolve().is_relative_to(start.resolve()):
            continue  # a link back up
        for parent, folders, names in os.walk(start):
            if (real := Path(parent).resolve()) in seen:
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not passed_over(name))
            waiting += [path for name in folders if (path := Path(parent, name)).is_symlink()]
            yield from (Path(parent, name) for name in sorted(names) if not passed_over(name))


def _composed(name: str) -> str:
    # macOS stores "é" as two characters, and editors type it as one.
    return unicodedata.normalize("NFC", name)


class Missing(Problem):
    """No such file, in any letter case."""


class Tree:
    """The files that lectures may read: those under `root`, named relative to `base`. Lasts one build."""

    def __init__(self, base: Path, root: Path) -> None:
        self.base = base
        self.root = root
        self._prefix = base.relative_to(root).as_posix()
        self._listings: dict[Path, dict[str, str]] = {}
        self._fingerprints: dict[str, str] = {}

    def _listing(self, folder: Path) -> dict[str, str]:
        if folder not in self._listings:
            try:
                self._listings[folder] = {_composed(name): name for name in os.listdir(folder)}  # noqa: PTH208
            except OSError:
                self._listings[folder] = {}
        return self._listings[folder]

    def locate(self, name: str) -> Path:
        parts = posixpath.normpath(posixpath.join(self._prefix, _composed(name))).split("/")
        if parts[0] in ("..", "") or re.match(r"[A-Za-z]:", name):
            raise Problem(f"{name} is outside the course; copy it in and use a relative path")
        path = self.root
        # Names are matched against listings, so that a wrong letter case fails on every system.
        for part in parts:
            listing = self._listing(path)
            if part not in listing:
                for real in listing:
                    if real.casefold() == part.casefold():
                        raise Problem(f"cannot find {name}: '{part}' is spelt '{real}' on disk")
                visible = [real for real in listing if not real.startswith(".")]
                raise Missing(f"cannot find {name}{did_you_mean(part, visible, 0.75)}")
            path /= listing[part]
        target = Path(os.path.realpath(path))
        if not target.is_relative_to(self.root):
            raise Problem(f"{name} is a link to a file outside the course; copy the file in")
        if any(part.startswith(".") for part in (*parts, *target.relative_to(self.root).parts)):
            raise Problem(f"{name} is a hidden file, and lectures cannot read those")
        if not target.is_file():
            raise Problem(f"{name} is not a file")
        return target

    def read(self, name: str, limit: int = limits.ASSET_BYTES) -> bytes:
        path = self.locate(name)
        try:
            if path.stat().st_size > limit:
                raise Problem(f"{name} is larger than the limit of {limit // 1_000_000} MB")
            data = path.read_bytes()
        except OSError as error:
            raise Problem(f"cannot read {name}: {error.strerror}") from error
        if data.startswith(b"version https://git-lfs.github.com/spec/"):
            advice = "run git lfs pull, and in a workflow give actions/checkout the option lfs: true"
            raise Problem(f"{name} is only Git LFS's pointer to the file; {advice}")
        return data

    def fingerprint(self, name: str) -> str:
        """What reading the file would give: a hash of its bytes, or the reason why it cannot be read."""
        if name not in self._fingerprints:
            try:
                self._fingerprints[name] = digest(self.read(name))
            except Problem as problem:
                self._fingerprints[name] = problem.message
        return self._fingerprints[name]

    def is_unchanged(self, seen: Mapping[str, str]) -> bool:
        return all(self.fingerprint(name) == fingerprint for name, fingerprint in seen.items())


class Reader:
    """Reads for one lecture, and records every file it read or looked for."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.seen: dict[str, str] = {}
        self.included: set[str] = set()

    def read(self, name: str, limit: int = limits.ASSET_BYTES) -> bytes:
        try:
            data = self.tree.read(name, limit)
        except Problem as problem:
            self.seen.setdefault(name, problem.message)
            raise
        self.seen.setdefault(name, digest(data))
        return data

    def text(self, name: str) -> str:
        return decode(self.read(name, limits.TEXT_BYTES))

    def yaml_in(self, folder: str, stem: str) -> str:
        """The name of that file, in either spelling; nothing if there is none."""
        for name in (posixpath.join(folder, stem + suffix) for suffix in (".yml", ".yaml")):
            with suppress(Missing):
                self.read(name)
                return name
        return ""

    def folders_to_project(self, file: str) -> list[str]:
        """From the file's own up to the one with `_quarto.yml`; none if there is no such project."""
        folders = [posixpath.dirname(file)]
        while not self.yaml_in(folders[-1], "_quarto"):
            if os.path.normpath(self.tree.base / folders[-1]) == str(self.tree.root):
                return []
            above = posixpath.normpath(posixpath.join(folders[-1], ".."))
            folders.append("" if above == "." else above)
        return folders

    def find(self, link: str, *beside: str, limit: int = limits.ASSET_BYTES) -> tuple[str, bytes]:
        """The name and bytes of `link`, looked for next to each of the files `beside` in turn."""
        link = link.replace("\\", "/")
        if (
            link[:1] == "/"
            and any(map(is_quartos, beside))
            and (folders := self.folders_to_project(beside[-1]))
        ):
            link, beside = link[1:], (posixpath.join(folders[-1], ""),)  # from the top of Quarto's project
        if re.match(r"(?i)/|~/|[a-z]:/|file:", link):
            raise Problem(f"{link} is an absolute path; copy the file into the course and link to it there")
        absent: list[Missing] = []
        for file in dict.fromkeys(beside):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(file), link))
            try:
                return name, self.read(name, limit)
            except Missing as problem:
                absent.append(problem)
        raise absent[0]

    def include(self, link: str, file: str, lecture: str) -> tuple[str, bytes]:
        """A part of the lecture: beside the `file` that asks for it, beside the lecture, or in content/."""
        top = ["content/"] if lecture.startswith("content/") else []
        name, data = self.find(link, file, lecture, *top, limit=limits.TEXT_BYTES)
        self.included.add(name)
        return name, data


def page_folder(lecture: str) -> str:
    """Where a lecture's pages go in the site."""
    return unicodedata.normalize("NFC", posixpath.splitext(lecture.removeprefix("content/"))[0])
