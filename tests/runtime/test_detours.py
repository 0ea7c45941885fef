"""Leaving the straight way through a deck, and coming back."""

import random

import pytest
from helpers import BOXES, position, reload, violations
from playwright.sync_api import expect

STEPS = [2, 0, 3, 1, 0, 2]
TARGETS = [3, 5, 0, 1, 2, 2]
WALKED = "\n---\n".join(
    f"name: s{index}\n## Slide {index}\n[link](#s{TARGETS[index]})"
    + "".join(f"\n\n--\n\n.step[{index}.{step}]" for step in range(count))
    for index, count in enumerate(STEPS)
)
SEEN = """selector => [...document.querySelectorAll(`${selector} .step`)]
  .filter((step) => step.checkVisibility({ visibilityProperty: true })).map((step) => step.textContent)"""


def go(page, typed):
    page.keyboard.type(f"g{typed}\n")
    expect(page.get_by_role("dialog")).to_be_hidden()


@pytest.mark.parametrize("seed", range(3))
def test_after_any_walk_just_the_clicked_steps_show(course, view, seed):
    chance, page = random.Random(seed), view(course.deck(WALKED))
    here, clicked, trail = 0, [0] * len(STEPS), []

    def shown(*indices):
        return [f"{index}.{step}" for index in indices for step in range(clicked[index])]

    moves = ["PageDown"] * 5 + ["PageUp"] * 3 + ["Home", "End", "link", "go", "overview", "back", "reload"]
    for move in chance.choices(moves, k=60):
        start, target = here, chance.randrange(len(STEPS))
        if move in ("PageDown", "PageUp"):
            page.keyboard.press(move)
            way = 1 if move == "PageDown" else -1
            if 0 <= clicked[here] + way <= STEPS[here]:
                clicked[here] += way
            else:
                here = min(max(here + way, 0), len(STEPS) - 1)
        elif move in ("Home", "End"):
            page.keyboard.press(move)
            here = 0 if move == "Home" else len(STEPS) - 1
        elif move == "link":
            page.locator(".present a").click()
            here = TARGETS[here]
        elif move == "go":
            go(page, target + 1)
            here = target
        elif move == "overview":
            page.keyboard.press("o")
            expect(page.locator(".miniature section")).to_have_count(len(STEPS))
            assert page.evaluate(SEEN, ".miniature") == shown(*range(len(STEPS)))
            page.locator(".menu-grid > li").nth(target).click()
            here = target
        elif move == "reload":
            reload(page)
        elif trail:
            page.go_back()
            here = trail.pop()
        if move in ("link", "go", "overview") and here != start:
            trail.append(start)
        page.wait_for_function("index => Reveal.getIndices().h === index", arg=here)
        assert page.evaluate(SEEN, ".present") == shown(here), move


def test_a_new_visit_and_start_again_begin_with_nothing_clicked(course, view):
    deck = course.deck(WALKED)
    page = view(deck)
    page.keyboard.press("PageDown")
    assert view(page.url).evaluate(SEEN, ".present") == []
    page.keyboard.press("m")
    page.get_by_role("link", name="All lectures").last.click()
    page.go_back()
    page.wait_for_function("Reveal.isReady()")
    assert position(page) == (0, 1)
    page.keyboard.press("Escape" if page.get_by_role("dialog").is_visible() else "Shift")
    page.keyboard.press("End")
    page.keyboard.press("m")
    page.get_by_role("button", name="Start again").click()
    assert position(page) == (0, 0)
    page.keyboard.press("Space")
    page.goto((course.site / "index.html").as_uri())
    page.get_by_text("Slides").click()
    page.wait_for_function("window.Reveal?.isReady()")
    assert position(page) == (0, 0)


NUMBERED = "## One\n---\ncount: false\n## Again\n---\n## Two\n---\nclass: solution\n## It is 42\n---\n.solution[43]\n---\n## Thrée\nposterior 7\n\n.solution[44]"


def test_both_editions_print_the_same_numbers_and_g_uses_them(course, view):
    for options, numbers, last in [((), "1 1 2 3", 3), (("--instructor",), "1 1 2 2a 2b 3", 5)]:
        page = view(course.deck(NUMBERED, *options))
        assert page.locator(".remark-slide-number").all_text_contents() == [
            f"{n} / 3" for n in numbers.split()
        ]
        for typed, index in [
            ("3", last),
            ("2", 2),
            ("1", 0),
            ("THREE", last),
            ("two", 2),
            ("posterior", last),
        ]:
            go(page, typed)
            assert position(page) == (index, 0)
    go(page, "2B")
    page.keyboard.type("g7\n")
    expect(page.get_by_text("No such slide")).to_be_visible()
    assert position(page) == (4, 0)


def test_the_overview_covers_answers_until_they_have_been_shown(course, view):
    page = view(course.deck(NUMBERED, "--instructor"))
    for visited, answers in [("1", []), ("2a", ["42"]), ("3", ["42", "44"])]:
        go(page, visited)
        page.keyboard.press("o")
        expect(page.locator(".miniature").last).to_contain_text("Thrée")
        seen = page.locator(".menu-grid").inner_text()
        assert [answer for answer in ("42", "43", "44") if answer in seen] == answers
        page.keyboard.press("Escape")


def test_the_overview_is_a_grid_that_keys_move_in(course, view):
    page = view(course.deck("\n---\n".join(f"## Slide {index}" for index in range(200))))
    page.keyboard.press("Escape")
    expect(page.locator(".miniature section").first).to_be_visible()
    boxes = page.evaluate(BOXES, ".miniature")
    across = sum(box["top"] == boxes[0]["top"] for box in boxes)
    assert across >= 4 and boxes[0]["left"] < 30 and boxes[across - 1]["right"] > 1160
    assert page.locator(".miniature section").count() < 50
    for key in ("ArrowDown", "ArrowRight", "Enter", "Space"):
        page.keyboard.press(key)
    assert position(page) == (across + 2, 0)


def test_the_bar_is_quiet_until_the_mouse_moves(course, view):
    page = view(course.deck(WALKED))
    expect(page.locator(".deck-bar")).to_have_css("opacity", "0")
    page.mouse.move(600, 650)
    for name, expected in [("Next", 1), ("Next", 2), ("Previous", 1)]:
        page.get_by_role("button", name=name).click()
        assert position(page) == (0, expected)
    page.keyboard.press("Space")
    assert position(page) == (0, 2)


def test_on_a_phone_everything_is_a_tap_or_two_away(course, view):
    page = view(course.deck(WALKED), viewport={"width": 390, "height": 780}, has_touch=True, is_mobile=True)
    expect(page.locator(".deck-bar")).to_have_css("opacity", "1")
    page.get_by_role("button", name="Menu").tap()
    page.get_by_role("button", name="Slide 3").tap()
    assert position(page) == (3, 0)
    for name, address in [("Read", "site/a/read.html"), ("All lectures", "site/index.html")]:
        page.get_by_role("link", name=name).tap()
        page.wait_for_url(f"**/{address}")
        page.go_back()


@pytest.mark.parametrize(
    ("key", "ready"), [("m", "dl"), ("g", ".menu-close"), ("o", ".miniature h1"), ("d", ".pen-tools")]
)
def test_the_menu_and_the_pen_are_accessible(example, view, key, ready):
    page = view(example.page("04-gamma-poisson", "instructor"), reduced_motion="reduce")
    page.keyboard.press(key)
    page.wait_for_selector(ready)
    assert violations(page) == []


def panels(first, second):
    return f".panelset[\n.panel[.panel-name[{first}]\n.step[{first}]\n]\n.panel[.panel-name[{second}]\n.step[{second}]\n]\n]\n\n"


@pytest.mark.parametrize(
    ("text", "clicks"),
    [
        (panels(*"ab") + ".step[c]\n\n" + panels(*"de") + "--\n\n.step[f]", ["acd", "bcd", "bce", "bcef"]),
        (".step[a]\n\n--\n\n" + panels(*"bc") + ".step[d]", ["a", "abd", "acd"]),
        (
            "layout: true\n.step[a]\n\n{{content}}\n\n.step[d]\n---\n.step[b]\n\n--\n\n.step[c]",
            ["abd", "abcd"],
        ),
        (
            "layout: true\n.step[a]\n\n--\n\n{{content}}\n\n.step[d]\n---\n.step[b]\n\n--\n\n.step[c]",
            ["a", "abd", "abcd"],
        ),
        (
            "layout: true\n.pull-left[{{content}}]\n.pull-right[.step[c]]\n---\n- .step[a]\n\n--\n\n- .step[b]",
            ["ac", "abc"],
        ),
    ],
)
def test_panels_and_a_slides_own_steps_hide_nothing_after_them(course, view, text, clicks):
    page = view(course.deck(text))
    for expected in [*clicks, clicks[-1]]:
        assert "".join(page.evaluate(SEEN, ".present")) == expected
        page.keyboard.press("PageDown")


def test_an_authors_classes_do_not_meet_those_of_the_menu_and_the_pen(course, view):
    names = ["menu", "board", "ink", "contents"]
    deck = course.deck(" ".join(f".{name}[.step[{name}]]" for name in names))
    page = view(deck)
    for key, opened in [("d", ".pen-tools"), ("m", "dialog dl")]:
        page.keyboard.press(key)
        page.wait_for_selector(opened)
    assert (
        page.evaluate(SEEN, ".present") == view(deck.with_name("read.html")).evaluate(SEEN, "main") == names
    )
