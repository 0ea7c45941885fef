"""Whatever looks like a note, an answer or a draft is left out of the public site, or stops the build."""

import shutil

import pytest
from click.testing import CliRunner
from helpers import CALLS, CourseFolder, contents, words
from hypothesis import given, settings
from hypothesis import strategies as st

from slidegen.cli import commands
from slidegen.site.compiler import BUG


def leaks(folder):
    return [name for name, data in contents(folder).items() if b"SECRET" in data + name.encode()]


@pytest.mark.parametrize(
    "form",
    [
        '<aside class="notes">SECRET</aside>',
        "<div class='speaker-notes'>\n\nSECRET\n\n</div>",
        "::: notes\nSECRET\n:::",
        "::: {.notes}\n::: inner\na\n:::\nSECRET\n:::",
        ".notes[SECRET]",
        ".note[SECRET]",
        "??? SECRET",
        "???SECRET",
        "      ???\n      SECRET",
    ],
)
def test_notes(course, form):
    course.write("course.yml", "solutions: show")
    assert words(course.slide(f"shown\n{form}", "--strict")) == "shown" and not leaks(course.site)
    slide = course.slide(f"shown\n{form}", "--instructor")
    assert words(slide) == "shown" and "SECRET" in words(slide.parent.select_one("aside.notes"))


@pytest.mark.parametrize(
    ("form", "is_solution"),
    [
        ("::: {.solution}\nSECRET\n:::", True),
        ('::: {.callout-tip title="Solution"}\nSECRET\n:::', True),
        ("::: {.callout-note}\n## Solution\nSECRET\n:::", True),
        ("---\nclass: [solution]\nSECRET", True),
        ("--\nclass: Answers\nSECRET", True),
        (".answer[SECRET]", True),
        (".solutions [SECRET]", True),
        ('<div class="solutions">\n<div>a</div>\nSECRET\n</div>', True),
        ('<span class="solution">a\n\nSECRET</span>', True),
        ('<svg><text class="answer">SECRET</text></svg>', True),
        (".pull-left[\n--\nclass: solution\na\n]\n.pull-right[SECRET]", True),
        ("::: {.content-hidden}\nSECRET\n:::", False),
        ('::: {.content-visible when-profile="teacher"}\nSECRET\n:::', False),
        (".instructor-only[SECRET]", False),
        ("---\nclass: hidden\nSECRET", False),
    ],
)
def test_private_parts(course, form, is_solution):
    text = f"shown\n{form}\n---\nlast"
    assert [words(slide) for slide in course.slides(text, "--strict")] == ["shown", "last"]
    assert not leaks(course.site) and "SECRET" in words(course.slides(text, "--instructor")[-2])
    course.build("--set", "solutions=show")
    assert bool(leaks(course.site)) == is_solution


@pytest.mark.parametrize("name", ["a.md", "a.Rmd"])
@pytest.mark.parametrize(
    "form",
    [
        "{#SECRET is 3#}",
        "{# SECRET #}",
        r"{#3 \frac{1}{2} SECRET#}",
        "\n\n[//]: # (SECRET)",
        "<!-- class: tell them xSECRET -->",
        "\n---\n<!-- exclude: true -->\nSECRET",
        "\n---\n# SECRET\n<!-- exclude: true -->",
        "\n--\n<!--exclude: true-->\nSECRET",
    ],
)
def test_comments_and_excluded_slides_are_in_no_edition(course, name, form):
    assert words(course.slide(f"shown {form}", "--instructor", name=name)) == "shown"
    assert not leaks(course.path / "build/instructor")


@pytest.mark.parametrize(
    "header",
    [
        "nature: {excludedClasses: [extra]}",
        "output:\n  xaringan::moon_reader:\n    nature: {excludedClasses: extra}",
    ],
)
def test_remarks_excluded_classes(course, header):
    text = f"---\n{header}\n---\nshown\n--\nclass: extra\nSECRET\n---\nclass: center, extra\nSECRET"
    assert words(course.slide(text, "--strict", "--instructor")) == "shown"


def test_other_properties_in_comments_apply(course):
    slide = course.slide(
        "<!-- class: center middle -->\n# Title\n<!-- name: top -->\n.red[a]\n<!-- class: inverse -->"
    )
    assert slide["class"][1:] == ["center", "middle"] and slide.parent["id"] == "top"


@pytest.mark.parametrize(
    ("form", "line"),
    [
        ("Is it [0, 1)? .solution[No, (0, 1]: SECRET]", 2),
        ("Is it [0, 1)? .solution[No] SECRET]", 2),
        (".solution[(0, 1] or [0, 1): SECRET]", 2),
        (".solution[in ]0, 1[ it is SECRET]", 2),
        ("$$E = .solution[SECRET]$$", 2),
        ("$$\nE = x.answer[SECRET]\n$$", 3),
        ('<div class="solution">\n---\nSECRET</div>', 2),
        ('<div class="solution">a</div> SECRET</div>', 2),
        ("::: notes\n---\nSECRET\n:::", 2),
        ("::: notes SECRET :::", 2),
        (".solution(SECRET)", 2),
        ("solution[SECRET]", 2),
        (".small.solution [SECRET]", 2),
        ("so ??? SECRET", 2),
        ("<!-- _class: solution -->\nSECRET", 2),
        ("[SECRET [0, 1) a]{.solution}", 2),
        ('## SECRET {visibility="hidden"}', 2),
        ("<solution>SECRET</solution>", 2),
        (".solution-box[SECRET]", 2),
        (".anwser[SECRET]", 2),
        ("class: [answer]\nSECRET", 2),
        ("---\nclass:\n  - solution\nSECRET", 4),
        ("---\nhidden: true\nSECRET", 3),
        ("--\nSECRET\n<!-- exclude: true -->", 4),
        ("<!-- a <!-- b --> SECRET -->", 2),
        ("<!- SECRET ->", 2),
        ("{#SECRET is 3}", 2),
        ("$\\frac{1}{2}% SECRET$", 2),
        ("```{r, class.output='solution'}\n'SECRET'\n```", 2),
        ("```solution\nSECRET\n```", 2),
    ],
)
def test_slips_stop_the_build(course, form, line):
    assert course.errors(f"shown\n{form}")[0].startswith(f"content/a.md:{line}: ") and not leaks(
        course.path / "build/site"
    )


def test_what_only_resembles_a_private_mark_is_shown(course):
    course.write("own.css", ".note { color: teal }")
    text = r"""---
css: own.css
---
.note[Boxed] The solution: see the answer [here](https://example.org/a.answer). Why??? `.solution[x]`
Solution: yes
\??? [a] .solution[gone] [b] (0, 1\] $[0, 1)$ $\color{#ff0000}{x}$
::: {.callout-note}
kept
:::"""
    assert words(course.slide(text, "--strict")) == (
        "Boxed The solution: see the answer here. Why??? .solution[x] Solution: yes ??? [a] [b] (0, 1] [0,1) xNotekept"
    )


NAMES = st.sampled_from(["solution", "answer", "note", "soln", "speaker-note", "content-hidden"])
WORDS = st.builds(
    lambda name, plural, case: case(name + plural * (name != "content-hidden")),
    NAMES,
    st.sampled_from(["", "s"]),
    st.sampled_from([str, str.upper, str.title]),
)
FORMS = st.sampled_from(
    [
        *(
            ".W[X]",
            ".W[\nX\n]",
            ".small.W[X]",
            ".W [X]",
            ".W(X)",
            ".W{X}",
            ".W[X",
            ".W[[X]",
            ".W[a] X]",
            "$$.W[X]$$",
        ),
        *(
            '<div class="W">X</div>',
            "<div class=W>\n\nX\n\n</div>",
            '<aside class="a W">X</aside>',
            '<div class="W">X',
            '<div class="W">\n---\nX</div>',
        ),
        *(
            "::: W\nX\n:::",
            ":::{.W}\nX\n:::",
            "::: {.W\nX\n:::",
            "::: [W]\nX\n:::",
            ":: W\nX\n::",
            "::: W\nX",
            "::: {W}\nX\n:::",
            "::: {#W}\nX\n:::",
            '::: {.box class="W"}\nX\n:::',
            "::: W\n::: box\na\n:::\nX\n:::",
            "::: W\n\n## a\n\nX\n:::",
            "[X]{.W}",
            "[X] {.W}",
            "(X){.W}",
            "[X]{W}",
            "[X]{.W",
            "\n---\n## a {.W}\nX",
            "\n\n## a {.W}\n\nX",
            "\n\n### a {.W}\nX",
            "\n\n## a {W}\nX",
            "![X](https://example.org/a.png){.W}",
            "[X](https://example.org){.W}",
            "`X`{.W}",
            "$X${.W}",
        ),
        *(
            "\n---\nclass: W\nX",
            "\n---\nclass: [W]\nX",
            "\n---\nClass: {.W}\nX",
            "\n--\nclass: center, W\nX",
            "\n---\n<!-- class: W -->\nX",
        ),
        *(
            "???\nX",
            "??? X",
            "????\nX",
            "<!-- X -->",
            "{#X#}",
            "{# X #}",
            "\n---\nexclude: true\nX",
            "\n---\nExclude: True\nX",
            "\n---\n<!-- exclude: true -->\nX",
        ),
    ]
)
INSIDE = st.sampled_from(
    ["SECRET", "(0, 1] SECRET", "[0, 1) SECRET", "(0, 1] and [0, 1) SECRET", "**SECRET** $x$", "a\n\nSECRET"]
)
AROUND = st.sampled_from(
    [
        "{}",
        "Is it [0, 1)?\n{}\nthen (0, 1]",
        ".pull-left[\n{}\n]",
        "- item\n{}",
        "<div>\n{}\n</div>",
        "{{% vary n in [1, 2] %}}\n{}\n{{% endvary %}}",
    ]
)
HEADERS = st.sampled_from(
    [
        "",
        "---\nformat: revealjs\n---\n",
        "---\nkind: sheet\n---\n## a {.exercise}\n",
        "---\nkind: sheet\nformat: revealjs\n---\n## a {.exercise}\n",
    ]
)


@settings(max_examples=max(settings().max_examples, 800))
@given(WORDS, FORMS, INSIDE, AROUND, st.sampled_from(["", " ", "    ", "\t"]), HEADERS)
def test_a_marked_word_is_in_no_public_file(tmp_path_factory, word, form, inside, around, indent, header):
    course = CourseFolder(tmp_path_factory.getbasetemp() / "private")
    shutil.rmtree(course.site, ignore_errors=True)
    lines = form.replace("W", word).replace("X", inside).split("\n")
    course.write(
        "a.md",
        f"{header}shown\n"
        + around.format("\n".join(line if line == "---" else indent + line for line in lines)),
    )
    result = CliRunner().invoke(commands, ["build", str(course.path)], catch_exceptions=False)
    assert BUG not in result.output and course.page().exists() == (result.exit_code == 0)
    assert not leaks(course.site)


@pytest.mark.parametrize(
    "text",
    [
        "<!-- exam -->\n---\ndraft: true\n---\nSECRET",
        "title: Exam\ndraft: true\n---\nSECRET",
        "<!-- draft: true -->\nSECRET",
        "---\npublished: false\n---\nSECRET",
        "---\nprivate: true\noutput: xaringan::moon_reader\n---\nSECRET",
        "---\nexclude: true\n---\nSECRET",
        "---\nhidden: yes\n---\nSECRET",
        "---\noutput:\n  xaringan::moon_reader:\n    draft: true\n---\nSECRET",
    ],
)
def test_a_draft_that_is_marked_another_way_is_an_error_and_leaves_the_site(course, text):
    course.slides("SECRET")
    assert "draft" in course.error(text).partition("error:")[2] and not leaks(course.site)


@pytest.mark.parametrize(
    "call",
    [
        'plot(Beta(2, 8), labels=["?"], title="", anonymous=true)',
        "plot(calls, anonymous=true, steps=true)",
        "plot([calls.prior, calls.likelihood], anonymous=true, at=3)",
        "plot([calls, calls], anonymous=true)",
        "plot(calls.likelihood, anonymous=true)",
        "plot_sequence(calls, anonymous=true)",
        "tuning_grid(alpha=[2, 8], beta=8, anonymous=true)",
    ],
)
def test_an_anonymous_figure_names_nothing(course, call):
    assert "mostly from" in course.slide(CALLS + "{{ " + call + " }}").svg["aria-label"]
    pages = [
        data.decode() for name, data in contents(course.site).items() if name.endswith((".html", ".svg"))
    ]
    giveaways = (
        "Beta",
        "Gamma",
        "prior",
        "likelihood",
        "posterior",
        "calls",
        "mean",
        "n = ",
        "#e69f00",
        "#0568b0",
        "#7a1446",
    )
    assert not [word for word in giveaways for page in pages if word in page]


def in_vary(body):
    return f"{{% vary n in [1, 2] %}}\nround {{{{ n }}}}\n{body}\n{{% endvary %}}"


@pytest.mark.parametrize(
    "form",
    [
        in_vary(".solution[SECRET {{ n }}]"),
        in_vary("{% if n == 2 %}.solution[\n{{ plot(Beta(n, 2), title='SECRET') }}\n]{% endif %}"),
        in_vary(".notes[SECRET {{ n }}]"),
        in_vary("::: solution\nSECRET\n:::"),
        in_vary('<svg><text class="answer">SECRET</text></svg>'),
        in_vary("") + "\n???\nSECRET",
        ".solution[\n" + in_vary("SECRET") + "\n]",
        "--\nclass: solution\n" + in_vary("a\n--\nSECRET") + "\nSECRET",
        '<div class="solution">\n{% vary word in ["SECRET"] %}a{% endvary %}\n</div>',
        '{% vary word in ["SECRET", "b"] %}\n.solution[{{ word }}]\n{% endvary %}',
    ],
)
def test_private_parts_in_and_around_a_vary(course, form):
    assert "shown" in words(course.slide(f"shown\n{form}", "--strict")) and not leaks(course.site)
    course.run("export", "--to", "html")
    assert not leaks(course.path / "build/export")
    assert "SECRET" in words(course.slide(f"shown\n{form}", "--instructor").parent)


@pytest.mark.parametrize(
    "form",
    [
        in_vary(".solution[SECRET"),
        in_vary("{% if n == 1 %}.solution[a{% else %}SECRET]{% endif %}"),
        in_vary(".solution[a") + "\nSECRET]",
        in_vary(".solution[(0, 1] SECRET]"),
        in_vary('<div class="solution">a') + "\nSECRET</div>",
        in_vary("???\nnote") + "\nSECRET",
        in_vary("--\nclass: solution\na") + "\nSECRET",
        ".solution[\n" + in_vary("a]") + "\nSECRET",
        ".solution[\n" + in_vary("a\n---\nSECRET") + "\n]",
    ],
)
def test_a_private_part_that_runs_over_the_edge_of_a_round_stops_the_build(course, form):
    assert course.errors(f"shown\n{form}") and not leaks(course.site)


def test_a_hidden_figure_has_no_say_in_the_public_axes(course):
    def public_files(mean):
        hidden = f"{{% if n == 1 %}}.solution[{{{{ plot(Normal({mean}, 0.1)) }}}}]{{% endif %}}"
        assert len(course.slide(in_vary(hidden + "\n{{ plot(Normal(n, 1)) }}")).select(".plot")) == 2
        return contents(course.site)

    assert public_files(0) == public_files(500)
