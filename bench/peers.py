"""One lecture in slidegen, Marp, xaringan and Quarto. The last two are timed if they are installed."""

import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from bench.measuring import HERE, ROUNDS, builds, change, run, save_to_screen, table


def _has_xaringan() -> bool:
    command = ["Rscript", "-e", "library(xaringan)"]
    return (
        bool(shutil.which("Rscript"))
        and not subprocess.run(command, capture_output=True, check=False).returncode
    )


def peers(scratch: Path) -> None:
    course, marp = scratch / "slidegen", HERE / "node_modules/.bin/marp"
    if not marp.exists():
        sys.exit("Marp is not installed; run make bench")

    def marp_route() -> tuple[float, float]:
        figures = run(scratch / "marp", sys.executable, "figs.py")
        slides = run(scratch / "marp", marp, "--no-stdin", "slides/lecture.md", "-o", "slides/lecture.html")
        return figures[0] + slides[0], 0

    def xaringan() -> tuple[float, float]:
        return run(scratch / "xaringan", "Rscript", "-e", 'rmarkdown::render("lecture.Rmd", quiet = TRUE)')

    def quarto() -> tuple[float, float]:
        shutil.rmtree(scratch / "quarto/.quarto", ignore_errors=True)
        return run(scratch / "quarto", "quarto", "render", "lecture.qmd", "--no-execute-daemon")

    def new_shape() -> str:
        shape = change(course / "content/lecture.md", r"shape: \d+", "shape: ")
        return f"document.querySelector('.present svg')?.textContent.includes('Gamma({shape}, 4)')"

    others = {"xaringan": xaringan} if _has_xaringan() else {}
    others |= {"Marp": marp_route} | ({"Quarto": quarto} if shutil.which("quarto") else {})
    work = others | builds(course, course / "content/lecture.md")
    # Taking turns spreads the machine's noise over all of them. The first round only warms the disk cache.
    rounds = [{name: step()[0] for name, step in work.items()} for _ in range(ROUNDS + 1)][1:]
    times = {name: statistics.median(seconds[name] for seconds in rounds) for name in work}
    times["`serve`: from saving a parameter to the new figure on screen"] = save_to_screen(
        course, 13, new_shape
    )
    rows = [
        [name, f"{seconds:.3f}", *(f"{times[other] / seconds:.1f}×" for other in others)]
        for name, seconds in times.items()
        if name not in others
    ]
    table(["Work", "Seconds", *(f"{other}, {times[other]:.2f} s" for other in others)], rows)
