import subprocess
import sys

import pytest
from helpers import CALLS

SCRIPT = (
    "import sys, atexit; atexit.register(lambda: print(*sys.modules)); from slidegen.cli import main; main()"
)
FIGURES = """---
scenarios:
  s: {model: gamma-poisson, prior: {shape: 12, rate: 4}, data: [6, 2, 2, 1]}
  t: {model: events, prior: {a: 1, b: 3}, likelihood: {a: {x: 0.5, z: 0.5}, b: {x: 0.1, z: 0.9}}, data: x}
---
prose {{ tree(t) }} {{ plot(s.data, over=s.predictive, mean=true) }} {{ plot(t.data, over=t.predictive) }}
---
{{ curve("1 / x", xlim=(-1, 1)) }} {{ intervals([s, s.predictive], hdi=true) }} {{ explore(Beta(2, 5)) }}
"""


def imported(course):
    command = [sys.executable, "-c", SCRIPT, "build", course.path]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_an_edit_to_prose_computes_and_draws_nothing(course):
    course.write("a.md", FIGURES)
    assert "numpy" in imported(course)
    course.edit("a.md", "prose", "other prose")
    assert {"numpy", "matplotlib", "jinja2"} & imported(course) == {"jinja2"}


def test_a_figure_that_is_not_used_is_not_loaded(course):
    course.write("a.md", CALLS + "{{ plot(calls) }}")
    kinds = {name.removeprefix("slidegen.figures.kinds.") for name in imported(course)}
    assert {"update", "tree", "curve", "forest", "observations"} & kinds == {"update"}


def test_figures_of_draws_load_only_what_they_need(course):
    course.write("a.md", CALLS + "{{ plot(calls) }}")
    assert not {name for name in imported(course) if "simulation" in name or "chosen_draws" in name}
    figures = "{{ trace(c) }} {{ plot(c) }} {{ running_mean(c) }} {{ autocorrelation(c) }}"
    course.write("a.md", CALLS + "{% set c = metropolis(calls, n=200, chains=2) %} prose " + figures)
    assert not {"scipy.stats", "arviz_stats"} & imported(course)
    course.edit("a.md", "prose", "other prose")
    assert "numpy" not in imported(course)


@pytest.mark.parametrize("call", ["summary(chain)", "contours(chain)", "chain.a.mean }}\n\n{{ summary(s)"])
def test_an_edit_to_prose_does_not_integrate_a_chain_s_model(course, call):
    header = "---\nscenarios: {s: {model: 'a ~ Normal(3, 2); b ~ Normal(a, 5)'}}\n---\n"
    course.write("a.md", header + "{% set chain = metropolis(s, n=200) %} prose\n\n{{ " + call + " }}")
    assert "numpy" in imported(course)
    course.edit("a.md", "prose", "other prose")
    assert "numpy" not in imported(course)
