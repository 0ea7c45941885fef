import pytest

WIDTH = 390
LECTURE = "\n---\n".join(
    [
        "---\nscenarios:\n  s: {model: beta-binomial, prior: {alpha: 2, beta: 3}, data: {y: 11, n: 20}}",
        "name: formula\n$$" + " + ".join(["x_i"] * 40) + "$$",
        "name: table\n" + "|wide" * 30 + "|\n" + "|-" * 30 + "|\n" + "|1" * 30 + "|",
        "name: code\n```\n" + "wide " * 40 + "\n```",
        "name: figure\n{{ plot(s) }}",
        "name: sliders\n{{ explore(s) }}",
    ]
)


@pytest.fixture(scope="session")
def framed_reading_view(build):
    """A desktop browser's window cannot be as narrow as a phone, but a frame can."""
    page = build(LECTURE).with_name("phone.html")
    # Tall enough to need no scroll bar, which on a phone takes no room.
    page.write_text(f'<!doctype html><iframe src="read.html" width="{WIDTH}" height="4000"></iframe>')
    return page


@pytest.fixture
def phone(window, framed_reading_view):
    window.open(framed_reading_view)
    window.driver.switch_to.frame(window.find("iframe"))
    window.settle()
    assert window.evaluate("[innerWidth, document.documentElement.clientWidth]") == [WIDTH, WIDTH]
    return window


def test_the_page_does_not_scroll_sideways(phone):
    assert phone.evaluate("document.documentElement.scrollWidth") == WIDTH


def test_what_is_wider_than_the_screen_scrolls_to_its_end(phone):
    for name in ("formula", "table", "code", "figure", "sliders"):
        ink = phone.evaluate(
            "inkIn(arguments[0]).map((node) => [node.textContent || node.nodeName, canBeSeen(node)])",
            phone.find(f"#{name} .remark-slide-content"),
        )
        assert ink and [words for words, can_be_seen in ink if not can_be_seen] == [], name


@pytest.mark.parametrize("text", [".plot svg text", ".explore-chart text"], ids=["figure", "sliders"])
def test_the_text_in_figures_is_large_enough_to_read(phone, text):
    assert round(min(phone.evaluate("textSizes(arguments[0])", text)), 2) >= 12
