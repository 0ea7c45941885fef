"""What one build has read or worked out, the next does not, unless it has changed."""

import io
import re

import pytest
from helpers import words
from openpyxl import Workbook

from slidegen.scenarios.datafile import column

PROSE = """---
scenarios:
  tuned: {model: beta-binomial, prior: {quantiles: {0.1: 0.2, 0.9: 0.6}}}
  meanless: {model: normal, prior: 'Cauchy(0, 2)', data: {values: [1, 3], sigma: 2}}
  level: {model: binomial, prior: {pdf: '1'}}
  sheet: {model: gamma-poisson, prior: flat, data: {file: d.xlsx, column: y}}
  written: {model: 'y ~ Normal(mu, 1); mu ~ Normal(0, 5)', data: {file: d.xlsx}}
---
prose {{ tuned.prior }} {{ meanless.prior.median }} {{ meanless.predict(prior=true).median }}
{{ level.prior.hdi() }} {{ sheet.posterior }} {{ (written.posterior.mu * Gamma(2, 1)).mean }}
{{ written.posterior.mu.mean }} `r qnorm(-800, log.p = TRUE)`
"""
OF_FILE = """---
scenarios:
  s: {model: gamma-poisson, prior: {shape: 1, rate: 1}, data: {file: d.csv, %s}}
---
prose {{ s.posterior }}"""


def test_an_edit_to_prose_loads_no_library_of_numbers(course):
    book, saved = Workbook(), io.BytesIO()
    for cell in ("y", 3, 1, 4):
        book.active.append([cell])
    book.save(saved)
    course.write("d.xlsx", saved.getvalue())

    def loaded():
        report = course.spawn("build", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        return set(re.findall(r"\| +(numpy|scipy|openpyxl)\b", report))

    course.write("a.md", PROSE)
    assert loaded() == {"numpy", "scipy", "openpyxl"}
    course.edit("a.md", "prose", "other prose")
    assert not loaded()


def test_a_file_that_is_not_parsed_again_keeps_its_warning_and_note(course, monkeypatch):
    course.write("d.csv", "Calls a day\ncalls\n3\nNA\n4\n")
    course.write("a.md", OF_FILE % "missing: drop")
    first = course.build().stderr
    assert "d.csv:2: warning: 'calls' is read as the header" in first and "dropped 1 row of 3" in first
    monkeypatch.delattr(column, "cells_of")
    course.edit("a.md", "prose", "other")
    assert course.build().stderr == first
    assert words(course.soup().select_one(".remark-slide-content")) == "other Gamma(8, 3)"


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [("d.csv", "3,", "5,", "Gamma(10, 3)"), ("a.md", "column: y", "column: z", "Gamma(2, 3)")],
)
def test_a_changed_file_or_column_is_read_again(course, file, old, new, expected):
    course.write("d.csv", "y,z\n3,1\n4,0\n")
    assert "Gamma(8, 3)" in words(course.slide(OF_FILE % "column: y"))
    course.edit(file, old, new)
    course.build()
    assert expected in words(course.soup().select_one(".remark-slide-content"))


def test_another_model_checks_the_same_file_again(course):
    course.write("d.csv", "y\n1.5\n2\n2.5\n")
    lecture = OF_FILE % "column: y"
    course.slide(lecture.replace("poisson", "exponential"))
    assert [error.split(":")[1] for error in course.errors(lecture)] == ["2", "4"]
