"""The site's branch, and the list of what slidegen published there. No other file is ever changed."""

import json
import posixpath
import tempfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from slidegen.commands.git import Git
from slidegen.support.diagnostics import Problem

MANIFEST = ".slidegen-published"
SUBJECT = "Publish the course site"
_JEKYLL = ("_config.yml", "index.md", "index.markdown")
# A file's mode, kind and hash as git lists them, by its path.
Entries = dict[str, str]


class Origin(NamedTuple):
    """What a site was published from."""

    path: str = ""  # of the course or the lone lecture, in its repository; 0.1.0 did not say
    repository: str = ""  # its first commit


def _entries(git: Git, commit: str) -> Entries:
    listing = git("ls-tree", "-r", "-z", "--full-tree", commit).split("\0")
    return {path: entry for entry, _, path in (line.partition("\t") for line in listing if line)}


def stored(git: Git, folder: Path, paths: list[str]) -> Entries:
    feed = "".join(f"{folder / path}\n" for path in paths)
    blobs = git("hash-object", "-w", "--no-filters", "--stdin-paths", feed=feed).split()
    return {path: f"100644 blob {blob}" for blob, path in zip(blobs, paths, strict=True)}


def lecture_folders(paths: Iterable[str]) -> set[str]:
    return {posixpath.dirname(path) for path in paths if path.endswith("/read.html")}


class Branch:
    def __init__(self, git: Git, remote: str, name: str) -> None:
        self.git, self.title = git, f"{remote}/{name}"
        self.tip = ""  # none if the remote has no such branch yet
        self.files: Entries = {}
        self.published: Entries = {}  # as slidegen left them
        self.origin = Origin()
        if git("ls-remote", "--", remote, f"refs/heads/{name}"):
            git("fetch", "--quiet", "--", remote, f"refs/heads/{name}")
            self.tip = git("rev-parse", "FETCH_HEAD")
            self.files = _entries(git, self.tip)
            self._read_manifest()

    def _read_manifest(self) -> None:
        git = self.git
        # If someone has removed the list, the commit that slidegen last made still has it.
        commit = self.tip
        if MANIFEST not in self.files:
            commit = git("log", "-1", "--format=%H", f"--grep=^{SUBJECT}$", self.tip)
        if commit and (text := git("show", f"{commit}:{MANIFEST}", may_fail=True)):
            try:
                listed = json.loads(text)
                self.origin, self.published = Origin(*map(str, listed["from"])), dict(listed["files"])
            except (ValueError, KeyError, TypeError) as error:
                raise Problem(f"{MANIFEST} on {self.title} is damaged; remove it from that branch") from error
        elif commit:  # 0.1.0 kept no list, since it published everything but CNAME
            self.published = {path: entry for path, entry in _entries(git, commit).items() if path != "CNAME"}

    def _kept(self, site: Entries) -> Entries:
        """The files that are not slidegen's to change. Raises if the site would change one."""
        theirs = {path: entry for path, entry in self.files.items() if self.published.get(path) != entry}
        theirs.pop(MANIFEST, None)
        folders = {str(parent) for path in site for parent in PurePosixPath(path).parents}
        clashes = [
            path
            for path, entry in theirs.items()
            if (site.get(path) != entry and (path in site or path in self.published) and path != ".nojekyll")
            or path in folders
            or any(str(parent) in site for parent in PurePosixPath(path).parents)
            or (path in _JEKYLL and ".nojekyll" not in self.files)  # our .nojekyll would switch that site off
        ]
        if clashes:
            raise Problem(
                f"{self.title} has {', '.join(clashes[:10])}, which slidegen did not write and will not "
                "replace; move that away on the branch, or choose another repository with --remote"
            )
        return theirs

    def tree_with(self, site: Entries, origin: Origin) -> str:
        theirs = self._kept(site)
        ours = {path: entry for path, entry in site.items() if theirs.get(path, entry) == entry}
        manifest = json.dumps({"from": origin, "files": ours}, indent=0, sort_keys=True)
        blob = self.git("hash-object", "-w", "--no-filters", "--stdin", feed=manifest)
        entries = theirs | ours | {MANIFEST: f"100644 blob {blob}"}
        with tempfile.TemporaryDirectory() as scratch:
            feed = "".join(f"{entry}\t{path}\0" for path, entry in entries.items())
            self.git("update-index", "--add", "-z", "--index-info", feed=feed, index=f"{scratch}/index")
            return self.git("write-tree", index=f"{scratch}/index")
