"""Draws as other programs save them. Each file is written here from arrays, which are the oracle."""

import csv
import io
import itertools
import json

import numpy as np
import pytest
from helpers import contents, words

from slidegen.bayes.simulation.draws import unknowns_of
from slidegen.scenarios.drawsfile.run import Saved
from slidegen.scenarios.drawsfile.sheet import Sheet
from slidegen.support.diagnostics import Problem

RNG = np.random.default_rng(1)
MU, THETA, M = (RNG.normal(size=(2, 20, *shape)).round(5) for shape in ((), (3,), (3, 2)))
DRAWS = list(itertools.product(range(2), range(20)))
SCHOOLS, YEARS = ["A", "St. Paul's", "C, D"], [2020, 2021]


def table(rows, **how):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **how).writerows(rows)
    return text.getvalue()


def stan(chain, warmup=0, **settings):
    said = {"stan_version_major": 2, "method": "sample (Default)", "num_samples": 20, "num_warmup": 50}
    said |= {"save_warmup": "false (Default)", "thin": 1, "algorithm": "hmc", "file": "\"it's"} | settings
    rows = [[-7, "nan", MU[chain, at], *THETA[chain, at], M[chain, at, 0, 1]] for at in range(20)]
    return (
        "".join(f"#   {key} = {value}\n" for key, value in said.items())
        + "lp__,stepsize__,mu,theta.1,theta.2,theta.3,m.1.2\n"
        + "-9,1,99,99,99,99,99\n" * warmup
        + "# Adaptation terminated\n# 0.5, 0.7\n" * (said["algorithm"] == "hmc" and "engaged" not in said)
        + table(rows)
        + "# \n#  Elapsed Time: 0.009 seconds (Warm-up)\n\n"
    )


BRMS = [
    ["", "b_dose0.5", "r_school[A,Intercept]", "lprior", "lp__", ".chain", ".iteration", ".draw"],
    *([str(k), MU[c, i], THETA[c, i, 0], -1, -2, c + 1, i + 1, k] for k, (c, i) in enumerate(DRAWS, 1)),
]
PLAIN = [["chain", "draw", "mu", "other"], *([c, i, MU[c, i], THETA[c, i, 0]] for c, i in DRAWS)]
LONG = [
    ["chain", "draw", "school", "year", "mu", "theta", "m"],
    *(
        [c, i, SCHOOLS[s], YEARS[y], MU[c, i], THETA[c, i, s], M[c, i, s, y]]
        for (c, i), s, y in itertools.product(DRAWS, range(3), range(2))
    ),
]
OF_LONG = (
    {"mu": MU}
    | {f"theta[{school}]": THETA[:, :, s] for s, school in enumerate(SCHOOLS)}
    | {f"m[{SCHOOLS[s]},{YEARS[y]}]": M[:, :, s, y] for s in range(3) for y in range(2)}
)


def saved(*texts):
    return Saved({f"{at}.csv": text.encode() for at, text in enumerate(texts, 1)})


def assert_holds(run, expected, besides=()):
    assert [name for name in run.names if name not in besides] == list(expected)
    assert (run.chains, run.n) == (2, 20)
    for name, values in expected.items():
        assert run.column(name)[:, run.warmup :].tolist() == values.tolist()


def header(file="fit.csv", **more):
    return f"---\nscenarios:\n  fit: {json.dumps({'model': 'draws', 'data': {'file': file}} | more)}\n---\n"


@pytest.mark.parametrize(
    ("warmup", "settings"),
    [
        (0, {}),
        (50, {"save_warmup": 1}),
        (17, {"save_warmup": "true", "thin": 3, "num_samples": 58}),
        (17, {"save_warmup": 1, "thin": 3, "num_samples": 60, "engaged": 0}),
        (0, {"save_warmup": 1, "algorithm": "fixed_param"}),
    ],
)
def test_cmdstan(warmup, settings):
    run = saved(*(stan(chain, warmup, **settings) for chain in range(2)))
    expected = {"mu": MU} | {f"theta[{s + 1}]": THETA[:, :, s] for s in range(3)} | {"m[1,2]": M[:, :, 0, 1]}
    assert_holds(run, expected, besides=("lp__", "stepsize__"))
    assert run.warmup == warmup


@pytest.mark.parametrize(
    "text",
    [
        table(BRMS),
        table(row[1:] for row in BRMS),
        table([BRMS[0], *([str(cell).replace(".", ",") for cell in row] for row in BRMS[1:])], delimiter=";"),
        table([BRMS[0][1:], *BRMS[1:]], delimiter=" ", quoting=csv.QUOTE_NONNUMERIC),
        "\ufeff" + table(BRMS).replace("\n", "\r\n"),
        table([["...1", *BRMS[0][1:]], *reversed(BRMS[1:])]),
    ],
    ids=["write.csv", "readr", "write.csv2", "write.table", "excel", "reversed"],
)
def test_brms(text):
    assert_holds(saved(text), {"b_dose0.5": MU, "r_school[A,Intercept]": THETA[:, :, 0]}, ("lprior", "lp__"))


def test_a_long_table_counts_each_draw_once():
    assert_holds(saved(table(LONG)), OF_LONG)
    by_school = sorted(LONG[1:], key=lambda row: SCHOOLS.index(row[2]))  # as az.extract has it
    assert_holds(saved(table([row[2], *row[:2], *row[3:]] for row in [LONG[0], *by_school])), OF_LONG)


def test_arviz_headings():
    headings = [
        ("posterior", "mu"),
        ("posterior", "theta[1]", "St. Paul's"),
        "('posterior', 'm[0,1]', 'A', np.int64(2021))",
        ("prior", "mu"),
        ("sample_stats", "diverging"),
    ]
    rows = [[k, c, i, MU[c, i], THETA[c, i, 1], M[c, i, 0, 1], "", False] for k, (c, i) in enumerate(DRAWS)]
    expected = {name: OF_LONG[name] for name in ("mu", "theta[St. Paul's]", "m[A,2021]")}
    assert_holds(saved(table([["", "chain", "draw", *headings], *rows])), expected)


@pytest.mark.parametrize("names", [["theta[1]", "m[1,2]"], ["theta.1.", "m.1.2."]])
def test_coda(names):
    rows = [[c + 1, 1005 + 5 * i, MU[c, i], THETA[c, i, 0], M[c, i, 0, 1]] for c, i in DRAWS]
    expected = {"sigma.y": MU, "theta[1]": THETA[:, :, 0], "m[1,2]": M[:, :, 0, 1]}
    assert_holds(saved(table([["CHAIN", "ITER", "sigma.y", *names], *rows])), expected)


def test_ggmcmc():
    expected = {"mu": MU, "theta[1]": THETA[:, :, 0]}
    rows = [[i + 1, c + 1, name, values[c, i]] for name, values in expected.items() for c, i in DRAWS]
    assert_holds(saved(table([["Iteration", "Chain", "Parameter", "value"], *rows])), expected)


def with_cell(text):
    return table([*PLAIN[:5], [0, 4, text, 1], *PLAIN[6:]])


@pytest.mark.parametrize(
    ("texts", "place", "cause"),
    [
        ([table(PLAIN[:-1])], "1.csv:40", "chain 1 has 19 draws and chain 0 has 20"),
        ([table(row for row in PLAIN if row[1] != 4)], "1.csv:6", "draw 5 follows draw 3"),
        ([table([*PLAIN, PLAIN[3]])], "1.csv:42", "there twice"),
        ([table(row[1:] for row in PLAIN)], "1.csv:22", "the chain and draw of row 2"),
        ([table(PLAIN + PLAIN[1:])], "1.csv:42", "the chain and draw of row 2"),
        ([table(PLAIN) * 2], "1.csv:42", "second header"),
        ([table(LONG[:8] + LONG[9:])], "1.csv:12", "this draw has 5 rows, and the first has 6"),
        ([table(PLAIN) + "1,20,0.3"], "1.csv:42", "3 cells, and the header has 4"),
        ([with_cell("NA")], "1.csv:6", "column mu: the value is missing (NA)"),
        ([with_cell("")], "1.csv:6", "an empty cell"),
        ([with_cell("-inf")], "1.csv:6", "not a finite number"),
        ([with_cell("high")], "1.csv:6", "'high' is not a number"),
        (["mu,b\n" + "1,2\n" * 9 + "#N/A,2\n"], "1.csv:11", "missing"),
        ([",mu\n" + "1,2\n" * 9 + "mean,2\n"], "1.csv:11", "this row is called 'mean'"),
        ([",mean,sd\nmu,1,2\n"], "1.csv:1", "a summary"),
        (["Mean,SD,Naive SE\n" + "1,2,3\n" * 9], "1.csv:1", "a summary"),
        (["mu,.log_weight\n1,2\n"], "1.csv:1", "weights"),
        (["1.mu,2.mu\n1,2\n"], "1.csv:1", "columns of its own"),
        (["theta.1,theta[1]\n" + "1,2\n" * 9], "1.csv:1", "two columns are called theta[1]"),
        (["1,2\n3,4\n"], "1.csv:1", "names"),
        (["mu\n" + "1\n" * 9 + "\n2\n"], "1.csv:11", "missing"),
        (["mu\n"], "1.csv:1", "no draws"),
        ([""], "1.csv:1", "no draws"),
        (["mu\n1\n"], "1.csv:2", "at least 8"),
        ([stan(0, method="optimize")], "1.csv:2", "method optimize"),
        ([stan(0, method="variational")], "1.csv:2", "method variational"),
        (["lp__,log_p__,log_g__,x\n" + "0,0,0,5\n" * 9], "1.csv:1", "approximation"),
        ([stan(0, num_samples=1000)], "1.csv:31", "cut short"),
        ([stan(0), stan(1).replace("m.1.2", "k")], "2.csv:9", "2.csv has k and 1.csv does not"),
        ([stan(0), stan(1, 50, save_warmup=1)], "2.csv:81", "20 draws after 50 of warm-up"),
    ],
)
def test_what_is_no_whole_run_is_refused(texts, place, cause):
    with pytest.raises(Problem) as raised:
        saved(*texts).column("mu")
    assert str(raised.value.place) == place and cause in raised.value.message


def test_a_lecture_reads_unknowns_by_the_tools_names(course):
    course.write("1.csv", stan(0, 50, save_warmup=1).replace(",mu,", ",sigma.y,"))
    course.write("2.csv", stan(1, 50, save_warmup=1).replace(",mu,", ",sigma.y,"))
    expected = {
        "p.sigma_y.mean": MU.mean(),
        'p["sigma.y"].sd': MU.std(ddof=1),
        'p.theta["2"].median': np.median(THETA[:, :, 1]),
        "p.m[1, 2].mean": M[:, :, 0, 1].mean(),
        "(p.theta[1] - p.theta[3]).sd": (THETA[:, :, 0] - THETA[:, :, 2]).std(ddof=1),
        "p.lp__.mean": -7,
        "p.n": 40,
    }
    body = " ".join(f"{{{{ ({text} + 0.0) | num(12) }}}}" for text in expected)
    slide = course.slide(header(["1.csv", "2.csv"]) + "{% set p = fit.posterior %}" + body)
    assert list(map(float, words(slide).replace("−", "-").split())) == pytest.approx(list(expected.values()))
    assert not any(name.endswith(".csv") for name in contents(course.site))


def test_the_unknowns_leave_out_bookkeeping():
    from slidegen.bayes.simulation.fit import Fit

    assert list(unknowns_of(Fit(saved(table(BRMS))))) == ["b_dose0.5", "r_school[A,Intercept]"]


def test_only_a_column_that_is_used_must_hold_numbers(course):
    course.write("fit.csv", with_cell("NA"))
    course.slide(header() + "{{ summary(fit, names='other') }}")
    assert "fit.csv:6: error: column mu" in course.error(header() + "{{ summary(fit) }}")


def test_a_changed_file_is_read_again_and_an_unchanged_one_is_not(course, monkeypatch):
    text = header() + "{{ fit.posterior.mu.mean }}"
    for value in (3, 4):
        course.write("fit.csv", table([PLAIN[0], *([*row[:2], value, 0] for row in PLAIN[1:])]))
        assert words(course.slide(text)) == str(value)
    monkeypatch.delattr(Sheet, "__init__")
    assert words(course.slide(text + " again")) == "4 again"


def test_rows_without_chains_are_said_to_be_one(course):
    course.write("fit.csv", table(row[2:] for row in PLAIN))
    course.write("a.md", header() + "text")
    assert "read as one chain of 40 draws" in course.build("--strict").output


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (header(["fit.csv", "fit.csv"]), "listed twice"),
        (header([]), "come from a file"),
        (header(data=[1, 2]), "come from a file"),
        (header(labels={"nu": "x"}), "unknown name to label 'nu'"),
        (header().replace("\n---", "\n  s: {model: gamma-poisson, prior: fit.posterior}\n---"), "as a prior"),
        *(
            (header() + f"{{{{ {call} }}}}", "needs a model")
            for call in (
                "fit.prior",
                "fit.but(n=2)",
                "derivation(fit)",
                "explore(fit)",
                "ppc(fit)",
                "hmc(fit)",
            )
        ),
        (header() + "{{ bayes_factor(fit, fit) }}", "needs a model"),
        (header() + "{{ fit.posterior.mu - fit }}", "one unknown at a time"),
    ],
)
def test_what_a_file_of_draws_cannot_do(course, text, cause):
    course.write("fit.csv", table(PLAIN))
    assert cause in course.error(text + "\n\ntext")


def test_other_commands_take_it(course):
    course.write("fit.csv", table(PLAIN))
    chunk = "\n\n```{python}\nprint(fit.posterior.mu.values[20])\n```"
    slide = course.slide(header() + "{{ fit.posterior.mu.n }}" + chunk, "--run-code")
    assert words(slide).endswith(str(MU[1, 0]))
    course.run("figures")
