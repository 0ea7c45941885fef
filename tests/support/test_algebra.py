import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slidegen.deck.html.tex import _engine
from slidegen.support.algebra import Rule

TEXTS = st.recursive(
    st.sampled_from(["a", "b", "2", "0.5"]),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from("+-*"), inner)
        | st.builds(
            str.format,
            st.sampled_from(["({})", "-{}", "({})^2", "-({})^2 / b", "sqrt(a) * {}", "{} - -a"]),
            inner,
        )
    ),
    max_leaves=8,
)


@given(TEXTS)
def test_a_rule_is_the_same_in_python_and_in_javascript(text):
    names = {"a": 1.7, "b": -0.3}
    expected = eval(text.replace("^", "**"), {"sqrt": lambda x: x**0.5, **names})
    in_browser = _engine()(f"((v, f) => {Rule(text).javascript})({json.dumps(names)}, Math)")
    assert [Rule(text)(names), in_browser] == pytest.approx([expected] * 2)


def test_a_rule_in_tex_has_its_numbers_put_in():
    assert Rule("beta + (n - sum)").tex({"beta": 3, "n": 4, "sum": 3}) == "3 + 1"
