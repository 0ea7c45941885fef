import re
from fractions import Fraction

import pytest
from helpers import scenario, words
from hypothesis import given
from hypothesis import strategies as st

from slidegen.figures.kinds.tree import tree
from slidegen.support.diagnostics import Problem


def screening(ill="0.01", hit="0.9", alarm="0.05", data="positive"):
    def row(first, second, chance):
        return f"{{{first}: {chance}, {second}: {1 - Fraction(chance)}}}"

    rows = f"{{ill: {row('positive', 'negative', hit)}, well: {row('positive', 'negative', alarm)}}}"
    return f"{{model: events, prior: {row('ill', 'well', ill)}, likelihood: {rows}, data: {data}}}"


def urns(count, colours=2):
    row = ", ".join(f"c{colour}: 1/{colours}" for colour in range(colours))
    prior, rows = (", ".join(f"u{urn}: {part}" for urn in range(count)) for part in (1, f"{{{row}}}"))
    return scenario(f"{{model: events, prior: {{{prior}}}, likelihood: {{{rows}}}, data: c1}}")


def test_the_posterior_is_read_off_a_level_a_click(course):
    svg = course.slide(
        f"---\nscenarios:\n  s: {screening()}\n---\n{{{{ tree(s, people=1000, steps=true) }}}}"
    ).svg
    clicks = {words(text): text.find_parent(class_="fragment") for text in svg.select("text")}
    assert clicks["1000"] is None
    order = [clicks[text]["data-fragment-index"] for text in ("990", "≈ 50", "ill: about 9 of 59 (15.4%)")]
    assert order == sorted(set(order))
    assert "Of 990 well: about 50 positive, about 940 negative" in svg["aria-label"]


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        (screening(), "A tree of 10000 people. Of 100 ill: 90 positive, 10 negative"),
        (screening(ill="0.00001"), "ill: 90 of 500085 (0.018%)"),
        (screening(alarm="0.1", data="[positive, positive]"), "ill: 81 of 180 (45%)"),
        (screening(alarm="0.1", data="[positive, negative]"), "9 positive, then negative, 91 otherwise"),
    ],
)
def test_enough_people_are_chosen(setting, said):
    alt = tree(scenario(setting)).alt
    assert said in alt and "about" not in alt


PER_MILLE = st.integers(1, 999).map(lambda count: Fraction(count, 1000))


@given(PER_MILLE | st.just(Fraction(1, 100_000)), PER_MILLE, PER_MILLE, st.none() | st.integers(100, 10**5))
def test_counts_add_up_and_none_passes_for_exact(ill, hit, alarm, people):
    try:
        alt = tree(scenario(screening(ill, hit, alarm)), people).alt
    except Problem as problem:
        assert "too few" in problem.message and ill * min(hit, 1 - hit) * people < 1e-5
        return
    everyone = Fraction(re.match(r"A tree of (\d+)", alt)[1])
    pattern = r"(about )?([\d.]+(?: × 10\S+)?) (?:ill:|well:|positive|negative)"
    found = re.findall(pattern, alt.partition("In all")[0])
    spelt = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
    shown = [Fraction(text.replace(" × 10", "e").translate(spelt)) for _, text in found]
    true = [
        everyone * weight * part
        for weight, chance in ((ill, hit), (1 - ill, alarm))
        for part in (1, chance, 1 - chance)
    ]
    assert shown[0] + shown[3] == everyone and shown[0] == sum(shown[1:3]) and shown[3] == sum(shown[4:])
    for (about, _), count, expected in zip(found, shown, true, strict=True):
        assert count > 0 and abs(count - expected) < 1 and bool(about) == (count != expected)


def test_results_that_were_not_seen_are_merged_before_a_tree_is_refused():
    assert "otherwise" in tree(urns(4, 5)).alt
    with pytest.raises(Problem, match="room for 16 branches"):
        tree(urns(9))
    with pytest.raises(Problem, match="too rare"):
        tree(scenario(screening(data="{positive: 500}")))


def test_a_scenario_may_have_the_name_of_a_figure(course):
    assert words(course.slide(f"---\nscenarios:\n  tree: {screening()}\n---\n{{{{ tree.data.n }}}}")) == "1"
