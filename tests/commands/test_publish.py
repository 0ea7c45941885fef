import io
import re
import subprocess

import pytest
from helpers import CALLS, CourseFolder, contents, picture
from pypdf import PdfReader

from slidegen.commands.git import Git
from slidegen.commands.publish import site_address


def git(folder, *arguments):
    return subprocess.run(
        ["git", "-C", folder, *arguments], capture_output=True, text=True, check=True
    ).stdout.strip()


@pytest.fixture
def remote(course, tmp_path, monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")
    git(tmp_path, "init", "--bare", "-b", "main", "remote.git")
    course.write("a.md", "first")
    (course.path / ".gitignore").write_text("build/\n")
    for command in (
        ["init", "-b", "main"],
        ["add", "."],
        ["commit", "-m", "Start"],
        ["remote", "add", "origin", tmp_path / "remote.git"],
        ["push", "origin", "main"],
    ):
        git(course.path, *command)
    return tmp_path / "remote.git"


def published(remote, name):
    git(remote.parent, "clone", "-b", "gh-pages", remote, name)
    return {
        path: data for path, data in contents(remote.parent / name).items() if not path.startswith(".git/")
    }


def test_the_branch_gets_the_site_and_the_working_tree_is_untouched(course, remote):
    course.write("a.md", "staged")
    git(course.path, "add", ".")
    course.write("a.md", "edited")
    before = git(course.path, "status", "--porcelain", "--branch"), git(course.path, "diff", "--cached")
    assert "nothing was pushed" in course.run("publish", "--dry-run").stdout
    assert "gh-pages" not in git(remote, "branch")
    (course.site / "stray.txt").write_text("not the build's")
    course.run("publish")
    site = published(remote, "site")
    assert set(contents(course.site)) - set(site) == {".slidegen-files", "stray.txt"}
    assert b"edited" in site["a/index.html"] and ".nojekyll" in site
    assert (
        git(course.path, "status", "--porcelain", "--branch"),
        git(course.path, "diff", "--cached"),
    ) == before
    assert "up to date" in course.run("publish").stdout


def test_from_a_fresh_clone_the_history_and_cname_stay(course, remote, tmp_path):
    course.run("publish")
    published(remote, "site")
    (tmp_path / "site/CNAME").write_text("stats.example.org\n")
    for command in (["add", "."], ["commit", "-m", "Domain"], ["push"]):
        git(tmp_path / "site", *command)
    git(tmp_path, "clone", "--single-branch", remote, "clone")
    clone = CourseFolder(tmp_path / "clone")
    (clone.path / "content/a.md").rename(clone.path / "content/b.md")
    assert "https://stats.example.org/" in clone.run("publish").stdout
    site = published(remote, "later")
    assert "CNAME" in site and "b/index.html" in site and "a/index.html" not in site
    assert git(remote, "rev-list", "--count", "gh-pages") == "3"


def by_hand(remote, files, subject="Mine"):
    """Commit to the site's branch, as someone else would. A file whose text is None is removed."""
    folder = remote.parent / "by-hand"
    if not folder.exists():
        git(remote.parent, "init", "-b", "gh-pages", folder)
    if "gh-pages" in git(remote, "branch"):
        git(folder, "pull", remote, "gh-pages")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).unlink() if text is None else (folder / name).write_text(text)
    for command in (["add", "-A"], ["commit", "-m", subject], ["push", remote, "gh-pages"]):
        git(folder, *command)


def test_only_what_slidegen_published_is_replaced_or_removed(course, remote):
    by_hand(remote, {"index.html": "home", "cv.pdf": "cv", "a/mine.txt": "mine"})
    assert "has index.html, which slidegen did not write" in course.run("publish", status=1).stderr
    assert git(remote, "rev-list", "--count", "gh-pages") == "1"
    by_hand(remote, {"index.html": None})
    assert "new to the site: content/a.md" in course.run("publish").stdout
    (course.path / "content/a.md").rename(course.path / "content/b.md")
    course.build()
    said = course.run("publish", "--dry-run").stdout
    assert re.findall("would remove (.*)", said) == ["a/index.html", "a/read.html"]
    assert "new to the site: content/b.md" in said
    assert "taken off the site: a\n" in course.run("publish").stdout
    site = published(remote, "site")
    assert (site["cv.pdf"], site["a/mine.txt"]) == (b"cv", b"mine") and "a/index.html" not in site


@pytest.mark.parametrize("theirs", ["a", "a/index.html/x", "_config.yml"])
def test_other_clashes(course, remote, theirs):
    by_hand(remote, {theirs: "mine"})
    assert f"has {theirs}, which" in course.run("publish", status=1).stderr


def test_a_page_edited_on_the_branch_is_not_lost(course, remote):
    course.run("publish")
    by_hand(remote, {"index.html": "edited"})
    assert "has index.html, which" in course.run("publish", status=1).stderr


def test_a_branch_that_0_1_0_published_is_still_known(course, remote):
    old = {
        "index.html": "old",
        "gone/index.html": "old",
        "gone/read.html": "old",
        "CNAME": "stats.example.org",
    }
    by_hand(remote, old, "Publish the course site")
    by_hand(remote, {"cv.pdf": "cv"})
    course.run("publish")
    site = published(remote, "site")
    assert {"cv.pdf", "CNAME", "a/index.html"} <= set(site) and b"old" not in site.values()


def test_one_lecture_does_not_stand_for_the_course_or_push_another_out(course, remote):
    assert "the whole course" in course.run("publish", path="content/a.md", status=1).stderr
    for name in ("w1/a.md", "w2/b.md"):
        (course.path / name).parent.mkdir()
        (course.path / name).write_text("text")
    course.run("publish", path="w1/a.md")
    assert (
        "published from w1/a.md, and this would remove a;"
        in course.run("publish", path="w2/b.md", status=1).stderr
    )
    (course.path / "w1/a.md").unlink()
    course.run("publish", path="w2/b.md")


def test_another_course_does_not_push_this_one_out(course, remote, tmp_path):
    course.run("publish")
    other = CourseFolder(tmp_path / "other")
    other.write("z.md", "z")
    for command in (["init"], ["add", "."], ["commit", "-m", "Other"], ["remote", "add", "site", remote]):
        git(other.path, *command)
    assert "this would remove a;" in other.run("publish", "--remote", "site", status=1).stderr


def test_the_main_branch_of_another_repository(course, remote, tmp_path):
    git(tmp_path, "init", "--bare", "site.git")
    git(course.path, "remote", "add", "site", tmp_path / "site.git")
    before = git(course.path, "rev-parse", "main")
    for text in ("first", "second"):
        course.write("a.md", text)
        course.run("publish", "--remote", "site", "--branch", "main")
        assert text in git(tmp_path / "site.git", "show", "main:a/index.html")
    assert git(course.path, "rev-parse", "main") == git(remote, "rev-parse", "main") == before


def test_a_lecture_that_git_ignores_is_not_published(course, remote):
    course.write("w/answers.md", "42")
    course.write(".gitignore", "answers.md")
    assert "content/w/answers.md:1: error: git ignores" in course.run("publish", status=1).stderr
    assert "gh-pages" not in git(remote, "branch")
    course.write("w/answers.md", "---\ndraft: true\n---\n42")
    course.run("publish")


def test_refusals(course, remote):
    assert "working on" in course.run("publish", "--branch", "main", status=1).stderr
    assert "no remote" in course.run("publish", "--remote", "other", status=1).stderr
    git(course.path, "switch", "-c", "work")
    assert "holds lectures" in course.run("publish", "--branch", "main", status=1).stderr
    course.write("b.md", "{{ broken }}")
    assert "nothing was published" in course.run("publish", status=1).stdout
    assert git(remote, "branch") == "* main"


def test_a_push_that_loses_a_race_is_not_forced(course, remote, monkeypatch):
    course.run("publish")
    tip = git(remote, "rev-parse", "gh-pages")
    real = Git.__call__  # as if the branch appeared after the look
    monkeypatch.setattr(
        Git,
        "__call__",
        lambda git, *words, **how: "" if words[0] == "ls-remote" else real(git, *words, **how),
    )
    course.write("a.md", "second")
    assert "git push failed" in course.run("publish", status=1).stderr
    assert git(remote, "rev-parse", "gh-pages") == tip


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("git@github.com:Dept/stats101.git", "https://dept.github.io/stats101/"),
        ("https://token@github.com/dept/dept.github.io", "https://dept.github.io/"),
        ("https://example.org/a/b.git", None),
    ],
)
def test_the_sites_address(url, address):
    assert site_address(url, "") == address


SECRETS = (
    CALLS.replace(
        "scenarios:",
        "title: Open\nscenarios:\n  hush: {model: gamma-poisson, prior: {shape: 1, rate: 1}, label: SECRETlabel}",
    )
    + """Question $$x % SECRETtex
$$ <!-- SECRETcomment -->
<svg><!-- SECRETsvg --></svg>

.solution[SECRETspan ![SECRETalt](SECRETimage.svg) [data](SECRETdata.csv)
{{ plot(calls, title="SECRETtitle", caption="SECRETcaption") }} {{ explore(hush) }}
</div> SECRETstray
]
<div class="big Solution">SECREThtml</div>

???
SECRETnote
--
shown
--
class: solution
SECRETstep
--
SECRETlater
---
class: center, solution
name: SECRETname
background-image: url(SECRETimage.svg)
SECRETslide
---
exclude: true
SECRETexcluded
---
layout: true
class: solution
---
SECRETinherited
"""
)


def readable(name, data):
    return (
        name.encode()
        + data
        + (
            "".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages).encode()
            if name.endswith(".pdf")
            else b""
        )
    )


def leaks(files):
    return [name for name, data in files.items() if b"SECRET" in readable(name, data)]


def test_no_public_file_holds_a_secret(course, remote, chromium):
    course.write("a.md", SECRETS)
    course.write("SECRETimage.svg", picture("SECRET"))
    course.write("SECRETdata.csv", "SECRET")
    course.write("SECRETdraft.md", "---\ntitle: SECRETdraft\n---\nSECRET")
    course.write("course.yml", "solutions: show")
    course.build("--pdf")
    course.run("export", "--to", "html")
    assert {"a/index.html", "a/read.html", "a/a.pdf", "index.html"} <= set(leaks(contents(course.site)))
    assert not any(
        word in course.page().read_bytes() for word in (b"SECRETnote", b"SECRETcomment", b"SECRETexcluded")
    )

    course.write("course.yml", "solutions: hide")
    course.edit("SECRETdraft.md", "title", "draft: true\ntitle")
    course.build("--instructor")
    assert (
        b"SECRETnote" in course.page(edition="instructor").read_bytes()
        and course.page("SECRETdraft", "instructor").exists()
    )
    course.run("publish", "--pdf")
    for kind in ("pdf", "handout", "html"):
        course.run("export", "--to", kind)
    public = contents(course.site) | contents(course.path / "build/export") | published(remote, "site")
    assert {"a.pdf", "a-handout.pdf", "a.html", "a/a.pdf"} <= set(public) and b"shown" in public["a.html"]
    assert leaks(public) == []
    assert not [name for name in public if "thumbnail" in name]
