"""`slidegen publish`: the public site as a new commit on a branch, made without touching the working tree."""

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from slidegen.diagnostics import Place, Problem
from slidegen.files import page_folder
from slidegen.site.build import INDEX, build_locked, output_folder
from slidegen.site.cache import Cache
from slidegen.site.course import Course
from slidegen.site.options import Options
from slidegen.site.output import Output
from slidegen.site.report import Report

_HERE = Place("slidegen publish")


@dataclass(frozen=True)
class _Git:
    folder: Path

    def __call__(self, *arguments: str, feed: str = "", index: str = "", may_fail: bool = False) -> str:
        environment = os.environ | ({"GIT_INDEX_FILE": index} if index else {})
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=self.folder,
                env=environment,
                input=feed.encode(),
                capture_output=True,
                check=False,
            )
        except FileNotFoundError:
            raise Problem("git is not installed", _HERE) from None
        if done.returncode and not may_fail:
            said = re.sub(
                r"://[^/@\s]+@", "://", done.stderr.decode(errors="replace").strip()
            )  # no passwords
            raise Problem(f"git {arguments[0]} failed: {said}", _HERE)
        return "" if done.returncode else done.stdout.decode(errors="replace").strip()


def site_address(remote_url: str, domain: str) -> str | None:
    if domain.strip():
        return f"https://{domain.split()[0]}/"
    found = re.search(r"(?:^|[@/])github\.com(?::\d+)?[:/]([^/]+)/([^/]+?)(?:\.git)?/?$", remote_url)
    if not found:
        return None
    host = f"{found[1].lower()}.github.io"
    return f"https://{host}/" if found[2].lower() == host else f"https://{host}/{found[2]}/"


def _check_destination(git: _Git, remote: str, branch: str) -> None:
    if not git("rev-parse", "--git-dir", may_fail=True):
        raise Problem("the course is not in a git repository; run git init, and add a remote", _HERE)
    if remote not in git("remote").splitlines():
        raise Problem(f"there is no remote '{remote}'; add one with: git remote add {remote} URL", _HERE)
    if branch.startswith("-") or git("check-ref-format", "--branch", branch, may_fail=True) != branch:
        raise Problem(f"'{branch}' cannot be a branch's name", _HERE)
    if git("symbolic-ref", "--short", "HEAD", may_fail=True) == branch:
        raise Problem(f"'{branch}' is the branch you are working on; the site needs one of its own", _HERE)


def _tip(git: _Git, remote: str, branch: str) -> str:
    """The branch's latest commit on the remote, fetched; or nothing if there is no such branch yet."""
    if not git("ls-remote", "--", remote, f"refs/heads/{branch}"):
        return ""
    git("fetch", "--quiet", "--", remote, f"refs/heads/{branch}")
    tip = git("rev-parse", "FETCH_HEAD")
    paths = git("ls-tree", "-r", "-z", "--name-only", "--full-tree", tip).split("\0")
    if any(re.search(r"(^|/)content/.*\.r?md$", path, re.IGNORECASE) for path in paths):
        raise Problem(
            f"'{branch}' on {remote} holds lectures, which the site would replace; choose another", _HERE
        )
    return tip


def _tree(git: _Git, site: Path, paths: list[str], tip: str) -> str:
    blobs = git(
        "hash-object",
        "-w",
        "--no-filters",
        "--stdin-paths",
        feed="".join(f"{site / path}\n" for path in paths),
    )
    entries = [f"100644 {blob}\t{path}" for blob, path in zip(blobs.split(), paths, strict=True)]
    if tip and (domain := git("ls-tree", "--full-tree", tip, "CNAME")):
        entries.append(domain)
    with tempfile.TemporaryDirectory() as scratch:
        git(
            "update-index",
            "--add",
            "-z",
            "--index-info",
            feed="\0".join([*entries, ""]),
            index=f"{scratch}/index",
        )
        return git("write-tree", index=f"{scratch}/index")


def publish(
    course: Course, options: Options, remote: str, branch: str, *, dry_run: bool
) -> tuple[Report, list[str]]:
    """Always the whole course: a lecture left from an earlier build may show what has since been hidden."""
    assert not options.private
    course, git, cache = course.whole(), _Git(course.base), Cache(course.build / "cache")
    _check_destination(git, remote, branch)
    git = _Git(Path(git("rev-parse", "--show-toplevel")))
    with cache.locked():
        report = build_locked(course, options, cache)
        if report.failed or report.errors:
            return report, ["nothing was published"]
        if not report.owners:
            raise Problem("there are no lectures to publish", _HERE)
        output = Output(output_folder(course, options), options.edition, cache)
        if course.lone and output.entries.keys() - {INDEX, *map(page_folder, report.records)}:
            raise Problem(
                "other files have been built into this site; to publish several, put them in content/", _HERE
            )
        tip = _tip(git, remote, branch)
        tree = _tree(git, output.folder, sorted(output.files()), tip)
    if tip and git("rev-parse", f"{tip}^{{tree}}") == tree:
        said = f"{remote}/{branch} is up to date"
    elif dry_run:
        changes = (
            git("diff-tree", "-r", "--name-only", tip, tree)
            if tip
            else git("ls-tree", "-r", "--name-only", tree)
        )
        said = f"would change {len(changes.splitlines())} files on {remote}/{branch}; nothing was pushed"
    else:
        commit = git("commit-tree", tree, *(["-p", tip] if tip else []), "-m", "Publish the course site")
        git("push", "--quiet", "--", remote, f"{commit}:refs/heads/{branch}")
        git(
            "fetch", "--quiet", ".", f"{commit}:refs/heads/{branch}", may_fail=True
        )  # moves a local one only forward
        said = f"published to {remote}/{branch}"
    url = git("config", "--get", f"remote.{remote}.url")
    address = site_address(url, git("show", f"{tip}:CNAME", may_fail=True) if tip else "")
    return report, [
        said,
        address or f"{remote} is not on GitHub, so the site's address is whatever serves that branch",
    ]
