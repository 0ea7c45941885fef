import re

import pytest
from helpers import CALLS, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{calls.posterior.mean}} {{calls.prior}} {{dgamma(1, 2, 5)}}", "2.88 Gamma(12, 4) 0.168"),
        ("{{ calls.posterior.sd | num(5) }} {{ calls.posterior.sd | round(4) }}", "0.59948 0.5995"),
        ("{{ calls.posterior.interval(0.95).low }} {{ calls.posterior.interval() }}", "1.82 (1.82, 4.16)"),
        (
            "{{ calls.data.values | join(', ') }}; {{ calls.data.n }} {{ calls.data.mean }}",
            "6, 2, 2, 1; 4 2.75",
        ),
        ("{{ 'sd ' ~ calls.prior.sd }} {{ [1 / 3, 0.5] | join(' ') }}", "sd 0.866 0.333 0.5"),
        ("{{ Gamma(34.034215, 2).shape }} {{ Beta(1, 1).mode }}", "34.034215 any value from 0 to 1"),
        ("{{ dpois(2, lambda=3) }} {{ pnorm(1, lower_tail=false) }}", "0.224 0.159"),
        (
            "{% for s in scenarios %}{{ s | upper }} {{ s.prior }} {{ summary(s) is defined }}{% endfor %}",
            "CALLS Gamma(12, 4) true",
        ),
        (
            "{% for name in scenarios %}{{ {'calls': 'found'}.get(name) }} {{ '{}!'.format(name) }}{% endfor %}",
            "found calls!",
        ),
        ("{{ Gamma(alpha=1, beta=1).prob(1, inf) }}", "0.368"),
        ("{{ calls.symbol }} ${{ calls.symbol }}$", "λ λ"),
        ("a\n{%- for i in [1, 2] -%}\n{{ i }}\n{%- endfor %}", "a12"),
        ("{% macro m(x) %}**{{ x }}**{% endmacro %}{{m(1 / 3)}}", "0.333"),
        ("{% raw %}{{ x }} {% if %}{% endraw %} {# gone #}{#1} {{a}}", "{{ x }} {% if %} {#1} {{a}}"),
        ("a <!-- {{ not_defined }} {% if %} --> b", "a b"),
        ("${{ calls.data.n }} or ${{ calls.data.sum }}", "$4 or $11"),
    ],
)
def test_output(course, text, expected):
    assert words(course.slide(CALLS + text)) == expected


def test_an_if_with_no_else_prints_nothing(course):
    assert (
        words(course.slide("{% for x in [1, 2] %}{{ x }}{{ ', ' if not loop.last }}{% endfor %}.")) == "1, 2."
    )


def test_a_value_in_math_is_one_group(course):
    slide = course.slide("{% set n = 12 %}$x^{{ n }}$ $\\frac{1}{{ n }}$ $\\frac{{a}}{b}$ ${{ 2e-9 }}$")
    assert [[words(part) for part in node.children] for node in slide.select("msup, mfrac")] == [
        ["x", "12"],
        ["1", "12"],
        ["a", "b"],
        ["10", "−9"],
    ]


def test_loops_make_slides_and_table_rows(course):
    text = "{% for name, s in scenarios.items() %}\n# {{ name }}\n| k |\n|---|\n{% for k in [1,\n 2] %}\n| {{ k }} |\n{% endfor %}\n---\n{% endfor %}\n"
    slides = course.slides(
        CALLS.replace("scenarios:", "scenarios:\n  b: {model: beta-binomial, prior: {alpha: 1, beta: 1}}")
        + text
    )
    assert [(words(slide.h1), len(slide.select("td"))) for slide in slides] == [("b", 2), ("calls", 2)]


HOSTILE = "*a* <b>x</b> $y$ .solution[z] {{ 1 }} \\}\n---\n???\n`r 1`"


@pytest.mark.parametrize(
    "use",
    [
        "{{ params.t }}",
        "{{ '' ~ params.t }}",
        "{{ [params.t] | join }}",
        "{% macro m() %}{% endmacro %}{{ m() + params.t }}",
        "`{{ params.t }}`",
        "{% set s %}{{ params.t }}{% endset %}{{ s }}",
    ],
)
def test_text_from_the_header_stays_text(course, use):
    indented = HOSTILE.replace("\n", "\n    ")
    slide = course.slide(f"---\nparams:\n  t: |\n    {indented}\n---\n{use}")
    assert words(slide) == " ".join(HOSTILE.split()) and not slide.select("b, em, .katex")


def test_text_stays_text_in_titles_attributes_math_and_scripts(course):
    header = "---\ntitle: '<i>T</i> $x^2$'\nfooter: <script>1</script>\nparams: {t: '\"><i>\\frac{</script>', u: 'javascript:1'}\n---\n"
    title, slide = course.slides(
        header + '<a title="{{ params.t }}">a</a> ${{ params.t }}$ <script>f("{{ params.t }}")</script>'
    )
    assert not course.soup().select("i, .slide-footer script") and title.select_one(".katex")
    assert slide.a["title"] == '"><i>\\frac{</script>' and "<" not in slide.script.string
    assert "script's address" in course.error(header + "[a]({{ params.u }})")


def test_a_scenario_may_have_the_name_of_a_function(course):
    slide = course.slide(CALLS.replace("calls:", "summary:") + "{{ summary.prior }} {{ summary(summary) }}")
    assert words(slide).startswith("Gamma(12, 4)") and slide.table


@pytest.mark.parametrize(
    "use",
    [
        "{{ calls.prior.log_density }}",
        "{{ calls['belief'] }}",
        "{{ calls | attr('model') }}",
        "`r calls$data$listed`",
    ],
)
def test_only_what_is_public_can_be_read(course, use):
    assert "unknown name" in course.error(CALLS + use)


def test_text_from_the_header_is_not_taken_for_the_authors_even_if_it_reads_the_same(course):
    text = "---\nparams: {t: '*A*'}\n---\n{{ '*a*' }} {{ params.t | lower }} {% set x | lower %}{{ params.t }}{% endset %}{{ x }}"
    assert words(course.slide(text)) == "a *a* *a*"


def test_the_authors_own_strings_are_markdown(course):
    assert course.slide("{% for t in ['*a*'] %}{{ t }}{% endfor %}").em


def test_one_run_reports_every_fault_at_its_own_line(course):
    course.write("parts/_p.md", "fine\n{{ calls.posterior.meen }}\n![x](gone.png)\n")
    text = (
        CALLS
        + "{% for i in [1, 2] %}\n\n$\\bad{{ i }}$\n{% include 'parts/_p.md' %}\n{% endfor %}\n{{ cals.prior }}\n{{cals.prior}}\n{{ 1 / 0 }}\n{{ plot(calls, shad=(1, 2)) }}"
    )
    found = {tuple(error.split(": error: ")) for error in course.errors(text)}
    expected = {
        "a.md:10": "bad TeX",
        "a.md:13": "did you mean 'calls'",
        "a.md:14": "did you mean 'calls'",
        "a.md:15": "division by zero",
        "a.md:16": "did you mean 'shade'",
        "parts/_p.md:2": "did you mean 'mean'",
        "parts/_p.md:3": "cannot find content/parts/gone.png",
    }
    assert {place.removeprefix("content/") for place, _ in found} == set(expected)
    assert all(expected[place.removeprefix("content/")] in message for place, message in found)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{% for x in nothing %}{% endfor %}", "unknown name 'nothing'"),
        ("{% if %}", "Jinja"),
        ("{% include '_gone.md' %}", "cannot find content/_gone.md"),
        ("{{ calls.__class__ }}", "unsafe"),
        ("{{ calls.prior.interval }}", "add its arguments"),
        ("{{ calls }}", "calls.posterior"),
        ("{{ 1e308 * 10 - 1e308 * 10 }}", "nan"),
        ("${{ plot(calls) }}$", "cannot stand inside math"),
        ("{{ plot(calls, title='$\\\\bad$') }}", "cannot draw"),
        ("{{ calls.predictive.pdf(1) }}", "use pmf"),
    ],
)
def test_faults(course, text, message):
    error = course.error(CALLS + "\n" + text)
    assert error.startswith("content/a.md:9: error:") and message in error


def test_draft_draws_each_error_on_its_slide(course):
    slides = course.slides(CALLS + "fine\n---\n{{ nope }} and $\\bad$\n---\n.open[", "--draft")
    assert [len(slide.select(".slide-error")) for slide in slides] == [0, 2, 1]
    assert not course.site.exists()


def test_a_minus_is_true_only_where_it_is_read(course):
    values = "{{ -2 }} {{ -0.5 }} {{ Normal(-1, 2) }} {{ 'a' ~ -3 }} {{ -0.25 | percent }}"
    slide = course.slide(f'<p style="top:{{{{ -4 }}}}px">{values}</p>\n\n`{values}`\n\n${{{{ -2 }}}}$ $-2$')
    assert words(slide.p) == "−2 −0.5 Normal(−1, 2) a−3 −25%" and slide.p["style"] == "top:-4px"
    assert slide.code.get_text() == "-2 -0.5 Normal(-1, 2) a-3 -25%"
    assert len(set(map(words, slide.select(".katex")))) == 1


def test_a_list_is_built_as_the_refusal_of_append_says(course):
    advice = course.error("{% set a = [] %}{% set _ = a.append(1) %}")
    start, step = re.findall(r"\{%.*?%\}", advice)[1:]
    loop = start + "{% for _ in range(3) %}" + step + "{% endfor %}{{ ns.a }}"
    assert words(course.slide(loop)) == "1, 1, 1"
    assert "'zfill' is not available" in course.error("{{ '1'.zfill(3) }}")


def test_a_filter_makes_code_of_joined_numbers_and_a_label_has_a_true_minus(course):
    slide = course.slide(
        "`{{ 'c(%s)' | format([-1, 2] | join(', ')) }}` ${{ 'at ' ~ -1 }}$\n\n{{ plot(Normal(0, 1), title='at ' ~ -7) }}"
    )
    assert slide.code.get_text() == "c(-1, 2)" and "at −7" in words(slide.figure)
