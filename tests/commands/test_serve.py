import http.client
import os
import socket
import subprocess
import time
from contextlib import closing

import pytest
from helpers import CALLS, COMMAND, position
from playwright.sync_api import expect

LECTURE = (
    CALLS.replace("[6, 2, 2, 1]", "{file: ../data/d.csv}\ncss: own.css")
    + "x\n---\n" * 6
    + "{{ calls.posterior }}\n--\n{% include '_p.md' %}\n--\nlast"
)


@pytest.fixture
def server(course, request):
    (course.path / "data").mkdir()
    for name, text in {"a.md": LECTURE, "../data/d.csv": "n\n1\n", "own.css": "", "_p.md": "part"}.items():
        course.write(name, text)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        taken = busy.getsockname()[1]
        with subprocess.Popen(
            [*COMMAND, "serve", course.path, "--no-open", "--port", str(taken)],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | getattr(request, "param", {}),
        ) as server:
            try:
                address = next(
                    line for line in server.stdout if line.startswith("serving at http://127.0.0.1:")
                )
                chosen = int(address.split(":")[2].split("/")[0])
                assert chosen > taken
                server.port = chosen
                yield server
            finally:
                server.kill()


@pytest.fixture
def port(server):
    yield server.port
    assert server.poll() is None


def status(port, path, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status


def test_only_the_output_is_served_and_only_to_localhost(port):
    assert [status(port, path) for path in ("/", "/a/", "/a")] == [200, 200, 301]
    assert status(port, "/a/", Host=f"localhost:{port}") == 200
    assert (
        status(port, "/a/", Host=f"example.org:{port}")
        == status(port, "/.slidegen/events", Host="example.org")
        == 403
    )
    for path in ("/../../content/a.md", "/%2e%2e/%2e%2e/content/a.md", "/.slidegen-files", "/assets/"):
        assert status(port, path) == 404


def test_each_save_shows_on_the_same_slide_and_step(course, port, view):
    expect.set_options(timeout=30_000)
    page = view(f"http://127.0.0.1:{port}/a/#/7/1/0")
    slide, errors = page.locator("section.present"), page.locator("#slidegen-errors")

    def shows(text):
        expect(slide).to_contain_text(text)
        assert position(page) == (6, 1)

    shows("Gamma(13, 5)")
    course.write("own.css", "p { color: rgb(1, 2, 3) }")
    expect(slide.locator("p").first).to_have_css("color", "rgb(1, 2, 3)")
    course.write("../data/d.csv", "n\n2\n")
    shows("Gamma(14, 5)")
    course.write(".swap", "renamed in").replace(course.path / "content/_p.md")
    shows("renamed in")
    course.edit("a.md", "shape: 12", "shape: -2")
    shows("content/a.md:5: error: shape must be above 0")
    course.edit("a.md", "shape: -2", "shape: [")
    expect(errors).to_contain_text("bad YAML")
    course.edit("a.md", "shape: [", "shape: 15")
    shows("Gamma(17, 5)")
    expect(errors).to_have_count(0)

    page.goto(f"http://127.0.0.1:{port}/")
    added = course.write("new/b.md", "---\ntitle: Added\n---")
    expect(page.locator(".lecture-title")).to_have_text(["a", "Added"])
    added.unlink()
    expect(page.locator(".lecture-title")).to_have_text(["a"])


def test_the_slide_on_screen_stays_when_others_come_and_go(course, port, view):
    page = view(f"http://127.0.0.1:{port}/a/#/7/1/0")
    for old, new, index in [
        ("---\nx\n", "---\nnew\n---\nx\n", 7),
        ("---\nnew\n", "---\n$x$ {{ explore(calls) }}\n---\nnew\n", 8),  # this one reloads the page
        ("x\n---\n" * 6, "", 2),
    ]:
        course.write("a.md", (course.path / "content/a.md").read_text().replace(old, new, 1))
        expect(page.locator(".slides > section")).to_have_count(index + 1, timeout=30_000)
        expect(page.locator("section.present")).to_contain_text("part")
        assert position(page) == (index, 1)


def test_a_warning_a_deleted_lecture_and_a_stopped_server_all_show(course, server, view):
    address = f"http://127.0.0.1:{server.port}/"
    page = view(f"{address}a/")
    course.write("_p.md", "[lost](gone.pdf)")
    page.get_by_text("1 warning").click()
    expect(page.locator("#slidegen-warnings")).to_contain_text("content/_p.md:1: warning: broken link")
    (course.path / "content/a.md").unlink()
    page.wait_for_url(address)
    server.kill()
    expect(page.get_by_role("alert")).to_contain_text("The preview has stopped")
    page.close()
    view.faults[:] = [fault for fault in view.faults if "Failed to load resource" not in fault]


@pytest.mark.parametrize("server", [{"WATCHFILES_FORCE_POLLING": "1"}], indirect=True)
def test_polling_sees_two_saves_in_one_second(course, server):
    part, page = course.path / "content/_p.md", course.page(edition="preview")
    second = int(part.stat().st_mtime) + 100
    for word, fraction in [("first-save", 0.1), ("second-save", 0.4), ("third-save", 0.7)]:
        part.write_text(word)
        os.utime(part, (second + fraction, second + fraction))
        for _ in range(600):
            if word in page.read_text(encoding="utf-8"):
                break
            time.sleep(0.05)
        assert word in page.read_text(encoding="utf-8")


def test_a_sheet_keeps_its_place_and_shows_errors(course, port, view):
    text = "---\nkind: sheet\n---\n" + "line\n\n" * 200
    page = view(f"http://127.0.0.1:{port}/a/")
    course.write("a.md", text + "before")
    expect(page.locator(".sheet main")).to_contain_text("before", timeout=30_000)
    page.wait_for_load_state()
    page.evaluate("scrollTo(0, 3000)")
    course.write("a.md", text + "{{ space(0) }}")
    expect(page.locator("main .slide-error")).to_contain_text("a.md:404", timeout=30_000)
    page.wait_for_function("Math.abs(scrollY - 3000) < 20")  # the fonts come after the page
