"""Labels, lists and dictionaries mean the same to every figure and table."""

import pytest
from helpers import CALLS, words

TAKERS = ["plot({})", "intervals({})", "summary({})", "plot(calls.data, over={})"]


def texts(slide):
    return {words(element) for element in slide.select("svg text, th")}


@pytest.mark.parametrize("call", TAKERS)
def test_a_dictionary_s_keys_are_labels(course, call):
    given = r'{2024: Poisson(2), "last_year": Poisson(3), "$\\lambda_1$": Poisson(4)}'
    found = " | ".join(texts(course.slide(CALLS + "{{ " + call.format(given) + " }}")))
    assert "2024" in found and "last year" in found and ("λ₁" in found or "lambda_1" in found)


@pytest.mark.parametrize("call", TAKERS)
def test_one_label_is_not_split_into_letters(course, call):
    text = "{{ " + call.format('[Poisson(2), Poisson(3)], labels="ab"') + " }}"
    assert "1 labels for 2" in course.error(CALLS + text)


@pytest.mark.parametrize("call", ["plot", "intervals"])
def test_a_filter_can_give_the_list_and_its_labels(course, call):
    given = '[calls, calls.but(n=40)] | map(attribute="posterior"), labels=["few", "many"] | map("upper")'
    assert {"FEW", "MANY"} <= texts(course.slide(CALLS + f"{{{{ {call}({given}) }}}}"))
