import re

import pytest
from helpers import CALLS, contents, words

SHEET = "---\nkind: sheet\n---\n"  # the body starts on line 4
WITH_CALLS = CALLS.replace("---\n", "---\nkind: sheet\n", 1)
FORMS = """## Coins {.exercise}
one

### A hint
still one

## Aside
between

.exercise[two .solution[SECRET .exercise[inside]]]

.instructor[.exercise[SECRET reserve]]

::: exercise
(a) three
(b) parts
:::

::: {#sol-three}
SECRET
:::

## Exercise: dice {.exercise}
four
---
exclude: true
.exercise[never]
---
class: exercise
five
---
<div class="exercise">six</div>

{% vary n in [1, 2] %}
.exercise[seven {{ n }}]
{% endvary %}

.exercise[eight]
"""


def built(course, text, *options, name="a.md"):
    course.slides(text, "--strict", *options, name=name)
    return course.soup(name.rpartition(".")[0], "instructor" if "--instructor" in options else "site")


def numbers(page):
    return [words(label).removeprefix("Exercise ") for label in page.select(".exercise-label")]


def test_every_form_of_exercise_has_the_same_number_in_each_edition(course):
    page = built(course, SHEET + FORMS)
    assert numbers(page) == list("12345678")
    assert [words(exercise) for exercise in page.select(".exercise")][:6] == [
        "Exercise 1 Coins one A hint still one",
        "Exercise 2 two",
        "Exercise 3 three parts",
        "Exercise 4 dice four",
        "Exercise 5 five",
        "Exercise 6six",
    ]
    assert len(page.select(".exercise ol[type=a] > li")) == 2
    assert not any(b"SECRET" in data for data in contents(course.site).values())
    assert numbers(built(course, SHEET + FORMS, "--instructor")) == ["1", "2", "2A", "2B", *"345678"]
    assert numbers(built(course, SHEET + FORMS, "--set", "solutions=show")) == ["1", "2", "2A", *"345678"]


def test_slides_have_no_numbers_and_no_space(course):
    slide = course.slide(".exercise[a]\n\n{{ space(6) }}\n\n@exr-a", "--strict")
    assert words(slide) == "a @exr-a" and not slide.select(".slide-block")
    assert not any("sheet" in path.name for path in course.site.glob("assets/*"))


def test_a_sheet_has_a_title_block_and_no_show(course):
    page = built(course, "---\nkind: sheet\ntitle: Quiz\nauthor: <b>\n---\none\n---\ntwo")
    assert words(page.select_one(".sheet-title")) == "Quiz <b>"
    assert [words(section) for section in page.select(".new-page")] == ["two"]
    assert not [path for path in course.site.glob("assets/*") if re.match("reveal|show", path.name)]


@pytest.mark.parametrize(
    ("options", "answer", "has_space", "is_key"),
    [
        ((), ".solution[42]", True, False),
        (("--instructor",), ".solution[42]", False, True),
        (("--set", "solutions=show"), ".solution[42]", False, False),
        (("--set", "solutions=show"), "", True, False),
    ],
)
def test_solutions_take_the_place_of_the_room(course, options, answer, has_space, is_key):
    page = built(course, f"{SHEET}why?\n{{{{ space(4) }}}}\n{answer}\n---\n{{{{ space(20) }}}}", *options)
    assert bool(page.select(".space")) == bool(page.select(".new-page")) == has_space
    assert ("42" in words(page.main)) != has_space
    assert ("Answer key" in str(page)) == is_key


def test_notes_stay_where_they_are_written(course):
    text = SHEET + "one\n\n.notes[SECRET a]\n\n::: notes\nSECRET b\n:::\n\ntwo\n???\nSECRET c"
    key = built(course, text, "--instructor")
    assert (
        words(key.main) == "Answer key one SECRET a SECRET b two SECRET c" and len(key.select(".notes")) == 3
    )
    assert words(built(course, text).main) == "one two"


def test_an_exercise_lost_in_the_notes_is_a_warning(course):
    course.write("a.md", SHEET + "one\n???\nnote\n\n.exercise[two]")
    assert "a.md:4: warning: an exercise on this page follows ???" in course.build().stderr


@pytest.mark.parametrize(
    ("call", "message"),
    [
        *((f"{{{{ space({size}) }}}}", "a number of centimetres") for size in ("", "'6cm'", "true", "[1]")),
        *((f"{{{{ space({size}) }}}}", "at most 23 centimetres") for size in ("0", "-1", "60", "inf")),
        ("${{ space(1) }}$", "a space cannot stand inside math"),
        ("@sec-a", "sections of a sheet have no numbers"),
        ("@exr-a", "nothing has the label"),
    ],
)
def test_faults(course, call, message):
    error = course.error(SHEET + call)
    assert "a.md:4:" in error and message in error


@pytest.mark.parametrize("line", ["kind: shet", "paper: a5"])
def test_a_bad_header(course, line):
    assert "a.md:2:" in course.error(f"---\n{line}\n---\nx")


def test_a_scenario_may_be_called_space(course):
    page = built(course, WITH_CALLS.replace("calls", "space") + "{{ space.posterior }} {{ space(2) }}")
    assert words(page.main) == "Gamma(23, 8)" and page.select(".space")


def test_footnotes_labels_and_citations(course):
    course.write(
        "w.bib", "".join(f"@book{{b{n}, author={{A{n}}}, title={{T}}, year=1763}}\n" for n in range(30))
    )
    page = built(
        course,
        "---\nkind: sheet\nbibliography: w.bib\nnocite: '@*'\n---\n"
        "::: {#exr-a}\nx^[first]\n:::\n---\n## B {#exr-b}\ny^[second] @exr-a @exr-b @b1",
    )
    assert [words(line) for line in page.select(".foot-line")] == ["1 first", "2 second"]
    assert [words(page.select_one(f"a[href='#exr-{name}']")) for name in "ab"] == ["Exercise 1", "Exercise 2"]
    assert page.select_one("#exr-b.exercise") and len(page.select(".new-page")) == 1
    assert len(page.select("[id^=ref-]")) == 30 and not page.select(".panelset")


def test_headings_of_a_quarto_sheet_start_no_page(course):
    course.write("hw/course.yml", "kind: sheet")
    course.write("talk.md", "[homework](hw/a.qmd)")
    page = built(
        course,
        "---\ntitle: T\nformat: pdf\n---\n\n## A {.exercise}\n\na\n\n{{ space(3) }}\n\n## B {.solution}\n\nSECRET\n\n"
        "## C\n\n---\n\n## D {.solution}\n\nSECRET\n\n## E\n\n{{< pagebreak >}}\n\n## F\n",
        name="hw/a.qmd",
    )
    assert words(page.main) == "T Exercise 1 A a C E F" and page.select(".exercise .space")
    assert [words(section) for section in page.select(".new-page")] == ["E", "F"]
    assert course.soup("talk").select_one("main a")["href"] == "../hw/a/index.html"


def test_r_markdown(course):
    text = "---\nkind: sheet\noutput: pdf_document\n---\n.exercise[`r 1 + 1`]\n\n{{ space(3) }}"
    page = built(course, text, name="a.Rmd")
    assert words(page.main) == "Exercise 1 2" and page.select(".space")


def test_its_words_are_translated(course):
    course.write("a.md", SHEET + ".exercise[x]")
    assert {"Exercise", "Answer key", "Solution", "Sheet"} <= set(
        re.findall(r'"(.+)": ', course.run("words").stdout)
    )
    header = "---\nkind: sheet\nlang: he\nwords: {Exercise: תרגיל, Answer key: פתרון}\n---\n"
    page = built(course, header + ".exercise[x]", "--instructor")
    assert words(page.main) == "פתרון תרגיל 1 x" and page.html["dir"] == "rtl"


def test_the_index_lists_sheets_among_the_lectures(course):
    for name, text in {"1.md": "a", "2.md": SHEET + "b", "3.md": "c"}.items():
        course.write(name, text)
    course.build()
    formats = course.soup("").select(".formats")
    assert list(map(words, formats)) == ["Slides Read", "Sheet", "Slides Read"]
    assert all((course.site / link["href"]).is_file() for part in formats for link in part.select("a"))
