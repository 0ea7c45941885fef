import re
import shutil
import subprocess

import numpy as np
import pypdfium2
import pytest
from helpers import CALLS, picture, position
from PIL import Image
from pypdf import PdfReader
from scipy import ndimage

LECTURE = (
    CALLS
    + "class: inverse\n# Dark\n---\n# Steps\nfirst\n\n--\n\nsecond\n???\nwhispered\n---\n# Live\n{{ explore(calls) }}"
)


def exported(course, text, *options, name="a.pdf"):
    course.write("a.md", text)
    course.run("export", *options)
    return PdfReader(
        course.path / "build" / ("export-instructor" if "--instructor" in options else "export") / name
    )


def descriptions(node):
    node = node.get_object() if hasattr(node, "get_object") else node
    if isinstance(node, list):
        return [text for child in node for text in descriptions(child)]
    return (
        ([node["/Alt"]] if "/Alt" in node else []) + descriptions(node.get("/K", []))
        if isinstance(node, dict)
        else []
    )


def test_a_pdf_has_a_whole_page_for_each_slide(course, chromium):
    pdf = exported(course, LECTURE, "--to", "pdf")
    dark, steps, live = pdf.pages
    assert "first" in steps.extract_text() and "second" in steps.extract_text()
    assert "Gamma(23, 8)" in live.extract_text() and "Reset" not in live.extract_text() and not live.images
    assert dark.mediabox.width / dark.mediabox.height == pytest.approx(16 / 9, rel=0.002)
    assert [item.title for item in pdf.outline] == ["Dark", "Steps", "Live"]
    assert any(
        "posterior Gamma(23, 8)" in text
        for text in descriptions(pdf.root_object["/StructTreeRoot"].get_object())
    )


def test_a_dark_slide_is_dark_to_its_edges(course, chromium, poppler):
    exported(course, LECTURE)
    subprocess.run(
        [poppler, "-r", "48", "-singlefile", "-png", "a.pdf", "dark"],
        cwd=course.path / "build/export",
        check=True,
    )
    page = Image.open(course.path / "build/export/dark.png").convert("L")
    assert max(page.getpixel((x, y)) for x in (0, page.width - 2) for y in (0, page.height - 2)) < 60


def test_a_page_for_each_step(course, chromium):
    pdf = exported(course, LECTURE, "--steps")
    assert ["second" in page.extract_text() for page in pdf.pages] == [False, False, True, False]
    assert len(pdf.outline) == 3


def test_a_late_formula_has_every_symbol(course, chromium):
    pdf = exported(course, "text\n---\n" * 30 + r"$$\sum \lambda \propto \mathbb{R}$$")
    assert len(pdf.pages) == 31 and set("∑λ∝R") <= set(pdf.pages[30].extract_text())
    fonts = str([font.get_object() for font in pdf.pages[30]["/Resources"]["/Font"].values()])
    assert all(name in fonts for name in ("KaTeX_Math", "KaTeX_AMS", "KaTeX_Size2"))
    assert descriptions(pdf.root_object["/StructTreeRoot"].get_object()) == ["∑λ∝R"]


@pytest.mark.parametrize("instructor", [False, True])
def test_a_handout(course, chromium, instructor):
    (page,) = exported(
        course, LECTURE, "--to", "handout", *["--instructor"] * instructor, name="a-handout.pdf"
    ).pages
    assert page.mediabox.height > page.mediabox.width and "second" in page.extract_text()
    assert ("whispered" in page.extract_text()) == instructor


def test_a_pdf_takes_in_no_file_from_outside(course, chromium, tmp_path):
    (tmp_path / "outside.svg").write_text(picture("private"))
    address = (tmp_path / "outside.svg").as_uri()
    assert "absolute path" in course.error(f"![x]({address})")
    pdf = exported(course, f"""public <iframe srcdoc="<img src='{address}'>"></iframe>""")
    assert "public" in pdf.pages[0].extract_text() and "private" not in pdf.pages[0].extract_text()


def test_one_html_file_holds_everything(course, view, tmp_path):
    course.write("p.svg", picture())
    course.write(
        "a.md",
        CALLS + "background-image: url(p.svg)\n![p](p.svg) $x$ {{ plot(calls) }}\n---\n{{ explore(calls) }}",
    )
    course.run("export", "--to", "html")
    moved = shutil.move(course.path / "build/export/a.html", tmp_path / "alone.html")
    shutil.rmtree(course.path)
    page = view(moved)
    assert (
        page.evaluate("document.images[0].naturalWidth") == 80
        and page.locator(".present .plot svg").is_visible()
    )
    assert page.evaluate(
        "getComputedStyle(document.querySelector('.remark-slide-content')).backgroundImage"
    ).startswith('url("data:image/svg')
    assert page.evaluate(
        "[...document.fonts].some(font => font.family === 'KaTeX_Math' && font.status === 'loaded')"
    )
    page.keyboard.press("PageDown")
    page.locator("input[name=shape]").fill("15")
    assert position(page) == (1, 0) and page.locator("output[name=posterior]").inner_text() == "Gamma(26, 8)"


@pytest.mark.parametrize("command", [("export",), ("check",), ("build", "--pdf")])
def test_without_a_browser_it_says_what_to_install(course, monkeypatch, command):
    monkeypatch.setenv("SLIDEGEN_BROWSER", "no-such-browser")
    course.write("a.md", "text")
    assert "install Google Chrome, Microsoft Edge or Chromium" in course.run(*command, status=1).stderr


def test_a_bookmark_has_its_formula_once(course, chromium):
    assert [item.title for item in exported(course, r"## Prior on $\theta_1$").outline] == ["Prior on θ1"]


def test_a_dotted_curve_keeps_its_dots_and_weighs_little(course, chromium):
    course.write("a.md", CALLS + "{{ plot(calls.likelihood) }}")
    course.run("export")
    file = course.path / "build/export/a.pdf"
    page = pypdfium2.PdfDocument(file)[0].render(scale=2).to_pil().convert("RGB")
    blue = np.abs(np.asarray(page, dtype=int) - (0x05, 0x68, 0xB0)).sum(axis=2) < 30
    dots = ndimage.label(ndimage.binary_dilation(blue, iterations=3))[1]  # the axis cuts some in two
    (curve,) = re.findall(
        r'<path[^>]* d="M ([^"]*)"[^>]*dasharray: 0.01,17;[^>]*#0568b0',
        course.slide(CALLS + "{{ plot(calls.likelihood) }}").decode(),
    )
    points = np.array([point.split() for point in curve.split("L")], dtype=float)
    assert dots == pytest.approx(np.hypot(*np.diff(points, axis=0).T).sum() / 17, abs=2)
    assert file.stat().st_size < 40_000
