"""Runs a lecture's own Python and R in other processes, with a time limit. Only `--run-code` leads here."""

import base64
import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from slidegen.deck.chunks.r_bridge import Bridge
from slidegen.figures.curves.names import is_written
from slidegen.rlang.literal import literal
from slidegen.support import limits
from slidegen.support.diagnostics import Diagnostic, Problem
from slidegen.support.files import decode
from slidegen.support.memo import remembered

Results = list[dict[str, Any]]
_PAUSE = 0.002  # seconds between looks for a question from R


class _Failed(Exception):
    """Carries results past `remembered`, which must not keep a failure: its cause may be gone next time."""


def _wait(process: subprocess.Popen[bytes], seconds: int, attend: Callable[[], None] | None) -> int:
    deadline = time.monotonic() + seconds
    while attend and process.poll() is None and time.monotonic() < deadline:
        attend()
        time.sleep(_PAUSE)
    return process.wait(max(deadline - time.monotonic(), 0))


def _run(command: list[str], folder: Path, scratch: Path, attend: Callable[[], None] | None = None) -> str:
    """Why the process failed, or nothing. `attend` is called again and again while it runs."""
    setting = os.environ.get("SLIDEGEN_TIME_LIMIT", "")
    seconds = int(setting) if setting.isdecimal() else limits.CODE_SECONDS
    with (scratch / "log").open("wb") as log:
        process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )
        try:
            status = _wait(process, seconds, attend)
        except subprocess.TimeoutExpired:
            return f"the lecture's code was stopped here after {seconds} s; SLIDEGEN_TIME_LIMIT sets more"
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
                process.wait()
    last_words = decode((scratch / "log").read_bytes()[-400:]).strip().replace("\n", " ")
    return f"the code ended with status {status}: {last_words}".removesuffix(": ") if status else ""


def _collected(scratch: Path, jobs: Sequence[Any], failure: str) -> Results:
    """Each job has written a line of JSON as it ended."""
    lines = (scratch / "results").read_bytes().split(b"\n")[:-1]
    results: Results = [json.loads(line.decode(errors="replace"), strict=False) for line in lines]
    if len(results) < len(jobs):
        results.append({"outputs": [], "error": failure or "the code ended its own process", "line": -1})
    for result in results:
        for output in result["outputs"]:
            if output[0] == "file":  # read now, since the folder is about to go
                data = Path(output[1]).read_bytes()
                output[:2] = "figure", [base64.b64encode(data).decode(), Path(output[1]).suffix]
    if any("error" in result and not job.get("is_spare") for result, job in zip(results, jobs, strict=False)):
        raise _Failed(results)
    return results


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
        return _collected(scratch, codes, failure)


def _usable(names: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in names.items() if not isinstance(value, Diagnostic)}


def python(
    codes: Sequence[Any],
    names: Mapping[str, Any],
    style: dict[str, Any],
    folder: Path,
    inputs: list[str] | None,
) -> Results:
    """For each job that was reached: its `outputs`, and perhaps an `error` and its `line`."""
    # A copy leaves behind what a written model has integrated so far, which cannot be pickled.
    fresh = {name: replace(value) if is_written(value) else value for name, value in _usable(names).items()}
    return _reusing(_python, inputs, codes, fresh, style, folder)


def _registered_r() -> Iterator[str]:
    """R's installer for Windows leaves the PATH alone, and writes its folder in the registry."""
    with suppress(ImportError):
        registry = import_module("winreg")
        for root in (registry.HKEY_CURRENT_USER, registry.HKEY_LOCAL_MACHINE):
            with suppress(OSError), registry.OpenKey(root, r"SOFTWARE\R-core\R") as key:
                yield str(Path(registry.QueryValueEx(key, "InstallPath")[0], "bin"))


def find_r() -> str | None:
    return shutil.which("Rscript") or shutil.which("Rscript", path=os.pathsep.join(_registered_r()))


def _knitr(jobs: Sequence[Any], names: dict[str, Any], settings: dict[str, Any], folder: Path) -> Results:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        bridge = Bridge(scratch, settings["digits"])
        lecture = literal({"jobs": list(jobs), "names": names, **settings}, bridge.written)
        (scratch / "lecture.R").write_text(lecture, encoding="utf-8")
        (scratch / "results").touch()
        here = Path(__file__).parent
        command = [str(find_r()), str(here / "knit.R"), scratch.as_posix(), here.as_posix()]
        return _collected(scratch, jobs, _run(command, folder, scratch, bridge.attend))


def knitr(
    jobs: Sequence[Any],
    names: Mapping[str, Any],
    settings: dict[str, Any],
    folder: Path,
    inputs: list[str] | None,
) -> Results:
    """As for Python."""
    if not find_r():
        raise Problem(
            "this needs R, and Rscript is not on the PATH; install R, then install.packages('knitr')"
        )
    return _reusing(_knitr, inputs, jobs, _usable(names), settings, folder)
