import shutil
import subprocess

import pytest
from helpers import BOXES, COMMAND, ROOT, CourseFolder, position, reload, speaker_view, touch, violations
from playwright.sync_api import expect
from pypdf import PdfReader

LECTURE = """## Days
{% vary n in [4, 40, 400] label "days" %}
Seen {{ n }}. {{ "Words that wrap. " * (12 if n == 40 else 0) }}
{% if n == 400 %}

A remark.
{% endif %}

{{ plot(Gamma(n, n / 3), height=200) }}
{% if n == 4 %}

- Only at first.
{% endif %}

| count | half |
|---|---|
| {{ n ** 3 }} | ${{ n // 2 }}$ |
{% endvary %}
beside

--

after
---
## Last"""


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    return CourseFolder(tmp_path_factory.mktemp("vary")).deck(LECTURE)


def shows(page, n, scope="main"):
    """That round and no other, in each part."""
    within = page.locator(scope)
    expect(within.locator(".vary-bar > .vary-stack > :visible")).to_have_text([f"days = {n}"])
    expect(within.locator("p [data-round]:visible")).to_contain_text([f"Seen {n}."])
    expect(within.locator("td:first-child [data-round]:visible")).to_have_text([str(n**3)])
    expect(within.locator(".plot:visible")).to_contain_text([f"Gamma({n},"])
    assert within.locator(".plot:visible").count() == within.locator("p [data-round]:visible").count() == 1


def drag(page, share):
    box = page.locator("main .vary-track").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=5)
    page.mouse.up()


def test_clicks_go_through_the_rounds_and_nothing_moves(deck, view):
    page = view(deck, reduced_motion="reduce")
    steady = ".plot:visible, .vary-track, th:visible, p.fragment"
    boxes = [part.bounding_box() for part in page.locator(steady).all()]
    for key, n in (("PageDown", 40), ("Space", 400), ("ArrowLeft", 40), ("PageUp", 4)):
        page.keyboard.press(key)
        shows(page, n)
        assert [part.bounding_box() for part in page.locator(steady).all()] == boxes
        assert page.get_by_text("beside").is_visible() and not page.locator("p.fragment").is_visible()
        assert page.get_by_role("slider").get_attribute("aria-valuetext") == f"days = {n}"
    for _ in range(3):
        page.keyboard.press("PageDown")
    shows(page, 400)
    assert page.locator("p.fragment").is_visible()


def test_after_a_drag_the_keys_turn_the_slide(deck, view):
    page = view(deck)
    drag(page, 0.95)
    shows(page, 400)
    page.wait_for_function("document.activeElement === document.body")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    assert position(page) == (1, 0)


def test_the_slider_takes_keys_and_a_finger(deck, view):
    page = view(deck, has_touch=True)
    page.get_by_role("slider").press("ArrowRight")
    shows(page, 40)
    page.keyboard.press("PageDown")
    shows(page, 400)
    (box,) = page.evaluate(BOXES, ".vary-track")
    y = box["top"] + box["height"] / 2
    touch(page, *([(x, y)] for x in (box["right"] - 8, box["right"] - 200, box["left"] + 8)))
    shows(page, 4)
    page.touchscreen.tap(box["left"] + box["width"] / 2, y)
    shows(page, 40)


def test_play_runs_to_the_last_round_and_a_click_stops_it(deck, view):
    page = view(deck)
    page.clock.install()
    page.clock.pause_at(4e9)
    play = page.get_by_role("button", name="Play")
    play.click()
    page.clock.run_for(60_000)
    assert position(page) == (0, 2) and play.get_attribute("aria-pressed") == "false"
    play.click()
    assert position(page) == (0, 0) and play.get_attribute("aria-pressed") == "true"
    page.keyboard.press("Space")
    page.clock.run_for(60_000)
    assert position(page) == (0, 1)


def test_the_round_outlasts_a_reload_and_shows_in_the_overview(deck, view):
    page = view(deck)
    drag(page, 0.5)
    reload(page)
    shows(page, 40)
    assert page.get_by_role("slider").input_value() == "1"
    page.keyboard.press("o")
    shows(page, 40, ".menu-grid")


def test_both_windows_follow(deck, view):
    page = view(deck)
    speaker = speaker_view(page)
    shows(speaker, 40, ".miniature")
    page.keyboard.press("PageDown")
    shows(speaker, 40)
    drag(speaker, 0.99)
    shows(page, 400)
    expect(page.get_by_role("slider")).to_have_value("2")


def test_a_screen_reader_gets_one_round(deck, view):
    page = view(deck, reduced_motion="reduce")
    assert "400" not in page.locator(".aria-status").text_content()
    page.evaluate("Reveal.slide(1); Reveal.slide(0)")
    expect(page.locator(".aria-status")).to_contain_text("Seen 4.")
    assert "400" not in page.locator(".aria-status").text_content()
    page.keyboard.press("PageDown")
    expect(page.locator(".aria-status")).to_have_text("days = 40")
    heard = page.locator("section.present").aria_snapshot()
    assert "Seen 40." in heard and "Seen 4." not in heard and "Seen 400" not in heard
    assert violations(page) == []


def test_the_reading_view_on_a_phone(deck, view):
    page = view(deck.with_name("read.html"), viewport={"width": 390, "height": 800})
    shows(page, 4)
    drag(page, 0.5)
    shows(page, 40)
    assert violations(page) == [] and page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize("name", ["index.html", "read.html"])
def test_with_scripts_off_a_notch_chooses_the_round(deck, view, name):
    page = view(deck.with_name(name), java_script_enabled=False)
    shows(page, 4)
    box = page.locator(".vary-track").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    shows(page, 40)


def test_the_first_round_is_built_up_and_the_others_come_whole(course, view):
    rounds = "{% vary n in [1, 2] %}\na{{ n }}\n\n--\n\nb{{ n }}\n\n{{ plot([Beta(n, 2), Beta(3, 3)], steps=true) }}\n{% endvary %}\n"
    page = view(course.deck(rounds + "{% vary m in [3, 4] %}c{{ m }}{% endvary %}"), reduced_motion="reduce")
    for expected, has_second_curve in [
        ("a1", 0),
        ("a1 b1", 0),
        ("a1 b1 c3", 1),
        ("a2 b2 c3", 1),
        ("a2 b2 c4", 1),
    ]:
        expect(page.locator("p [data-round]:visible")).to_have_text(expected.split())
        expect(page.locator("svg text:visible", has_text="Beta(3, 3)")).to_have_count(has_second_curve)
        page.keyboard.press("PageDown")


def test_a_footnote_stays_put(course, view):
    page = view(
        course.deck("{% vary n in [1, 2, 3] %}\nText {{ n }}\n.footnote[note {{ n }}]\n{% endvary %}")
    )
    assert len({box["top"] for box in page.evaluate(BOXES, ".footnote [data-round]")}) == 1


def test_an_exported_file_and_a_courses_own_pages(course, view, tmp_path):
    (course.path / "templates").mkdir()
    for name in ("deck.html", "read.html", "controls.html", "page.html"):
        assert (
            "vary" not in shutil.copy(ROOT / "templates" / name, course.path / "templates" / name).read_text()
        )
    course.write("a.md", LECTURE)
    course.run("export", "--to", "html")
    page = view(shutil.copy(course.path / "build/export/a.html", tmp_path / "alone.html"))
    drag(page, 0.5)
    shows(page, 40)


def test_a_pdf_has_the_first_round_and_by_steps_all(course, chromium):
    def rounds_by_page(*options):
        course.run("export", *options)
        texts = [page.extract_text() for page in PdfReader(course.path / "build/export/a.pdf").pages]
        return [[n for n in (4, 40, 400) if f"Seen {n}." in text] for text in texts]

    course.write("a.md", LECTURE)
    assert rounds_by_page() == [[4], []]
    assert rounds_by_page("--steps") == [[4], [40], [400], [400], []]


def test_check_finds_a_round_that_does_not_fit_and_says_so_once(course, chromium):
    course.write(
        "a.md", "{% vary n in [1, 50, 60] %}\n$${% for k in range(n) %}x + {% endfor %}1$$\n{% endvary %}"
    )
    assert course.run("check", status=1).output.count("is too large") == 1


def test_the_preview_keeps_the_round_through_an_edit(course, view):
    course.write("a.md", LECTURE)
    command = [*COMMAND, "serve", course.path, "--no-open", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(line for line in server.stdout if line.startswith("serving")).split()[2]
            page = view(f"{address}a/")
            drag(page, 0.5)
            course.edit("a.md", "beside", "edited")
            expect(page.get_by_text("edited", exact=True)).to_be_visible(timeout=30_000)
            shows(page, 40)
            drag(page, 0.95)
            shows(page, 400)
            page.close()
        finally:
            server.kill()
