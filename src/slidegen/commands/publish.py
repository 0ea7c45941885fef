"""`slidegen publish`: the public site as a new commit on a branch, made without touching the working tree."""

import re
from pathlib import Path

from slidegen.commands.branch import SUBJECT, Branch, Entries, Origin, lecture_folders, stored
from slidegen.commands.git import Git
from slidegen.site.build import INDEX, build_locked, output_folder
from slidegen.site.cache import Cache
from slidegen.site.course import Course
from slidegen.site.options import Options
from slidegen.site.output import Output
from slidegen.site.report import Report, listed
from slidegen.support.diagnostics import Place, Problem, counted, located
from slidegen.support.files import page_folder


def site_address(remote_url: str, domain: str) -> str | None:
    if domain.strip():
        return f"https://{domain.split()[0]}/"
    found = re.search(r"(?:^|[@/])github\.com(?::\d+)?[:/]([^/]+)/([^/]+?)(?:\.git)?/?$", remote_url)
    if not found:
        return None
    host = f"{found[1].lower()}.github.io"
    return f"https://{host}/" if found[2].lower() == host else f"https://{host}/{found[2]}/"


def _check_destination(git: Git, remote: str, branch: str) -> None:
    if not git("rev-parse", "--git-dir", may_fail=True):
        raise Problem("the course is not in a git repository; run git init, and add a remote")
    if remote not in git("remote").splitlines():
        raise Problem(f"there is no remote '{remote}'; add one with: git remote add {remote} URL")
    if branch.startswith("-") or git("check-ref-format", "--branch", branch, may_fail=True) != branch:
        raise Problem(f"'{branch}' cannot be a branch's name")
    # Another repository's main is not this one's.
    is_current = git("symbolic-ref", "--short", "HEAD", may_fail=True) == branch
    if is_current and remote == (git("config", f"branch.{branch}.remote", may_fail=True) or "origin"):
        raise Problem(f"'{branch}' is the branch you are working on; the site needs one of its own")


def _refuse_ignored(course: Course, report: Report) -> None:
    """What is kept out of git is hardly meant for the world."""
    by_folder: dict[Path, dict[str, str]] = {}
    for lecture in report.records:
        path = course.base / lecture
        by_folder.setdefault(path.parent.resolve(), {})[path.name] = lecture
    for folder, lectures in by_folder.items():
        feed = "".join(f"{name}\0" for name in lectures)
        for name in filter(
            None, Git(folder)("check-ignore", "-z", "--stdin", feed=feed, may_fail=True).split("\0")
        ):
            message = (
                "git ignores this lecture, so it is not published; give it draft: true, or git add --force it"
            )
            report.log.error(Place(lectures[name], 1), message)


def _origin(git: Git, course: Course) -> Origin:
    path = course.chosen if course.lone and course.chosen else course.base
    is_shallow = git("rev-parse", "--is-shallow-repository") == "true"
    first = (
        "" if is_shallow else git("rev-list", "--max-parents=0", "HEAD", may_fail=True).rpartition("\n")[2]
    )
    return Origin(path.relative_to(git.folder).as_posix(), first)


def _refuse_anothers_site(branch: Branch, site: Entries, origin: Origin, *, lone: bool) -> None:
    if any(re.search(r"(^|/)content/.*\.r?md$|\.qmd$", path, re.IGNORECASE) for path in branch.files):
        raise Problem(
            f"{branch.title} holds lectures, and the site needs a branch of its own; choose another"
        )
    before, there = branch.origin, lecture_folders(branch.published) & lecture_folders(branch.files)
    lost = there - lecture_folders(site)
    source = branch.git.folder / before.path
    is_neighbours = before.path not in ("", origin.path) and (
        source.is_file() or (source / "content").is_dir()
    )
    is_strangers = (
        lost == there
        and "" not in (before.repository, origin.repository)
        and before.repository != origin.repository
    )
    if lost and (is_neighbours or is_strangers or (lone and not before.path)):
        whose = before.path if is_neighbours else "other lectures"
        raise Problem(
            f"{branch.title} was published from {whose}, and this would remove {', '.join(sorted(lost))}; "
            "put all of the lectures in one content/ folder, or delete the branch to start again"
        )


def _push(git: Git, remote: str, name: str, branch: Branch, tree: str) -> None:
    commit = git("commit-tree", tree, *(["-p", branch.tip] if branch.tip else []), "-m", SUBJECT)
    git("push", "--quiet", "--", remote, f"{commit}:refs/heads/{name}")
    # A local copy of the site's branch follows. One that only has its name stays where it is.
    if branch.tip and git("rev-parse", "--verify", f"refs/heads/{name}", may_fail=True) == branch.tip:
        git("fetch", "--quiet", ".", f"{commit}:refs/heads/{name}", may_fail=True)


@located(Place("slidegen publish"))
def publish(
    course: Course, options: Options, remote: str, name: str, *, dry_run: bool
) -> tuple[Report, list[str]]:
    assert not options.private
    if course.chosen and not course.lone:
        # A lecture left from an earlier build may show what has since been hidden.
        raise Problem(
            "this publishes the whole course; give its folder, and hold lectures back with draft: true"
        )
    git, cache = Git(course.base), Cache(course.build / "cache")
    _check_destination(git, remote, name)
    git = Git(Path(git("rev-parse", "--show-toplevel")).resolve())
    with cache.locked():
        report = build_locked(course, options, cache)
        report.new, report.withdrawn = [], []  # what counts here is the branch
        _refuse_ignored(course, report)
        if report.failed or report.errors:
            return report, ["nothing was published"]
        if not report.owners:
            raise Problem("there are no lectures to publish")
        output = Output(output_folder(course, options), options.edition, cache)
        if course.lone and output.entries.keys() - {INDEX, *map(page_folder, report.records)}:
            raise Problem(
                "other files have been built into this site; to publish several, put them in content/"
            )
        site = stored(git, output.folder, sorted(output.files()))
    branch, origin = Branch(git, remote, name), _origin(git, course)
    _refuse_anothers_site(branch, site, origin, lone=course.lone)
    tree = branch.tree_with(site, origin._replace(repository=origin.repository or branch.origin.repository))
    report.new = [
        lecture for lecture in report.records if f"{page_folder(lecture)}/index.html" not in branch.files
    ]
    removed = sorted(branch.published.keys() & branch.files.keys() - site.keys())
    if branch.tip and git("rev-parse", f"{branch.tip}^{{tree}}") == tree:
        said = [f"{branch.title} is up to date"]
    elif dry_run:
        written = counted(sum(branch.files.get(path) != entry for path, entry in site.items()), "file")
        said = [
            *(f"would remove {path}" for path in removed),
            f"would write {written} on {branch.title}; nothing was pushed",
        ]
    else:
        _push(git, remote, name, branch, tree)
        gone = lecture_folders(removed)
        said = [*listed("taken off the site", sorted(gone)), f"published to {branch.title}"]
    domain = git("show", f"{branch.tip}:CNAME") if "CNAME" in branch.files else ""
    address = site_address(git("config", "--get", f"remote.{remote}.url"), domain)
    return report, [
        *said,
        address or f"{remote} is not on GitHub, so the site's address is whatever serves that branch",
    ]
