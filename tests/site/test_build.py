import re
import shutil
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from helpers import CALLS, CourseFolder, contents, picture, words

PLOTS = CALLS + "{{ plot(calls) }}\n---\n{{ plot(Gamma(2, 5)) }}\n---\nprose ${{ calls.posterior.median }}$"


def test_one_parameter_changes_everything_that_follows_from_it(tmp_path):
    edited, fresh = (
        CourseFolder.copy_of("tests/data/course-0.1.0/content", tmp_path / name)
        for name in ("edited", "fresh")
    )
    edited.build(path="content/gamma-poisson.md")
    for course in (edited, fresh):
        course.edit("gamma-poisson.md", "shape: 12", "shape: 15")
    said = edited.build(path="content/gamma-poisson.md").stdout
    assert "calls.posterior: Gamma(23, 8) -> Gamma(26, 8)" in said and "3 figures drawn, 3 reused" in said
    page = edited.soup("gamma-poisson")
    assert "mean from 3.75 to 3.25" in words(page) and "Gamma(26,8)" in words(page)
    assert any(
        "Gamma(26, 8)" in svg["aria-label"] and "Gamma(26, 8)" in words(svg)
        for svg in page.select(".plot svg")
    )
    assert not re.search(r"Gamma\((23, ?8|12, ?4)\)", words(page) + str(page))
    fresh.spawn("build", "content/gamma-poisson.md", env={"PYTHONHASHSEED": "1"})
    assert contents(edited.site) == contents(fresh.site)


def test_a_build_says_what_it_did(course):
    course.write("a.md", PLOTS + "\n???\nnote\n<!-- c -->")
    course.write("b.md", "---\ndraft: yes\n---\n{{ broken }}")
    assert course.build().stdout.splitlines()[:2] == [
        "1 deck built, 0 unchanged; 2 figures drawn, 0 reused",
        "left out: 1 comment, 1 draft lecture, 1 note",
    ]
    assert course.build().stdout.splitlines()[:2] == [
        "0 decks built, 1 unchanged; 0 figures drawn, 2 reused",
        "left out: 1 comment, 1 draft lecture, 1 note",
    ]


def imported_by_a_build(course):
    script = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); from slidegen.cli import main; main()"
    return set(
        subprocess.run(
            [sys.executable, "-c", script, "build", course.path], capture_output=True, text=True, check=True
        ).stdout.split()
    )


def test_work_that_is_not_needed_is_not_even_imported(course):
    course.write("a.md", PLOTS)
    assert "scipy" in imported_by_a_build(course)
    assert not {"numpy", "jinja2", "markdown", "bs4"} & imported_by_a_build(course)
    course.edit("a.md", "prose", "other prose")
    assert {"numpy", "scipy", "matplotlib", "quickjs", "jinja2"} & imported_by_a_build(course) == {"jinja2"}


def test_a_users_matplotlibrc_changes_nothing(course, tmp_path):
    course.slides(PLOTS)
    other = CourseFolder(tmp_path / "other")
    other.write("a.md", PLOTS)
    (other.path / "matplotlibrc").write_text(
        "font.size: 5\nxtick.direction: in\naxes.grid: True\nsavefig.bbox: tight"
    )
    other.spawn("build")
    assert contents(other.site) == contents(course.site)


def test_a_failed_lecture_keeps_its_last_good_output_and_others_build(course):
    course.slides(PLOTS)
    before = contents(course.site)
    course.write("b.md", "new")
    course.edit("a.md", "shape: 12", "shape: -2")
    result = course.spawn("build", status=1)
    assert "content/a.md:5: error: shape must be above 0, not -2\n     5 | prior: {shape: -2" in result.stderr
    after = contents(course.site)
    assert all(after[name] == data for name, data in before.items() if name.startswith(("a/", "assets/")))
    assert b"a/index.html" in after["index.html"] and "b/index.html" in after


def test_warnings_outlive_the_cache_and_fail_a_strict_build(course):
    course.write("p.svg", picture())
    course.write("a.md", "\n![](p.svg)")
    course.build("--strict", status=1)
    assert not course.page().exists()
    for _ in range(2):
        assert "content/a.md:2: warning: this image has no alt text" in course.build().stderr
    course.build("--strict", status=1)


def test_only_files_that_it_wrote_are_removed(course, tmp_path):
    out = tmp_path / "www"
    (out / "a").mkdir(parents=True)
    (out / "a/mine.txt").write_text("mine")
    lecture = course.write("a.md", "text")
    course.build("--out", str(out))
    lecture.rename(lecture.with_name("b.md"))
    shutil.rmtree(course.path / "build")
    course.build("--out", str(out))
    assert [path.name for path in (out / "a").iterdir()] == ["mine.txt"] and (out / "b/index.html").is_file()


def test_a_file_that_it_did_not_write_is_not_replaced(course, tmp_path):
    (tmp_path / "www").mkdir()
    (tmp_path / "www/index.html").write_text("mine")
    course.write("a.md", "text")
    assert "will not replace" in course.build("--out", str(tmp_path / "www"), status=1).stderr
    assert (tmp_path / "www/index.html").read_text() == "mine"


def test_a_doctored_manifest_reaches_nothing_outside(course):
    course.slides("text")
    with (course.site / ".slidegen-files").open("a") as manifest:
        manifest.write(
            f'{{"edition": "public", "owner": "x", "card": {{}}, "files": ["../../content/a.md", "{course.path}/content/a.md"]}}\n'
        )
    course.build()
    assert (course.path / "content/a.md").is_file()


@pytest.mark.parametrize("out", [".", "..", "content", "content/site", "templates", "build"])
def test_the_output_may_not_hold_or_lie_in_the_sources(course, out):
    course.write("a.md", "text")
    assert "choose another" in course.build("--out", str(course.path / out), status=1).stderr
    assert list(contents(course.path)) == ["content/a.md"]


def test_editions_never_share_a_folder(course, tmp_path):
    course.write("a.md", "text")
    course.build("--instructor", "--out", str(course.site), status=1)
    course.build("--out", str(tmp_path / "www"))
    course.build("--instructor", "--out", str(tmp_path / "www"), status=1)


def test_two_lectures_with_one_page_are_an_error(course):
    course.write("A.Rmd", "text")
    assert len(course.errors("text")) == 2


def test_one_lecture_builds_without_disturbing_the_rest(course):
    course.write("b.md", "b")
    course.slides("a")
    course.write("b.md", "{{ broken }}")
    course.build(path="content/a.md")
    assert course.page("b").is_file()


def test_a_lone_file_builds_beside_itself_and_reads_within_its_work_tree(course):
    (course.path / "talks").mkdir()
    (course.path / "p.svg").write_text(picture())
    (course.path / "talks/t.md").write_text("![p](../p.svg)")
    assert "outside the course" in course.build(path="talks/t.md", status=1).stderr
    (course.path / ".git").mkdir()
    course.build(path="talks/t.md")
    assert (course.path / "talks/build/site/t/index.html").is_file()


def test_an_rmd_is_no_template_just_because_the_course_has_scenarios(course):
    course.write("course.yml", CALLS)
    assert words(course.slide("{{ x }} `r calls$prior$mean`", name="a.Rmd")) == "{{ x }} 3"


def test_the_index(course):
    for name in ("week10/a.md", "week2/10.md", "week2/2.md", "_partial.md"):
        course.write(name, f"---\ntitle: <{name}>\ndate: 3 May\n---\n")
    course.slides(PLOTS)
    index = BeautifulSoup((course.site / "index.html").read_text(encoding="utf-8"), "html.parser")
    assert [words(item) for item in index.select("h2, .lecture-title")] == [
        "a",
        "week2",
        "<week2/2.md>",
        "<week2/10.md>",
        "week10",
        "<week10/a.md>",
    ]
    assert words(index).count("3 May") == 3 and len(index.select("img")) == 1
    assert all(
        (course.site / link).is_file()
        for tag in index.select("a, img")
        for link in [tag.get("href") or tag["src"]]
    )


def test_a_course_overrides_the_theme_file_by_file(course):
    theme = course.path / "templates"
    theme.mkdir()
    (theme / "custom.css").write_text("h1 { background: url(logo.svg) }")
    (theme / "logo.svg").write_text(picture())
    (theme / "figures.json").write_text('{"roles": {"prior": {"colour": "#123456"}}}')
    assert "#123456" in str(course.slides(PLOTS)[0]) and list(course.site.glob("assets/logo-*.svg"))
    (theme / "deck.html").write_text("\n{{ slidse }}")
    assert course.error(PLOTS).startswith("templates/deck.html:2: error:")


def test_figures_for_every_scenario(course):
    course.write(
        "week1/a.md", CALLS.replace("scenarios:", "scenarios:\n  odd: {model: binomial, prior: {pdf: x}}")
    )
    assert "12 figures drawn" in course.run("figures", "--format", "svg,png,pdf").stdout
    before = contents(course.path / "build/figures/week1/a")
    magic = {"svg": b"<?xml", "png": b"\x89PNG\r", "pdf": b"%PDF-"}
    assert {name: data[:5] for name, data in before.items()} == {
        f"{name}-{figure}.{kind}": start
        for name in ("calls", "odd")
        for figure in ("tuning", "update")
        for kind, start in magic.items()
    }
    assert "0 figures drawn" in course.run("figures").stdout
    assert contents(course.path / "build/figures/week1/a") == before
    course.edit("week1/a.md", "2, 1]", "2, 9]")
    assert "1 figure drawn" in course.run("figures").stdout
    assert len(contents(course.path / "build/figures/week1/a")) == 4  # the other formats would be stale
