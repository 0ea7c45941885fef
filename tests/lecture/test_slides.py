import pytest
from helpers import CALLS, CourseFolder, words
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\n---\nb", ["a", "b"]),
        ("a\n\n--- \n\nb", ["a", "b"]),
        ("a\r\n---\r\nb", ["a", "b"]),
        ("```\n---\n???\n```\nb", ["--- ??? b"]),
        ("a\n<!--\n---\n-->\nb", ["a b"]),
        ("`<!--` a\n---\nb `-->`", ["<!-- a", "b -->"]),
        ("Note: read chapter 5", ["Note: read chapter 5"]),
        ("Prior: Beta(1, 1)\nclass: center", ["Prior: Beta(1, 1) class: center"]),
        ("Name: Ada\n---\ncount: 12 calls", ["Name: Ada", "count: 12 calls"]),
        ("a .solution [42]", ["a"]),
        ("use df.loc[1] here", ["use df.loc[1] here"]),
        ("a\n---\nexclude: true\nb\n---\nc", ["a", "c"]),
        ("a\n--\nexclude: true\nb\n--\nc", ["a c"]),
        ("layout: true\n# T\n---\na\n---\nlayout: false\nb", ["T a", "b"]),
        ("layout: true\nup {{content}} down\n---\nmiddle", ["up middle down"]),
        ("name: base\nA\n---\nB\n---\ntemplate: base\nC", ["A", "B", "A C"]),
        ("---\nclass: center\nfirst\n---\nsecond", ["first", "second"]),
        ("---\ntitle: T\nauthor: [A, B]\n---\nbody", ["T A, B", "body"]),
        ("---\ntitle: T\nseal: false\n---\nbody", ["body"]),
    ],
)
def test_slides(course, text, expected):
    assert [words(slide) for slide in course.slides(text)] == expected


def test_layouts_add_classes_and_give_defaults(course):
    text = "layout: true\nclass: center\nbackground-color: red\n---\nclass: small, inverse\na\n---\nbackground-color: #00f\nb"
    first, second = course.slides(text)
    assert first["class"][1:] == ["center", "small", "inverse"]
    assert (first["style"], second["style"]) == ("background-color:red", "background-color:#00f")


def test_steps_and_uncounted_slides_keep_the_number(course):
    course.slides("a\n--\nb\n---\ncount: false\nc\n---\nd")
    assert [words(number) for number in course.soup().select(".remark-slide-number")] == [
        "1 / 2",
        "1 / 2",
        "2 / 2",
    ]


def test_classes_make_spans_or_divs_and_nest(course):
    slide = course.slide(
        "x .a.b[one .c[two $[0, 1)$ `]`] [link](#n)] y\n\n.d[\nlines\n]\n.e[# Head]\n\nH.small[0]"
    )
    assert words(slide.select_one("p > span.a.b > span.c")) == "two [0,1) ]"
    assert slide.select_one("span.a > a") and slide.select_one("div.d > p") and slide.select_one("div.e > h1")
    assert words(slide.select_one("span.small")) == "0"


def test_notes_run_to_the_next_step(course):
    slide = course.slide("a\n???\nfirst note\n--\nb\n???\nsecond ] note", "--instructor")
    assert words(slide) == "a b"
    assert words(slide.parent.select_one("aside.notes")) == "first note second ] note"


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("a\n\n.pull-left[\nb\n---\nc", 3, ".pull-left[ has no closing ]"),
        ("a\n```r\nb\n???\nsecret", 2, "no closing ```"),
        ("a\n<!-- secret", 2, "no closing -->"),
        ("a\n$$x\n---\nb", 2, "no closing $$"),
        ("a\nthe rate $\\lambda is", 2, "no closing $"),
        ("name: intro\n---\ntemplate: intor", 3, "did you mean 'intro'"),
        ("a\n---\nclass: soluton\n42", 3, "did you mean 'solution'"),
        ("a\n.solution[in (0, 1] it is\n42]", 2, "closes nothing"),
        ("# Answer\nclass: solution\n42", 2, "only on the first lines"),
        ("exclude: ture\nsecret", 1, "true or false"),
    ],
)
def test_faults_have_their_line(course, text, line, message):
    error = course.errors(text)[0]
    assert error.startswith(f"content/a.md:{line}: error: ") and message in error


PIECES = [
    *(
        "\n",
        "\n\n",
        "\n---\n",
        "\n--\n",
        "\n???\n",
        "```",
        "\n```{r}\n",
        "\n```\n",
        "`",
        "`r ",
        "$",
        "$$",
        "\\(",
        "\\)",
        "\\[",
        "\\]",
        "\\",
    ),
    *(
        ".a[",
        ".solution[",
        ".panelset[",
        ".panel[",
        "[",
        "]",
        "(",
        ")",
        "![",
        "](",
        "<!--",
        "-->",
        "<div>",
        "</div>",
        "<b>",
        "<style>",
        "</style>",
        "<img src='",
        "'>",
    ),
    *(
        "\n- ",
        "\n    1. ",
        "\n> ",
        "\n# ",
        "|",
        "\n|-|-|\n",
        "*",
        "_",
        " ",
        "x",
        "1",
        "é",
        "&",
        "{",
        "}",
        "\\begin{aligned}",
        "\\end{aligned}",
        "\\def\\a{",
    ),
    *(
        "{{ ",
        " }}",
        "{% ",
        " %}",
        "{{ calls.prior }}",
        "{{ summary(calls) }}",
        "{{content}}",
        "layout: true\n",
        "class: ",
        "template: a\n",
        "name: a\n",
        "background-image: ",
    ),
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_a_deck_with_no_internal_marks(tmp_path_factory, text):
    course = CourseFolder(tmp_path_factory.getbasetemp() / "fuzzed")
    assert course.slides(CALLS + text, "--draft")
    assert not [
        mark
        for mark in course.page(edition="draft").read_text(encoding="utf-8")
        if "\ufdd0" <= mark <= "\ufdef" or mark in "\x02\x03"
    ]
