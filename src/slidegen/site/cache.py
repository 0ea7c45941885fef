"""build/cache: anything in it may be missing or damaged, and is then made again."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from slidegen.support.files import digest, files_under, write_whole
from slidegen.support.theme import BUILT_IN, PACKAGE, VENDOR

_CHECKSUM = len(digest(b""))


def _code_digest() -> str:
    """Without Path, which for so many files takes longer than reading them."""
    parts: list[str | bytes] = []
    for parent, folders, names in os.walk(PACKAGE):
        # The stamp stands for all of the browser packages, and the theme has a key of its own.
        folders[:] = sorted(set(folders) - {"__pycache__", VENDOR.name, BUILT_IN.name})
        for name in sorted(names):
            # An editor's lock beside a file may be a link to nothing.
            with suppress(FileNotFoundError), open(f"{parent}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                parts += parent.removeprefix(str(PACKAGE)), name, file.read()
    return digest(*parts, (VENDOR / "stamp").read_bytes())


def folder_digest(folder: Path) -> str:
    files = filter(Path.is_file, files_under(folder, lambda name: name == "__pycache__"))
    return digest(
        *(part for path in files for part in (path.relative_to(folder).as_posix(), path.read_bytes()))
    )


@cache
def program_key() -> str:
    """slidegen's own code, and the version of every installed package, which its folder's name gives."""
    installed = []
    for folder in sys.path:
        with suppress(OSError):
            installed += [name for name in os.listdir(folder or os.devnull) if name.endswith("-info")]  # noqa: PTH208
    return digest(sys.version, _code_digest(), *sorted(installed))


def theme_key(overrides: Path | None) -> str:
    return digest(folder_digest(BUILT_IN), folder_digest(overrides) if overrides else "")


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One build at a time. The system frees the lock if its holder is killed."""
        from filelock import FileLock

        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / "lock"):
            yield

    def get(self, kind: str, key: str) -> bytes | None:
        try:
            stored = (self.folder / kind / key).read_bytes()
        except OSError:
            return None
        data = stored[_CHECKSUM:]
        return data if stored[:_CHECKSUM] == digest(key, data).encode() else None

    def put(self, kind: str, key: str, data: bytes) -> None:
        # A cache that cannot be written costs time and nothing else.
        with suppress(OSError):
            write_whole(self.folder / kind / key, digest(key, data).encode() + data, self.folder / "partial")

    def for_large_results(self) -> AbstractContextManager[None]:
        from slidegen.support.memo import storing

        return storing(
            lambda key: self.get("results", digest(program_key(), key)),
            lambda key, data: self.put("results", digest(program_key(), key), data),
        )

    def load(self, kind: str, key: str) -> dict[str, Any]:
        """What this same version of slidegen saved, or nothing."""
        saved = json.loads(self.get(kind, key) or b"{}")
        found: dict[str, Any] = saved["content"] if saved.get("program") == program_key() else {}
        return found

    def save(self, kind: str, key: str, content: dict[str, Any]) -> None:
        self.put(kind, key, json.dumps({"program": program_key(), "content": content}).encode())
