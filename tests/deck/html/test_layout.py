"""Where the theme puts columns, headings and the ends of lines, in a browser."""

import pytest
from helpers import BOXES

WORDS = {"line": "[text]", "block": "[\ntext\n\nmore\n]"}
IS_ONE_LINE = """() => {
  const paragraph = document.querySelector("p"), range = document.createRange();
  range.selectNodeContents(document.querySelector(".katex-html") ?? document.querySelector("em"));
  return Array.from({ length: 60 }, (_, step) => {
    paragraph.style.width = `${120 + 3 * step}px`;
    return range.getBoundingClientRect().height < 60;
  });
}"""


@pytest.mark.parametrize("gap", ["\n", "\n\n--\n\n"])
@pytest.mark.parametrize("left", WORDS)
@pytest.mark.parametrize("right", WORDS)
def test_a_right_column_may_come_first(course, view, right, left, gap):
    pair = f".pull-right-narrow{WORDS[right]}{gap}.pull-left-wide{WORDS[left]}\n\n"
    page = view(course.deck(f"{pair}{pair}### After"))
    (a, c), (b, d), (after,) = (
        page.evaluate(BOXES, name) for name in (".pull-right-narrow", ".pull-left-wide", "h3")
    )
    assert a["top"] == b["top"] and max(a["bottom"], b["bottom"]) <= c["top"] == d["top"]
    assert max(c["bottom"], d["bottom"]) <= after["top"]


@pytest.mark.parametrize("value", [r"$\lambda > 3$", r"$\lambda > 3$.", "*{{ Normal(0, 2).interval() }}*"])
def test_what_is_short_stays_on_one_line(course, view, value):
    assert all(view(course.deck(f"Here it is {value}")).evaluate(IS_ONE_LINE))


@pytest.mark.parametrize("level", ["#", "##", "###"])
def test_math_does_not_lower_a_heading(course, view, level):
    page = view(course.deck(f"{level} *A*\n\n{level} *A* $\\lambda_i^2$"))
    headings, letters = (page.evaluate(BOXES, name) for name in ("h1, h2, h3", "em"))
    plain, with_math = (inner["top"] - outer["top"] for outer, inner in zip(headings, letters, strict=True))
    assert with_math == pytest.approx(plain, abs=0.1)


def test_check_blames_a_slides_first_line_with_content(course, chromium):
    full = "# Full\n\n" + "line\n\n" * 60
    course.write("a.md", f"{{# why #}}\n\n{full}---\n<!-- why -->\n\n{full}")
    said = course.run("check", status=1).stderr
    assert "a.md:3: " in said and "a.md:128: " in said
