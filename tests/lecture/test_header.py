import pytest
from helpers import CALLS, words

LECTURE = "---\ntitle: Über café\nratio: 4:3\nscenarios:\n  s:\n    model: gamma-poisson\n    prior: {shape: 1e1, rate: 4}\n    data: [6, 2]\n---\n“{{ s.posterior }}”\n\n- a\n    - b\n"


@pytest.mark.parametrize(
    "saved",
    [
        LECTURE.encode("utf-8-sig"),
        LECTURE.encode("utf-16"),
        LECTURE.encode("cp1252"),
        LECTURE.replace("\n", "\r\n"),
        LECTURE.replace("\n", "\r"),
        LECTURE.replace("\n    ", "\n\t\t").replace("\n  s", "\n\ts").replace("\t\t- b", "\t- b"),
        LECTURE.replace("gamma-poisson", "Gamma–Poisson").replace("title", "Title").replace("shape", "Shape"),
        LECTURE.replace("gamma-poisson", "gamma_poisson").replace("[6, 2]", "6, 2"),
        "\n\n" + LECTURE.replace("---\n", "--- \n"),
    ],
    ids=["bom", "utf-16", "windows-1252", "crlf", "cr", "tabs", "case", "loose", "padded"],
)
def test_a_lecture_as_people_save_it(course, saved):
    assert [words(slide) for slide in course.slides(LECTURE)] == ["Über café", "“Gamma(18, 6)” a b"]
    clean = course.page().read_bytes()
    course.slides(saved)
    assert course.page().read_bytes() == clean and b"--slide-width:908px" in clean


def test_accents_and_spaces_in_names_under_an_ascii_locale(course):
    course.write("Semaine 1/données é.csv", "x\n3\n")
    course.write(
        "Semaine 1/Leçon un.md",
        CALLS.replace("[6, 2, 2, 1]", "{file: données é.csv}") + "λ {{ calls.posterior }}",
    )
    course.spawn("build", env={"LC_ALL": "C", "LANG": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert "λ Gamma(15, 5)" in words(course.soup("Semaine 1/Leçon un"))
    assert "Semaine%201/Le%C3%A7on%20un/index.html" in (course.site / "index.html").read_text(
        encoding="utf-8"
    )


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("shape: 12", "shape: -2", 5, "shape must be above 0"),
        ("shape: 12", "shpae: 12", 5, "did you mean 'shape'"),
        ("shape: 12", "shape: 1,5", 5, "write decimals with a point"),
        ("shape: 12", "shape: twelve", 5, "must be a number"),
        ("shape: 12", "shape: 12, shape: 3", 5, "given twice"),
        ("rate: 4}", "rate: 4", 5, "bad YAML"),
        (", rate: 4", "", 5, "takes one of"),
        ("gamma-poisson", "gama-poisson", 4, "did you mean 'gamma-poisson'"),
        ("[6, 2, 2, 1]", "[6, -1]", 6, "must be a count"),
        ("[6, 2, 2, 1]", "\n      - 6\n      - 2.5", 8, "must be a count"),
        ("[6, 2, 2, 1]", "{n: 0, sum: 3}", 6, "cannot give"),
        ("[6, 2, 2, 1]", '[]\n    symbol: "\\beta"', 7, "single quotes"),
        ("[6, 2, 2, 1]", '[]\n    symbol: "\\lambda"', 7, "single quotes"),
        ("[6, 2, 2, 1]", "[]\n    sliders: {nn: [1, 5]}", 7, "did you mean 'n'"),
        ("[6, 2, 2, 1]", "[]\n    sliders: {rate: [0, 5]}", 7, "above 0"),
        ("{shape: 12, rate: 4}", "calls.posterior", 5, "circle"),
        ("scenarios:", "drafts: true\nscenarios:", 2, "did you mean 'draft'"),
        ("scenarios:", "solutions: shwo\nscenarios:", 2, "did you mean 'show'"),
        ("scenarios:", "title: Bayes: a start\nscenarios:", 2, "in quotes"),
        (
            "gamma-poisson\n    prior: {shape: 12, rate: 4}\n    data: [6, 2, 2, 1]",
            "beta-binomial\n    prior: {alpha: 1, beta: 1}\n    data:\n      n: 10\n      y: 50",
            8,
            "n = 10 cannot give",
        ),
    ],
)
def test_faults_have_their_line_and_are_reported_once(course, old, new, line, message):
    error = course.error(CALLS.replace(old, new) + "{{ calls.posterior.mean }} {{ plot(calls) }}")
    assert error.startswith(f"content/a.md:{line}: error: ") and message in error


def test_the_course_gives_defaults_and_the_lecture_overrides_them(course):
    settings = CALLS.replace(
        "scenarios:", "title: The course\nfooter: Shared\ndigits: 2\nparams: {a: 1, b: 2}\nscenarios:"
    )
    course.write("course.yml", settings.encode("utf-16"))
    slide = course.slide(
        "---\nparams: {b: 3}\nscenarios:\n  calls: {data: [1]}\n---\n{{ calls.posterior }} {{ calls.prior.sd }} {{ params.a }}{{ params.b }}"
    )
    assert words(slide.parent) == "Gamma(13, 5) 0.87 13 Shared 1 / 1"
    assert "<h1>The course</h1>" in (course.site / "index.html").read_text()


def test_a_fault_in_the_course_settings_points_there(course):
    course.write("course.yml", "title: C\nsolution: hide\n")
    assert course.error("text").startswith(
        "content/course.yml:2: error: unknown key 'solution'; did you mean"
    )


def test_priors_chain_in_any_order(course):
    header = CALLS.replace(
        "scenarios:",
        "scenarios:\n  later: {model: gamma-poisson, prior: calls.posterior, data: {n: 2, sum: 3}}",
    )
    assert words(course.slide(header + "{{ later.posterior }}")) == "Gamma(26, 10)"


def test_set_changes_one_run(course):
    text = CALLS + "{{ calls.posterior }}"
    assert (
        words(course.slide(text, "--set", "calls.prior.shape=15", "--set", "calls.data=[1]"))
        == "Gamma(16, 5)"
    )
    assert words(course.slide(text)) == "Gamma(23, 8)"
    assert "no lecture has" in course.error(text, "--set", "cals.prior.shape=15")
    assert course.error(text, "--set", "calls.prior.shape=-1").startswith(
        "--set calls.prior.shape=-1: error:"
    )


def test_a_xaringan_header(course):
    course.write("own.css", ".hi { color: teal }")
    header = """---
title: "Two<br>lines"
author: "[Site](https://example.org)"
output:
  xaringan::moon_reader:
    css: [default, metropolis-fonts, own.css]
    lib_dir: libs
    nature: {ratio: "16:9", highlightLines: true}
editor_options: {chunk_output_type: console}
---
a word.hi[marked] {{ not jinja }}"""
    title, body = course.slides(header, "--strict", name="a.Rmd")
    assert title.select_one("h1 br") and title.select_one("h3 a")
    assert words(body) == "a wordmarked {{ not jinja }}" and body.select_one("span.hi")
    assert "/assets/own-" in course.soup().select("link[rel=stylesheet]")[-1]["href"]
