import pytest
from selenium.webdriver import Keys

LECTURE = """
start
---
one [go](#end)

--

two

--

three
---
between
---
name: end
last

--

least
"""


@pytest.fixture(scope="session")
def deck(build):
    return build(LECTURE)


@pytest.fixture
def part_way(window, deck):
    """On the second slide, with one of its two steps clicked."""
    window.open(deck, "#/2")
    window.press(Keys.PAGE_DOWN)
    window.expect_position(1, 1)
    return window


def expect_part_way(window):
    window.expect_position(1, 1)
    window.expect("visibleLines()", ["one", "go", "two"])


def follow_the_link(window):
    window.find(".present a").click()
    window.expect_position(3, 0)


def jump_to(window, number):
    window.press("g")
    window.expect("document.activeElement.matches('input')")
    window.press(str(number), Keys.ENTER)
    window.expect("document.activeElement.matches('input')", False)
    window.expect("Reveal.getIndices().h", number - 1)


def test_keys_go_through_slides_and_steps(window, deck):
    window.open(deck)
    window.expect_position(0, 0)
    for key, slide, clicks, lines in [
        (Keys.PAGE_DOWN, 1, 0, ["one", "go"]),
        (Keys.SPACE, 1, 1, ["one", "go", "two"]),
        (Keys.ARROW_RIGHT, 1, 2, ["one", "go", "two", "three"]),
        (Keys.ARROW_DOWN, 2, 0, ["between"]),
        (Keys.PAGE_UP, 1, 2, ["one", "go", "two", "three"]),
        (Keys.ARROW_LEFT, 1, 1, ["one", "go", "two"]),
        (Keys.ARROW_UP, 1, 0, ["one", "go"]),
        (Keys.HOME, 0, 0, ["start"]),
    ]:
        window.press(key)
        window.expect_position(slide, clicks)
        window.expect("visibleLines()", lines)


def test_a_deep_link_counts_slides_from_one(window, deck):
    window.open(deck, "#/2")
    window.expect_position(1, 0)
    window.expect("visibleLines()", ["one", "go"])


def test_back_after_a_link_returns_to_the_same_step(part_way):
    follow_the_link(part_way)
    part_way.driver.back()
    expect_part_way(part_way)


def test_a_reload_keeps_the_step(part_way):
    part_way.reload()
    expect_part_way(part_way)


@pytest.mark.parametrize("leave", [follow_the_link, lambda window: jump_to(window, 4)], ids=["link", "jump"])
def test_a_slide_left_part_way_is_as_it_was_left(part_way, leave):
    leave(part_way)
    jump_to(part_way, 2)
    expect_part_way(part_way)


def test_the_speaker_view_and_the_audience_move_together(part_way):
    window, driver = part_way, part_way.driver
    audience, path = driver.current_window_handle, window.evaluate("location.pathname")
    speaker = window.opened_by("s")
    driver.switch_to.window(speaker)
    window.expect("[location.pathname, new URLSearchParams(location.search).has('speaker')]", [path, True])
    window.settle()

    def expect_in_both(slide, clicks):
        for handle in (speaker, audience):
            driver.switch_to.window(handle)
            window.expect_position(slide, clicks)

    expect_in_both(1, 1)
    for handle, key, slide, clicks in [
        (speaker, Keys.PAGE_DOWN, 1, 2),
        (audience, Keys.PAGE_DOWN, 2, 0),
        (speaker, Keys.PAGE_UP, 1, 2),
    ]:
        driver.switch_to.window(handle)
        window.press(key)
        expect_in_both(slide, clicks)
