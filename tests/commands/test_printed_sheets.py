"""Sheets as PDFs, read back by poppler, and in a browser."""

import re
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup
from helpers import CALLS, ROOT, picture, violations

SHEET = CALLS.replace(
    "---\n", '---\nkind: sheet\nfooter: Stats "1" </style>\n', 1
)  # the body starts on line 10
CM = 72 / 2.54
A4, LETTER = (595, 842), (612, 792)
WIDE_SUM = " + ".join(f"x_{{{n}}}" for n in range(40))
WIDE = f"""$${WIDE_SUM} + \\text{{formulaend}}$$

So $\\frac{{{WIDE_SUM} + \\text{{inlineend}}}}{{2}}$ too.

|{"heading|" * 20}tableend|
|{"---|" * 21}
|{"1|" * 21}

```python
{"x = 1; " * 30}codeend
```
"""


def read(file):
    """The size of the paper, and for each page its words with their boxes."""
    text = subprocess.run(
        ["pdftotext", "-bbox", file, "-"], capture_output=True, text=True, check=True
    ).stdout
    pages = BeautifulSoup(text, "html.parser").select("page")
    size = pytest.approx((float(pages[0]["width"]), float(pages[0]["height"])), abs=1)
    return size, [
        {word.text: {key: float(at) for key, at in word.attrs.items()} for word in page.select("word")}
        for page in pages
    ]


@pytest.fixture
def printed(course, chromium, poppler):
    def export(text, *options):
        course.write("a.md", text)
        course.run("export", *options)
        (file,) = course.path.glob(f"build/export{'-instructor' * ('--instructor' in options)}/*.pdf")
        return read(file)

    return export


def page_of(word, pages):
    (number,) = (number for number, page in enumerate(pages) if word in page)
    return number


def test_each_page_has_margins_a_number_and_the_footer(course, printed):
    text = SHEET + "one\n\n--\n\nstep .solution[SECRET]\n---\ntwo .notes[WHISPER]\n---\nthree"
    size, pages = printed(text, "--steps")
    assert size == A4 and [page_of(word, pages) for word in ("one", "step", "two", "three")] == [0, 0, 1, 2]
    assert pages[1]["two"]["xmin"] == pytest.approx(2 * CM, abs=1) and pages[1]["two"]["ymin"] > 1.9 * CM
    for number, page in enumerate(pages, 1):
        foot = {word for word, box in page.items() if box["ymin"] > A4[1] - 2 * CM}
        assert foot == {"Stats", '"1"', "</style>", str(number), "/", "3"}
        assert not {"SECRET", "WHISPER", "key"} & set(page)
    _, key = printed(text, "--instructor")
    assert all("key" in page for page in key) and "SECRET" in key[0] and "WHISPER" in key[1]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (SHEET, (), LETTER),
        (SHEET, ("--to", "handout", "--paper", "a4"), A4),
        (CALLS, ("--to", "handout"), LETTER),
        (CALLS, ("--to", "handout", "--paper", "a4"), A4),
    ],
    ids=["sheet", "sheet-option", "deck", "deck-option"],
)
def test_the_paper_is_the_courses_unless_another_is_asked_for(course, printed, text, options, expected):
    course.write("course.yml", "paper: letter")
    assert printed(text + "x", *options)[0] == expected


def test_the_sites_pdf(course, chromium, poppler):
    course.write("a.md", SHEET + "x .solution[SECRET]")
    course.build("--pdf", "--paper", "letter")
    size, (page,) = read(course.site / course.soup("").find("a", string="PDF")["href"])
    assert size == LETTER and "x" in page and "SECRET" not in page


def test_room_is_as_high_as_asked(printed):
    text = "a\n{{ space(6) }}\nb\n\n.exercise[\n(a) c {{ space(2.5) }}\n(b) d\n    {{ space(4) }}\n(c) e\n]"
    _, (page,) = printed(SHEET + text)
    for above, below, height in (("a", "b", 6), ("c", "d", 2.5), ("d", "e", 4)):
        assert height <= (page[below]["ymin"] - page[above]["ymax"]) / CM < height + 0.5
    _, (key,) = printed(SHEET + text, "--instructor")
    assert key["e"]["ymin"] - key["a"]["ymin"] < 4 * CM


def test_a_figures_text_is_as_large_as_the_prose(printed):
    figures = "{{ plot(calls, xlabel='gauge') }}\n.pull-left[{{ plot(calls, xlabel='agueg') }}]"
    _, (page,) = printed(f"{SHEET}eguag\n{figures}")
    prose, *labels = (page[word]["xmax"] - page[word]["xmin"] for word in ("eguag", "gauge", "agueg"))
    assert labels == pytest.approx([prose] * 2, rel=0.2)


WHOLE = {
    "figure": "{{ plot(calls, title='top@', xlabel='end@', height=300) }}",
    "formula": "$$\\begin{gathered} \\text{top@} \\\\ 1 \\\\ 2 \\\\ 3 \\\\ \\text{end@} \\end{gathered}$$",
    "table": "|top@|\n|---|\n|1|\n|2|\n|3|\n|end@|",
    "heading": "## top@\n\n### Below\n\nend@",
    "label": "## top@ {.exercise}\n\nend@\n\n.solution[x]",
    "room": ".exercise[top@]\n{{ space(3) }}\n<div style='break-before:avoid'>end@</div>",
    "parts": ".exercise[\ntop@\n\n(a) x {{ space(1) }}\n(b) end@\n]",
}


@pytest.mark.parametrize("options", [(), ("--instructor",)], ids=["sheet", "key"])
def test_what_belongs_together_is_on_one_page_wherever_the_page_ends(printed, options):
    cases = {f"{name}{cm}": (text, cm) for name, text in WHOLE.items() for cm in range(19, 26)}
    text = "\n---\n".join(
        f"start{name}\n\n<div style='height:{cm - 0.5}cm'></div>\n\n{text.replace('@', name)}"
        for name, (text, cm) in cases.items()
    )
    _, pages = printed(SHEET + text, *options)
    assert [name for name in cases if page_of(f"top{name}", pages) != page_of(f"end{name}", pages)] == []
    moved = {name for name in cases if page_of(f"top{name}", pages) != page_of(f"start{name}", pages)}
    assert {f"{name}25" for name in WHOLE} <= moved and not {f"{name}19" for name in WHOLE} & moved
    assert all(any(re.match("start|top|Solution", word) for word in page) for page in pages)


def test_what_is_taller_than_a_page_starts_at_once_and_loses_nothing(printed):
    rows = "".join(f"|row{n}|\n" for n in range(90))
    _, pages = printed(f"{SHEET}first\n\n.exercise[\n|head|\n|---|\n{rows}]")
    assert len(pages) == 3 and all("head" in page for page in pages)
    assert len([page_of(f"row{n}", pages) for n in range(90)]) == 90


def assert_nothing_is_cut(page):
    for word in ("formulaend", "inlineend", "tableend", "codeend"):
        assert next(box for text, box in page.items() if word in text)["xmax"] < A4[0] - 2 * CM + 2
    assert page["So"]["xmin"] == pytest.approx(2 * CM, abs=1)  # the page as a whole did not shrink


def test_what_is_too_wide_shrinks(printed):
    assert_nothing_is_cut(printed(SHEET + WIDE)[1][0])


def test_the_browsers_own_print_from_a_phone(course, view, poppler, tmp_path):
    live = "\n{% vary n in [40, 400] %}\nround{{ n }}\n{% endvary %}\n\n{{ explore(calls) }}"
    page = view(course.deck(SHEET + WIDE + live), viewport={"width": 390, "height": 700})
    page.get_by_role("slider", name="Round").fill("1")
    assert page.locator(".explore-chart").is_visible()
    page.pdf(path=tmp_path / "a.pdf", prefer_css_page_size=True)
    size, (paper,) = read(tmp_path / "a.pdf")
    assert_nothing_is_cut(paper)
    assert (
        size == A4
        and {"round40", "density"} <= set(paper)
        and not {"round400", "Reset", "lectures"} & set(paper)
    )
    assert (
        page.evaluate("document.documentElement.scrollWidth") == 390 and not page.locator(".resized").count()
    )


def test_check_gives_the_line_of_each_finding(course, chromium):
    course.write("bad.png", "no picture")
    course.write("b.md", "one\n---\ntwo [sheet](a.md)")
    links = "\n[x](#2)\n\n[x](../week9/)\n\n![x](bad.png)\n\n![x](https://example.org/x.png)\n\n[fine](b.md)"
    course.write("a.md", SHEET + WIDE + links)
    result = course.run("check", status=1)
    found = dict(re.findall(r"content/a.md:(\d+): \w+: (.*)", result.stderr))
    expected = {10: "formula", 12: "formula", 14: "table", 19: "code"}
    expected |= {22: "nothing on this sheet", 24: "no such page", 26: "cannot show", 28: "network"}
    assert list(map(int, found)) == list(expected)
    assert all(message in found[str(line)] for line, message in expected.items())
    assert "2 slides in 1 deck and 1 sheet checked: 8 findings" in result.stdout


def test_one_html_file(course, view, tmp_path):
    course.write("p.svg", picture())
    course.write("a.md", SHEET + "![p](p.svg) {{ explore(calls) }}")
    course.run("export", "--to", "html")
    page = view(shutil.move(course.path / "build/export/a.html", tmp_path / "alone.html"))
    assert page.evaluate("document.images[0].naturalWidth") == 80 and not page.locator("a").count()
    assert page.locator("output[name=posterior]").inner_text() == "Gamma(23, 8)"


def test_neighbours_and_an_index_that_knows_no_sheets(course, view):
    (course.path / "templates").mkdir()
    index = (ROOT / "templates/index.html").read_text().replace('card.get("kind") == "sheet"', "false")
    (course.path / "templates/index.html").write_text(index)
    for name, text in {"1.md": "a", "2.md": SHEET + "b"}.items():
        course.write(name, text)
    course.build()
    page = view(course.page(""))
    for link, address in (("Read: 2", "2/index"), ("Before: 1", "1/read"), ("Next: 2", "2/index")):
        page.get_by_role("link", name=link).click()
        page.wait_for_url(f"**/{address}.html")


@pytest.mark.parametrize("name", ["04-homework", "08-quiz", "13-homework"])
def test_the_examples_keys_are_accessible_and_fit_a_phone(example, view, name):
    page = view(example.page(name, "instructor"), viewport={"width": 390, "height": 700})
    assert violations(page) == [] and page.evaluate("document.documentElement.scrollWidth") == 390
