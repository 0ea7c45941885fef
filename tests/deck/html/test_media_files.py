import io

import pytest
from PIL import Image


def pdf(*colours):
    first, *others = (Image.new("RGB", (40, 20), colour) for colour in colours)
    first.save(file := io.BytesIO(), "pdf", save_all=True, append_images=others)
    return file.getvalue()


@pytest.mark.parametrize(("link", "channel"), [("curve.pdf", 0), ("curve.pdf#page=2", 2)])
def test_a_pdf_is_shown_as_a_picture(course, link, channel):
    course.write("curve.pdf", pdf("red", "blue"))
    picture = Image.open(course.page().parent / course.slide(f"![x]({link})").img["src"])
    assert picture.size == (2160, 1080) and picture.getpixel((99, 99))[channel] > 240
    assert not list(course.site.rglob("*.pdf"))
    assert course.slide("[x](curve.pdf)").a["href"].endswith(".pdf")


def test_a_pdf_that_cannot_be_shown(course):
    course.write("curve.pdf", pdf("red"))
    course.write("bad.pdf", "text")
    assert "a.md:2: error: content/curve.pdf has no page 2" in course.error("a\n![x](curve.pdf#page=2)")
    assert "not a PDF" in course.error("![x](bad.pdf)")


@pytest.mark.parametrize(("name", "tag"), [("clip.MP4", "video"), ("talk.mp3", "audio")])
def test_films_and_sounds_get_a_player(course, name, tag):
    course.write(name, b"data")
    player = course.slide(f"![a coin]({name}) after").find(tag)
    assert player.has_attr("controls") and player["aria-label"] == "a coin"
    assert f"</{tag}> after" in course.page().read_text(encoding="utf-8")
    assert (course.page().parent / player["src"]).read_bytes() == b"data"
