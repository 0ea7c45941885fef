"""Figures by content: each is drawn once, and found in the cache ever after."""

from typing import Any

from slidegen.figures.figure import Spec
from slidegen.figures.painter import Job, Painter
from slidegen.site.cache import Cache, program_key
from slidegen.site.report import Report
from slidegen.support.diagnostics import Problem
from slidegen.support.language import current
from slidegen.support.memo import key_of, remembering


class Drawings:
    def __init__(self, cache: Cache, painter: Painter, report: Report) -> None:
        self.cache, self.painter, self.report = cache, painter, report
        self._jobs: dict[str, Job | Problem] = {}
        self._ordered: set[str] = set()

    def order(self, spec: Spec, style: dict[str, Any], kind: str) -> str:
        """Start drawing, unless the cache has it. Returns the key to collect it with."""
        key = key_of(program_key(), spec, style, kind, current().key)
        if key not in self._ordered and self.cache.get("figures", key) is None:
            try:
                with remembering({}):  # a chart asks for the same quantiles many times
                    chart = spec.chart(style)
                self._jobs[key] = self.painter.submit(chart, kind)
                self.report.drawn += 1
            except Problem as problem:
                self._jobs[key] = problem
        elif key not in self._ordered:
            self.report.reused += 1
        self._ordered.add(key)
        return key

    def collect(self, key: str) -> bytes:
        job = self._jobs.get(key)
        if isinstance(job, Problem):
            raise Problem(job.message)
        if job is None:
            if (data := self.cache.get("figures", key)) is None:
                raise Problem("this figure left the cache during the build; build again")
            return data
        data = self.painter.collect(job)
        self.cache.put("figures", key, data)
        if self.cache.get("figures", key) is not None:  # it need not stay in memory
            del self._jobs[key]
        return data
