"""A written model in the header: its notation, its data, its errors, and changed copies."""

import io

import openpyxl
import pytest
from helpers import words

LINES = "score ~ Normal(mu, 2)\nmu = a + b * iq\na ~ Normal(0, 50)\nb ~ Flat()"
DATA = "{iq: [90, 100, 110, 120], score: [70, 80, 84, 95]}"
SLOPE = "0.79"  # nearly that of least squares
FILE = "id,IQ,Score,sex,school\n1,90,70,F,B\n2,100,80,M,A\n3,110,84,F,B\n4,120,95,M,A\n"


def lecture(lines=LINES, data=DATA, body="{{ s.posterior.b.mean | num(2) }}", more=""):
    """The model starts on line 5."""
    indented = "".join(f"      {line}\n" for line in lines.split("\n"))
    return f"---\nscenarios:\n  s:\n    model: |\n{indented}    data: {data}\n{more}---\n{body}"


@pytest.mark.parametrize(
    "lines",
    [
        LINES,
        "b ~ flat\n\na ~ normal(mean = 0, var = 2500)  # vague\nscore ~ Normal(a + b * iq, sd=2)",
        "mu <- a + b × iq; score ∼ Normal(mu, precision = 1/4); a ~ Normal(−0, 50); b ~ Flat(-inf, inf)",
        "score ~ Normal(a + b * iq * (0 < iq < 200), noise)\na ~ Normal(0, params.vague)\nb ~ Flat()",
    ],
)
def test_ways_to_write_it(course, lines):
    assert (
        words(course.slide(lecture(lines, more="params: {noise: 2, vague: 50, b: 7}\n"), "--strict")) == SLOPE
    )


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["Kids"], [], ["iq", "score"], [90, 70], [100, 80], [110, 84], [120, 95]]:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("k.csv", FILE),
        (
            "k.csv",
            "\ufeffOur study\r\n\r\n" + FILE.replace(",", ";").replace("\n", "\r\n").replace("70", "70,0"),
        ),
        ("k.csv", FILE + "5,NA,3,F,A\n"),
        ("k.xlsx", workbook()),
    ],
    ids=["plain", "semicolons", "missing", "workbook"],
)
def test_data_from_a_file(course, name, saved):
    course.write(name, saved)
    assert words(course.slide(lecture(data=f"{{file: {name}, missing: drop}}"), "--strict")) == SLOPE


def test_text_columns_are_groups_or_are_compared(course):
    course.write("k.csv", FILE)
    by_text = 'score ~ Normal(a + b * (sex == "M"), 2)\na ~ Flat()\nb ~ Flat()'
    assert (
        words(course.slide(lecture(by_text, "{file: k.csv}", "{{ s.at(sex='M').score.mean | num(3) }}")))
        == "87.5"
    )
    body = "{{ s.posterior.m | list }} {{ [s.posterior.m.A.mean, s.posterior.d.mean] | num(3) }} {{ s.data.school.values }}"
    groups = 'score ~ Normal(m[school], 2)\nm[school] ~ Flat()\nd = m["A"] - m["B"]'
    assert words(course.slide(lecture(groups, "{file: k.csv}", body))) == "B, A 87.5, 10.5 B, A, B, A"


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("s.data.n, s.data.iq.mean, s.prior.a", "4, 105, Normal(0, 50)"),
        ("s.but(n=2, a='Flat()').posterior.b.mean | num(2)", "1.0"),
        (
            "s.but(b=Normal(0, 0.001)).posterior.a.mean | num(2), s.but(prior={'b': Normal(1, 2)}).prior.b",
            "82, Normal(1, 2)",
        ),
        (
            "s.but(b=0, noise=4).posterior.a.sd | num(2), s.but(noise=20, b=0).posterior.a.sd | num(2)",
            "2.0, 9.8",
        ),
        ("s.but(model='mu = a', b=0).posterior.mu.mean | num(2)", "82"),
        ("s.but(score=[0, 1, 2, 3], a='Flat()').posterior.b.mean | num(2)", "0.10"),
        ("s.but(data={'iq': [0, 1], 'score': [0, 30]}, a='Flat()').posterior.b.mean | num(2)", "30"),
        (
            "s.but(n=0, b=Normal(0, 1)).at(iq=120).mu.sd | num(2), s.but(b=Normal(0, 1)).at(iq=120, prior=true).mu.sd | num(2)",
            "130, 130",
        ),
        (
            "(s.at(iq=90).score - s.at(iq=90).score).sd | num(2), (s.at(iq=91).mu - s.at(iq=90).mu).mean | num(2)",
            "2.8, 0.79",
        ),
        ("bayes_factor(s.but(b=0, a=Normal(80, 1)), s.but(b=0, a=Normal(82.25, 1))) | num(2)", "0.28"),
    ],
)
def test_on_a_slide(course, text, printed):
    lines = LINES.replace("mu, 2", "mu, noise")
    assert (
        words(course.slide(lecture(lines, body=f"{{{{ [{text}] }}}}", more="params: {noise: 2}\n")))
        == printed
    )


def test_one_number_is_a_constant_and_a_bare_list_is_the_outcome(course):
    body = "{{ s.posterior.p.mean | num(3) }} {{ s.but(n=20).posterior.p.mean | num(3) }}"
    assert (
        words(course.slide(lecture("y ~ Binomial(n, p)\np ~ Beta(1, 1)", "{y: 2, n: 10}", body)))
        == "0.250 0.136"
    )
    body = "{{ s.predictive.pmf(1) | num(2) }}"
    assert words(course.slide(lecture("p ~ Beta(1, 1)\ny ~ Bernoulli(p)", "[yes, yes, no]", body))) == "0.60"


def changed(old, new):
    assert old in LINES
    return LINES.replace(old, new)


MANY = (
    "score ~ Normal("
    + " + ".join(f"b{k} * iq^{k}" for k in range(13))
    + ", 1)\n"
    + "\n".join(f"b{k} ~ Normal(0, 1)" for k in range(13))
)


@pytest.mark.parametrize(
    ("lines", "data", "line", "message"),
    [
        (changed("b * iq", "b * iqq"), DATA, 6, "unknown name 'iqq'; did you mean 'iq'"),
        (changed("score ~", "scor ~"), DATA, 5, "did you mean 'score'"),
        (changed("\nb ~ Flat()", ""), DATA, 6, "'b' has no prior"),
        (changed("Normal(0, 50)", "Normal(mu, 50)"), DATA, (6, 7), "in a circle"),
        (changed("Normal(0, 50)", "Norml(0, 50)"), DATA, 7, "did you mean 'Normal'"),
        (changed("Normal(0, 50)", "Normal(0)"), DATA, 7, "Normal(mean, sd)"),
        (changed("Normal(0, 50)", "Normal(0, -5)"), DATA, 7, "sd of this Normal must be above 0, and is -5"),
        (changed("b * iq", "b iq"), DATA, 6, "write * to multiply"),
        (changed("mu =", "logit(mu) ="), DATA, 6, "mu = inv_logit"),
        (changed("b * iq", "__import__('os')"), DATA, 6, "unknown function"),
        (changed("b * iq", "b * log(iq - 90)"), DATA, 5, "-∞ in row 1"),
        (changed("b ~ Flat()", "a ~ Flat()"), DATA, 8, "a has a line already"),
        (changed("mu, 2", "mu, b"), DATA, 8, "its prior lets it be negative"),
        (changed("b ~ Flat()", "b ~ Poisson(3)"), DATA, 8, "discrete"),
        (
            changed("Normal(mu, 2)", "Binomial(90, inv_logit(mu))"),
            DATA,
            5,
            "from 0 to 90, but score is 95 in row 4",
        ),
        (
            changed("Normal(mu, 2)", "Poisson(exp(mu))"),
            "{iq: [1, 2], score: [1, 2.5]}",
            5,
            "whole numbers from 0 up",
        ),
        (
            changed("Normal(mu, 2)", "LogNormal(mu, 1)"),
            "{iq: [1, 2], score: [0, 2]}",
            5,
            "above 0, but score is 0",
        ),
        (
            changed("Normal(mu, 2)", "Bernoulli(inv_logit(mu))"),
            "{file: k.csv}",
            5,
            "in row 2 of content/k.csv",
        ),
        (changed("b * iq", "b * sex"), "{file: k.csv}", 6, "sex is a column of text"),
        (changed("b * iq", 'b * (sex == "f")'), "{file: k.csv}", 6, "did you mean 'F'"),
        (changed("b * iq", "b[school]"), "{file: k.csv}", 6, "there is only one b"),
        (changed("b ~", "b[school] ~"), "{file: k.csv}", 6, "write b[school]"),
        (
            changed("b * iq", "b[school]").replace("b ~ Flat()", "b[school] ~ Normal(iq, 1)"),
            "{file: k.csv}",
            8,
            "iq changes within",
        ),
        (changed("score ~", "marks ~"), "{file: k.csv}", 5, "marks"),
        (LINES, "{iq: [low, high], score: [1, 2]}", 6, "iq is a column of text"),
        (LINES, "{iq: [90, 100], score: [1, 2, 3]}", 5, "score has 3 values and iq has 2"),
        (LINES, "{iq: [90, NA], score: [1, 2]}", 9, "missing"),
        (LINES, "{iq: [9, 8], score: [1, 2], a: [1, 2]}", 7, "a is a column of the data"),
        (MANY, DATA, 4, "13 unknowns, and the limit is 12"),
        ("y ~ Poisson(r[g])\nr[g] ~ Gamma(1, 1)", f"{{g: {[*range(201)]}, y: {[1] * 201}}}", 6, "201 groups"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "~" not in value else "",
)
def test_an_error_is_at_its_line(course, lines, data, line, message):
    course.write("k.csv", FILE)
    error = course.error(lecture(lines, data))
    assert int(error.split(":")[1]) in (line if isinstance(line, tuple) else [line]) and message in error


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("s", "try s.posterior"),
        ("s.posterior", "as in s.posterior.a"),
        ("s.posterior.bb", "did you mean 'b'"),
        ("s.posterior.mu.mean", "s.at(iq=...).mu"),
        ("s.predictive.mean", "s.at(iq=...).score"),
        ("s.at(IQ=3).mu", "did you mean 'iq'"),
        ("s.prior.b.mean", "improper"),
        ("s.at(iq=1, prior=true).mu.mean", "prior of b is improper"),
        ("s.log_evidence", "improper"),
        ("s.but(n=9)", "only 4"),
        ("s.but(n=1, a='Flat()')", "improper"),
        ("s.but(c=1)", "unknown part to change"),
        ("derivation(s)", "written"),
    ],
)
def test_a_bad_call(course, text, message):
    error = course.error(lecture(body=f"{{{{ {text} }}}}"))
    assert "a.md:11:" in error and message in error


def test_a_prose_edit_integrates_nothing_again(course):
    body = "Prose {{ s.posterior.b.interval() }} {{ s.at(iq=9).score.prob(0, 9) }} {{ s.but(n=3).posterior.a.sd }} {{ s.prior.a }}"
    course.write("a.md", lecture(body=body + "{{ plot(s.posterior.a / s.posterior.b, hdi=0.9) }}"))
    course.spawn("build")
    before = words(course.soup().main)
    course.edit("a.md", "Prose", "More")
    assert "numpy" not in course.spawn("build", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert words(course.soup().main) == before.replace("Prose", "More")


def test_a_changed_file_or_param_is_never_stale(course):
    course.write("k.csv", FILE)
    text = lecture(changed("b * iq", "b * iq / unit"), "{file: k.csv}", more="params: {unit: 1}\n")
    assert words(course.slide(text)) == SLOPE
    assert words(course.slide(text, "--set", "params.unit=10")) == "7.9"
    course.edit("k.csv", "95", "195")
    assert words(course.slide(text)) == "3.7"


def test_a_range_inside_a_range_is_one_too(course):
    model = "x ~ Uniform(0, 4); inside = 0.5 < ifelse(1 < x < 2, 1, 0) < 2; tail = 0 < 1 < (1 < x < 2) + 1"
    slide = course.slide(
        f"---\nscenarios:\n  s: {{model: '{model}'}}\n---\n"
        "{{ s.prior.inside.mean | num(2) }} {{ s.prior.tail.mean | num(2) }}"
    )
    assert words(slide) == "0.25 0.25"
