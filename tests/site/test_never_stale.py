import errno
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import CALLS, COMMAND, CourseFolder, contents, picture

LECTURE = (
    CALLS.replace("[6, 2, 2, 1]", "{file: /d.csv}")
    + "{{ calls.posterior.median }} {{ plot(calls) }}\n![p](/p.svg)\n{% include '_part.md' %}\n.solution[42]\n"
)


def started(path):
    course = CourseFolder(path)
    course.write("a.md", LECTURE.replace("/", ""))
    course.write("w/b.md", LECTURE.replace("/", "../").replace("shape: 12", "shape: 3"))
    for name, text in {"d.csv": "n\n1\n", "p.svg": picture(), "_part.md": "part"}.items():
        course.write(name, text)
    return course


def from_nothing(course, path, *options):
    shutil.rmtree(path, ignore_errors=True)
    shutil.copytree(course.path, path, ignore=shutil.ignore_patterns("build"))
    CourseFolder(path).build(*options)
    return contents(path / "build/site")


def toggle(path, text):
    path.parent.mkdir(exist_ok=True)
    path.unlink() if path.exists() else path.write_text(text)


@pytest.mark.parametrize("seed", range(3))
def test_any_edits_give_the_same_bytes_as_a_build_from_nothing(tmp_path, seed):
    chance, course = random.Random(seed), started(tmp_path / "course")
    content, options = course.path / "content", []

    def rewrite(path, old, new):
        # The same size and time, so that only the content can tell.
        times = path.stat()
        path.write_text(
            path.read_text().replace(old, new)
            if old in path.read_text()
            else path.read_text().replace(new, old)
        )
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))

    def top():
        return next(content.glob("[ac].md"))

    edits = [
        lambda: rewrite(top(), "shape: 12", "shape: 15"),
        lambda: rewrite(content / "d.csv", "1", "7"),
        lambda: rewrite(content / "_part.md", "part", "trap"),
        lambda: rewrite(content / "p.svg", "picture", "painted"),
        lambda: toggle(content / "w/_part.md", "a nearer part"),
        lambda: toggle(course.path / "templates/custom.css", "p { color: red }"),
        lambda: toggle(content / "course.yml", chance.choice(["solutions: show", "title: T\ndigits: 5"])),
        lambda: toggle(content / "extra/z.md", chance.choice(["z", "---\ndraft: true\n---\nz"])),
        lambda: top().rename(content / ("c.md" if top().name == "a.md" else "a.md")),
        lambda: options.clear() if options else options.extend(["--set", "calls.prior.rate=9"]),
        lambda: chance.choice(sorted(course.site.rglob("*.html"))).write_text("damaged"),
        lambda: chance.choice(sorted(course.site.glob("assets/*"))).unlink(),
    ]
    course.build()
    for edit in chance.sample(edits * 2, 14):
        edit()
        course.build(*options)
        assert contents(course.site) == from_nothing(course, tmp_path / "fresh", *options)


KILLED = """
import os, sys, pathlib
from slidegen.cli import main
left = int(sys.argv.pop())
def dying(real):
    def call(*args, **kwargs):
        global left
        left -= 1
        return os._exit(9) if left < 0 else real(*args, **kwargs)
    return call
pathlib.Path.replace, pathlib.Path.unlink = dying(pathlib.Path.replace), dying(pathlib.Path.unlink)
main()
"""


def pages_are_whole(course):
    for page in course.site.rglob("*.html"):
        text = page.read_text(encoding="utf-8")
        assert text.endswith("</html>")
        assert all(
            (course.site / "assets" / part.split('"')[0]).is_file() for part in text.split("assets/")[1:]
        )


def test_a_build_killed_at_each_write_loses_nothing(tmp_path):
    course = started(tmp_path / "course")
    course.build()
    shutil.copytree(course.path / "build", tmp_path / "before")
    (course.path / "content/a.md").rename(course.path / "content/c.md")
    course.write("p.svg", picture("changed"))
    right = from_nothing(course, tmp_path / "fresh")
    for moment in range(100):
        shutil.rmtree(course.path / "build")
        shutil.copytree(tmp_path / "before", course.path / "build")
        status = subprocess.run(
            [sys.executable, "-c", KILLED, "build", course.path, str(moment)], capture_output=True
        ).returncode
        pages_are_whole(course)
        course.build()
        assert contents(course.site) == right
        if status == 0:
            break
    assert 10 < moment < 99


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data.replace(b"1", b"2")],
    ids=["empty", "cut", "altered"],
)
def test_a_damaged_cache_is_made_again(tmp_path, damage):
    course = started(tmp_path / "course")
    course.build()
    right = contents(course.site)
    for name, data in contents(course.path / "build/cache").items():
        (course.path / "build/cache" / name).write_bytes(damage(data))
    assert "2 figures drawn" in course.build().stdout
    assert contents(course.site) == right


def test_a_damaged_manifest_still_lets_a_lecture_leave(course):
    course.slides("text")
    (course.site / ".slidegen-files").write_bytes(b"\xff[1]\n3\n{")
    course.write("a.md", "---\ndraft: true\n---\ntext")
    course.build()
    assert not course.page().exists()


@pytest.mark.parametrize("room", [0, 2, 4, 7])
def test_a_full_disk_is_an_error_that_loses_nothing(tmp_path, monkeypatch, room):
    course = started(tmp_path / "course")
    course.build()
    course.write("d.csv", "n\n5\n")
    real, writes = Path.write_bytes, iter(range(room))

    def write(path, data):
        if next(writes, None) is None:
            real(path, data[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, data)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "write_bytes", write)
        assert "error: No space left on device" in course.build(status=1).stderr
    pages_are_whole(course)
    course.build()
    assert contents(course.site) == from_nothing(course, tmp_path / "fresh")


def test_two_builds_at_once(tmp_path):
    course = started(tmp_path / "course")
    builds = [
        subprocess.Popen([*COMMAND, "build", course.path], stdout=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    assert sorted(build.communicate()[0][:13] for build in builds) == ["0 decks built", "2 decks built"]
    assert contents(course.site) == from_nothing(course, tmp_path / "fresh")
