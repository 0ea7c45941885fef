import subprocess

import pytest
from helpers import BOXES, contents, position, reload, speaker_view, touch
from PIL import Image
from playwright.sync_api import expect

LECTURE = "## One\n---\n## Two\n---\n## Three"
ON_SLIDE = ".present .pen-ink path"


def with_pen(page, key="d"):
    page.keyboard.press(key)
    expect(page.locator(".pen-tools")).to_be_visible()
    return page


def draw(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_colours_undo_erase_and_clear(course, view):
    page = with_pen(view(course.deck(LECTURE)))

    def colours():
        return page.locator(ON_SLIDE).evaluate_all(
            "paths => paths.map(path => getComputedStyle(path).stroke)"
        )

    for index, name in enumerate(["red ink", "blue ink", "green ink"]):
        press(page, name)
        draw(page, (100, 200 + 100 * index), (700, 200 + 100 * index))
    red, blue, green = colours()
    assert len({red, blue, green}) == 3
    press(page, "Erase")
    draw(page, (250, 260), (250, 380))
    assert colours() == [red, green]
    press(page, "Clear")
    for expected in ([], [red, green], [red, blue, green], [red, blue], [red], [], []):
        assert colours() == expected
        page.keyboard.press("Control+z")
    page.keyboard.press("Space")
    assert position(page) == (1, 0)
    page.keyboard.press("Escape")
    draw(page, (100, 200), (700, 200))
    assert colours() == [] and not page.get_by_role("dialog").is_visible()


def test_ink_stays_with_its_slide_through_a_resize_a_reload_and_an_edit(course, view):
    deck = course.deck(LECTURE)
    page = with_pen(view(deck.as_uri() + "#/2"))
    published = contents(course.site)
    draw(page, (200, 200), (600, 400))
    page.keyboard.press("PageDown")
    expect(page.locator(ON_SLIDE)).to_have_count(0)
    page.keyboard.press("PageUp")
    page.set_viewport_size({"width": 605, "height": 341})
    course.build()
    assert contents(course.site) == published
    for text in (LECTURE, "## New\n---\n" + LECTURE, "## New\n---\n" + LECTURE.replace("Two", "Second")):
        course.deck(text)
        reload(page)
        expect(page.locator(".pen-ink path")).to_have_count(1)
        assert page.locator(".present h2").inner_text() in ("Two", "Second")
        (box,) = page.evaluate(BOXES, ON_SLIDE)
        assert [box[side] for side in ("left", "top", "right", "bottom")] == pytest.approx(
            [100, 100, 300, 200], abs=2
        )
    assert view(deck).locator(".pen-ink").count() == 0


def test_ink_and_the_board_show_in_both_windows(course, view):
    page = with_pen(view(course.deck(LECTURE)))
    draw(page, (200, 200), (600, 400))
    speaker = speaker_view(page)
    expect(speaker.locator(ON_SLIDE)).to_have_count(1)
    with_pen(speaker, "w").mouse.move(200, 300)
    speaker.mouse.down()
    speaker.mouse.move(400, 400)
    expect(page.locator(".pen-board path")).to_be_visible()  # while it is still being drawn
    speaker.mouse.up()
    assert page.evaluate("document.elementFromPoint(100, 60).closest('.pen-board') !== null")
    speaker.keyboard.press("PageDown")
    expect(page.locator(".pen-board")).to_be_hidden()
    reload(page)
    expect(page.locator(".deck .pen-ink path")).to_have_count(2)


def test_a_finger_and_a_stylus_draw_and_a_palm_does_not(course, view):
    page = with_pen(view(course.deck(LECTURE), has_touch=True))
    swipe = [[(x, 300)] for x in range(700, 200, -50)]
    touch(page, *swipe)
    session = page.context.new_cdp_session(page)
    for kind, x in [("mousePressed", 200), ("mouseMoved", 400), ("mouseReleased", 400)]:
        event = {"type": kind, "x": x, "y": 400, "button": "left", "pointerType": "pen", "clickCount": 1}
        session.send("Input.dispatchMouseEvent", event)
    touch(page, *swipe)
    assert [round(box["width"], -1) for box in page.evaluate(BOXES, ON_SLIDE)] == [450, 200]
    assert position(page) == (0, 0)


def test_ink_prints_and_a_board_gets_a_page(course, view, poppler, tmp_path):
    page = with_pen(view(course.deck(LECTURE).as_uri() + "#/2"))
    draw(page, (200, 200), (600, 400))
    page.keyboard.press("w")
    draw(page, (200, 200), (600, 400))
    page.pdf(path=tmp_path / "inked.pdf", prefer_css_page_size=True)
    subprocess.run([poppler, "-r", "48", "inked.pdf", "page"], cwd=tmp_path, check=True)
    pages = [Image.open(file) for file in sorted(tmp_path.glob("page*"))]
    assert [image.getpixel((200, 150))[1] < 150 for image in pages] == [False, True, True, False]


def test_the_pen_says_when_it_cannot_store(course, view):
    page = with_pen(view(course.deck(LECTURE)))
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    draw(page, (200, 200), (600, 400))
    expect(page.get_by_text("cannot store")).to_be_visible()
    expect(page.locator(ON_SLIDE)).to_have_count(1)


def test_clear_all_asks_and_then_wipes_the_lecture(course, view):
    page = with_pen(view(course.deck(LECTURE)))
    for _ in range(2):
        draw(page, (200, 200), (600, 400))
        page.keyboard.press("PageDown")
    for answer, left in [("dismiss", 2), ("accept", 0)]:
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        press(page, "Clear all")
        expect(page.locator(".pen-ink path")).to_have_count(left)
    assert page.evaluate("localStorage.length") == 0
