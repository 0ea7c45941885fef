"""An output folder, and the list of the files that slidegen wrote there. No other file is ever removed."""

import json
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from slidegen.site.cache import Cache
from slidegen.support.diagnostics import Log, Place, Problem
from slidegen.support.files import digest, write_whole

# A line of JSON for each owner (a lecture, or the index), with its files. It lives with the files,
# so that a lecture that turns draft leaves the site even if the cache was deleted.
MANIFEST = ".slidegen-files"
_SCRATCH = ".slidegen-partial"


def _is_page(path: str) -> bool:
    """Pages are written last and removed first, so that none is ever without the files it needs."""
    return path.endswith(".html")


class Output:
    def __init__(self, folder: Path, edition: str, cache: Cache, *, shared: bool = False) -> None:
        """A `shared` folder is one that the user named, and may hold their own files."""
        self.folder, self.edition, self.cache, self.shared = folder, edition, cache, shared
        self.key = digest(str(folder))
        self.entries: dict[str, dict[str, Any]] = {}
        self._manifest = ""
        with suppress(OSError):
            self._manifest = (folder / MANIFEST).read_text(encoding="ascii", errors="replace")
        for line in self._manifest.splitlines():
            with suppress(ValueError, KeyError, TypeError):  # a line cut short by a kill or a full disk
                self._read_entry(json.loads(line))
        # Path -> its hash, and the size and times it had when it was hashed.
        self._stamps: dict[str, list[Any]] = cache.load("stamps", self.key)
        self._saved_stamps = dict(self._stamps)
        self._hashes: dict[str, str | None] = {}
        self._listed = {path for entry in self.entries.values() for path in entry["files"]}
        # Should the list be damaged, the cache still knows what was written, if it is unchanged since.
        self._listed |= {
            path for path in self._stamps.keys() - self._listed if self._stamps[path][1:] == self._stamp(path)
        }

    def _read_entry(self, entry: dict[str, Any]) -> None:
        if entry["edition"] != self.edition:
            raise Problem(
                f"this folder holds the {entry['edition']} edition; choose another", Place(str(self.folder))
            )
        # An owner appears twice after a killed build, and its page may use the files of either line.
        earlier = self.entries.get(entry["owner"], {"files": []})["files"]
        self.entries[entry["owner"]] = entry | {
            "files": sorted({*earlier, *map(str, entry["files"])}),
            "card": dict(entry["card"]),
        }

    def _stamp(self, path: str) -> list[int] | None:
        try:
            status = os.stat(f"{self.folder}/{path}")  # noqa: PTH116 - thousands of these, and Path is slow
        except OSError:
            return None
        return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]

    def _hash(self, path: str) -> str | None:
        if path not in self._hashes:
            stamp, known = self._stamp(path), self._stamps.get(path)
            self._hashes[path] = known[0] if known and known[1:] == stamp else None
            if stamp and not self._hashes[path]:
                with suppress(OSError):
                    self._hashes[path] = digest((self.folder / path).read_bytes())
        return self._hashes[path]

    def contents(self, owner: str) -> str:
        """A hash of the owner's files as they are on disk now."""
        entry = self.entries.get(owner, {})
        return digest(repr(entry), repr([self._hash(path) for path in entry.get("files", ())]))

    def read(self, path: str) -> bytes | None:
        file = (self.folder / path).resolve()
        return file.read_bytes() if file.is_relative_to(self.folder) and file.is_file() else None

    def files(self) -> set[str]:
        return {path for entry in self.entries.values() for path in entry["files"]}

    def _inside(self, path: str) -> Path | None:
        target = self.folder / path
        return (
            target
            if target.parent.resolve().is_relative_to(self.folder) and ".." not in target.parts
            else None
        )

    def _held(self, path: str, what: str) -> Problem:
        """Windows lets no one change a file that a viewer has open."""
        message = f"this cannot be {what}; close it if it is open in another program, and run this again"
        return Problem(message, Place(str(self.folder / path)))

    def write(self, owner: str, files: Mapping[str, bytes], card: dict[str, Any]) -> None:
        hashes = {path: digest(data) for path, data in files.items()}
        changed = [path for path in files if self._hash(path) != hashes[path]]
        for path in changed:
            if not self._inside(path) or (self.shared and path not in self._listed and self._stamp(path)):
                raise Problem(
                    "slidegen did not write this, and will not replace it", Place(str(self.folder / path))
                )
        entry = {"edition": self.edition, "owner": owner, "files": sorted(files), "card": card}
        if not self._listed.issuperset(files):  # listed before they exist, so that a kill leaves no strays
            self.folder.mkdir(parents=True, exist_ok=True)
            with (self.folder / MANIFEST).open("a", encoding="ascii") as manifest:
                manifest.write(f"\n{json.dumps(entry)}\n")
            self._manifest = ""
            self._listed.update(files)
        for path in sorted(changed, key=_is_page):
            try:
                write_whole(self.folder / path, files[path], self.folder / _SCRATCH)
            except PermissionError as error:
                raise self._held(path, "replaced") from error
            self._hashes[path] = hashes[path]
        self._stamps |= {path: [hashes[path], *(self._stamp(path) or ())] for path in files}
        self.entries[owner] = entry

    def keep_only(self, owners: Collection[str]) -> None:
        self.entries = {owner: entry for owner, entry in self.entries.items() if owner in owners}

    def close(self, log: Log) -> None:
        """Remove the files that no owner has any more."""
        kept, held = self.files(), []
        spellings = {path.casefold(): path for path in kept}
        for path in sorted(self._listed - kept, key=_is_page, reverse=True):
            target, twin = self._inside(path), spellings.get(path.casefold())
            # Where letter case is ignored, a renamed lecture's old path is its new file.
            if target and target.is_file() and not (twin and self._stamp(twin) == self._stamp(path)):
                try:
                    target.unlink()
                except PermissionError:
                    log.add(self._held(path, "removed").at(Place(path)))
                    held.append(path)
            with suppress(OSError):
                for parent in Path(path).parents[:-1] if target else ():
                    (self.folder / parent).rmdir()
        # What could not be removed stays listed, under no lecture, for the next run to remove.
        waiting = [{"edition": self.edition, "owner": "", "files": held, "card": {}}] if held else []
        entries = [*waiting, *(self.entries[owner] for owner in sorted(self.entries))]
        manifest = "".join(json.dumps(entry) + "\n" for entry in entries)
        if manifest != self._manifest or not manifest:
            write_whole(self.folder / MANIFEST, manifest.encode(), self.folder / _SCRATCH)
        (self.folder / _SCRATCH).unlink(missing_ok=True)
        stamps = {path: stamp for path, stamp in self._stamps.items() if path in kept}
        if stamps != self._saved_stamps:
            self.cache.save("stamps", self.key, stamps)
