import re

import pytest
from helpers import words

from slidegen.support.language import Language, leave_alone, say, speaking, with_decimal_commas

SCENARIO = """scenarios:
  s: {model: beta-binomial, label: the mean share, prior: {alpha: 0.5, beta: 2}, data: {y: 3, n: 10}}
---
"""
GERMAN = (
    "---\ndecimal: ','\nwords: {mean: Mittel, prior: Priori, Reset: Neu, Overview: Übersicht, "
    "All lectures: Alle, needs a number: fehlt, '{} to {}': 'von {} bis {}'}\n" + SCENARIO
)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("{{ s.prior }}", "Beta(0,5; 2)"),
        ("{{ [0.5, 2] }} {{ ['a', 'b'] }}", "0,5; 2 a, b"),
        ("{{ s.posterior.interval() }}", "(0,0795; 0,547)"),
        ("{{ 0.125 | percent }} {{ 'p = ' ~ 0.5 }}", "12,5% p = 0,5"),
        ("`{{ 0.5 }} {{ s.prior }} {{ [1.5, 2] }} {{ 'p' ~ 0.5 }}`", "0.5 Beta(0.5, 2) 1.5, 2 p0.5"),
        ("`r 1 / 4` and the mean of 0.5", "0,25 and the mean of 0.5"),
        ("{{ s.label }}", "the mean share"),
    ],
)
def test_values_have_commas_and_code_has_points(course, source, shown):
    assert words(course.slide(GERMAN + source)) == shown


def test_a_style_has_points_and_a_description_has_commas(course):
    box = course.slide(GERMAN + '<div style="opacity: {{ 0.5 }}" title="{{ 0.5 }}">a</div>').div
    assert (box["style"], box["title"]) == ("opacity: 0.5", "0,5")


def test_a_property_has_points(course):
    assert course.slide(GERMAN + "background-size: {{ 50.5 }}%\n\na")["style"] == "background-size:50.5%"


def test_only_a_decimal_comma_loses_its_gap(course):
    assert not course.slide(GERMAN + "$0,25 + {{ 0.5 }}$").select(".katex-html .mpunct:not(:only-child)")
    with speaking(Language(decimal=",")):
        assert with_decimal_commas("0,5, 1.000,25") == "0{,}5, 1.000{,}25"
        for tex in ("1,2,3", "(1, 2)", r"1,2,\dots", "0.5,0.7"):
            assert with_decimal_commas(tex) == tex


def test_words_are_whole_and_are_replaced_once():
    with speaking(Language(words={"prior": "mean", "mean": r"\1", "prior mean": "both", "sd": ""})):
        leave_alone(["my prior"])
        assert say("Prior, mean, prior\nmean, means, my prior, $mean$, sd") == (
            r"Mean, \1, both, means, my prior, $mean$, sd"
        )


def test_figures_and_tables_follow_each_change_of_the_header(course):
    def shown():
        course.build()
        slide = course.soup().select_one(".remark-slide-content")
        return words(slide) + slide.svg["aria-label"]

    course.write("a.md", GERMAN + "{{ plot(s, title='No prior here') }}\n\n{{ summary(s) }}")
    first = shown()
    for part in ("Priori Beta(0,5; 2)", "0,4", "von 0,0795 bis 0,547", "the mean share", "No prior here"):
        assert part in first
    assert "with Mittel 0,28" in first and not re.search(r"\d\.\d", first)
    course.edit("a.md", "Priori", "Vorher")
    assert "Priori" not in shown()
    course.edit("a.md", "','", "'.'")
    assert not re.search(r"\d,\d", shown())


def test_sliders_and_the_menu(course, view):
    page = view(course.deck(GERMAN + "{{ explore(s) }}"))
    box = page.locator("[name=alpha] + input")
    assert box.input_value() == "0,5" and page.inner_text("[type=reset]") == "Neu"
    box.fill("")
    assert page.inner_text(".explore-fault") == "Priori α fehlt"
    box.press_sequentially("1,25")
    assert box.input_value() == "1,25" and page.inner_text("[name=posterior]") == "Beta(4,25; 9)"
    assert re.fullmatch(r"von 0,\d+ bis 0,\d+", page.inner_text("[name='posterior.interval']"))
    assert "0,4" in page.text_content(".explore-chart")
    box.press("Enter")
    page.keyboard.press("m")
    page.get_by_text("Übersicht").first.wait_for()


def test_the_index_and_the_reading_view(course):
    course.write("course.yml", "lang: fa\nwords: {Read: <Lesen>, Slide: Folie}")
    read = course.deck("text").with_name("read.html").read_text(encoding="utf-8")
    index = (course.site / "index.html").read_text(encoding="utf-8")
    assert "Folie 1" in read and "&lt;Lesen&gt;" in index and '<html dir="rtl"' in index


def test_english_loads_nothing_more(course):
    assert not re.search("language-|rtl", course.deck("text").read_text(encoding="utf-8"))


def test_hebrew_runs_right_to_left_around_its_math(course, view):
    page = view(course.deck("---\nlang: he\n---\nנניח $a - b = 3$ <b>סוף</b>"))
    a, b = (letter.bounding_box()["x"] for letter in page.locator(".katex-html .mathnormal").all())
    three = page.locator(".katex-html .mord").last.bounding_box()["x"]
    assert 605 < page.locator("main b").bounding_box()["x"] < a < b < three


def test_the_words_to_translate_are_listed(course):
    course.write("a.md", GERMAN + "{{ plot(s) }} {{ summary(s) }} {{ explore(s) }}")
    listing = course.run("words").stdout
    listed = re.findall(r'"(.*)": ""', listing)
    assert {"density", "scaled likelihood", "{}% interval", "hold axes", "Undo", "Contents"} <= set(listed)
    assert not {"mean", "Reset", "{} to {}"} & set(listed) and "share" not in listing
    course.slide(f"---\n{listing}---\ntext", "--strict")
