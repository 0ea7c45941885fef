import io
import subprocess
import wave

import pytest
from helpers import picture
from playwright.sync_api import expect

PLAYING = "[...document.querySelectorAll('video, audio')].map(media => !media.paused).join()"


@pytest.fixture
def sound(course):
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000)
    course.write("sound.wav", data.getvalue())


def test_media_start_and_stop_with_their_slide_or_step(course, sound, view):
    video = '<video autoplay loop src="sound.wav"></video>'
    audio = '<audio autoplay loop controls><source src="sound.wav"></audio>'
    deck = course.deck(f"first\n---\n{video}\n\n--\n\nListen: {audio}\n---\nlast")
    page = view(deck)
    for expected in ("false,false", "true,false", "true,true", "false,false"):
        page.wait_for_function(f"{PLAYING} === '{expected}'")
        page.keyboard.press("PageDown")
    page = view(deck.with_name("read.html"))
    page.wait_for_function("document.querySelector('audio').readyState === 4")
    assert page.evaluate(PLAYING) == "false,false"


@pytest.mark.parametrize("exported", [False, True])
def test_a_frame_runs_only_with_its_slide_and_has_its_own_files(course, view, exported):
    for name, text in {
        "demo/page.html": '<meta charset="utf-8"><link rel="stylesheet" href="lib/look.css"><img src="../dice.svg">'
        '<p>π</p><script src="lib/run.js"></script>',
        "demo/lib/look.css": "p { color: rgb(1, 2, 3) }",
        "demo/lib/run.js": "document.querySelector('p').append(' ran')",
        "demo/key.txt": "unused",
        "dice.svg": picture(),
    }.items():
        course.write(name, text)
    deck = course.deck('first\n---\n<iframe title="Demo" src="demo/page.html"></iframe>\n---\nlast')
    assert not list(course.site.rglob("key*"))
    if exported:
        course.run("export", "--to", "html")
    page = view(course.path / "build/export/a.html" if exported else deck)
    frame = page.frame_locator("iframe")
    expect(frame.locator("p")).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(frame.locator("p")).to_have_text("π ran")
    expect(frame.locator("p")).to_have_css("color", "rgb(1, 2, 3)")
    expect(frame.locator("img")).to_have_js_property("naturalWidth", 80)
    page.keyboard.press("PageDown")
    expect(frame.locator("p")).to_have_count(0)


def test_a_page_cannot_publish_a_source_or_go_round_in_circles(course):
    course.write("page.html", '<iframe src="page.html"></iframe>\n<embed src="a.md">\n<img src="gone.png">')
    course.write("a.md", '<iframe title="Page" src="page.html"></iframe>\n???\nhush')
    said = course.build().stderr
    for line, words in enumerate(["files load each other", "content/a.md is a source", "cannot find"], 1):
        assert f"content/page.html:{line}: warning: {words}" in said
    assert not any(b"hush" in file.read_bytes() for file in course.site.rglob("*.*"))


def test_a_frame_far_down_a_deck_is_in_its_pdf(course, chromium, poppler):
    course.write("page.html", "<p>framed words</p>")
    course.write("a.md", "x\n---\n" * 20 + '<iframe title="Page" src="page.html"></iframe>')
    course.run("export", "--to", "pdf")
    assert b"framed words" in subprocess.check_output(["pdftotext", course.path / "build/export/a.pdf", "-"])
