import pytest
from helpers import BOXES, CALLS, position, reload, speaker_view
from playwright.sync_api import expect

LECTURE = "## A\n[onward](b.md)\n\n--\n\none\n\n--\n\ntwo\n---\n## Last"


def arrives(page, index, clicks):
    page.wait_for_function(
        "([h, f]) => window.Reveal?.isReady() && Reveal.getIndices().h === h && (Reveal.getIndices().f ?? -1) === f",
        arg=[index, clicks - 1],
    )


@pytest.fixture
def deck(course):
    course.write("b.md", "## B\n[back](a.md)\n\n--\n\nmore\n???\nnote of b")
    return course.deck(LECTURE, "--instructor")


def test_opening_or_reloading_either_window_changes_nothing_for_the_class(deck, view):
    page = view(deck)
    page.keyboard.press("PageDown")
    page.evaluate(
        "moves = 0; for (const name of ['slidechanged', 'fragmenthidden']) Reveal.on(name, () => moves++)"
    )
    speaker = speaker_view(page)
    arrives(speaker, 0, 1)
    expect(speaker.locator(".miniature").get_by_text("two")).to_be_visible()
    reload(speaker)
    arrives(speaker, 0, 1)
    assert position(page) == (0, 1) and page.evaluate("moves") == 0
    reload(page)
    page.keyboard.press("PageDown")
    arrives(speaker, 0, 2)
    expect(speaker.locator(".miniature")).to_contain_text("Last")
    speaker.keyboard.press("PageDown")
    arrives(page, 1, 0)
    speaker.keyboard.press("b")
    page.wait_for_function("Reveal.isPaused()")


def test_it_follows_to_another_lecture_from_either_window(deck, view):
    page = view(deck)
    speaker = speaker_view(page)
    page.get_by_role("link", name="onward").click()
    expect(speaker.locator(".speaker-text")).to_have_text("note of b")
    page.keyboard.press("PageDown")
    arrives(speaker, 0, 1)
    speaker.locator(".deck").get_by_role("link", name="back").click()
    for window in (page, speaker):
        expect(window.locator(".present h2")).to_have_text("A")


@pytest.mark.parametrize("options", [(), ("--instructor",)])
def test_sliders_move_in_both_windows_and_only_the_instructor_has_notes(course, view, options):
    page = view(
        course.deck(CALLS + "{{ explore(calls) }}\n???\nwhispered\n---\n{{ explore(calls) }}", *options)
    )
    page.locator("input[name=rate]").first.fill("5")
    page.keyboard.press("Escape")
    speaker = speaker_view(page)
    expect(speaker.locator(".present output[name=posterior]")).to_have_text("Gamma(23, 9)")
    speaker.locator(".present input[name=shape]").fill("15")
    expect(page.locator("output[name=posterior]")).to_have_text(["Gamma(26, 9)", "Gamma(23, 8)"])
    assert ("whispered" in speaker.locator("body").inner_text()) == bool(options)
    speaker.keyboard.press("PageDown")
    arrives(page, 1, 0)


def test_a_note_looks_as_on_a_slide_and_takes_no_clicks(course, view):
    course.write("wide.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="2400" height="600"/>')
    note = "$\\mathbb{E}[\\boldsymbol\\beta]$\n\n![Wide](wide.svg)\n\n|a|\n|-|\n|1|\n\n{{ plot(calls, steps=true) }}"
    page = view(course.deck(f"{CALLS}slide\n???\n{note}\n---\nnext", "--instructor"))
    speaker = speaker_view(page)
    notes = speaker.locator(".speaker-text")
    expect(notes.locator(".mathbb")).to_have_css("font-family", "KaTeX_AMS")
    expect(notes.locator("table")).to_have_css("border-top-width", "2px")
    panel, *inside = speaker.evaluate(BOXES, ".speaker-text, .speaker-text :is(img, .plot > svg)")
    assert len(inside) == 2 and all(100 < box["width"] < panel["width"] for box in inside)
    page.keyboard.press("PageDown")
    assert position(page) == (1, 0)


def test_an_exported_file_has_it_all_and_links_to_its_neighbours(course, view):
    course.write(
        "week 1/a.md",
        "## A\n[onward](../b.md#end) [read](../../b/read.html) [index](../../index.html)\n???\nhush",
    )
    course.write("b.md", "## B\n---\nname: end\n## End\n[back](week%201/a.md)")
    course.run("export", "--to", "html", "--instructor")
    page = view(course.path / "build/export-instructor/week 1/a.html")
    assert page.evaluate("[...document.links].map(link => link.getAttribute('href'))") == [
        "../b.html#end",
        "../b.html",
    ]
    speaker = speaker_view(page)
    expect(speaker.locator(".speaker-text")).to_have_text("hush")
    page.get_by_role("link", name="onward").click()
    for window in (page, speaker):
        expect(window.locator(".present h2")).to_have_text("End")
    page.keyboard.press("d")
    expect(page.locator(".pen-tools")).to_be_visible()
    page.keyboard.press("d")
    page.get_by_role("link", name="back").click()
    expect(page.locator(".present h2")).to_have_text("A")
