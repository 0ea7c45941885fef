import random
import subprocess
from contextlib import suppress

import pytest
from helpers import CALLS, picture, words
from hypothesis import example, given
from hypothesis import strategies as st

from slidegen.deck.chunks.r_session import RSession
from slidegen.figures.figure import Figure
from slidegen.library.table import for_chunks
from slidegen.rlang.console import Frame, printed
from slidegen.support.diagnostics import Problem
from slidegen.support.expression import parse

WRITTEN = """dgamma(x = 1, shape = 2, rate = 5); dgamma(1, 2, scale = 5); dgamma(0, 0.5); dgamma(-1, 2); dgamma(1, sh = 2, log = TRUE)
-2^2; 2^-1; 2**3^2; -1:3; 1:3*2; c(6,2)*2; 7 %% -2; -7 %/% 2; 1/0; 1e5; 100000L; 123456; 0.0001; 0.00001234; 1e15; 1e-300; 1/3*1e8
0:40; 5:1; 1.5:4; seq(0, 1, by = 0.1); seq(0, 1, length.out = 7); seq(10); seq(2, 11, 3); seq(5, 1); seq(1, length = 3); c()
c(1.5, NULL, 100000); c(1e-10, 1); c(0.001, 123456.789); c(TRUE, FALSE); c(1, 2) > 1; c("a", "bcd"); c(-1, Inf); 99999.99; 0.1 + 0.2
sum(1:10); mean(c(6, 2, 2, 1)); length(1:4); sqrt(2); exp(1:3); log(100, 10); log(0); log(8, base = 2); pi; sum(c(TRUE, TRUE))
round(2.5); round(0.15, 1); round(0.25, 1); round(0.35, 1); round(2.675, 2); round(-1.5); round(1234.567, -2); round(pi, digits = 4)
dpois(0:4, lambda = 3); dpois(0, 0); ppois(2, 3, lower.tail = FALSE); qpois(c(0, 0.5, 1), 3); dbinom(0:3, 3, 1); qbinom(0.5, 3, 0.5)
pbinom(10, 50, 0.2); pnorm(-10); pnorm(10, lower.tail = FALSE); qnorm(1e-20, lower.tail = FALSE); qnorm(c(0.025, 0.5, 0.975)); pnorm(1, log.p = TRUE)
dbeta(c(0, 0.5, 1), 1, 3); qbeta(0.9, 2, 5); pbeta(2, 1, 1); dt(0:2, 1); qt(0.975, df = 10); pt(-1, 3.5); dt(1, Inf); dexp(1); qexp(0.5, 2)
qnorm(-1000, log.p=TRUE); qnorm(-800, 2, 3, FALSE, TRUE); qnorm(-1e-20, log.p=TRUE); log(0, 0.5); log(2, 1); log(2, 0); pnorm(9); pnorm(-50)"""


def evaluate(code):
    return RSession(for_chunks(3), {}).evaluator.evaluate(parse(code))


def generated():
    chance = random.Random(7)

    def size():
        return round(10 ** chance.uniform(-0.5, 2), 2)

    for _ in range(40):
        yield f"c({', '.join(f'{chance.uniform(-9, 9):.{chance.randint(0, 8)}f}e{chance.randint(-6, 6)}' for _ in range(chance.randint(1, 4)))})"
        yield f"round({chance.randint(1, 9999)}5 / 1e4, 3)"
        for family, parameters in {
            "gamma": 2,
            "beta": 2,
            "norm": 2,
            "exp": 1,
            "pois": 1,
            "t": 1,
            "binom": 0,
        }.items():
            given = (
                ", ".join(str(size()) for _ in range(parameters))
                or f"{chance.randint(1, 90)}, {chance.random():.2f}"
            )
            quantile = f"q{family}({chance.uniform(0.02, 0.9):.3f}, {given})"
            yield chance.choice(
                [quantile, f"d{family}({quantile}, {given})", f"p{family}({quantile} + 0.01, {given})"]
            )


def test_prints_what_r_prints(rscript, tmp_path):
    codes = [*WRITTEN.replace("\n", "; ").split("; "), *generated()]
    ours = {code: printed(evaluate(code)) for code in codes}
    frames = {
        "summarize_gamma_poisson(12, 4, 11, 4)": "s <- c(12, 23); r <- c(4, 8); data.frame(model = c('prior', 'posterior'), shape = s, rate = r, mean = s/r, mode = (s-1)/r, var = s/r^2, sd = sqrt(s)/r)",
        "summarize_beta(2, 5)": "data.frame(mean = 2/7, mode = 0.2, var = 10/392, sd = sqrt(10/392))",
    }
    ours |= {in_r: printed(evaluate(code)) for code, in_r in frames.items()}
    (tmp_path / "all.R").write_text("".join(f"{code}\ncat('@\\n')\n" for code in ours))
    output = subprocess.run([rscript, tmp_path / "all.R"], capture_output=True, text=True, check=True).stdout
    assert ours == dict(zip(ours, output.split("\n@\n"), strict=False))


def blocks(slide):
    return [block.get_text().strip() for block in slide.select("pre")]


def test_code_and_results_take_turns(course):
    slide = course.slide(
        "```{r first-chunk}\nlibrary(bayesrules)\nx <- c(6, 2) # calls\nsum(x)\ny = 2\n(z <- y *\n 3)\n```\nSo `r mean(x) / 3` and $`r y`^2$.",
        name="a.Rmd",
    )
    assert blocks(slide) == [
        "library(bayesrules)\nx <- c(6, 2) # calls\nsum(x)",
        "## [1] 8",
        "y = 2\n(z <- y *\n 3)",
        "## [1] 6",
    ]
    assert words(slide.select("p")[-1]) == "So 1.3333333 and 22."


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (", echo=FALSE", ["## [1] 2"]),
        (" label, eval = F", ["1 + 1"]),
        (" label eval=FALSE", ["1 + 1"]),
        (" include=FALSE", []),
        (" results='hide', cache=unknown(x[1])", ["1 + 1"]),
        (" comment=NA, echo=1 > 2", ["[1] 2"]),
        ("}\n#| echo: false\n#{", ["## [1] 2"]),
    ],
)
def test_chunk_options(course, options, expected):
    assert blocks(course.slide(f"```{{r{options}}}\n1 + 1\n```")) == expected


def test_children_defaults_and_properties_after_a_chunk(course):
    course.write(
        "_setup.Rmd",
        "```{r, include=FALSE}\noptions(x = 1)\nknitr::opts_chunk$set(echo = FALSE)\nn <- 4\n```\n",
    )
    course.write("a.Rmd", "```{r child='_setup.Rmd'}\n```\n\nclass: center\n```{r}\n2 + 2\n```")
    assert "content/_setup.Rmd:2: warning: cannot run options()" in course.build().stderr
    slide = course.soup().select_one(".remark-slide-content.center")
    assert blocks(slide) == ["## [1] 4"]


def test_text_cannot_end_its_quotes_in_a_chunk(course):
    slide = course.slide(
        '---\nparams: {t: \'a", "b\'}\n---\n```{r echo=FALSE}\nlength(c("{{ params.t }}"))\n```'
    )
    assert blocks(slide) == ["## [1] 1"]


def test_chunks_see_the_header(course):
    assert (
        words(course.slide(CALLS + "`r calls$posterior$mean`, `r {{ calls.prior.shape }} / 4`")) == "2.875, 3"
    )


def test_only_sizes_lose_their_decimal_point(course):
    course.write("p.svg", picture())
    slide = course.slide("```{r, out.width=300, fig.cap='Rate 2.0'}\ninclude_graphics('p.svg')\n```")
    assert (slide.img["style"], slide.img["alt"], words(slide.figcaption)) == (
        "width:300px",
        "Rate 2.0",
        "Rate 2.0",
    )


def test_plots_take_labs_and_figure_options(course):
    course.write("p.svg", picture())
    code = "plot_gamma(12, 4) +\n  labs(x = expression(theta), title = 'Mine') + theme(text = element_text(size = 20))"
    slide = course.slide(
        f"```{{r echo=FALSE, fig.height=4, fig.alt='Said'}}\n{code}\n```\n```{{r, out.width='30%', fig.cap='Cap'}}\nknitr::include_graphics('p.svg')\n```"
    )
    assert "Mine" in words(slide.svg) and "θ" in words(slide.svg)
    assert (slide.svg["aria-label"], slide.svg["viewbox"].split()[3]) == ("Said", "384")
    assert (slide.img["style"], slide.img["alt"]) == ("width:30%", "Cap")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("plot_gamma(0.5, 1, mode = TRUE)", "mode 0"),
        ("plot_beta(2, 5, TRUE)", "mean 0.286"),
        ("plot_beta_ci(2, 5, 0.8)", "80% interval"),
        ("plot_normal(3, 2)", "Normal(3, 2)"),
        ("plot_gamma_poisson(12, 4, 11, 4)", "posterior Gamma(23, 8)"),
        (
            "plot_beta_binomial(alpha = 5, beta = 35, x = 25, n = 50, prior = FALSE)",
            "Densities: scaled likelihood peaking at 0.5; posterior Beta(30, 60)",
        ),
        ("plot_normal_normal(0, 1, 1, 2, 3)", "posterior Normal(1.5, 0.5)"),
        ("plot_binomial_likelihood(3, 10, mle = TRUE)", "peaks at 0.3"),
        ("plot_poisson_likelihood(c(6, 2, 2, 1), 10)", "peaks at 2.75"),
        ("plot_normal_likelihood(c(1, 3), 2)", "peaks at 2"),
    ],
)
def test_bayesrules_plots(code, said):
    assert said in evaluate(code).alt


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("fit <- lm(y)\nggplot(d)", "lm()"),
        ("d %>% f()", "'%>%'"),
        ("x[1]", "'['"),
        ("f <- function(x) x", "'function'"),
        ("plot_gamma(1, 2) + geom_vline(xintercept = 1)", "geom_vline()"),
        ("dt(1, 2, ncp = 1)", "'ncp'"),
        ("dgamma(1, -2)", "shape must be above 0"),
        ("sqrt(-1)", "NaN"),
        ("1:1e9", "at most"),
    ],
)
def test_anything_else_is_an_error_with_a_way_out(course, code, named):
    error = course.error(f"text\n```{{r}}\nx <- 1\n{code}\n```")
    assert error.startswith("content/a.md:4: error:") and named in error and "--run-code" in error


@pytest.mark.parametrize(
    "skipped", ["x <- rnorm(1)", "for (i in 1:3) x <- x + i", "x[1] <- 5", "source('other.R')"]
)
def test_a_value_that_skipped_code_may_have_changed_is_not_used(course, skipped):
    assert "set by code that needs R" in course.error(
        f"```{{r include=FALSE}}\nx <- 1\n{skipped}\n```\n`r x`"
    )


ATOMS = st.sampled_from(
    ["0", "1", "-1", "2.5", "3L", "1e308", "Inf", "TRUE", "NULL", "'a'", "x", "c(1, 2)", "0:3", "c()"]
)
NAMES = st.sampled_from(sorted(RSession(for_chunks(3), {}).evaluator.functions))
programs = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds(
            "({} {} {})".format,
            inner,
            st.sampled_from(["+", "-", "*", "/", "^", "%%", "%/%", ":", "<", "<-"]),
            inner,
        )
        | st.builds(
            lambda name, arguments: f"{name}({', '.join(arguments)})", NAMES, st.lists(inner, max_size=5)
        )
    ),
    max_leaves=7,
)


@example("sum(1e308, 1e308)")
@example("seq(0, 1, length.out = -Inf)")
@example("qexp(1e-90, 1e-90, FALSE)")
@example("plot_normal_normal(1, 1, 1, 1, 0:3)")
@given(programs | st.text("x1.e+-*^():,=<'\\ \n%$", max_size=10))
def test_any_code_gives_a_value_or_a_clear_error(code):
    with suppress(Problem):
        value = evaluate(code)
        assert (
            isinstance(value, Figure)
            or not isinstance(value, Frame | list | float)
            or "nan" not in printed(value).lower()
        )
