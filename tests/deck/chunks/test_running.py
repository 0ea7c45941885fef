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
    assert [path.name for path in course.site.rglob("*.png")] == [second.img["src"].rpartition("/")[2]]
    assert [path.name for path in (course.path / "content").iterdir()] == ["a.Rmd"]


def test_an_r_failure_points_at_its_chunk(course, rscript):
    error = course.error(
        "```{r}\nrev(1:2)\n```\n\n```{r}\nstop('broken here')\n```", "--run-code", name="a.Rmd"
    )
    assert error == "content/a.Rmd:5: error: R: broken here"


def test_without_r_the_error_says_what_to_install(course, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "install R" in course.error("```{r}\nrev(1:2)\n```", "--run-code", name="a.Rmd")
