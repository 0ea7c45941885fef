"""`slidegen new`: a starter course, with a workflow that publishes it."""

import json
import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from slidegen.commands.git import Git
from slidegen.site.course import work_tree
from slidegen.support.diagnostics import Place, Problem

_FILES = {
    "course.yml": "content/course.yml",
    "lecture.md": "content/01-first-lecture.md",
    "pages.yml": ".github/workflows/pages.yml",
    "gitignore": ".gitignore",
}
_KNOWN_HOSTS = r"github\.com|gitlab\.com|bitbucket\.org|codeberg\.org"
_UNKNOWN_SOURCE = "${{ vars.SLIDEGEN_SOURCE }}"


def _without_credentials(url: str) -> str:
    parts = urlsplit(url)
    user, _, host = parts.netloc.rpartition("@")
    # In ssh://git@host, git is no secret, and the address does not work without it.
    netloc = f"git@{host}" if user == "git" and "ssh" in parts.scheme else host
    return f"{parts.scheme}://{netloc}{parts.path}#{parts.fragment}".removesuffix("#")


def _origin_of(clone: Path) -> str | None:
    """Where a local clone came from, at the commit that it is on."""
    git = Git(clone)
    with suppress(Problem):
        if (clone / ".git").exists():
            return f"{_requirement(git('remote', 'get-url', 'origin'))}@{git('rev-parse', 'HEAD')}"
    return None


def _installed_from() -> str | None:
    """What the installer recorded (PEP 610), if it is an address."""
    record = json.loads(metadata.distribution("slidegen").read_text("direct_url.json") or "{}")
    url = _without_credentials(record["url"]) if "url" in record else ""
    if "vcs_info" in record:
        folder = f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else ""
        return f"{record['vcs_info']['vcs']}+{url}@{record['vcs_info']['commit_id']}{folder}"
    if "dir_info" in record:
        return _origin_of(Path(url2pathname(urlsplit(url).path)))
    return url if url.startswith("https://") else None


def _requirement(given: str) -> str:
    url = re.sub(r"^git@([\w.-]+):", r"ssh://git@\1/", given.strip())
    # GitHub expands ${{ }} even inside quotes, so those characters cannot be let through.
    if not re.fullmatch(r"(git\+)?(https?|ssh|file)://[\w.~:/?#@%+=&-]+", url):
        message = "give slidegen's git or wheel address; on PyPI, the name alone is another project"
        raise Problem(message, Place("--from"))
    # A workflow has no SSH key, and these hosts serve the same path over HTTPS.
    url = re.sub(rf"ssh://git@({_KNOWN_HOSTS})(?::\d+)?/", r"https://\1/", _without_credentials(url))
    return url if url.startswith("git+") or re.search(r"\.(whl|tar\.gz|zip)(#|$)", url) else f"git+{url}"


def _misplaced_workflow(folder: Path) -> list[str]:
    folder = folder.resolve()
    top = work_tree(folder)
    if top == folder:
        return []
    course = json.dumps(folder.relative_to(top).as_posix())
    return [
        f"This course is inside the repository {top}, and GitHub reads workflows only at its top. "
        f"Either run git init in the course's folder, or move its {_FILES['pages.yml']} to "
        f"{top / _FILES['pages.yml']} and set COURSE in it to {course}."
    ]


def new_course(folder: Path, source: str | None) -> list[str]:
    """Returns what the user still has to know."""
    source = source if source is not None else _installed_from()
    requirement = _requirement(source) if source is not None else None
    # A repository usually has a .gitignore already, and that is no reason to stop.
    wanted = {
        name: folder / path
        for name, path in _FILES.items()
        if name != "gitignore" or not (folder / path).exists()
    }
    for path in wanted.values():
        if path.exists() or path.is_symlink():
            raise Problem("this exists already, so nothing was written", Place(str(path)))
    for name, path in wanted.items():
        text = (Path(__file__).parent / "starter" / name).read_text(encoding="utf-8")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(
                text.replace("SOURCE_ADDRESS", json.dumps(requirement) if requirement else _UNKNOWN_SOURCE)
            )
    notes = (
        [] if "gitignore" in wanted else ["Add build/ to your .gitignore: it holds the instructor's edition."]
    )
    if not requirement or "file://" in requirement:
        notes.append(
            "This copy of slidegen came from a local file, which GitHub cannot reach. Before you push, set "
            "SLIDEGEN_SOURCE in .github/workflows/pages.yml to its git address (git+https://...)."
        )
    elif "ssh://" in requirement:
        notes.append(
            "This copy of slidegen came over SSH, and a workflow has no key for that. Before you push, set "
            "SLIDEGEN_SOURCE in .github/workflows/pages.yml to its public address (git+https://...)."
        )
    return notes + _misplaced_workflow(folder)
