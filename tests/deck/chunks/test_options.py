from datetime import date

import pytest
from helpers import CALLS, words

QUARTO = "---\nformat: revealjs\nexecute: {echo: true}\n---\n"


def chunk(options, code="1 + 1", engine="r"):
    return f"```{{{engine}}}\n" + "".join(f"#| {line}\n" for line in options.split("\n")) + f"{code}\n```\n"


def blocks(slide):
    return [words(block) for block in slide.select("pre")]


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ("echo: false", ["[1] 2"]),
        ("echo: !expr 1 > 2", ["[1] 2"]),
        ("echo=FALSE, comment='>'", ["> [1] 2"]),
        ("output: false", ["1 + 1"]),
        ("eval: no", ["1 + 1"]),
        ("include: false", []),
        ("echo: fenced\nlabel: sum", ["```{r} #| label: sum 1 + 1 ```", "[1] 2"]),
    ],
)
def test_options_say_what_shows(course, options, shown):
    assert blocks(course.slide(QUARTO + "## A\n\n" + chunk(options), name="a.qmd")) == shown


def test_the_header_gives_defaults(course):
    text = "---\nexecute: {echo: false}\n---\n```{r}\n1\n```\n```{r}\n#|echo: true\n2\n```"
    assert blocks(course.slide(text)) == ["## [1] 1", "2", "## [1] 2"]


def test_a_labelled_figure_has_its_id_and_caption(course):
    options = 'label: fig-rate\nfig-cap: >\n  A "mean" of\n  {{ calls.posterior.mean }}'
    figure = course.slide(CALLS + chunk(options, "plot_gamma(2, 1)")).select_one("figure#fig-rate")
    assert figure.svg and [words(caption) for caption in figure.select("figcaption")] == [
        'Figure 1: A "mean" of 2.88'
    ]


@pytest.mark.parametrize(
    ("options", "line", "message"),
    [
        ("echo: true\nfig-cap: a: b", 3, "bad YAML"),
        ("echo:false", 2, "space after each colon"),
        ("output-location: colum", 1, "did you mean 'column'"),
        ("layout-ncol: 0", 1, "between 0 and 100"),
        ("classes:\n  - solution", 1, "hides nothing"),
    ],
)
def test_a_bad_option_is_an_error_at_its_line(course, options, line, message):
    error = course.error(chunk(options))
    assert error.startswith(f"content/a.md:{line}:") and message in error


def test_results_can_wait_for_a_click_beside_folded_code(course):
    slide = course.slide(chunk("output-location: column-fragment\ncode-fold: show\ncode-summary: How"))
    assert words(slide.select_one("details[open]")) == "How 1 + 1"
    assert [words(step) for step in slide.select(".fragment")] == ["## [1] 2"]


def test_results_can_have_a_slide_of_their_own_which_is_as_private(course):
    moved = chunk("output-location: slide", "6 * 7")
    text = f"{QUARTO}## A $x$\n\n{moved}\nafter\n\n## B\n\nb\n\n::: solution\n{moved}:::\n\n::: notes\n{moved}:::\n"
    public = course.slides(text, name="a.qmd")
    assert [blocks(slide) for slide in public] == [["6 * 7"], ["[1] 42"], []]
    assert "after" in words(public[0]) and public[1].h2.select(".katex")
    assert len(course.slides(text, "--instructor", name="a.qmd")) == 4


def test_each_highlight_takes_a_click(course):
    slide = course.slide('```{.r code-line-numbers="1|2-3|3"}\na\nb\nc\n```\n\n--\n\nend')
    lit = [
        [
            mark.get("data-fragment-index")
            for mark in (line, *line.select(".fragment"))
            if "highlighted" in str(mark["class"])
        ]
        for line in slide.select(".remark-code-line")
    ]
    assert lit == [[None], ["0"], ["0", "1"]] and slide.select("p.fragment")[0]["data-fragment-index"] == "2"


def test_doubled_braces_show_a_chunk(course):
    assert blocks(course.slide(QUARTO + "## A\n\n```{{r}}\nrev(x)\n```", name="a.qmd")) == [
        "```{r} rev(x) ```"
    ]


def test_engines_that_never_run_get_one_warning(course):
    course.write(
        "a.qmd", QUARTO + "## A\n\n" + "".join(f"```{{{name}}}\nx\n```\n" for name in ("ojs", "dot", "ojs"))
    )
    said = course.build().stderr
    assert said.count("warning") == 1 and "ojs and dot" in said


def test_a_draft_shows_the_code_that_it_could_not_run(course):
    slide = course.slide(chunk("echo: false", "set.seed(1)"), "--draft")
    assert blocks(slide) == ["set.seed(1)"] and len(words(slide.select_one(".slide-error"))) < 90


def test_the_date_is_never_stale_and_extras_do_nothing(course):
    before = date.today()
    slide = course.slide(chunk("echo: false", "xaringanExtra::use_panelset()") + "`r Sys.Date()`", "--strict")
    assert words(slide) in (str(before), str(date.today())) and "1 deck built" in course.build().output


def test_a_lecture_with_no_chunk_loads_nothing_that_runs_one(course):
    def loaded(text):
        course.write("a.md", text)
        return course.spawn("build", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    assert "chunks.knit" in loaded("`r 1`") and "chunks.knit" not in loaded("`r`\n\n```r\n1\n```\n{{ 1 }}")
