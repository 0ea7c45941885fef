"""What is on a slide can be read: it fits, and nothing lies on anything else."""

import re

import pytest
from helpers import BOXES, violations


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("- bullet\n" * 28, "li"),
        ("$$" + " + ".join(["x_i"] * 40) + "$$", ".katex-html > *"),
        ("```\n" + "wide " * 40 + "\n```", "pre"),
        ("|" + "wide|" * 30 + "\n|" + "-|" * 30, "th"),
        (
            "# T\n\n" + "text\n\n" * 3 + "{{ plot(Gamma(2, 5)) }}\n.footnote[below]",
            ".plot svg, p:not(:has(span))",
        ),
    ],
    ids=["bullets", "sum", "code", "table", "figure"],
)
def test_a_full_slide_is_made_to_fit(course, view, text, parts):
    page = view(course.deck(text))
    boxes = page.evaluate(BOXES, parts)
    assert (
        min(box["left"] for box in boxes) > 0
        and max(box["right"] for box in boxes) < 1160
        and max(box["bottom"] for box in boxes) < 632
    )
    assert (
        max(box["right"] for box in boxes) > 1000 or max(box["bottom"] for box in boxes) > 570
    )  # and no smaller than it must be


WIDE_SUM = " + ".join(f"x_{{{index}}}" for index in range(30))
LARGE = {
    "formula": f"$${WIDE_SUM}$$",
    "code": "```\n" + "wide " * 30 + "\n```",
    "table": "|a|b|\n|-|-|\n" + "|1|2|\n" * 20,
    "long code": "```r\n" + "x <- 1\n" * 30 + "```",
    "code with a size of its own": "<style>pre code {font-size: 24px}</style>\n```\n"
    + "wide " * 30
    + "\n```",
}


@pytest.mark.parametrize("kind", LARGE)
def test_only_the_item_that_is_too_large_shrinks(course, view, kind):
    page = view(course.deck(f"## Title\nSome words\n\n{LARGE[kind]}\n---\n## Title\nSome words"))
    for selector in ("h2", "h2 + p"):
        full, plain = page.evaluate(BOXES, selector)
        assert full["height"] == plain["height"] > 0
    boxes = page.evaluate(BOXES, ".katex-base, pre, table")
    assert max(box["right"] for box in boxes) < 1150 and max(box["bottom"] for box in boxes) < 632
    assert page.evaluate("[...document.querySelectorAll('pre')].every(e => e.scrollWidth <= e.clientWidth)")


def test_a_modest_table_shrinks_with_the_rest_of_a_full_slide(course, view):
    page = view(course.deck("- bullet\n" * 10 + "\n|a|b|\n|-|-|\n" + "|1|2|\n" * 4))
    sizes = page.evaluate("['li', 'td'].map(name => getComputedStyle(document.querySelector(name)).fontSize)")
    assert sizes[0] == sizes[1] and page.evaluate(BOXES, "table")[0]["bottom"] < 632


def test_check_names_each_item(course, chromium):
    course.write("a.md", "\n---\n".join(f"## Title\n{LARGE[kind]}" for kind in ("formula", "code", "table")))
    named = re.findall(r"warning: the (\w+ '.{4})", course.run("check", status=1).stderr)
    assert named == ["formula 'x0+x", "code 'wide", "table 'a b "]


def test_footnotes_and_tags_keep_apart(course, view):
    page = view(course.deck(f"$${WIDE_SUM} \\tag{{1}}$$\n.footnote[one]\n\n--\n\n.footnote[two]"))
    first, second = page.evaluate(BOXES, ".footnote")
    assert first["bottom"] <= second["top"] + 0.5
    (tag,) = page.evaluate(BOXES, ".katex-tag")
    assert page.evaluate(BOXES, ".katex-base")[-1]["right"] < tag["left"] < tag["right"] < 1150


SWEEP = """() => {
  const paragraph = document.querySelector("p"), range = document.createRange();
  const bases = [...paragraph.querySelectorAll(".katex-base")].map((base) => () => base.getBoundingClientRect());
  range.selectNode(paragraph.querySelector(".katex").nextSibling);
  return Array.from({ length: 150 }, (_, step) => {
    paragraph.style.width = `${120 + 3 * step}px`;
    return [range.getClientRects()[0].left > bases.at(-1)().left, bases.at(-1)().top > bases[0]().bottom - 5];
  });
}"""


def test_a_full_stop_stays_with_its_formula_which_may_still_wrap(course, view):
    together, wrapped = zip(
        *view(course.deck("Here it is $a + b + c + d + e + f = g$.")).evaluate(SWEEP), strict=True
    )
    assert all(together) and any(wrapped)


def test_colours_are_legible_on_a_dark_slide_and_in_its_boxes(course, view):
    marked = ".red[red] .blue[blue] .green[green] .alert[alert] .caption[caption]"
    text = f"class: inverse\n{marked}\n\n.exercise[{marked}]\n\n.solution[{marked}]"
    page = view(course.deck(text, "--instructor"))
    assert violations(page) == []
    assert page.locator(".solution").evaluate("e => getComputedStyle(e).borderLeftWidth") == "6px"


def test_a_late_font_is_fitted_without_loadingdone(course, view):
    deck = course.deck(f"$${WIDE_SUM}$$")
    page, held = view("about:blank"), []
    page.add_init_script("document.fonts.addEventListener('loadingdone', e => e.stopImmediatePropagation())")
    page.route(
        "http://127.0.0.1/**",
        lambda route: held.append(route) if "KaTeX" in route.request.url else serve(route),
    )

    def serve(route):
        route.fulfill(path=course.site / route.request.url.split("/", 3)[3])

    page.goto(f"http://127.0.0.1/{deck.relative_to(course.site)}", wait_until="domcontentloaded")
    page.wait_for_selector(".resized")
    while len(held) < 2:
        page.evaluate("new Promise(requestAnimationFrame)")
    for route in held:
        serve(route)
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    assert 1100 < page.evaluate(BOXES, ".katex-base")[-1]["right"] < 1150
