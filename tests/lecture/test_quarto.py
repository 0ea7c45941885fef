"""Quarto's lectures and projects. The counts of slides are those that Quarto 1.9 gives."""

import pytest
from helpers import CourseFolder, contents, picture, words

HEADER = "---\nformat: revealjs\n---\n"
SCENARIO = "scenarios: {s: {model: beta-binomial, prior: {alpha: 1, beta: 1}, data: {y: 2, n: 8}}}"


def slides(course, body, keys="", *options):
    return course.slides(f"---\nformat: revealjs\n{keys}\n---\n{body}", *options, name="a.qmd")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("# A\n\n## B\n\nb\n\n### C\n\n##\n\nd", ["A", "B b C", "d"]),
        ("a\n\n---\n\n## B\n\n* * *\n\nc\n\n----------\n\nd", ["a", "B", "c", "d"]),
        ("## A\n\n---\n\n# B", ["A", "", "B"]),
        ("## A\n\n::: box\n## B\n\n---\n\nb\n:::", ["A B b"]),
        ("## A\n\n```r\n## B\n---\n```\n## C", ["A ## B ---", "C"]),
        ("## A\n\n::: theorem\n## B\n\nb\n:::", ["A", "B b"]),
        ("## A\n\na\n## B", ["A a B"]),
        ('## A\n\n::: {.content-visible when-format="html"}\n## B\n\n## C\n:::\n\nc', ["A", "B", "C c"]),
        ("```{r}\n#| include: false\nx <- 2\n```\n\n\\def\\a{b}\n\n## A `r x`", ["A 2"]),
        ('## A\n\n## B {visibility="hidden"}\n\nb\n\n## C', ["A", "C"]),
    ],
)
def test_where_slides_start(course, body, expected):
    assert list(map(words, slides(course, body))) == expected


def test_set_up_that_cannot_run_makes_no_slide_of_a_draft(course):
    assert len(slides(course, "```{python}\nimport os\n```\n\n## A", "", "--draft")) == 1


def test_the_title_slide_and_the_footer(course):
    course.write("logo.svg", picture())
    keys = (
        "title: The *prior*\nauthor:\n  - name: {given: A, family: B}\n    affiliation: C\nkeywords: [x]\n"
        "logo: logo.svg\nfooter: '[Week 3](https://example.org) <https://example.org>'"
    )
    title, _ = slides(course, "## A", keys, "--strict")
    footer = title.parent.select_one(".slide-footer")
    assert words(title) == "The prior A B C" and title.em
    assert words(footer) == "Week 3 https://example.org" and "logo" in footer.img["src"]


def test_options_of_the_format(course):
    keys = "slide-level: 1\nincremental: true\ntheme: dark\ntoc: true"
    contents_slide, first, _ = slides(course, "# One\n\n## a\n\n- b\n\n. . .\n\nc\n\n# Two {#sec-two}", keys)
    assert [link["href"] for link in contents_slide.select("a")] == ["#one", "#sec-two"]
    assert [words(part) for part in first.select(".fragment")] == ["b", "c"] and "inverse" in first["class"]


def test_the_contents_have_nothing_private(course):
    body = "## On $x$ [SECRET]{.solution}\n\n## SECRET {.solution}\n\n---\nexclude: true\n\n## SECRET"
    (link,) = slides(course, body, "toc: true")[0].select("a")
    assert link["href"] == "#on-x" and link.select(".katex") and "SECRET" not in course.page().read_text()


def test_pandocs_prose(course):
    course.write("p.svg", picture())
    (slide,) = slides(
        course,
        "a -- b --- 5\\% H~2~O x^2^\\\nc \\vspace{1em} `--d` <https://example.org/a--b>\n\n| e |\n| --- |\n| f |\n\n"
        "![The *g*](p.svg)\n\n```{=latex}\nh\n```\n\n```{=html}\n<b>i</b>\n```",
    )
    assert words(slide) == "a – b — 5% H2O x2 c --d https://example.org/a--b e f The g i"
    assert all(slide.select(selector) for selector in ("sub", "sup", "br", "td", "figcaption em", "b"))


def test_braces_are_jinjas_only_with_scenarios(course):
    course.write("_part.qmd", "{{ s.posterior.mean }}")
    body = "## A\n\n{{< include _part.qmd >}} {{< meta params.n >}} {{{< meta x >}}}"
    assert words(slides(course, body, "params: {n: 4}")[0]) == "A {{ s.posterior.mean }} 4 {{< meta x >}}"
    assert words(slides(course, body, f"params: {{n: 4}}\n{SCENARIO}")[0]) == "A 0.3 4 {{< meta x >}}"


def test_an_error_in_an_included_file_has_its_line(course):
    course.write("_part.qmd", "## B\n\n$\\nonsense$")
    assert "_part.qmd:3:" in course.error(HEADER + "{{< include _part.qmd >}}", name="a.qmd")
    course.write("_part.qmd", "{{< include _part.qmd >}}")
    assert "include itself" in course.error(HEADER + "{{< include _part.qmd >}}", name="a.qmd")


def test_what_is_not_supported_is_named_once(course):
    text = "---\nformat: {revealjs: {theme: [simple, own.scss]}}\nfilters: [mine.lua]\n---\n{{< fa a >}} b {{< fa c >}}"
    course.write("a.qmd", text)
    warnings = [line for line in course.build().stderr.splitlines() if "warning:" in line]
    assert all(name in line for name, line in zip(("own.scss", "mine.lua", "fa"), warnings, strict=True))


def test_a_section_of_solutions_takes_its_slides_with_it(course):
    found = slides(course, "## A\n\n# Worked {.solution}\n\n## B\n\n---\n\nc\n\n# D")
    assert list(map(words, found)) == ["A", "D"]


@pytest.fixture
def project(tmp_path):
    folder = CourseFolder(tmp_path)
    (tmp_path / "content").rmdir()
    files = {
        "_quarto.yml": "project: {type: website, render: [index.qmd, slides/, '!slides/old/']}\nauthor: Top\n"
        "website: {drafts: [slides/next.qmd]}\nformat: {html: {}, revealjs: {footer: top, smaller: true}}",
        "_variables.yml": "term: {name: Fall}",
        "index.qmd": "SECRET",
        "notes.md": "SECRET",
        "logo.svg": picture(),
        "slides/_metadata.yml": "format: {revealjs: {footer: folder, logo: ../logo.svg}}",
        "slides/one.qmd": "---\ntitle: One\n---\n## {{< var term.name >}}\n\n![x](/logo.svg)\n\n"
        "::: notes\n{{< include /slides/key.qmd >}}\n:::",
        "slides/key.qmd": "SECRET",
        "slides/next.qmd": "SECRET",
        "slides/old/gone.qmd": "SECRET",
        "exams/final.qmd": HEADER + "SECRET",
        "slides/sheet.qmd": "---\nformat: pdf\n---\nSECRET",
    }
    for name, text in files.items():
        folder.write(f"../{name}", text)
    (tmp_path / "content").rmdir()
    return folder


def test_a_project_is_built_as_it_stands_and_only_its_slides_are_published(project):
    assert "2 Quarto pages, 3 draft lectures, 1 included file" in project.build().output
    assert not any(b"SECRET" in data for data in contents(project.site).values())
    title, slide = project.soup("slides/one").select("section")
    assert words(title).startswith("One Top folder") and words(slide.h2) == "Fall"
    assert slide.select(".smaller img") and slide.select(".slide-logo")


def test_a_change_to_what_is_inherited_is_noticed(project):
    project.build()
    metadata = project.path / "slides/_metadata.yml"
    metadata.write_text("format: {revealjs: {footer: changed}}")
    project.build()
    assert words(project.soup("slides/one").select_one(".slide-footer")) == "changed"
    metadata.unlink()
    project.build()
    assert not project.page("slides/one").exists()


def test_a_page_that_is_asked_for_by_name_is_an_error(project):
    assert "put format: revealjs in its header" in project.build(path="index.qmd", status=1).stderr


def test_tex_that_only_mathjax_lets_pass(course):
    (slide,) = slides(
        course, "\\def\\v{\\boldsymbol{v}}\n\n$a_\\v + b^\\bm{w} + \\text{# of heads}$", "", "--strict"
    )
    assert slide.select("msub") and slide.select("msup") and "# of heads" in words(slide)


def test_slides_have_the_names_that_pandoc_gives(course):
    body = "##\n\na\n\n---\n\nb\n\n##\n\nc\n\n## A {#x}\n\n## A\n\n## A\n\n## 12"
    names = [slide.find_parent("section").get("id") for slide in slides(course, body)]
    assert names == ["section", None, "section-1", "x", "a", "a-1", "section-2"]


@pytest.mark.parametrize(
    ("keys", "title"), [("words: {Contents: Inhalt}", "Inhalt"), ("toc-title: Plan", "Plan")]
)
def test_the_title_of_the_contents(course, keys, title):
    assert words(slides(course, "## A", f"toc: true\n{keys}")[0].h2) == title
