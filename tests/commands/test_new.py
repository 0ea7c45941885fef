import json
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from helpers import contents
from ruamel.yaml import YAML


def workflow(course):
    return course.path / ".github/workflows/pages.yml"


def source(course):
    return YAML().load(workflow(course))["env"]["SLIDEGEN_SOURCE"]


def test_the_starter_builds_and_nothing_is_overwritten(course):
    course.run("new")
    course.build("--strict")
    course.write("course.yml", "title: Mine")
    workflow(course).unlink()
    before = contents(course.path)
    assert "nothing was written" in course.run("new", status=1).stderr
    assert contents(course.path) == before


@pytest.mark.parametrize("options", [(), ("--from", "https://example.org/a/slidegen")])
def test_the_workflow_passes_actionlint(course, options):
    actionlint = shutil.which("actionlint") or pytest.skip("actionlint is not installed")
    course.run("new", *options)
    assert subprocess.run([actionlint, workflow(course)], capture_output=True, text=True).stdout == ""


def test_the_workflow_installs_the_commit_that_is_installed_here(course, monkeypatch):
    record = {
        "url": "https://me:hunter2@example.org/a/slidegen.commands.git",
        "vcs_info": {"vcs": "git", "commit_id": "abc123"},
    }
    monkeypatch.setattr(
        "importlib.metadata.distribution",
        lambda name: SimpleNamespace(read_text=lambda file: json.dumps(record)),
    )
    course.run("new")
    assert source(course) == "git+https://example.org/a/slidegen.commands.git@abc123"


def test_a_copy_installed_from_a_clone_uses_its_origin(course, tmp_path, monkeypatch):
    git = ["git", "-C", tmp_path, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (
        "init",
        "commit --allow-empty -m Start",
        "remote add origin https://token@example.org/a/b",
    ):
        subprocess.run([*git, *command.split()], check=True)
    record = json.dumps({"url": tmp_path.as_uri(), "dir_info": {}})
    monkeypatch.setattr(
        "importlib.metadata.distribution", lambda name: SimpleNamespace(read_text=lambda file: record)
    )
    course.run("new")
    assert (
        source(course)
        == "git+https://example.org/a/b@"
        + subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    )


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ("https://token@example.org/a/b@v1", "git+https://example.org/a/b@v1"),
        ("git@github.com:a/b.git", "git+https://github.com/a/b.git"),
        ("git+ssh://git@gitlab.com/a/b@abc", "git+https://gitlab.com/a/b@abc"),
        ("git@example.org:a/b.git", "git+ssh://git@example.org/a/b.git"),
        (
            "https://example.org/slidegen-1-py3-none-any.whl",
            "https://example.org/slidegen-1-py3-none-any.whl",
        ),
    ],
)
def test_from(course, given, used):
    assert ("a workflow has no key" in course.run("new", "--from", given).stderr) == ("ssh" in used)
    assert source(course) == used


@pytest.mark.parametrize(
    "given",
    [
        "slidegen",
        "https://example.org/${{ github.token }}",
        'https://example.org/"\nrun: x',
        "https://example.org/$(id)",
    ],
)
def test_from_takes_only_an_address(course, given):
    course.run("new", "--from", given, status=1)
    assert contents(course.path) == {}


def test_inside_a_repository_it_says_where_the_workflow_belongs(course, tmp_path):
    (tmp_path / ".git").mkdir()
    said = course.run("new").stderr
    assert f"to {tmp_path}/.github/workflows/pages.yml" in said and 'set COURSE in it to "course"' in said
    assert YAML().load(workflow(course))["env"]["COURSE"] == "."


def test_a_pointer_of_git_lfs_is_never_published_as_the_file(course):
    course.run("new")
    assert YAML().load(workflow(course))["jobs"]["build"]["steps"][0]["with"] == {"lfs": True}
    course.write("p.png", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n")
    assert "git lfs pull" in course.error("![p](p.png)")
