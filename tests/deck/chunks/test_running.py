import pytest
from helpers import CALLS, words

TOUCH = "```{python}\nopen('ran', 'w')\n```\n```{r}\nfile.create('ran')\n```"


def test_nothing_runs_without_the_flag_whatever_the_lecture_says(course):
    errors = course.errors("---\nrun_code: true\n---\n" + TOUCH, name="a.Rmd")
    assert len(errors) == 2 and all("--run-code" in error for error in errors)
    course.build("--draft")
    assert not (course.path / "content/ran").exists()


def test_python_chunks_share_state_and_see_the_header(course, monkeypatch):
    monkeypatch.setenv("SLIDEGEN_RUN_CODE", "1")
    text = CALLS.replace("scenarios:", "params: {k: 2}\nscenarios:") + (
        "```{python include=FALSE}\nm = calls.posterior.mean\n```\n"
        "```{python, echo=FALSE, fig.alt='A line'}\nprint('---\\n<b>')\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\nm * params.k\n```"
    )
    slide = course.slide(text, "--strict")
    assert [words(block) for block in slide.select("pre")] == ["## --- ## <b>", "## 5.75"]
    assert "#2b4a6f" in (course.page().parent / slide.img["src"]).read_text()


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("y = 2\n1 / 0", 6, "ZeroDivisionError"),
        ("y = 2\ny +", 6, "SyntaxError"),
        ("import os\nos._exit(3)", 4, "status 3"),
    ],
)
def test_a_python_failure_points_at_its_line(course, code, line, message):
    error = course.error(f"```{{python}}\nx = 1\n```\n```{{python}}\n{code}\n```", "--run-code")
    assert error.startswith(f"content/a.md:{line}: error:") and message in error


def test_endless_code_is_stopped(course, monkeypatch):
    monkeypatch.setenv("SLIDEGEN_TIME_LIMIT", "1")
    assert "stopped here after 1 s" in course.error("```{python}\nwhile True: pass\n```", "--run-code")


@pytest.mark.parametrize(("option", "runs"), [("", 4), (", inputs='d.txt'", 2)])
def test_results_are_reused_only_where_inputs_are_declared(course, option, runs):
    text = f"```{{python{option}}}\nprint('x', file=open('../log', 'a'))\nprint(open('d.txt').read())\n```\n"
    for data, prose in [("1", "a"), ("1", "a"), ("1", "b"), ("2", "b")]:
        course.write("d.txt", data)
        assert words(course.slide(text + prose, "--run-code")).endswith(f"## {data} {prose}")
    assert len((course.path / "log").read_text().split()) == runs


def test_full_r_goes_through_knitr(course, rscript):
    text = "---\nparams: {n: 3}\n---\n```{r setup, include=FALSE}\nknitr::opts_chunk$set(echo = FALSE)\nf <- function(x) rev(x)\n```\nclass: center\n```{r}\nf(1:params$n)\n```\n`r toupper('é')`!\n---\n```{r, fig.alt='Dots'}\nplot(1:3)\n```\n.solution[\n```{r}\nhist(1:9)\n```\n]\n```{r}\nknitr::kable(data.frame(a = 1))\n```"
    first, second = course.slides(text, "--run-code", name="a.Rmd")
    assert words(first) == "## [1] 3 2 1 É!" and "center" in first["class"]
    assert second.table and second.img["alt"] == "Dots"
    assert [path.name for path in course.site.rglob("figure-*.svg")] == [second.img["src"].rpartition("/")[2]]
    assert [path.name for path in (course.path / "content").iterdir()] == ["a.Rmd"]


def test_an_r_failure_points_at_its_chunk(course, rscript):
    error = course.error(
        "```{r}\nrev(1:2)\n```\n\n```{r}\nstop('broken here')\n```", "--run-code", name="a.Rmd"
    )
    assert error == "content/a.Rmd:5: error: R: broken here"


def test_without_r_the_error_says_what_to_install(course, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "install R" in course.error("```{r}\nrev(1:2)\n```", "--run-code", name="a.Rmd")


def test_r_has_the_scenarios_in_full(course, rscript):
    written = "  fit:\n    model: |\n      y ~ Normal(mu, 1)\n      mu ~ Normal(0, 1)\n    data: [1, 2, 3]\n"
    text = CALLS.replace("scenarios:\n", "scenarios:\n" + written) + (
        "```{r, echo=FALSE, comment=''}\nrm(list = ls())\np <- calls$posterior\n"
        "cat(identical(p$sd, sqrt(23) / 8), max(abs(p$interval(0.9) - qgamma(c(0.05, 0.95), 23, 8))) < 1e-12,\n"
        "  sum(calls$data$values), length(p$pdf(1:3)), round(fit$posterior$mu$mean, 2), fit$data$y$values)\n```\n"
        "`{r} rev(calls$data$n)` and `{python} calls.data.n + 1`"
    )
    assert words(course.slide(text, "--run-code")) == "TRUE TRUE 11 3 1.5 1 2 3 4 and 5"


def test_a_chunk_that_needs_r_breaks_no_other(course, rscript):
    text = "```{r}\nlibrary(bayesrules)\nlibrary(notinstalled)\nk <- 2\nplot_gamma(k, 1)\nsummarize_gamma(k, 1)\n```\n"
    alone = course.slide(text)
    more = "---\n```{r}\nset.seed(1)\nplot_gamma(rev(k), 1) + labs(x = toupper('rate'))\n```"
    first, second = course.slides(text + more, "--run-code")
    assert first == alone and second.select("svg, img")


def test_r_draws_for_the_room_that_a_figure_has(course, rscript):
    plot = "```{r, echo=FALSE}\nplot(1:3)\n```\n"
    slide = course.slide(f"{plot}.pull-left[\n{plot}]\n{plot}", "--run-code")
    assert [image["style"] for image in slide.select("img")] == [
        "width:1080px",
        "width:524px",
        "width:1080px",
    ]


@pytest.mark.parametrize(
    ("engine", "fails", "works"), [("r", "stop('no')", "rev(7)"), ("python", "1 / 0", "7")]
)
def test_a_failure_leaves_the_later_chunks_their_results(course, rscript, engine, fails, works):
    chunks = [f"#| error: true\n{fails}", fails, works]
    slide = course.slide(
        "".join(f"```{{{engine}}}\n{code}\n```\n" for code in chunks), "--run-code", "--draft"
    )
    shown, last = map(words, slide.select("pre.output"))
    assert "Error" in shown and last.endswith("7") and len(slide.select(".slide-error")) == 1


def test_a_missing_package_is_named_once_other_code_fails(course, rscript):
    course.write("a.md", "```{r}\nlibrary(notinstalled)\n```\n```{r}\nits_function()\n```")
    said = course.build("--run-code", status=1).stderr
    assert "a.md:1: warning: R: there is no package" in said and "a.md:4: error: R: could not find" in said
