import pytest
from helpers import words


@pytest.mark.parametrize(
    ("expression", "text", "tex"),
    [
        ("0.1538 | percent", "15.4%", r"15.4\%"),
        ("0.1538 | percent(2)", "15%", r"15\%"),
        ("0.99996 | percent(1)", "99.996%", r"99.996\%"),
        ("1.5e-14 | percent", "1.5 × 10⁻¹²%", r"1.5 \times 10^{-12}\%"),
        ("Normal(0, 1).cdf(9) | percent", "(100 − 1.13 × 10⁻¹⁷)%", r"(100 - 1.13 \times 10^{-17})\%"),
        ("[0, 1] | percent", "0%, 100%", r"0\%, 100\%"),
        ("Beta(1, 1).interval() | percent", "(2.5%, 97.5%)", r"(2.5\%, 97.5\%)"),
    ],
)
def test_in_a_table_and_in_math(course, expression, text, tex):
    slide = course.slide(f"| a |\n|---|\n| {{{{ {expression} }}}} |\n\n$p = {{{{ {expression} }}}}$")
    assert words(slide.td) == text
    typed = course.slide(f"$p = {{{tex}}}$", name="b.md")
    assert slide.select_one(".katex-html") == typed.select_one(".katex-html")


@pytest.mark.parametrize(
    ("expression", "message"), [("'a' | percent", "takes a number"), ("1 | percent(0)", "1 to 15")]
)
def test_errors(course, expression, message):
    assert message in course.error(f"{{{{ {expression} }}}}")
