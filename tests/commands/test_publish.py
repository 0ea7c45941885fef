import io
import subprocess

import pytest
from helpers import CALLS, CourseFolder, contents, picture
from pypdf import PdfReader

from slidegen.publish import site_address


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
    monkeypatch.setattr("slidegen.publish._tip", lambda *_: "")  # as if the branch appeared after the look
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
