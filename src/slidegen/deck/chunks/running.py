"""Runs a lecture's own Python and R in other processes, with a time limit. Only `--run-code` leads here."""

import base64
import json
import math
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from slidegen.support import limits
from slidegen.support.diagnostics import Diagnostic, Problem
from slidegen.support.files import decode
from slidegen.support.memo import remembered

Results = list[dict[str, Any]]
_BREAK = "slidegen-chunk-break"
_IMAGES = "slidegen-images"


class _Failed(Exception):
    """Carries results past `remembered`, which must not keep a failure: its cause may be gone next time."""


def _run(command: list[str], folder: Path, scratch: Path) -> str:
    """Why the process failed, or nothing."""
    setting = os.environ.get("SLIDEGEN_TIME_LIMIT", "")
    seconds = int(setting) if setting.isdecimal() else limits.CODE_SECONDS
    with (scratch / "log").open("wb") as log:
        process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            return f"the lecture's code was stopped here after {seconds} s; SLIDEGEN_TIME_LIMIT sets more"
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
                process.wait()
    last_words = decode((scratch / "log").read_bytes()[-400:]).strip().replace("\n", " ")
    return f"the code ended with status {status}: {last_words}".removesuffix(": ") if status else ""


def _reusing(run: Callable[..., Results], inputs: list[str] | None, *arguments: Any) -> Results:
    """Earlier results serve only if the chunks declare their `inputs`, and those are unchanged."""

    @remembered
    def run_once(name: str, inputs: list[str], arguments: tuple[Any, ...]) -> Results:
        return run(*arguments)

    try:
        return run(*arguments) if inputs is None else run_once(run.__name__, inputs, arguments)
    except _Failed as failure:
        results: Results = failure.args[0]
        return results


def _python(codes: Sequence[Any], names: dict[str, Any], style: dict[str, Any], folder: Path) -> Results:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "jobs").write_bytes(pickle.dumps((codes, names, style)))
        (scratch / "results").touch()
        failure = _run(
            [sys.executable, "-P", "-B", "-m", "slidegen.deck.chunks.python_process", name], folder, scratch
        )
        results = [
            json.loads(line)
            for line in (scratch / "results").read_text().splitlines(keepends=True)
            if line.endswith("\n")
        ]
    if len(results) < len(codes) and not any("error" in result for result in results):
        results.append({"outputs": [], "error": failure or "the code ended Python", "line": -1})
    if "error" in results[-1]:
        raise _Failed(results)
    return results


def python(
    codes: Sequence[Any],
    names: Mapping[str, Any],
    style: dict[str, Any],
    folder: Path,
    inputs: list[str] | None,
) -> Results:
    """For each chunk up to the first that fails: its `outputs`, and perhaps an `error` and its `line`."""
    usable = {name: value for name, value in names.items() if not isinstance(value, Diagnostic)}
    return _reusing(_python, inputs, codes, usable, style, folder)


def _registered_r() -> Iterator[str]:
    """R's installer for Windows leaves the PATH alone, and writes its folder in the registry."""
    with suppress(ImportError):
        registry = import_module("winreg")
        for root in (registry.HKEY_CURRENT_USER, registry.HKEY_LOCAL_MACHINE):
            with suppress(OSError), registry.OpenKey(root, r"SOFTWARE\R-core\R") as key:
                yield str(Path(registry.QueryValueEx(key, "InstallPath")[0], "bin"))


def find_r() -> str | None:
    return shutil.which("Rscript") or shutil.which("Rscript", path=os.pathsep.join(_registered_r()))


def _r_literal(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "list("
            + ", ".join(f"{_r_literal(key)} = {_r_literal(item)}" for key, item in value.items() if key)
            + ")"
        )
    if isinstance(value, list):
        flat = not any(isinstance(item, list | dict) for item in value)
        return f"{'c' if flat else 'list'}({', '.join(map(_r_literal, value))})"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, float) and math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    return "NULL" if value is None else str(value).upper()


def _knitr(jobs: Sequence[str], names: dict[str, Any], folder: Path) -> Results:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        # Each job is announced, so that a failure can be traced to its chunk.
        document = "".join(
            f"`r .slidegen_reached({index})`{_BREAK}\n{job}\n" for index, job in enumerate(jobs)
        )
        (scratch / "lecture.Rmd").write_text(document, encoding="utf-8")
        (scratch / "names.R").write_text(
            "\n".join(f"{key} <- {_r_literal(value)}" for key, value in names.items()), encoding="utf-8"
        )
        failure = _run(
            [str(find_r()), str(Path(__file__).with_name("knit.R")), scratch.as_posix()], folder, scratch
        )
        if failure or not (scratch / "lecture.md").is_file():
            reached, error = (
                decode(path.read_bytes()) if path.is_file() else ""
                for path in (scratch / "reached", scratch / "error")
            )
            results: Results = [{} for _ in jobs]
            results[int(reached or 0)]["error"] = (
                f"R: {' '.join(error.split())}" if error else failure or "the code ended R"
            )
            raise _Failed(results)
        texts = (
            decode((scratch / "lecture.md").read_bytes())
            .replace(scratch.as_posix(), _IMAGES)
            .split(_BREAK)[1:]
        )
        images = {
            f"{_IMAGES}/figures/{path.name}": path.read_bytes() for path in sorted(scratch.glob("figures/*"))
        }
    if len(texts) != len(jobs):
        raise Problem("knitr stopped before the end of the lecture")
    return [
        {
            "text": re.sub(r"\A\n+|\n+\Z", "", text),
            "images": {
                link: base64.b64encode(data).decode() for link, data in images.items() if link in text
            },
        }
        for text in texts
    ]


def knitr(jobs: Sequence[str], names: Mapping[str, Any], folder: Path, inputs: list[str] | None) -> Results:
    """For each chunk or inline expression: its Markdown `text` and the `images` in it, or an `error`."""
    if not find_r():
        raise Problem(
            "this needs R, and Rscript is not on the PATH; install R, then install.packages('knitr')"
        )
    return _reusing(_knitr, inputs, jobs, {key: names[key] for key in ("params", "metadata")}, folder)
