import hashlib
import json

import pytest
from helpers import CALLS, picture, words

HEADER = "---\nformat: revealjs\n---\n"
SOURCE = """## One

```{r}
#| include: false
x <- rnorm(9)
```
```{r}
#| label: fig-x
#| fig-cap: Draws
hist(x)
```

The mean is `r mean(x)`.

::: notes
```{r}
max(x)
```
:::
"""
EXECUTED = """## One


::: {.cell}
::: {.cell-output-display}
![Draws](a_files/figure-revealjs/fig-x-1.svg){#fig-x width=960}
:::
:::

The mean is 0.25.

::: notes

::: {.cell}
::: {.cell-output .cell-output-stdout}
```
[1] 1.777
:::
```
:::
:::

:::
"""


def freeze(course, source=HEADER + SOURCE, executed=HEADER + EXECUTED):
    record = {"hash": hashlib.md5(source.encode()).hexdigest(), "result": {"markdown": executed}}
    course.write("a.qmd", source)
    course.write("_freeze/a/figure-revealjs/fig-x-1.svg", picture())
    course.write("_freeze/a/execute-results/html.json", json.dumps(record))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_frozen_results_stand_in_for_the_code(course, line_end):
    freeze(course)
    course.write("a.qmd", (HEADER + SOURCE).replace("\n", line_end))
    assert "results are Quarto's" in course.build("--strict").output
    slide = course.soup().select_one(".remark-slide-content")
    assert "The mean is 0.25." in words(slide) and words(slide.select_one("#fig-x figcaption")).endswith(
        "Draws"
    )
    assert (course.page().parent / slide.img["src"]).is_file() and "1.777" not in course.page().read_text()
    course.build("--instructor")
    assert "1.777" in course.page(edition="instructor").read_text()


def test_the_build_notices_results_that_come_change_or_go_stale(course):
    course.write("a.qmd", HEADER + SOURCE)
    course.build("--draft")
    for mean in ("0.25", "0.75"):
        freeze(course, executed=HEADER + EXECUTED.replace("0.25", mean))
        course.build("--draft")
        assert mean in words(course.soup(edition="draft"))
    course.edit("a.qmd", "rnorm(9)", "rnorm(8)")
    assert "has changed since" in course.build(status=1).output


def test_errors_keep_their_lines(course):
    freeze(course, *(HEADER + text + "\n$\\nosuch$\n" for text in (SOURCE, EXECUTED)))
    assert "content/a.qmd:24: error" in course.build(status=1).stderr


def test_an_include_of_prose_may_change_but_not_one_with_code(course):
    freeze(course, HEADER + SOURCE + "\n{{< include _b.qmd >}}\n", HEADER + EXECUTED + "\nOld words\n")
    course.write("_b.qmd", "New words")
    course.build()
    assert "0.25. New words" in words(course.soup())
    course.write("_b.qmd", "```{r}\nx <- 1\n```")
    assert "in another file" in course.build(status=1).output


def test_scenarios_may_reach_the_prose_but_not_the_code(course):
    header, prose = CALLS.replace("scenarios:", "format: revealjs\nscenarios:"), "\n{{ calls.data.n }} days\n"
    freeze(course, header + SOURCE + prose, header + EXECUTED + prose)
    course.build()
    assert "0.25. 4 days" in words(course.soup())
    for value in ("calls$data$n", "{{ calls.data.n }}"):
        freeze(course, header + SOURCE.replace("9", value), header + EXECUTED)
        assert "takes values from the header" in course.build(status=1).output


@pytest.mark.parametrize("text", ["", "[]", '{"hash": []}'])
def test_a_damaged_record_is_not_used(course, text):
    freeze(course)
    course.write("_freeze/a/execute-results/html.json", text)
    assert "not as Quarto writes them" in course.build(status=1).output


def test_results_of_another_text_are_not_used(course):
    freeze(course, executed=HEADER + EXECUTED.replace("::: notes", "::: aside"))
    assert "could not be matched" in course.build(status=1).output
