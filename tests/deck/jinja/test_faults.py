import pytest
from helpers import CALLS


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{{ calls.posterior | num(3) }}", "not a distribution; ask it for a number, as with .mean"),
        ("{{ calls.prior | round }}", "needs a number, not a distribution"),
        ("{{ -calls }}", "needs a number, not a scenario"),
        ("{{ calls.prior.interval * 2 }}", "between a function and a number; add its brackets"),
        ("{{ calls.prior.mean() }}", "this is a number, not a function"),
        ("{{ 'a' > 1 }}", "cannot compare text with a number"),
        ("{{ [1][5] }}", "a list with no item [5]"),
        ("{{ plot(3) }}", "plot() takes a scenario"),
        ("{{ 3 | num(1, 2) }}", "error: num() has too many values"),
        ("{{ calls.prior.interval(lvl=3) }}", "interval() has no option 'lvl'"),
        ("{{ 10.0 ** 400 }}", "too large"),
        ("{% for a in 3 %}{% endfor %}", "needs a list"),
        ("{% if 1 %}\n{% if 2 %}a{% endif %}\n\nb", "this {% if %} has no {% endif %}"),
        ("{% for a in [1] %}{% if a %}\n\n{% endfor %}", "this {% if %} has no {% endif %}"),
        ("{% endfor %}", "has no {% for %} before it"),
    ],
)
def test_a_mistake_is_told_in_the_instructors_terms(course, source, message):
    error = course.error(CALLS + source)
    assert error.startswith("content/a.md:8: ") and message in error


@pytest.mark.parametrize(
    "slide", ["\n# Priors\n\nSome text.\n", "\nSome text\nmore: text\n", "\n## A\n- b\n"]
)
def test_a_header_that_runs_into_the_first_slide(course, slide):
    assert "a.md:4: error: the header has no closing ---" in course.error(f"---\ntitle: A\n{slide}---\nb")
