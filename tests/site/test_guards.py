"""What a lecture may read, and how large it may be."""

import sys

import pytest
from helpers import CALLS, contents, picture


@pytest.mark.parametrize(
    "link", ["../../secret.csv", "ABSOLUTE", "link.csv", "folder/secret.csv", "../.env", "hidden.csv"]
)
@pytest.mark.parametrize(
    "use",
    [
        "![x](LINK)",
        "[x](LINK)",
        "{% include 'LINK' %}",
        "background-image: url(LINK)",
        "<style>@import 'LINK';</style>",
        "```{r child='LINK'}\n```",
        "---\ncss: LINK\n---",
        CALLS.replace("[6, 2, 2, 1]", "{file: LINK}"),
    ],
    ids=["image", "link", "include", "background", "import", "child", "css", "data"],
)
def test_nothing_outside_the_course_is_read(course, tmp_path, link, use):
    for path in (tmp_path / "secret.csv", course.path / ".env"):
        path.write_text("314159265")
    (course.path / "content/link.csv").symlink_to(tmp_path / "secret.csv")
    (course.path / "content/hidden.csv").symlink_to(course.path / ".env")
    (course.path / "content/folder").symlink_to(tmp_path)
    course.write("a.md", use.replace("LINK", link.replace("ABSOLUTE", str(tmp_path / "secret.csv"))))
    said = course.build("--draft").stderr
    assert ": error: " in said or (link, use) == (
        "ABSOLUTE",
        "[x](LINK)",
    )  # that is an address, and stays one
    assert not [name for name, data in contents(course.path / "build").items() if b"314159265" in data]


def test_a_lecture_that_links_outside_is_refused(course, tmp_path):
    (tmp_path / "private.md").write_text("private")
    (course.path / "content/b.md").symlink_to(tmp_path / "private.md")
    assert "outside the course" in course.error("text")


def test_sources_are_never_published(course):
    course.write("_answers.md", "42")
    course.write("w/b.md", "b")
    assert course.slide("[next](w/b.md#top)").a["href"] == "../w/b/index.html#top"
    assert "not a lecture" in course.error("[x](_answers.md)")
    assert "source file" in course.error("<iframe src='w/b.md'></iframe>")


def test_letter_case_matters_everywhere(course):
    course.write("Trace.SVG", picture())
    assert "'Trace.SVG' on disk" in course.error("![t](trace.svg)")


ALIASES = "a0: &a0 [1, 1]\n" + "".join(
    f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}, *a{n}]\n" for n in range(25)
)
TOO_MUCH = {
    "file": ("x" * 5_000_001, "limit of 5 MB"),
    "slides": ("a\n---\n" * 5001, "5000 slides"),
    "slide": ("- a\n" * 200_000, "split it"),
    "tags": ("{{ 1 }}" * 200_000, "Jinja tags"),
    "classes": (".a[" * 100_000, "nested more than 40"),
    "lists": ("".join(" " * 2 * n + "- a\n" for n in range(200)), "nested more than 40"),
    "quotes": (">" * 5000 + " a", "nested more than 40"),
    "html": ("<div>" * 2000, "nested more than"),
    "brackets": ("[a](" * 2000, "a paragraph can hold"),
    "emphasis": ("*a _b " * 2000, "a paragraph can hold"),
    "tex": ("$$" + "{" * 5000 + "}" * 5000 + "$$", "bad TeX"),
    "tex loop": (r"$\def\a{\a\a}\a$", "bad TeX"),
    "includes": ("{% include '_self.md' %}", "nested more than 20"),
    "children": ("```{r child='_child.md'}\n```", "does one include itself"),
    "output": ("{% for i in range(99999) %}" + "x" * 1000 + "{% endfor %}", "output passes"),
    "loops": ("{% for i in range(99999) %}{% for j in range(99999) %}{% endfor %}{% endfor %}", "steps"),
    "captured": (
        "{% set s %}{% for i in range(99999) %}" + "x" * 100_000 + "{% endfor %}{% endset %}",
        "steps",
    ),
    "repeat": ("{{ 'x' * 10**10 }}", "larger than the limit"),
    "power": ("{{ 9 ** (9 ** 9) }}", "larger than the limit"),
    "doubling": (
        "{% set n = namespace(s='x') %}{% for i in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
        "larger than the limit",
    ),
    "padding": ("{{ 'x' | center(10**10) }}", "larger than the limit"),
    "format": ("{{ '%9999999999d' % 1 }}", "width"),
    "macro": ("{% macro m() %}{{ m() }}{{ m() }}{% endmacro %}{{ m() }}", "nested too deeply"),
    "aliases": (f"---\nparams:\n  {ALIASES}---", "alias"),
    "yaml": ("---\nparams: " + "[" * 50_000 + "\n---", "nested more than 40"),
    "panels": ("{{ tuning_grid(shape=range(1, 999), rate=range(1, 999)) }}", "1 to 36 panels"),
    "templates": ("name: a\n" + "x " * 5000 + "\n---\nname: a\ntemplate: a\nmore" * 4000, "with layouts"),
}


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory works on Linux only")
@pytest.mark.parametrize("kind", TOO_MUCH)
def test_past_a_limit_comes_a_clear_refusal(course, kind):
    text, message = TOO_MUCH[kind]
    course.write("a.md", text)
    course.write("_self.md", "{% include '_self.md' %}" * 2)
    course.write("_child.md", "```{r child='_child.md'}\n```\n" * 2)
    said = course.spawn("build", status=1, preexec_fn=capped).stderr
    assert message in said and said.startswith("content/")
