from selenium.webdriver import ActionChains, Keys

LECTURE = """## Days
{% vary n in [4, 40, 400] %}
Seen {{ n }}. {{ "Words that wrap. " * (12 if n == 40 else 0) }}

{{ plot(Gamma(n, n / 3)) }}
{% endvary %}
---
## Last"""
SHOWN = "[...document.querySelectorAll('{}')].filter(part => getComputedStyle(part).visibility === 'visible')"


def expect_round(window, n):
    window.expect(
        SHOWN.format("p [data-round]") + ".map(part => part.textContent.split('.')[0])", [f"Seen {n}"]
    )
    (box,) = window.evaluate(
        SHOWN.format(".plot > svg") + ".map(part => part.getBoundingClientRect().toJSON())"
    )
    return box


def test_keys_and_the_slider_take_turns_and_the_figure_stays_put(window, build):
    deck = build(LECTURE)
    window.open(deck)
    box = expect_round(window, 4)
    window.press(Keys.ARROW_RIGHT)
    assert expect_round(window, 40) == box

    def click_near_the_end():
        width = window.evaluate("document.querySelector('.vary-track').getBoundingClientRect().width")
        ActionChains(window.driver).move_to_element_with_offset(
            window.find("[type=range]"), int(width * 0.4), 0
        ).click().perform()

    click_near_the_end()
    assert expect_round(window, 400) == box
    window.expect("document.activeElement === document.body")
    window.press(Keys.ARROW_RIGHT)
    window.expect_position(1, 0)
    window.open(deck.with_name("read.html"))
    expect_round(window, 4)
    click_near_the_end()
    expect_round(window, 400)
