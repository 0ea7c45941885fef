"""A number typed key by key passes through others: 43 is 4 first, and 2.5 is "2." on the way."""

import pytest
from selenium.webdriver import Keys

LECTURE = """---
scenarios:
  s: {model: beta-binomial, prior: {alpha: 2, beta: 3}, data: {y: 11, n: 20}}
---
{{ explore(s) }}
"""


@pytest.fixture(scope="session")
def deck(build):
    return build(LECTURE)


@pytest.fixture
def sliders(window, deck):
    window.open(deck)
    expect_posterior(window, "Beta(13, 12)")  # 2 + 11, 3 + 9
    return window


def type_in(window, label, number):
    box = window.find(f'[aria-label="{label}, as a number"]')
    box.click()
    window.evaluate("arguments[0].select()", box)
    window.press(*number)


def expect_posterior(window, name):
    window.expect("document.querySelector('output[name=posterior]').value", name)


def test_y_survives_an_n_that_starts_with_a_smaller_digit(sliders):
    type_in(sliders, "Data y", "17")
    expect_posterior(sliders, "Beta(19, 6)")  # 2 + 17, 3 + 3
    type_in(sliders, "Data n", "43")
    expect_posterior(sliders, "Beta(19, 29)")  # 2 + 17, 3 + 26


def test_a_number_beyond_the_sliders_end_is_not_capped(sliders):
    type_in(sliders, "Data n", "430")
    sliders.press(Keys.TAB)  # leaving the box is when a cap would show in it
    expect_posterior(sliders, "Beta(13, 422)")  # 2 + 11, 3 + 419
    assert sliders.find('[aria-label="Data n, as a number"]').get_property("value") == "430"


def test_a_decimal_arrives(sliders):
    type_in(sliders, "Prior α", "2.5")
    expect_posterior(sliders, "Beta(13.5, 12)")  # 2.5 + 11, 3 + 9
