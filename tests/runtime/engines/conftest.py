import pytest
from helpers import CourseFolder
from runtime.engines.webdrivers import ENGINES, running
from runtime.engines.window import Window


@pytest.fixture(scope="session", params=ENGINES)
def driver(request, tmp_path_factory):
    with running(request.param, tmp_path_factory.mktemp(request.param)) as started:
        yield started


@pytest.fixture
def window(driver):
    """Tests take turns in one window, since opening a new one takes longer than most of them do."""
    first = driver.current_window_handle
    window = Window(driver)
    yield window
    for handle in set(driver.window_handles) - {first}:
        driver.switch_to.window(handle)
        driver.close()
    driver.switch_to.window(first)
    window.leave()


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Builds a lecture in a course of its own, and gives its slides."""

    def built(text):
        course = CourseFolder(tmp_path_factory.mktemp("course"))
        course.write("course.yml", "title: A course\nfooter: The footer\n")
        return course.deck(text)

    return built
