import re
import sys
from types import ModuleType

import pytest
from helpers import ROOT, words

from slidegen.lecture import dialects
from slidegen.library import table

PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
EXAMPLES = [
    pytest.param(example, id=f"{path.stem}-{number}")
    for path, text in PAGES.items()
    for number, (_, example) in enumerate(re.findall(r"(?ms)^(`{3,})markdown\n(.*?)^\1$", text))
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_examples_build(course, example):
    course.write("works.bib", "@article{bayes1763, author = {Thomas Bayes}, title = {An Essay}, year = 1763}")
    assert course.slides(example, "--strict", "--instructor", "--run-code")


def test_the_gallery_builds(course):
    text = PAGES[ROOT / "docs/gallery.md"]
    lines = re.findall(r"(?m)^`(\{\{.*\}\})`$", text)
    slides = course.slides(text.split("```markdown\n")[1].split("```")[0] + "\n---\n".join(lines), "--strict")
    assert len(slides) == text.count("](img/") and all(slide.select("svg, table, math") for slide in slides)


def test_the_reference_has_every_call():
    listed = set(re.findall(r"`(\w+)[(`]", PAGES[ROOT / "docs/reference.md"]))
    assert not table.TABLE.keys() - listed


def extension(name, monkeypatch):
    module = ModuleType(name)
    monkeypatch.setitem(sys.modules, name, module)
    blocks = re.findall(r"(?s)```python\n(.*?)```", PAGES[ROOT / "docs/extending.md"])
    exec(next(block for block in blocks if name in block), vars(module))
    return getattr(module, name)


def test_a_figure_is_added_as_the_manual_says(course, monkeypatch):
    monkeypatch.setitem(table.TABLE, "forest", table.figure(extension("forest", monkeypatch)))
    svg = course.slide("{{ forest(Gamma(23, 8), title='Mine', width=600) }}").svg
    assert svg["aria-label"] == "The interval 1.82 to 4.16." and {"Mine", "rate"} <= set(
        map(words, svg.select("text"))
    )
    assert svg.select(".fragment") and svg["viewbox"].split()[2] == "600"


def test_a_dialect_is_added_as_the_manual_says(course, monkeypatch):
    monkeypatch.setattr(dialects, "DIALECTS", (extension("ByHeadings", monkeypatch)(), *dialects.DIALECTS))
    slides = course.slides("---\nslide-level: 2\n---\n## A\n.solution[42]\n## B\nb", "--strict")
    assert list(map(words, slides)) == ["A", "B b"]


def test_the_theming_examples_apply(course):
    (course.path / "templates").mkdir()
    for name, kind in (("custom.css", "css"), ("figures.json", "json")):
        (course.path / "templates" / name).write_text(
            PAGES[ROOT / "docs/theming.md"].split(f"```{kind}\n")[1].split("```")[0]
        )
    slide = course.slide(
        "---\nscenarios: {s: {model: beta-binomial, prior: {alpha: 1, beta: 1}, data: [1]}}\n---\n{{ plot(s) }}"
    )
    assert (
        "a posteriori" in slide.get_text()
        and "Georgia" in next(course.site.glob("assets/custom-*.css")).read_text()
    )


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    prose = re.sub(r"(?s)(`+).*?\1", "", PAGES[path])
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = (path.parent / file).resolve() if file else path
        assert target.exists()
        assert not anchor or anchor in [
            re.sub("[',]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"(?m)^#+ (.*)", PAGES[target])
        ]
