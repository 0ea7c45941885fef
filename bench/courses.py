"""Every command: on made-up courses of growing size, and on each lecture of the example."""

import re
import shutil
from pathlib import Path

from bench.measuring import HERE, SLIDEGEN, builds, change, run, save_to_screen, table

SIZES = {
    "1 lecture": (1, 30),
    "30 lectures": (30, 30),
    "300 lectures": (300, 30),
    "60 slides": (1, 60),
    "600 slides": (1, 600),
}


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


def _from_nothing(course: Path, command: str) -> tuple[float, float]:
    shutil.rmtree(course / "build", ignore_errors=True)
    return run(course, SLIDEGEN, command)


def _every_command(course: Path) -> dict[str, str]:
    lecture = course / "content/0.md"
    results = {
        work: min(step() for _ in range(1 if "from nothing" in work else 3))
        for work, step in builds(course, lecture).items()
    }
    results["`figures`"] = _from_nothing(course, "figures")

    def after_an_edit(command: str) -> tuple[float, float]:
        change(lecture, r"the data\d*", "the data")
        return run(course, SLIDEGEN, command)

    for command in ("check", "export"):
        results[f"`{command}`"] = _from_nothing(course, command)
        results[f"`{command}` after a prose edit"] = min(after_an_edit(command) for _ in range(3))
    column = {work: f"{seconds:.2f}" for work, (seconds, _) in results.items()}
    return column | {"Peak memory of a process, MB": f"{max(memory for _, memory in results.values()):.0f}"}


def scale(scratch: Path) -> None:
    columns = []
    for name, size in SIZES.items():
        columns.append(_every_command(made_up_course(scratch / name, *size)))
        shutil.rmtree(scratch / name)
    table(["Seconds", *SIZES], [[work, *(column[work] for column in columns)] for work in columns[0]])


def _alone(source: Path, course: Path) -> Path:
    """The lecture in a course of its own, so without its links to the others, and with a word to edit."""
    shutil.copytree(source.parent, course / "content", ignore=shutil.ignore_patterns("*.md"))
    text = re.sub(r"\[([^\]]*)\]\(\d[^)]*\.md[^)]*\)", r"\1", source.read_text(encoding="utf-8"))
    lecture = course / "content/lecture.md"
    lecture.write_text(f"{text}\n---\n\nEdit 0\n", encoding="utf-8")
    return lecture


def _row(source: Path, course: Path) -> list[str]:
    lecture = _alone(source, course)

    def edit() -> str:
        number = change(lecture, r"Edit \d+", "Edit ")
        return f"document.body?.textContent.includes('Edit {number}')"

    first = [_from_nothing(course, command)[0] for command in ("figures", "check", "export", "build")]
    edit()
    seconds = (
        first[3],
        run(course, SLIDEGEN, "build")[0],
        save_to_screen(course, 99, edit, rounds=3),
        *first[:3],
    )
    return [source.stem, *(f"{value:.2f}" for value in seconds)]


def example(scratch: Path) -> None:
    rows = [_row(source, scratch / source.stem) for source in sorted(HERE.parent.glob("content/*.md"))]
    table(
        [
            "Seconds",
            "`build`",
            "after a prose edit",
            "the same in `serve`",
            "`figures`",
            "`check`",
            "`export`",
        ],
        rows,
    )
