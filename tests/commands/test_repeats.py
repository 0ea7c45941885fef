"""`check` and `export` repeat only what has changed, and never give an old answer."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from helpers import picture
from pypdf import PdfReader

from slidegen.commands.browser import Browser

TOO_FULL = "\n\n".join(["a line"] * 30)


@pytest.fixture
def visited(chromium, monkeypatch):
    """Gives the pages that the browser was sent to since it was last called."""
    pages = []

    def noting(real):
        def noted(self, files, page, **options):
            pages.append(page.partition("/")[0])
            return real(self, files, page, **options)

        return noted

    for name in ("check", "print"):
        monkeypatch.setattr(Browser, name, noting(getattr(Browser, name)))
    return lambda: [pages.pop(0) for _ in list(pages)]


def printed(course, name):
    return [page.extract_text() for page in PdfReader(course.path / f"build/export/{name}.pdf").pages]


def test_check_visits_only_a_changed_deck_and_still_reports_the_others(course, visited):
    course.write("a.md", TOO_FULL)
    course.write("b.md", "short")
    first = course.run("check", status=1)
    assert visited() == ["a", "b"] and "1 finding" in first.stdout
    assert course.run("check", status=1).stderr == first.stderr and visited() == []
    course.write("b.md", TOO_FULL)
    assert "2 findings" in course.run("check", status=1).stdout and visited() == ["b"]
    (course.path / "templates").mkdir()
    (course.path / "templates/custom.css").write_text(".remark-slide-content { font-size: 8px }")
    assert "0 findings" in course.run("check").stdout and visited() == ["a", "b"]


def test_a_link_breaks_in_a_deck_that_is_not_visited_again(course, visited):
    course.write("a.md", "[on](../b/index.html)")
    course.write("b.md", "there")
    course.run("check")
    course.write("b.md", "---\ndraft: true\n---\nthere")
    assert "that lecture is a draft" in course.run("check", status=1).stderr
    assert visited() == ["a", "b", "b"]


def test_a_script_that_fails_late_is_not_laid_to_the_next_deck(course, chromium):
    course.write("a.md", "text <script>addEventListener('pagehide', () => missing())</script>")
    for name in "bcdefg":
        course.write(f"{name}.md", "text")
    assert "0 findings" in course.run("check").stdout


def test_export_prints_only_what_would_differ(course, visited):
    course.write("p.svg", picture("old"))
    course.write("a.md", "one\n--\ntwo")
    course.write("b.md", "![p](p.svg)")
    course.run("export")
    assert visited() == ["a", "b"]
    assert course.run("export").stdout.count("up to date") == 2 and visited() == []
    course.write("p.svg", picture("new"))
    assert "wrote" in course.run("export").stdout and visited() == ["b"] and "new" in printed(course, "b")[0]
    (course.path / "build/export/a.pdf").write_bytes(b"damaged")
    course.run("export")
    assert visited() == ["a"] and len(printed(course, "a")) == 1
    course.run("export", "--steps")
    assert len(printed(course, "a")) == 2
    course.run("export")
    assert len(printed(course, "a")) == 1


def test_a_pdf_with_a_picture_from_the_network_is_printed_each_time(
    course, chromium, tmp_path_factory, monkeypatch
):
    folder = tmp_path_factory.mktemp("remote")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        # The test's own server stands for one on the network.
        public = f"--ip-address-space-overrides=127.0.0.1:{server.server_port}=public"
        (folder / "browser").write_text(f'#!/bin/sh\nexec {chromium} "$@" {public}\n')
        (folder / "browser").chmod(0o755)
        monkeypatch.setenv("SLIDEGEN_BROWSER", str(folder / "browser"))
        course.write("a.md", f"![p](http://127.0.0.1:{server.server_port}/p.svg)")
        for word in ("old", "new"):
            (folder / "p.svg").write_text(picture(word))
            course.run("export")
            assert word in printed(course, "a")[0]
        server.shutdown()
