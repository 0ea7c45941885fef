"""Gets charts drawn: by helper processes on the other cores, and by this one when it has time."""

import pickle
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from slidegen.support import limits
from slidegen.support.diagnostics import Problem

if TYPE_CHECKING:  # an edit to prose has no marks to wait for
    from slidegen.figures.marks import Chart

_DRAW = "slidegen.figures.draw"
_WORTH_AN_IMPORT = 10  # charts that can be drawn in the time it takes to load matplotlib
_MOST_HELPERS = 7


@dataclass
class Job:
    chart: "Chart"
    kind: str
    result: bytes | str | None = None  # the file, or why it cannot be drawn


class Painter:
    """Helpers are child processes on pipes: they end with a killed build, and hold none of its locks."""

    def __init__(self) -> None:
        self._waiting: deque[Job] = deque()
        self._changed = threading.Condition()
        self._helpers: list[subprocess.Popen[bytes]] = []
        self._started = 0
        self._closed = False

    def hire(self, wanted: int = 1) -> None:
        """Have this many helpers, as far as there are spare cores."""
        while self._started < min(wanted, limits.cores() - 1, _MOST_HELPERS):
            self._started += 1
            command = [sys.executable, "-P", "-m", "slidegen.figures.worker"]
            pipe = subprocess.PIPE
            helper = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            self._helpers.append(helper)
            threading.Thread(target=self._feed, args=(helper,), daemon=True).start()

    def submit(self, chart: "Chart", kind: str) -> Job:
        job = Job(chart, kind)
        with self._changed:
            self._waiting.append(job)
            self._changed.notify_all()
            self.hire(len(self._waiting) // _WORTH_AN_IMPORT)
        return job

    def _feed(self, helper: "subprocess.Popen[bytes]") -> None:
        assert helper.stdin and helper.stdout
        with suppress(OSError), helper:
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._waiting or self._closed)
                    if self._closed:
                        return
                    job = self._waiting.popleft()
                try:
                    pickle.dump((job.chart, job.kind), helper.stdin)
                    helper.stdin.flush()
                    job.result = pickle.load(helper.stdout)
                except (OSError, EOFError, pickle.UnpicklingError):  # the helper died; its work goes back
                    with self._changed:
                        self._helpers.remove(helper)
                        self._waiting.appendleft(job)
                    return
                finally:
                    with self._changed:
                        self._changed.notify_all()

    def _should_draw_here(self) -> bool:
        enough = 1 if _DRAW in sys.modules or not self._helpers else _WORTH_AN_IMPORT
        return len(self._waiting) >= enough

    def collect(self, job: Job) -> bytes:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: job.result is not None or self._should_draw_here())
                if isinstance(job.result, str):
                    raise Problem(job.result)
                if job.result is not None:
                    return job.result
                mine = self._waiting.popleft()
            from slidegen.figures.draw import draw

            try:
                mine.result = draw(mine.chart, mine.kind)
            except Problem as problem:
                mine.result = problem.message

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for helper in self._helpers:
                helper.kill()
            self._changed.notify_all()
