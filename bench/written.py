"""Written models: beside PyMC, if PYMC_PYTHON names a Python that has it, and with much data."""

import math
import os
import random
import shutil
import statistics
from functools import partial
from pathlib import Path

from bench.measuring import HERE, SLIDEGEN, change, run, save_to_screen, table

ROUNDS = 3
SCHOOLS = (
    "y ~ Normal(theta[school], se); theta[school] ~ Normal(mu, tau); mu ~ Flat(); tau ~ Flat(0, inf)",
    "{school: [A, B, C, D, E, F, G, H], y: [28, 8, -3, 7, -1, 1, 18, 12], "
    "se: [15, 10, 16, 11, 9, 11, 10, 18]}",
    "shrinkage(s)",
)
LINE = "kid_score ~ Normal(a + b * mom_iq, sigma); a ~ Flat(); b ~ Flat(); sigma ~ HalfCauchy(2.5)"
REGRESSION = (LINE, "{file: kids.csv}", "plot_fit(s)")
GROUPS = (
    "passed ~ Bernoulli(inv_logit(a[group])); a[group] ~ Normal(mu, tau); mu ~ Flat(); tau ~ HalfCauchy(1)",
    "{file: kids.csv}",
    "shrinkage(s)",
)


def made_up_rows(count: int, groups: int) -> str:
    draw = random.Random(1)
    levels, rows = [draw.gauss(0, 1) for _ in range(groups)], ["kid_score,mom_iq,group,passed"]
    for row in range(count):
        iq, chance = draw.gauss(100, 15), 1 / (1 + math.exp(-levels[row % groups]))
        rows.append(
            f"{draw.gauss(26 + 0.6 * iq, 18):.0f},{iq:.4f},{row % groups},{int(draw.random() < chance)}"
        )
    return "\n".join(rows)


def course_of(folder: Path, model: tuple[str, str, str], rows: int = 434, groups: int = 1) -> Path:
    lines, data, figure = model
    slides = "\n---\n".join(f"{{{{ {call} }}}}" for call in ("equations(s)", "summary(s)", "plot(s)", figure))
    (folder / "content").mkdir(parents=True)
    (folder / "content/kids.csv").write_text(made_up_rows(rows, groups), encoding="utf-8")
    text = f"---\nscenarios:\n  s:\n    model: {lines}\n    data: {data}\n---\nProse 1\n\n{slides}"
    (folder / "content/lecture.md").write_text(text, encoding="utf-8")
    return folder


def cold(course: Path) -> tuple[float, float]:
    shutil.rmtree(course / "build", ignore_errors=True)
    return run(course, SLIDEGEN, "build")


def new_prior(course: Path, name: str) -> str:
    """The whole lecture arrives at once, so its equations show when the figure on screen is new too."""
    sd = change(course / "content/lecture.md", rf"{name} ~ (Flat\(|Normal\(0, \d+)", f"{name} ~ Normal(0, ")
    shown = "document.querySelector('.slides math').textContent.replace(/\\s/g, '')"
    return f"{shown}.includes('Normal(0,{sd})')"


def beside_pymc(scratch: Path) -> None:
    python, columns = os.environ.get("PYMC_PYTHON"), []
    for name, model, unknown in (("schools", SCHOOLS, "mu"), ("kid", REGRESSION, "a")):
        course = course_of(scratch / name, model)
        work = {"Build from nothing": partial(cold, course)}
        if python:
            work["PyMC"] = partial(run, course, python, HERE / "pymc/sample.py", name, "content/kids.csv")
        # The first round lets PyMC compile the model.
        rounds = [{what: step()[0] for what, step in work.items()} for _ in range(ROUNDS + 1)][1:]
        times = {what: statistics.median(seconds[what] for seconds in rounds) for what in reversed(work)}
        change(course / "content/lecture.md", r"Prose \d+", "Prose ")
        times["`build` after a prose edit"] = run(course, SLIDEGEN, "build")[0]
        times["`serve`: a changed prior on screen"] = save_to_screen(
            course, 3, partial(new_prior, course, unknown)
        )
        ratios = {
            what: f" ({times['PyMC'] / seconds:.1f}×)" if python else "" for what, seconds in times.items()
        }
        columns.append({what: f"{seconds:.2f}{ratios[what]}" for what, seconds in times.items()})
    headings = ["Seconds, and times faster than PyMC", "Eight schools", "Regression on 434 rows"]
    table(headings, [[what, *(column[what] for column in columns)] for what in columns[0]])


def written(scratch: Path) -> None:
    beside_pymc(scratch)
    sizes = {
        "Regression, 1,000 rows": (REGRESSION, 1000),
        "Regression, 10,000 rows": (REGRESSION, 10_000),
        "Logistic hierarchy, 20 groups of 50 rows": (GROUPS, 1000, 20),
        "Logistic hierarchy, 200 groups of 50 rows": (GROUPS, 10_000, 200),
    }
    measured = {
        name: cold(course_of(scratch / str(at), *size)) for at, (name, size) in enumerate(sizes.items())
    }
    rows = [[name, f"{seconds:.2f}", f"{memory:.0f}"] for name, (seconds, memory) in measured.items()]
    table(["Build from nothing", "Seconds", "Peak MB"], rows)
