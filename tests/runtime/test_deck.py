import gzip
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from helpers import BOXES, CALLS, CourseFolder, picture, position, touch, violations
from playwright.sync_api import expect


def test_a_lecture_from_start_to_end(tmp_path, view):
    course = CourseFolder.copy_of("tests/data/course-0.1.0/content", tmp_path)
    course.build(path="content/gamma-poisson.md")
    page = view(course.page("gamma-poisson"))
    clicks = {}
    while position(page)[1] > clicks.get(position(page)[0], -1):
        clicks[position(page)[0]] = position(page)[1]
        page.keyboard.press("PageDown")
    assert list(clicks.values()) == [0, 4, 4, 0, 2, 1, 3, 0, 0, 0, 3, 5, 2, 0, 0, 0, 0]
    text = page.locator(".slides").text_content()
    assert "0.1684487" in text and not set("\\${}") & set(text)


def test_clicker_overview_and_deep_links(course, view):
    deck = course.deck("a [go](#third)\n---\nb\n--\nc\n---\nname: third\nd")
    page = view(deck)
    for key, expected in [
        ("PageDown", (1, 0)),
        ("Space", (1, 1)),
        ("ArrowDown", (2, 0)),
        ("PageUp", (1, 1)),
        ("Home", (0, 0)),
    ]:
        page.keyboard.press(key)
        assert position(page) == expected
    for expected in (True, False):
        page.keyboard.press(".")
        assert page.evaluate("Reveal.isPaused()") == expected
    for count in (3, 0):
        page.keyboard.press("o")
        expect(page.locator(".miniature")).to_have_count(count)
    page.get_by_role("link", name="go").click()
    page.wait_for_function("Reveal.getIndices().h === 2")
    assert position(view(deck.as_uri() + "#/2")) == (1, 0)


def test_a_swipe_turns_the_slide_and_a_pinch_zooms_and_pans(course, view):
    page = view(
        course.deck("a\n---\nb\n---\nc"),
        viewport={"width": 400, "height": 700},
        has_touch=True,
        is_mobile=True,
    )
    swipe = [[(x, 350)] for x in range(350, 50, -30)]
    touch(page, *swipe)
    assert position(page) == (1, 0)
    touch(page, *([(200 - gap, 350), (200 + gap, 350)] for gap in range(20, 180, 10)))
    page.wait_for_function("visualViewport.scale > 1.5")
    left = page.evaluate("visualViewport.offsetLeft")
    touch(page, *([(x, 100)] for x in range(80, 10, -5)))
    assert position(page) == (1, 0) and page.evaluate("visualViewport.offsetLeft") > left


def test_a_finger_drags_a_slider_without_turning_the_slide(course, view):
    page = view(
        course.deck("first\n---\n".join([CALLS, "{{ explore(calls) }}"])).as_uri() + "#/2", has_touch=True
    )
    box = page.locator("input[name=n]").bounding_box()
    touch(page, *([(box["x"] + step, box["y"] + box["height"] / 2)] for step in range(10, 130, 10)))
    assert int(page.locator("input[name=n]").input_value()) > 100 and position(page) == (1, 0)


@pytest.mark.parametrize(
    "text",
    [
        ".pull-left[\n- prior\n\n--\n\n- posterior\n]\n.pull-right[Plot]",
        "class: middle\n$$\\begin{aligned}\na &= 2 + 7 \\\\\n--\n&= 9\n\\end{aligned}$$",
    ],
)
def test_nothing_moves_when_a_step_appears(course, view, text):
    page = view(course.deck(text))
    before = page.evaluate(BOXES, ".remark-slide-content *")
    expect(page.locator(".fragment").first).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(page.locator(".fragment").first).to_be_visible()
    assert page.evaluate(BOXES, ".remark-slide-content *") == before and not page.evaluate(
        "Reveal.availableFragments().next"
    )
    assert len({box["x"] for box in page.evaluate(BOXES, ".mrel, li")}) == 1


def test_two_pairs_of_columns(course, view):
    page = view(
        course.deck(
            ".pull-left[\na\n\nb\n\nc\n]\n.pull-right[\nd\n]\n\nbetween\n\n.pull-left[e]\n.pull-right[f]"
        )
    )
    (a, e), (d, f), (between, *_) = (
        page.evaluate(BOXES, selector)
        for selector in (".pull-left", ".pull-right", ".remark-slide-content > p")
    )
    assert a["top"] == d["top"] and a["bottom"] <= between["top"] < between["bottom"] <= e["top"] == f["top"]


def test_panels_take_turns(course, view):
    page = view(
        course.deck(".panelset[\n.panel[.panel-name[One]\nfirst\n]\n.panel[.panel-name[Two]\nsecond\n]\n]")
    )
    page.keyboard.press("PageDown")
    expect(page.locator(".slides").get_by_text("second")).to_be_visible()
    expect(page.locator(".slides").get_by_text("first")).to_be_hidden()
    page.locator("button:visible", has_text="One").click()
    expect(page.locator(".slides").get_by_text("first")).to_be_visible()


def test_with_scripts_off_everything_is_there_in_order(course, view):
    page = view(
        course.deck(CALLS + "one\n\n--\n\ntwo\n---\nthree\n\n{{ explore(calls) }}"), java_script_enabled=False
    )
    tops = [page.get_by_text(word, exact=True).bounding_box()["y"] for word in ("one", "two", "three")]
    assert tops == sorted(set(tops)) and page.get_by_text("two", exact=True).is_visible()
    assert page.locator(".plot svg").is_visible() and not page.locator("input[name=n]").is_visible()


def test_the_site_works_under_a_sub_path(course, view, tmp_path):
    course.write("week2/img/dice.svg", picture())
    course.write("week2/_img/urn.svg", picture("urn"))
    course.write("week2/a.md", "background-image: url(img/dice.svg)\n![Urn](_img/urn.svg) $x$")
    course.build("--out", str(tmp_path / "www/stats101"))
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "www")
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = view(f"http://127.0.0.1:{server.server_port}/stats101/")
        with page.expect_response("**/dice-*.svg") as background:
            page.get_by_text("Slides").click()
        page.wait_for_load_state()
        assert background.value.ok and page.evaluate("document.images[0].naturalWidth") == 80
        assert "/_" not in page.evaluate("document.images[0].src")
        server.shutdown()


def test_weight(view, tmp_path):
    course = CourseFolder.copy_of("bench/slidegen/content", tmp_path)
    course.write("plain.md", "no sliders")
    course.build()
    page, loaded = view("about:blank"), set()
    page.on("request", lambda request: loaded.add(Path(url2pathname(urlsplit(request.url).path))))
    page.goto(course.page("lecture").as_uri())
    page.wait_for_function("Reveal.isReady()")
    while page.evaluate(
        "Reveal.next(), document.body.offsetHeight, document.fonts.ready.then(() => !Reveal.isLastSlide())"
    ):
        pass
    assert any("KaTeX" in path.name for path in loaded)
    sizes = {
        path.name.split("-")[0]: len(gzip.compress(path.read_bytes()))
        for path in loaded
        if path.suffix == ".js"
    }
    assert (
        sum(len(gzip.compress(path.read_bytes())) for path in loaded) <= 159_000
        and sizes["sliders"] <= 30_000
    )
    assert not {"menu", "pen", "speaker"} & {path.name.split("-")[0] for path in loaded}
    assert "explore" not in course.page("plain").read_text(encoding="utf-8")


@pytest.mark.parametrize("width", [1210, 360])
@pytest.mark.parametrize("name", ["index.html", "04-gamma-poisson/read.html", "08-normal-model/read.html"])
def test_the_index_and_reading_view_are_accessible_and_fit_a_phone(example, view, name, width):
    page = view(example.path / "build/instructor" / name, viewport={"width": width, "height": 700})
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("name", ["04-gamma-poisson", "05-choosing-priors"])
def test_every_slide_is_accessible(example, view, name):
    page = view(example.page(name, "instructor"), reduced_motion="reduce")
    assert violations(page) == []
    for index in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate(f"Reveal.slide({index}, 0, 99)")
        assert violations(page, "Reveal.getCurrentSlide()") == []
        assert page.evaluate("document.getAnimations().length") == 0


def test_the_page_has_its_language(course):
    course.slides("---\nlang: pt_BR\n---\ntexto")
    assert course.soup().html["lang"] == "pt-BR"
