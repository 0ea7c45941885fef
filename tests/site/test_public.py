"""Which files become public pages, and when old pages go."""

import json
import shutil
import subprocess

import pytest
from helpers import contents, words


def leaks(folder):
    return [name for name, data in contents(folder).items() if b"SECRET" in data]


@pytest.mark.parametrize(
    "use",
    [
        'q .solution[{% include "key.md" %}]',
        "q\n???\n{% include 'key.md' %}",
        'q .solution[\n```{r child="key.md"}\n```\n]',
        "q .solution[\n```{r}\n#| child: key.md\n```\n]",
        "q .solution[{% include '_outer.md' %}]",
        "q .solution[{% include 'k' ~ 'ey' ~ '.md' %}]",
        "q {% if false %}{% include 'key.md' %}{% endif %}",
        "q <!-- {% include 'key.md' %} -->",
        "---\ndraft: true\nparams: {key: key}\n---\n{% include params.key ~ '.md' %}",
    ],
)
def test_a_file_that_is_included_is_no_lecture(course, use):
    course.write("key.md", "SECRET")
    course.write("w/_outer.md", "{% include 'key.md' %}")
    course.build()
    course.write("w/a.md", use.replace('child="', 'child="../'))
    for path in ("content/key.md", "", ""):
        assert "1 included file" in course.build(path=path).stdout and not leaks(course.site)
    course.write("w/a.md", "q")
    assert "new to the site: content/key.md" in course.build().stdout.replace("content/w/a.md, ", "")


def test_a_readme_is_no_lecture_and_no_source_is_copied(course):
    for name in ("README.md", "w/readme.Rmd", "lab.qmd", "a.md.bak"):
        course.write(name, "SECRET")
    course.slides("text")
    assert "source file" in course.error("[lab](a.md.bak)")
    course.write("a.md", "[lab](lab.qmd)")
    assert "lab.qmd is not a lecture, so it has no page" in course.build().stderr
    assert not leaks(course.site)


def test_settings_hold_for_their_own_folder(course):
    course.write("course.yml", "footer: Top\nparams: {a: 1, b: 1}")
    course.write("exams/final/b.md", "SECRET {{ params.a }}{{ params.b }}")
    course.write("exams-past/c.md", "past")
    course.slides("a")
    course.write("exams/course.yml", "draft: true\nparams: {b: 2}")
    course.build()
    assert not leaks(course.site) and course.page().exists() and course.page("exams-past/c").exists()
    course.build("--instructor")
    assert words(course.soup("exams/final/b", "instructor").section) == "SECRET 12 Top 1 / 1"


def test_settings_beside_content_are_an_error(course):
    course.slides("SECRET")
    (course.path / "course.yml").write_text("draft: true")
    assert course.error("SECRET") == "course.yml:1: error: this is not read here; move it into content/"
    assert not leaks(course.site)


def test_a_build_names_each_lecture_that_is_new(course):
    course.slides("a")
    course.write("answers.md", "42")
    assert "new to the site: content/answers.md\n" in course.build().stdout
    course.write("answers.md", "43")
    assert "new to the site" not in course.build().stdout


@pytest.mark.parametrize("how", ["error", "header error", "not built", "course error"])
@pytest.mark.parametrize("now", ["solutions: hide", "solutions: show\ndraft: true"])
def test_old_public_pages_go_when_they_show_what_is_now_hidden(course, how, now):
    text = "---\ntitle: SECRET\nsolutions: show\n---\nq .solution[SECRET]"
    course.write("b.md", "b")
    course.slides(text)
    course.run("export", "--to", "html")
    shutil.rmtree(course.path / "build/cache")
    faults = {"error": ("q ", "{{ q }}"), "header error": ("title: ", "title: [")}
    course.write("a.md", text.replace("solutions: show", now).replace(*faults.get(how, ("", ""))))
    course.write("course.yml", "[" if how == "course error" else "")
    how_run = {"path": "content/b.md"} if how == "not built" else {"status": 1}
    how_run = {} if how == "error" and "draft" in now else how_run  # a draft's faults are nobody's concern
    assert "taken off the site: content/a.md" in course.build(**how_run).stdout
    course.run("export", "--to", "html", **how_run)
    assert not leaks(course.site) and not leaks(course.path / "build/export") and course.page("b").exists()


def test_the_instructors_exports_have_their_own_folder(course):
    course.write("a.md", "q .solution[SECRET]")
    course.write("exam.md", "---\ndraft: true\n---\nSECRET")
    course.run("export", "--to", "html", "--instructor")
    course.run("export", "--to", "html")
    assert leaks(course.path / "build/export-instructor") == ["a.html", "exam.html"]
    assert (course.path / "build/export/a.html").exists() and not leaks(course.path / "build/export")


def test_a_public_export_clears_the_instructors_files_of_0_1_0(course):
    course.write("a.md", "q")
    folder = course.path / "build/export"
    folder.mkdir(parents=True)
    card = {"lecture": "a", "edition": "instructor"}
    (folder / ".slidegen-files").write_text(
        json.dumps({"edition": "export", "owner": "a.pdf", "files": ["a.pdf"], "card": card})
    )
    for name in ("a.pdf", "mine.pdf"):
        (folder / name).write_text("old")
    course.run("export", "--to", "html")
    assert set(contents(folder)) == {".slidegen-files", "a.html", "mine.pdf"}


def test_git_does_not_take_the_private_output(course):
    course.slides("q .solution[SECRET]", "--instructor")
    course.run("export", "--to", "html", "--instructor")
    course.build()
    subprocess.run(["git", "init", "-q", course.path], check=True)
    taken = subprocess.check_output(
        ["git", "ls-files", "-o", "--exclude-standard", "build"], cwd=course.path, text=True
    ).split()
    assert "build/site/a/index.html" in taken and not [
        name for name in taken if b"SECRET" in (course.path / name).read_bytes()
    ]


def test_a_linked_folder_of_lectures_is_built_or_refused(course, tmp_path):
    for folder in (course.path / "shared", tmp_path / "outside"):
        folder.mkdir()
        (folder / "b.md").write_text("b")
    (course.path / "content/w").symlink_to(course.path / "shared")
    (course.path / "content/up").symlink_to(course.path)
    course.build(path="content/w")
    assert course.page("w/b").exists()
    (course.path / "content/x").symlink_to(tmp_path / "outside")
    assert "outside the course" in course.error("a")
