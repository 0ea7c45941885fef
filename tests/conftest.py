import os
import shutil

import pytest
from helpers import CourseFolder, Viewer
from hypothesis import HealthCheck, settings

from slidegen.commands.browser import find_browser

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("SLIDEGEN_NO_SKIPS"):
        report.outcome, report.longrepr = (
            "failed",
            f"CI installs everything, so nothing may skip: {report.longrepr}",
        )
    return report


@pytest.fixture(autouse=True)
def no_code_by_default(monkeypatch):
    monkeypatch.delenv("SLIDEGEN_RUN_CODE", raising=False)


@pytest.fixture
def course(tmp_path):
    return CourseFolder(tmp_path / "course")


@pytest.fixture(scope="session")
def chromium():
    return find_browser() or pytest.skip("no Chrome, Edge or Chromium on this machine")


@pytest.fixture(scope="session")
def rscript():
    return shutil.which("Rscript") or pytest.skip("R is not installed")


@pytest.fixture(scope="session")
def poppler():
    return shutil.which("pdftoppm") or pytest.skip("poppler is not installed")


@pytest.fixture(scope="module")
def running_browser(chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def view(running_browser):
    """Opens pages, and fails the test if one of them logs an error or reaches for the network."""
    viewer = Viewer(running_browser)
    yield viewer
    viewer.close()
    assert viewer.faults == []


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The example course, built in both editions."""
    folder = CourseFolder.copy_of("content", tmp_path_factory.mktemp("example"))
    folder.build("--strict")
    folder.build("--strict", "--instructor")
    return folder
