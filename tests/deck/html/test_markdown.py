import re

import pytest
from bs4 import BeautifulSoup
from helpers import CALLS, picture, words
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from slidegen.deck.html.prose import to_html


def shape(html):
    """The structure, without the paragraphs that tell a loose list from a tight one."""
    return re.sub(r"</?p>|\s+|<(?=\w)(\w+)[^>]*>", lambda tag: f"<{tag[1]}>" if tag[1] else "", str(html))


@pytest.mark.parametrize(
    "text",
    [
        "- Priors\n  - flat\n  - informative\n- Data",
        "1. one\n   - a\n   - b\n2. two",
        "text\n- a\n- b",
        "- a\n\n  more of a\n- b\n\nafter",
        "- a\n1. b",
        "1) a\n2) b",
        " - a\n\n - b",
        "> quote\n> - a\n>   - b",
        "- a\n  > quoted\n- b",
        "text\n| a | b |\n|---|--:|\n| 1 | 2 |",
        "- a\n\n  | a | b |\n  |---|---|\n  | 1 | 2 |",
        "- a\n# Heading\ntext",
        "text\n\n    code\n\n***\n~~gone~~ **b** _i_ a_b_c",
    ],
)
def test_agrees_with_commonmark(course, text):
    expected = MarkdownIt().enable(["table", "strikethrough"]).render(text).replace("s>", "del>")
    assert shape(course.slide(text).decode_contents()) == shape(BeautifulSoup(expected, "html.parser"))


@given(
    st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=1, max_size=10), st.sampled_from([2, 3, 4])
)
def test_lists_nest_as_in_commonmark(items, width):
    lines, depth = [], -1
    for number, (wanted, spaced) in enumerate(items):
        depth = min(wanted, depth + 1)
        lines.append(" " * width * depth + f"- item{number}" + "\n" * spaced)
    text = "\n".join(lines)
    assert shape(to_html(text, lambda line: False, lambda line: False, indented_code=True)) == shape(
        MarkdownIt().render(text)
    )


def test_what_remark_allows_beyond_commonmark(course):
    course.write("a b.svg", picture())
    slide = course.slide(
        "#Heading\n![x](a b.svg) ![:scale 50%, half](a%20b.svg)\n\n<center>\n    **bold**\n</center>\n\na | b\n-|-|-\n1|2|3\n\n[ref]\n\n[ref]: https://example.org/"
    )
    assert slide.h1.string == "Heading" and slide.select_one("center strong") and len(slide.select("td")) == 3
    assert [(image["alt"], image.get("style")) for image in slide.select("img")] == [
        ("x", None),
        ("half", "width:50%"),
    ]
    assert slide.a["href"] == "https://example.org/"


def test_bare_addresses_become_links_once(course):
    slide = course.slide(
        "See https://example.org/a_b_c. [https://example.org/x](https://example.org/y) <https://example.org/z>"
    )
    assert [link["href"][20:] for link in slide.select("a")] == ["a_b_c", "y", "z"]


def test_an_unclosed_tag_stays_on_its_slide(course):
    first, second = course.slides("<div><table><tr><td>a\n---\n</div></section>b < c <k")
    assert (words(first), words(second)) == ("a", "b < c <k")
    assert len(course.soup().select(".slides > section")) == 2


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"$\bar{y}_{a} + \bar{y}_{b}$ and $p^* q^*$", 2),
        (r"\(a\) \[b\] $$ c $$ `\(d\)` `$$e$$` $ f + g $", 6),
        ("$$\na\n\n+ b\n$$", 1),
        ("\\begin{align}a &= b \\label{x}\\\\ c &= d\\end{align}", 1),
        (r"\begin{eqnarray}a & = & \mbox{b_c}\end{eqnarray}", 1),
        (r"$\color{#f00}{a} \frac{{a}}{b} \underbrace{a}_\color{red}{b} \require{color}$", 1),
        ("It costs $5 or $10, and $20.", 0),
        ("From $5-$10; US$ 3 and US$ 4", 0),
        ("Pay $5 when $x > 1$", 1),
        (r"\$a\$ and `$b` and df$x or df$y", 0),
    ],
)
def test_what_counts_as_math(course, text, formulas):
    slide = course.slide(text)
    assert len(slide.select(".katex")) == len(slide.select("math")) == formulas
    assert not slide.select("em, .eqn-num") and ("$" in words(slide)) == bool(re.search(r"\$5|\\\$", text))


def test_a_bar_in_math_does_not_split_a_cell(course):
    assert [words(cell) for cell in course.slide("| a |\n|---|\n| $P(A|B)$ |").select("td")] == ["P(A∣B)"]


def test_a_percent_sign_after_a_number_is_not_a_comment(course):
    assert words(course.slide("$$95% x % secret\n$$")) == "95%x"


def test_macros_hold_for_the_rest_of_the_deck(course):
    text = "---\nmacros: {R: '\\mathbb{R}'}\n---\nexclude: true\n$$\\newcommand{\\v}[1]{#1^2}$$\n---\n\\DeclareMathOperator{\\E}{Ex}\n$\\v{a}\\R\\E$\n---\n$\\newcommand{\\v}{b}\\v$"
    assert [words(slide).strip("\u2061") for slide in course.slides(text)] == ["a2REx", "b"]


def test_math_escaped_for_plain_remark(course):
    assert course.slide(r"$\sum\_{i} x\_i \\{ a \\}$").select("msub")


def test_bad_tex_points_at_its_row(course):
    error = course.error(CALLS + "$$\na \\\\\n\\lamda\n$$")
    assert error.startswith("content/a.md:10: error: bad TeX") and "\\lamda" in error


def clicks(slide):
    steps = {}
    for step in slide.select(".fragment"):
        steps.setdefault(int(step["data-fragment-index"]), []).append(step.name)
    return [steps[index] for index in sorted(steps)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\n\n--\n\nb\n\nc\n--\n## d", [["p", "p"], ["h2"]]),
        ("a\n--\n and b", [["span"]]),
        ("- a\n--\n- b\n\n--\n\n  - c", [["li"], ["ul"]]),
        (".pull-left[\n- a\n\n--\n\n- b\n]\n.pull-right[c]", [["li", "p"]]),
        ("| a |\n|---|\n| 1 |\n--\n| 2 |", [["tr"]]),
        ("a\n--\n--\n\n.solution[b]\n\n--\n\nc\n\n--", [["p"]]),
        ("$$\\begin{aligned}\na &= 2 + 7 \\\\\n--\n&= 9\n\\end{aligned}$$\n--\nafter", [["span"], ["p"]]),
        ("a\n--\n***\nb", [["hr", "p"]]),
    ],
)
def test_steps(course, text, expected):
    slide = course.slide(text)
    assert clicks(slide) == expected
    assert len(slide.select(":not(li) > ul")) <= 1


def test_highlighted_lines(course):
    slide = course.slide(CALLS + "```r\nx <- 1 #<<\n* y <- 2\n{{plot(x)}}\nz <- '<b>'\n```")
    assert [words(line) for line in slide.select(".remark-code-line-highlighted")] == [
        "x <- 1",
        "y <- 2",
        "plot(x)",
    ]
    assert slide.select_one(".s") and not slide.select("b")


def test_a_fence_inside_a_list(course):
    assert (
        course.slide("1. a\n   ```python\n   if x:\n       y\n   ```\n2. b").select_one("li pre").get_text()
        == "if x:\n    y\n"
    )


def test_knitted_markdown(course):
    course.write("a_files/plot-1.svg", picture())
    slide = course.slide(
        '```r\n1 + 1\n```\n\n```\n## [1] 2\n```\n<img src="a_files/plot-1.svg" alt="p" width="60%" />\n`\\(\\pi\\)`'
    )
    assert slide.select_one("pre.output") and slide.select_one(".katex")
    assert (course.page().parent / slide.img["src"]).is_file()
