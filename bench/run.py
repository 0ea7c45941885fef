"""Times slidegen beside its peers in one run, and on courses of growing size. Prints Markdown tables.

Usage: python -m bench.run [peers] [browser] [scale] [vary] [written] [simulation]    (default: all)
"""

import gzip
import os
import platform
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from bench.measuring import HERE, ROUNDS, SLIDEGEN, change, run, save_to_screen, table
from bench.written import written
from tools.viewer import viewer


def builds(course: Path, lecture: Path) -> dict[str, Callable[[], tuple[float, float]]]:
    def after(prepare: Callable[[], object]) -> Callable[[], tuple[float, float]]:
        return lambda: (prepare(), run(course, SLIDEGEN, "build"))[1]

    return {
        "Build from nothing": after(lambda: shutil.rmtree(course / "build", ignore_errors=True)),
        "`build` after one parameter changes": after(lambda: change(lecture, r"shape: \d+", "shape: ")),
        "`build` after a prose edit": after(lambda: change(lecture, r"the data\d*", "the data")),
        "`build` with nothing changed": after(lambda: None),
    }


def peers(scratch: Path) -> None:
    course, marp = scratch / "slidegen", HERE / "node_modules/.bin/marp"
    if not marp.exists():
        sys.exit("Marp is not installed; run make bench")

    def marp_route() -> tuple[float, float]:
        figures = run(scratch / "marp", sys.executable, "figs.py")
        slides = run(scratch / "marp", marp, "--no-stdin", "slides/lecture.md", "-o", "slides/lecture.html")
        return figures[0] + slides[0], 0

    def quarto() -> tuple[float, float]:
        shutil.rmtree(scratch / "quarto/.quarto", ignore_errors=True)
        return run(scratch / "quarto", "quarto", "render", "lecture.qmd", "--no-execute-daemon")

    def new_shape() -> str:
        shape = change(course / "content/lecture.md", r"shape: \d+", "shape: ")
        return f"document.querySelector('.present svg')?.textContent.includes('Gamma({shape}, 4)')"

    work = {"The Marp route": marp_route} | ({"Quarto": quarto} if shutil.which("quarto") else {})
    work |= builds(course, course / "content/lecture.md")
    # Taking turns spreads the machine's noise over all of them. The first round only warms the disk cache.
    rounds = [{name: step()[0] for name, step in work.items()} for _ in range(ROUNDS + 1)][1:]
    times = {name: statistics.median(seconds[name] for seconds in rounds) for name in work}
    times["`serve`: from saving a parameter to the new figure on screen"] = save_to_screen(
        course, 13, new_shape
    )
    rows = [
        [name, f"{seconds:.2f}", f"{times['The Marp route'] / seconds:.1f}"]
        for name, seconds in times.items()
    ]
    table(["Work", "Seconds", "Times faster than the Marp route"], rows)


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
            page.wait_for_function("Reveal.isReady()")
            page.evaluate("Reveal.slide(Reveal.getSlides().findIndex(s => s.querySelector('.explore')))")
            rows.append([deck.parent.name, f"{page.locator('.explore').evaluate(DRAG):.1f}"])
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


def made_up_course(folder: Path, lectures: int, slides: int) -> Path:
    """Every figure differs from every other. A third of the slides have one."""
    (folder / "content").mkdir(parents=True)
    for lecture in range(lectures):
        header, body = "---\ntitle: A lecture\nscenarios:\n", ""
        for index in range(slides // 3):
            prior = f"{{shape: {2 + lecture}, rate: {1 + index / 10 + lecture / 1e4:.4f}}}"
            header += f"  s{index}: {{model: gamma-poisson, prior: {prior}, data: [{index % 9}, 4, 1]}}\n"
            body += (
                f"## Before the data\n\n- the mean is {{{{ s{index}.prior.mean }}}}\n\n--\n\n"
                "- and **so** on\n---\n"
                f"## The update\n\n{{{{ derivation(s{index}) }}}}\n---\n"
                f"## After\n\n{{{{ plot(s{index}) }}}}\n---\n"
            )
        (folder / f"content/{lecture}.md").write_text(f"{header}---\n{body}", encoding="utf-8")
    return folder


def scale(scratch: Path) -> None:
    sizes = {
        "1 lecture": (1, 30),
        "30 lectures": (30, 30),
        "300 lectures": (300, 30),
        "60 slides": (1, 60),
        "600 slides": (1, 600),
    }
    columns = []
    for name, size in sizes.items():
        course = made_up_course(scratch / name, *size)
        steps = builds(course, course / "content/0.md")
        results = {
            work: min(step() for _ in range(1 if "from nothing" in work else 3))
            for work, step in steps.items()
        }
        results |= {f"`{command}`": run(course, SLIDEGEN, command) for command in ("figures", "check")}
        column = {work: f"{seconds:.2f}" for work, (seconds, _) in results.items()}
        columns.append(
            column | {"Peak memory of a process, MB": f"{max(memory for _, memory in results.values()):.0f}"}
        )
        shutil.rmtree(course)
    table(["Seconds", *sizes], [[work, *(column[work] for column in columns)] for work in columns[0]])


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
        "vary": vary,
        "written": written,
        "simulation": simulation,
    }
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            for peer in ("slidegen", "marp", "quarto"):
                shutil.copytree(HERE / peer, Path(scratch, peer))
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
