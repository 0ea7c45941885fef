"""Times slidegen beside its peers in one run, and on courses of growing size. Prints Markdown tables.

Usage: python -m bench.run [peers] [browser] [scale] [example] [vary] [written] [simulation]    (default: all)
"""

import gzip
import os
import platform
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from bench.courses import example, scale
from bench.measuring import HERE, ROUNDS, SLIDEGEN, builds, run, table
from bench.peers import peers
from bench.written import written
from tools.viewer import viewer

DRAG = """root => {
  const range = root.querySelector("[name=n]");
  const times = Array.from({ length: 200 }, (_, i) => {
    const started = performance.now();
    range.value = i + 1;
    range.dispatchEvent(new Event("input", { bubbles: true }));
    root.getBoundingClientRect();  // so that layout is counted
    return performance.now() - started;
  });
  return times.sort((a, b) => a - b)[100];
}"""


def loaded_by(course: Path) -> dict[Path, float]:
    """The kB, gzipped, of each file that a click through the whole lecture loads."""
    loaded = set()
    with viewer() as page:
        page.on("request", lambda request: loaded.add(Path(url2pathname(urlsplit(request.url).path))))
        page.goto((course / "build/site/lecture/index.html").as_uri())
        while page.evaluate("Reveal.next(), document.fonts.ready.then(() => !Reveal.isLastSlide())"):
            pass
    return {path: len(gzip.compress(path.read_bytes())) / 1000 for path in loaded}


def in_the_browser(scratch: Path) -> None:
    course, example = scratch / "slidegen", scratch / "example"
    shutil.copytree(HERE.parent / "content", example / "content")
    for folder in (course, example):
        run(folder, SLIDEGEN, "build")
    sizes, rows = loaded_by(course), []
    with viewer() as page:
        for deck in sorted(example.glob("build/site/*/index.html")):
            page.goto(deck.as_uri())
            if not page.locator("main.deck .explore").count():
                continue
            page.wait_for_function("Reveal.isReady()")
            page.evaluate("Reveal.slide(Reveal.getSlides().findIndex(s => s.querySelector('.explore')))")
            rows.append([deck.parent.name, f"{page.locator('.explore').first.evaluate(DRAG):.1f}"])
    kinds = {
        "Page, with its figures": ".html",
        "Scripts": ".js",
        "Styles": ".css",
        "Fonts": ".woff2",
        "All": "",
    }
    weights = [
        [name, f"{sum(size for path, size in sizes.items() if path.name.endswith(end)):.0f}"]
        for name, end in kinds.items()
    ]
    sliders = sum(size for path, size in sizes.items() if path.name.startswith(("explore", "sliders")))
    table(["Loaded", "kB gzipped"], [*weights, ["Of which the sliders", f"{sliders:.0f}"]])
    table(["Sliders of", "Milliseconds a redraw"], rows)


def added_by(scratch: Path, slide: str, title: str) -> None:
    """What one more slide, from the file of that name, adds to the lecture."""
    plain, longer = scratch / "slidegen", scratch / slide
    shutil.copytree(plain, longer)
    with (longer / "content/lecture.md").open("a", encoding="utf-8") as lecture:
        lecture.write("\n---\n" + (HERE / f"{slide}.md").read_text(encoding="utf-8"))
    work = [builds(course, course / "content/lecture.md") for course in (plain, longer)]
    rows = []
    for name in ("Build from nothing", "`build` after a prose edit"):
        rounds = [[steps[name]()[0] for steps in work] for _ in range(ROUNDS + 1)][1:]
        before, after = (statistics.median(seconds) for seconds in zip(*rounds, strict=True))
        rows.append([f"{name}, seconds", *(f"{value:.2f}" for value in (before, after, after - before))])
    before, after = (sum(loaded_by(course).values()) for course in (plain, longer))
    rows.append(["Loaded, kB gzipped", *(f"{value:.0f}" for value in (before, after, after - before))])
    table([title, "Without", "With", "Added"], rows)


def vary(scratch: Path) -> None:
    added_by(scratch, "vary", "A vary of 20 rounds")


def simulation(scratch: Path) -> None:
    added_by(scratch, "chains", "The trace of 4 chains of 5,000 steps")
    course, rows = scratch / "draws", []
    (course / "content").mkdir(parents=True)
    for figure in ("plot", "trace", "running_mean"):
        call = f"{{{{ {figure}(metropolis(Gamma(23, 8), n=25000, chains=4)) }}}}"
        (course / "content/lecture.md").write_text(call, encoding="utf-8")
        run(course, SLIDEGEN, "build")
        page = (course / "build/site/lecture/index.html").read_bytes()
        rows.append([f"`{figure}`", f"{len(gzip.compress(page)) / 1000:.0f}"])
    table(["A page with 100,000 draws", "kB gzipped"], rows)


def main() -> None:
    parts = {
        "peers": peers,
        "browser": in_the_browser,
        "scale": scale,
        "example": example,
        "vary": vary,
        "written": written,
        "simulation": simulation,
    }
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            for peer in ("slidegen", "marp", "xaringan", "quarto"):
                shutil.copytree(HERE / peer, Path(scratch, peer))
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
