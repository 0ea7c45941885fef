"""Fenced divs, spans and attributes, which work in every lecture."""

import pytest
from helpers import BOXES, CALLS, contents, picture, words

COLUMNS = """:::: columns
::: {.column width="30%"}
left
:::
::: {.column width=70%}
{{ plot(calls) }}
:::
::::
"""


def clicks(slide):
    return {words(part): int(part["data-fragment-index"]) + 1 for part in slide.select(".fragment")}


def test_columns_stand_side_by_side_and_a_figure_is_drawn_for_its_own(course, view):
    left, right = view(course.deck(CALLS + COLUMNS)).evaluate(BOXES, ".column")
    assert left["top"] == right["top"] and right["width"] / left["width"] == pytest.approx(7 / 3, rel=0.02)
    assert int(course.soup().select_one(".plot svg")["viewbox"].split()[2]) == pytest.approx(
        right["width"], rel=0.04
    )


def test_divs_with_fences_of_one_length_nest(course):
    slide = course.slide("::: a\n::: {.b #mine}\none\n:::\ntwo\n:::\nthree")
    assert [words(slide.select_one(selector)) for selector in (".a > .b#mine", ".a")] == ["one", "onetwo"]


def test_a_div_in_a_list_stays_in_its_item(course):
    slide = course.slide("- one\n\n  ::: box\n  inside\n  :::\n\n- two")
    assert words(slide.select_one("li .box")) == "inside" and len(slide.select("ul")) == 1


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("::: callout-tip\nbody", "Tip"),
        ('::: {.callout-note title="For *all* $x^{2}$"}\nbody', "For all x2"),
        ("::: {.callout-warning}\n## Mind\nbody", "Mind"),
    ],
)
def test_callouts(course, text, title):
    box = course.slide(f"{text}\n:::").select_one(".callout")
    assert (words(box.select_one(".callout-title")).replace("x^{2}", ""), words(box.p)) == (title, "body")


def test_what_follows_a_fragment_does_not_wait_for_it(course):
    slide = course.slide("::: fragment\na\n:::\nb [c]{.fragment}\n\n--\n\nd")
    assert clicks(slide) == {"a": 1, "c": 2, "d": 3}


def test_fragments_in_the_order_given(course):
    spans = (f"[{word}]{{.fragment fragment-index={at}}}" for word, at in zip("abc", (10, 2, 2), strict=True))
    assert clicks(course.slide(" ".join(spans) + " [d]{.fragment}")) == {"a": 2, "b": 1, "c": 1, "d": 3}


def test_a_fragment_that_fades_out_shows_at_first(course, view):
    page = view(course.deck("[going]{.fragment .fade-out} [coming]{.fragment}"))
    for shown in ([True, False], [False, False], [False, True]):
        assert [
            page.get_by_text(word, exact=True).first.is_visible() for word in ("going", "coming")
        ] == shown
        page.keyboard.press("ArrowRight")
        page.wait_for_function("!document.getAnimations().length")


def test_incremental_lists(course):
    slide = course.slide("::: incremental\n- a\n- b\n\n::: nonincremental\n- c\n:::\n:::\n\n- d")
    assert clicks(slide) == {"a": 1, "b": 2}


def test_a_tab_set_is_a_panel_set(course):
    panels = course.slide("::: panel-tabset\n### R\none\n\n### Stan\ntwo\n:::").select(".panelset > .panel")
    assert [(words(panel.select_one("[aria-current]")), words(panel.p)) for panel in panels] == [
        ("R", "one"),
        ("Stan", "two"),
    ]


def test_attributes_of_spans_pictures_links_and_headings(course):
    course.write("p.svg", picture())
    slide = course.slide(
        '## Title {.small #here background-color="#102030"}\n\n[a [b] $x$]{.red style="opacity: 0.5"} '
        '[link](https://example.org){target="_blank"} ![x](p.svg){width=50% height=40} {a, b} ]{.c}\n\n'
        "### Below {.blue}"
    )
    assert {"small", "inverse"} <= set(slide["class"]) and slide.parent["id"] == "here"
    assert slide.select_one("span.red")["style"] == "opacity: 0.5" and slide.select("span.red .katex")
    assert slide.img["style"] == "width:50%;height:40px" and words(slide.select_one(".blue h3")) == "Below"
    assert words(slide).endswith("link {a, b} ]{.c} Below")


def test_attributes_stay_text(course):
    slide = course.slide("""[a]{title='"><script>' onclick="go()"}""")
    assert slide.span["title"] == '"><script>' and not slide.script and not slide.span.has_attr("onclick")


@pytest.mark.parametrize(
    "form",
    [
        "a [SECRET]{.solution}",
        "a [SECRET [b] c]{.Answer .red}",
        "a\n---\n## SECRET {.solution}\nSECRET",
        'a\n---\n## SECRET {visibility="hidden"}\nSECRET',
        'a\n\n::: {.content-visible when-format="pdf"}\nSECRET\n:::',
        'a\n\n::: {.content-hidden when-format="revealjs"}\nSECRET\n:::',
        'a\n\n::: {.content-hidden unless-format="pdf"}\nSECRET\n:::',
        'a\n\n::: {.content-hidden when-profile="student"}\nSECRET\n:::',
        'a [SECRET]{.content-visible when-meta="params.key"}',
        "a\n\n::: {.columns}\n::: {.column .solution}\nSECRET\n:::\n:::",
    ],
)
def test_private_forms(course, form):
    assert words(course.slide(form)) == "a"
    assert not any(b"SECRET" in data for data in contents(course.site).values())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('::: {.content-visible when-fromat="html"}\na\n:::', "unknown condition 'when-fromat'"),
        ('::: {.content-hidden when-format="reveal"}\na\n:::', "unknown format 'reveal'"),
        ("::: columns\na", "::: columns has no closing :::"),
        ("b ![x](https://example.org/p.png){.solution}", ".solution hides nothing here"),
        ("### Answer {.solution}\n42", "this would hide only the heading"),
        ("[in (0, 1] it is]{.solution}", "not clear where this private text begins"),
    ],
)
def test_errors(course, text, message):
    error = course.error(f"first\n\n{text}")
    assert message in error and "a.md:3:" in error


def test_only_a_lecture_with_such_attributes_loads_their_styles(course):
    for text, count in ((".columns[a]", 0), ("::: columns\na\n:::", 1)):
        course.slides(text)
        assert len(course.soup().select("link[href*=pandoc]")) == count


def test_a_list_can_leave_its_numbers_open(course):
    assert list(map(words, course.slide("#. a\n#. b").select("ol > li"))) == ["a", "b"]


@pytest.mark.parametrize(("colour", "is_dark"), [("SeaGreen", True), ("bisque", False), ("var(--x)", False)])
def test_text_is_light_on_a_dark_background(course, colour, is_dark):
    assert ("inverse" in course.slide(f'## a {{background-color="{colour}"}}')["class"]) == is_dark
