import re

from helpers import CALLS, speaker_view

WALK = CALLS + "{{ walk(metropolis(calls), first=2) }}"
SEEN = """(scope) => [...document.querySelectorAll(`${scope} .plot text`)]
  .filter((text) => text.getClientRects().length && getComputedStyle(text).visibility === "visible")
  .map((text) => text.textContent).join(" ")"""
CUES = r"starts|Move \d|Propose|Ratio|Uniform|moves taken"
CLICKS = [
    ["starts"],
    *([f"Move {move}", "Propose", "Ratio", "Uniform"][:shown] for move in (1, 2) for shown in (2, 3, 4)),
    ["moves taken"],
]


def cues(page, scope="section.present"):
    return re.findall(CUES, page.evaluate(SEEN, scope))


def test_a_move_leaves_when_the_next_comes_and_returns_on_the_way_back(course, view):
    page = view(course.deck(WALK), reduced_motion="reduce")
    for expected in CLICKS:
        assert cues(page) == expected
        page.keyboard.press("PageDown")
    for expected in CLICKS[-2::-1]:
        page.keyboard.press("PageUp")
        assert cues(page) == expected


def test_paper_and_the_reading_view_have_the_still_picture(course, view):
    page = view(course.deck(WALK), reduced_motion="reduce")
    page.keyboard.press("PageDown")
    page.emulate_media(media="print")
    assert cues(page) == CLICKS[-1]
    assert cues(view(course.page().with_name("read.html")), "main") == CLICKS[-1]


def test_the_speaker_sees_the_next_click(course, view):
    page = view(course.deck(WALK), reduced_motion="reduce")
    for _ in range(3):
        page.keyboard.press("PageDown")
    speaker = speaker_view(page)
    speaker.wait_for_function("Reveal.getIndices().f === 2")
    assert cues(speaker, ".miniature") == CLICKS[4]


def test_in_a_vary_the_first_round_is_clicked_through_and_the_axes_stand_still(course, view):
    body = "{% vary step in [0.02, 5] %}{{ walk(metropolis(calls, step=step), first=2) }}{% endvary %}"
    page = view(course.deck(CALLS + body), reduced_motion="reduce")
    for expected in [*CLICKS, CLICKS[-1]]:
        assert cues(page) == expected
        page.keyboard.press("PageDown")
    assert "step 5" in page.evaluate(SEEN, "section.present")
    rooms = [svg.select_one("clippath rect").attrs for svg in course.soup().select(".plot > svg")]
    assert len(rooms) == 2 and rooms[0] == rooms[1]
