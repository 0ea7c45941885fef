"""What was stored with an earlier release opens whole. data/course-0.1.0 is the example of commit 2f800c3."""

import pytest
from helpers import CALLS, CourseFolder, words


def test_the_example_course_of_0_1_0(tmp_path):
    course = CourseFolder.copy_of("tests/data/course-0.1.0/content", tmp_path)
    assert (
        "5 decks built, 0 unchanged; 23 figures drawn, 0 reused\nleft out: 9 notes, 6 solutions"
        in course.build("--strict").stdout
    )
    assert "The data moved the mean from 3 to 2.88" in words(course.soup("gamma-poisson"))


@pytest.mark.parametrize(
    ("name", "text"),
    [("deck.html", "\n<script src=\"{{ asset('fit.js', 'deck.js') }}\"></script>"), ("chart.js", "// mine")],
)
def test_a_replaced_template_of_0_1_0_names_the_upgrade_step(course, name, text):
    (course.path / "templates").mkdir()
    (course.path / "templates" / name).write_text(text)
    error = course.error("text")
    assert error.startswith(f"templates/{name}:") and "put {% include 'controls.html' %} in place" in error


def test_the_upgrade_step_works(course):
    (course.path / "templates").mkdir()
    (course.path / "templates/deck.html").write_text(
        '<main class="deck"><div class="slides">{% for slide in slides %}<section>'
        '<div class="remark-slide-content">{{ slide.html }}</div>{{ slide.number | int + 1 }}'
        "</section>{% endfor %}</div></main>{% include 'controls.html' %}"
    )
    assert course.slide("mine").parent.get_text() == "mine2" and course.soup().select(".deck-bar")


@pytest.mark.parametrize("name", ["explore.html", "explore.css"])
def test_the_sliders_templates_of_0_1_0_name_the_upgrade_step(course, name):
    (course.path / "templates").mkdir()
    (course.path / "templates" / name).write_text(" ")
    assert course.slides("no sliders")
    assert course.error(CALLS + "{{ explore(calls) }}").startswith(f"templates/{name}:1: error: this is for")
