import pytest

BODIES = {
    "plain": "",
    "bullets": "- bullet\n" * 28,
    "figure": "text\n\n" * 3 + "{{ plot(Gamma(2, 5)) }}",
    "wide-formula": "$$" + " + ".join(["x_i"] * 40) + "$$",
    "wide-code": "```\n" + "wide " * 40 + "\n```",
    "wide-table": "|wide" * 30 + "|\n" + "|-" * 30 + "|\n" + "|1" * 30 + "|",
    "long-table": "|a|b|\n|-|-|\n" + "|1|2|\n" * 20,
    "long-code": "```\n" + "line\n" * 30 + "```",
}


@pytest.fixture(scope="session")
def deck(build):
    return build(
        "\n---\n".join(
            f"name: {name}\n## Heading\n\nA sentence.\n\n{body}\n" for name, body in BODIES.items()
        )
    )


def show(window, index):
    """With every step clicked."""
    window.evaluate("(Reveal.slide(arguments[0], 0, 99), laidOut())", index)
    assert window.evaluate("Reveal.getIndices().h") == index


def margins(window):
    """The room that the present slide's ink leaves on each side, as a share of the slide."""
    slide, ink, footer = window.evaluate(
        "[boxOf(Reveal.getCurrentSlide()), extentOf(onSlide('.remark-slide-content')), boxOf(onSlide('.slide-footer'))]"
    )
    width, height = slide["right"] - slide["left"], slide["bottom"] - slide["top"]
    return {
        "left": (ink["left"] - slide["left"]) / width,
        "right": (slide["right"] - ink["right"]) / width,
        "top": (ink["top"] - slide["top"]) / height,
        "above the footer": (footer["top"] - ink["bottom"]) / height,
    }


def heights_of_heading_and_sentence(window):
    boxes = window.evaluate("[extentOf(onSlide('h2')), extentOf(onSlide('p'))]")
    return [box["bottom"] - box["top"] for box in boxes]


@pytest.mark.parametrize("name", [name for name in BODIES if name != "plain"])
def test_a_full_slide_is_made_to_fit(window, deck, name):
    window.open(deck, f"#/{name}")
    room = margins(window)
    assert min(room.values()) >= 0, room
    assert min(room["right"], room["above the footer"]) < 0.15, "it is smaller than it must be"


@pytest.mark.parametrize("name", ["wide-formula", "wide-code", "long-table", "long-code"])
def test_only_the_item_that_is_too_large_shrinks(window, deck, name):
    window.open(deck, "#/plain")
    plain = heights_of_heading_and_sentence(window)
    show(window, list(BODIES).index(name))
    assert heights_of_heading_and_sentence(window) == pytest.approx(plain, abs=0.5)


def test_every_slide_of_the_example_lecture_fits(window, example):
    window.open(example.page("04-gamma-poisson"))
    overflowing = {}
    count = window.evaluate("Reveal.getTotalSlides()")
    for index in range(count):
        show(window, index)
        room = margins(window)
        if min(room.values()) < 0:
            overflowing[index] = room
    assert count > 10 and overflowing == {}
