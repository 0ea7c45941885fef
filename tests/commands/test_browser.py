import shutil
import subprocess

import pytest
from helpers import picture
from pypdf import PdfReader

from slidegen.commands.browser import Browser


def test_a_browser_that_sees_neither_the_temporary_folder_nor_the_course(
    course, chromium, tmp_path, monkeypatch
):
    """A snap has a /tmp of its own. The course is in /tmp here, too."""
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"], check=False).returncode:
        pytest.skip("this system cannot give a process a /tmp of its own")
    confined = tmp_path / "confined"
    confined.write_text(
        f'#!/bin/sh\nexec unshare -rm sh -c \'mount -t tmpfs none /tmp && exec {chromium} "$@"\' - "$@"\n'
    )
    confined.chmod(0o755)
    monkeypatch.setenv("SLIDEGEN_BROWSER", str(confined))
    course.write("p.svg", picture("drawn"))
    course.write("a é #1.md", "written ![p](p.svg)")
    course.run("export")
    text = PdfReader(course.path / "build/export/a é #1.pdf").pages[0].extract_text()
    assert "written" in text and "drawn" in text
    assert "0 findings" in course.run("check").stdout


def test_a_browser_that_dies_is_an_error(course, monkeypatch):
    monkeypatch.setenv("SLIDEGEN_BROWSER", "false")
    course.write("a.md", "text")
    assert "content/a.md:1: error: the browser (" in course.run("export", status=1).stderr


def test_a_script_that_fails_or_waits_for_a_click_is_no_obstacle(course, chromium):
    course.write("a.md", "text <script>alert('wait'); missing()</script>")
    assert "a script fails: ReferenceError: missing is not defined" in course.run("check", status=1).stderr


def test_a_pdf_is_the_same_bytes_each_time(course, chromium):
    course.slides("# Title\n$x$")
    files = {path.relative_to(course.site).as_posix(): path.read_bytes() for path in course.site.rglob("*.*")}
    with Browser() as first, Browser() as second:
        assert first.pdf(files, "a/index.html") == second.pdf(files, "a/index.html")
