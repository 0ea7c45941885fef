import pytest
from helpers import CALLS, words


def vary(head, body="x"):
    return f"{{% vary {head} %}}\n{body}\n{{% endvary %}}\n"


@pytest.mark.parametrize(
    ("head", "captions"),
    [
        ("n in range(1, 3)", ["n = 1", "n = 2"]),
        ("alpha in [1 / 3, 0.99995]", ["α = 0.333", "α = 0.99995"]),
        ("mu_0, prior_sd in [(1, 2)]", ["μ₀ = 1, prior sd = 2"]),
        ('n in 4, 40 label "# of days"', ["# of days = 4", "# of days = 40"]),
        ('a, b in [(1, [2, 3])] label "first", "second"', ["first = 1, second = (2, 3)"]),
        ('a, b in [(1, 2)] label "both"', ["both = 1, 2"]),
        ('t in ["<b>*a*</b>"] label ""', ["<b>*a*</b>"]),
        ('n in [1] label "$k$"', ["k = 1"]),
        ("d in [Beta(2, 3), calls.posterior]", ["d = Beta(2, 3)", "d = Gamma(23, 8)"]),
        ("s in [calls]", ["s = calls"]),
        ('name, s in scenarios.items() label "prior"', ["prior = calls"]),
        ("s in scenarios", ["s = calls"]),
        ("y in [[6, 2], range(99)]", ["y = 6, 2", "y = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, …"]),
        ("f in [plot(calls), none]", ["round 1", "round 2"]),
    ],
)
def test_the_slider_says_what_varies(course, head, captions):
    labels = course.slide(CALLS + vary(head), "--strict").select(".vary-bar > .vary-stack > *")
    assert list(map(words, labels)) == captions


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (vary("n in []"), 2, "from 1 to 60 values, not 0"),
        (vary("n in range(61)"), 2, "from 1 to 60 values, not 61"),
        (vary("n in 5"), 2, "needs a list"),
        (vary("n in 'abc'"), 2, "needs a list"),
        (vary("n in nothing"), 2, "unknown name 'nothing'"),
        (vary("n = [1]"), 2, "write it as"),
        (vary("n in [1] lable 'x'"), 2, "only a label"),
        (vary("n in [1] label 'x', 'y'"), 2, "1 name and 2 labels"),
        (vary("a, b in [(1, 2), 3]"), 2, "each round needs 2 values"),
        ("{% vary n in [1] %}\nx", 2, "endvary"),
        (vary("n in [1, 0]", "a\n{{ 1 / n }}"), 4, "division by zero"),
        (vary("n in [1, 2]", "a\n---\nb"), 2, "cannot hold ---"),
        (vary("n in [1, 2]", "a\n???\nb"), 4, "put ??? after"),
        (vary("n in [1, 2]", "a\n" + vary("m in [1, 2]")), 4, "cannot hold another"),
        (vary("n in [1, 2]", ".red[a"), 3, "no closing ] in its round"),
        (vary("n in [1, 2]", "$$a"), 2, "runs over"),
        (vary("n in [1, 2]", "{{content}}"), 2, "cannot hold a layout's"),
        (vary("n in [1, 2]", ".panelset[.panel[a] .panel[b]]"), 2, "cannot hold a panel set"),
        ("<div>\n" + vary("n in [1, 2]", "a</div>"), 3, "closes inside it"),
        ("???\n" + vary("n in [1, 2]"), 3, "notes cannot hold a vary"),
        ("$$\n" + vary("n in [1, 2]") + "$$", 3, "runs over"),
        ("```{r, eval=FALSE}\n" + vary("n in [1, 2]") + "```", 3, "inside a block of code"),
        ("{% filter upper %}\n" + vary("n in [1, 2]") + "{% endfilter %}", 2, "or a vary"),
    ],
)
def test_a_fault_is_an_error_at_its_line(course, text, line, message):
    error = course.error(f"## Title\n{text}")
    assert error.startswith(f"content/a.md:{line}: ") and message in error
    assert message in words(course.slides(f"## Title\n{text}", "--draft")[0])


def test_a_macro_or_a_loop_may_write_one(course):
    macro = "{% macro live(k) %}\n" + vary("n in [1, 2]", "{{ k * n }}") + "{% endmacro %}\n"
    slides = course.slides(macro + "{% for k in [3, 5] %}\n{{ live(k) }}\n---\n{% endfor %}", "--strict")
    assert [list(map(words, slide.select("p [data-round]"))) for slide in slides] == [["3", "6"], ["5", "10"]]


def test_what_is_the_same_in_every_round_is_there_once(course):
    slide = course.slide(vary("n in [1, 2]", "## Title\n- same\n- {{ n }}\n.notes[again]"), "--instructor")
    assert list(map(words, slide.select("h2, li"))) == ["Title", "same", "1 2"]
    assert words(slide.parent.aside) == "again" and slide.h2.find_next_sibling().name == "form"


def test_a_lecture_without_one_loads_nothing_of_it(course):
    course.slide("{% for n in [1, 2] %}{{ n }}{% endfor %}")
    assert not list(course.site.glob("assets/vary*"))
    assert "vary" not in course.page().read_text(encoding="utf-8")
