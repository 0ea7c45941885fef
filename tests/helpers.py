import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from slidegen.cli import commands
from slidegen.lecture.settings import read_yaml
from slidegen.scenarios.reading import read_scenarios
from slidegen.site.compiler import BUG
from slidegen.support.diagnostics import Log, Place

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "slidegen"]
CALLS = """---
scenarios:
  calls:
    model: gamma-poisson
    prior: {shape: 12, rate: 4}
    data: [6, 2, 2, 1]
---
"""  # the body starts on line 8
BOXES = "selector => [...document.querySelectorAll(selector)].map(e => e.getBoundingClientRect().toJSON())"


def picture(words="picture"):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="80" height="60"><text y="20">{words}</text></svg>'


def scenario(yaml):
    """A scenario, or the diagnostic that stands in for it."""
    return read_scenarios(
        read_yaml("scenarios", f"s: {yaml}", Place("a.md", 1)).entries(), None, "a.md", Log()
    )["s"]


def check_reference(course, case):
    """A case has scenarios, and either an error or what some expressions are, each with a tolerance."""
    header = f"---\nscenarios: {json.dumps(case['scenarios'])}\n---\n"
    if "error" in case:
        assert case["error"] in course.error(header + "text")
        return
    slide = course.slide(
        header + " ".join(f"{{{{ (({text}) + 0.0) | num(15) }}}}" for text in case["expect"])
    )
    printed = re.findall(
        r"(\S+)(?: × 10(\S+))?", words(slide).translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
    )
    for (figures, power), (value, tolerance) in zip(printed, case["expect"].values(), strict=True):
        assert float(f"{figures}e{power or 0}") == pytest.approx(value, abs=tolerance, rel=0)


def words(element):
    """The text that a reader sees. Math reads as its MathML does."""
    copy = BeautifulSoup(str(element), "html.parser")
    for hidden in copy.select(".katex-html"):
        hidden.decompose()
    return " ".join(copy.get_text().split())


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }


class CourseFolder:
    def __init__(self, path):
        self.path = path
        self.site = path / "build/site"
        (path / "content").mkdir(parents=True, exist_ok=True)

    @classmethod
    def copy_of(cls, content, path):
        shutil.copytree(ROOT / content, path / "content")
        return cls(path)

    def write(self, name, data):
        path = self.path / "content" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    def edit(self, name, old, new):
        text = (self.path / "content" / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def run(self, command, *options, status=0, path=""):
        result = CliRunner().invoke(
            commands, [command, str(self.path / path), *options], catch_exceptions=False
        )
        assert result.exit_code == status and BUG not in result.output, result.output
        return result

    def spawn(self, command, *options, status=0, env=None, **how):
        """In a process of its own, as a user runs it."""
        done = subprocess.run(
            [*COMMAND, command, *options],
            cwd=self.path,
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            errors="replace",
            **how,
        )
        assert done.returncode == status and not re.search(f"Traceback|{BUG}", done.stderr), (
            done.stdout + done.stderr
        )
        return done

    def build(self, *options, **how):
        return self.run("build", *options, **how)

    def page(self, name="a", edition="site"):
        return self.path / "build" / edition / name / "index.html"

    def soup(self, name="a", edition="site"):
        return BeautifulSoup(self.page(name, edition).read_text(encoding="utf-8"), "html.parser")

    def slides(self, text, *options, name="a.md"):
        self.write(name, text)
        self.build(*options)
        edition = next((edition for edition in ("instructor", "draft") if f"--{edition}" in options), "site")
        return self.soup(name.rpartition(".")[0], edition).select(".remark-slide-content")

    def slide(self, text, *options, **how):
        (only,) = self.slides(text, *options, **how)
        return only

    def deck(self, text, *options):
        self.slides(text, *options)
        return self.page(edition="instructor" if "--instructor" in options else "site")

    def errors(self, text, *options, name="a.md"):
        self.write(name, text)
        return re.findall(r"(?m)^\S.*: error: .*", self.build(*options, status=1).stderr)

    def error(self, text, *options, **how):
        (only,) = self.errors(text, *options, **how)
        return only


class Viewer:
    def __init__(self, browser):
        self.browser, self.contexts, self.faults = browser, [], []

    def __call__(self, address, **options):
        context = self.browser.new_context(**{"viewport": {"width": 1210, "height": 681}} | options)
        self.contexts.append(context)
        context.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.route(
            re.compile(r"^https?://(?!127\.0\.0\.1)"),
            lambda route: (self.faults.append(route.request.url), route.abort()),
        )
        page = context.new_page()
        page.goto(address if isinstance(address, str) else address.as_uri())
        if options.get("java_script_enabled", True):
            page.wait_for_function("!window.Reveal || Reveal.isReady()")
            page.evaluate("document.fonts.ready")
        return page

    def close(self):
        for context in self.contexts:
            context.close()


def position(page):
    """The slide, from 0, and the clicks made on it."""
    return tuple(page.evaluate("[Reveal.getIndices().h, (Reveal.getIndices().f ?? -1) + 1]"))


def touch(page, *frames):
    session = page.context.new_cdp_session(page)
    for index, points in enumerate([*frames, []]):
        kind = "touchEnd" if not points else "touchMove" if index else "touchStart"
        session.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]}
        )
        page.evaluate("new Promise(requestAnimationFrame)")


def violations(page, scope="document"):
    axe = ROOT / "node_modules/axe-core/axe.min.js"
    if not axe.is_file():
        pytest.skip("axe-core is not installed; run npm ci")
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(path=axe)
    found = page.evaluate(
        f"axe.run({scope}, {{runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'], preload: false}})"
    )
    return [(rule["id"], node["html"][:200]) for rule in found["violations"] for node in rule["nodes"]]


def speaker_view(page):
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.wait_for_selector(".speaker-side")
    return opened.value


def reload(page):
    page.reload()
    page.wait_for_function("Reveal.isReady()")
