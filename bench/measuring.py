"""Timing a command, an edit on its way to the screen, and printing the results."""

import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from tools.viewer import viewer

HERE = Path(__file__).parent
SLIDEGEN = Path(sys.executable).with_name("slidegen")
ROUNDS = 7
serial = count(13)  # the lecture starts with shape 12


def run(folder: Path, *command: str | Path) -> tuple[float, float]:
    """Seconds, and the peak memory in MB of the largest process."""
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdin=quiet, stdout=quiet, stderr=subprocess.PIPE) as process:
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{said.decode()}")
    return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def change(path: Path, pattern: str, start: str) -> int:
    """Put in a number that no earlier edit has used, so that nothing is found in a cache."""
    number = next(serial)
    text, changes = re.subn(pattern, f"{start}{number}", path.read_text(encoding="utf-8"), count=1)
    assert changes
    path.write_text(text, encoding="utf-8")
    return number


def builds(course: Path, lecture: Path) -> dict[str, Callable[[], tuple[float, float]]]:
    def after(prepare: Callable[[], object]) -> Callable[[], tuple[float, float]]:
        return lambda: (prepare(), run(course, SLIDEGEN, "build"))[1]

    return {
        "Build from nothing": after(lambda: shutil.rmtree(course / "build", ignore_errors=True)),
        "`build` after one parameter changes": after(lambda: change(lecture, r"shape: \d+", "shape: ")),
        "`build` after a prose edit": after(lambda: change(lecture, r"the data\d*", "the data")),
        "`build` with nothing changed": after(lambda: None),
    }


def table(headings: list[str], rows: list[list[str]]) -> None:
    for row in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def save_to_screen(course: Path, slide: int, edit: Callable[[], str], rounds: int = ROUNDS) -> float:
    """From the edit until a frame has been painted of which the script that it gives is true."""
    command = [SLIDEGEN, "serve", "--no-open", "--port", "0"]
    with subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(line for line in server.stdout if line.startswith("serving")).split()[2]
            with viewer() as page:
                page.goto(f"{address}lecture/#/{slide}")
                times = []
                for _ in range(rounds):
                    time.sleep(1)
                    started = time.perf_counter()
                    page.wait_for_function(edit())
                    page.evaluate("new Promise(requestAnimationFrame)")
                    times.append(time.perf_counter() - started)
        finally:
            server.kill()
    return statistics.median(times)
