"""Typing, dragging and ticking."""

import pytest
from exploring import PHONE, RIDES, SEEDS, VAGUE, box, deck, fault, output, slider, type_in
from helpers import ROOT, position

NO_DATA = "{model: beta-binomial, prior: {alpha: 2, beta: 2}}"
RARE = "{model: gamma-poisson, prior: {shape: 1, rate: 10}, data: {n: 150, sum: 4}}"
FAILURES = "{model: beta-geometric, prior: {alpha: 2, beta: 3}, data: [4, 0, 7]}"


@pytest.mark.parametrize(
    ("setting", "texts", "posterior"),
    [
        (SEEDS, {"y": 17, "n": 43}, "Beta(19, 28)"),
        (SEEDS, {"n": 43, "y": 17}, "Beta(19, 28)"),
        (NO_DATA, {"y": 17, "n": 43}, "Beta(19, 28)"),
        (VAGUE, {"sum": 17, "n": 43}, "Gamma(18.5, 44)"),
        (FAILURES, {"sum": 170, "n": 43}, "Beta(45, 173)"),
        (VAGUE, {"rate": "0.050", "shape": 12, "n": 430}, "Gamma(22, 430.05)"),
        (RIDES, {"mean": -0.5, "prior.mean": -0.5, "sd": 4, "n": 3}, "Normal(−0.5, 2)"),
    ],
)
def test_numbers_end_as_typed(course, view, setting, texts, posterior):
    page = view(deck(course, setting))
    type_in(page, **texts)
    page.keyboard.press("Enter")
    assert (output(page, "posterior"), fault(page)) == (posterior, "")
    for name, text in texts.items():
        assert box(page, name).input_value() == str(text)
        assert float(slider(page, name).input_value()) == float(text)
    page.keyboard.press("ArrowRight")
    assert position(page) == (1, 0)


@pytest.mark.parametrize(
    ("setting", "name", "text", "words"),
    [
        (SEEDS, "y", "21", "More successes than trials: y = 21, n = 20"),
        (SEEDS, "n", "2.5", "n is a count"),
        (VAGUE, "sum", "-1", "sum is a count"),
        (VAGUE, "n", "0", "Too few observations"),
        (VAGUE, "rate", "-3", "rate must be above 0"),
        (RIDES, "sigma", "0", "σ must be above 0"),
        (RIDES, "mean", "", "mean needs a number"),
        (RIDES, "n", "1e10", "10⁹"),
    ],
)
def test_an_impossible_entry_stays_and_is_flagged(course, view, setting, name, text, words):
    page = view(deck(course, setting))
    before, curve = output(page, "posterior"), page.locator("[data-curve=posterior]").get_attribute("d")
    box(page, name).fill(text)
    box(page, name).press("Enter")
    assert words in fault(page) and words in page.locator(".explore-chart").get_attribute("aria-label")
    assert box(page, name).input_value() == text and page.locator("[aria-invalid=true]").count() == 1
    assert output(page, "posterior") == before
    assert page.locator("[data-curve=posterior]").get_attribute("d") == curve
    for stale in page.locator(".explore-chart, output").all():
        assert stale.evaluate("element => getComputedStyle(element).opacity < 0.5")
    page.get_by_role("button", name="Reset").click()
    assert fault(page) == "" and page.locator("[aria-invalid=true]").count() == 0


@pytest.mark.parametrize(
    ("setting", "name", "totals"),
    [(SEEDS, "y", [1, 2, 110, 11]), (VAGUE, "sum", [2, 6, 400, 40]), (FAILURES, "sum", [4, 11, 733, 73])],
)
def test_dragging_n_holds_the_mean_without_drift(course, view, setting, name, totals):
    page = view(deck(course, setting))
    for n, total in zip((1, 3, 200, 20), totals, strict=True):
        slider(page, "n").fill(str(n))
        assert box(page, name).input_value() == slider(page, name).input_value() == str(total)


def test_dragging_n_holds_what_was_typed(course, view):
    page = view(deck(course, NO_DATA))
    type_in(page, y=17)
    track = slider(page, "n").bounding_box()
    page.mouse.move(track["x"] + 5, track["y"] + 10)
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"] + 30, track["y"] + 60, steps=40)
    page.mouse.up()
    assert output(page, "posterior") == "Beta(19, 185)"
    type_in(page, n=50)
    slider(page, "n").fill("100")
    assert box(page, "y").input_value() == "34"


def test_a_rare_total_steps_by_one(course, view):
    page = view(deck(course, RARE))
    slider(page, "sum").press("ArrowRight")
    assert output(page, "posterior") == "Gamma(6, 160)"
    assert int(slider(page, "sum").get_attribute("max")) <= 30


def test_a_total_from_a_rounded_mean_starts_as_it_is(course, view):
    page = view(deck(course, VAGUE.replace("mean: 2", "mean: 2.3")))
    assert (output(page, "posterior"), fault(page)) == ("Gamma(13, 6)", "")
    slider(page, "sum").press("ArrowRight")
    assert box(page, "sum").input_value() == "12"


@pytest.mark.parametrize(("given", "ends"), [("mean: [0, 20, 0.5]", [100, 200]), ("sum: [0, 70]", [70, 70])])
def test_a_totals_range_can_be_set(course, view, given, ends):
    page = view(deck(course, f"{VAGUE[:-1]}, sliders: {{{given}}}}}"))
    for n, end in zip(("5", "10"), ends, strict=True):
        slider(page, "n").fill(n)
        assert slider(page, "sum").get_attribute("max") == str(end)


def test_the_clicker_works_after_the_mouse_or_a_finger(course, view):
    page = view(deck(course, VAGUE), has_touch=True)
    controls = [slider(page, "n"), page.get_by_text("shade interval", exact=True), slider(page, "show-hold")]
    for control in [*controls, page.get_by_role("button", name="Reset")]:
        for press, key in ((control.click, "ArrowRight"), (control.tap, "Space")):
            box(page, "rate").click()
            press()
            page.wait_for_function("document.activeElement === document.body")
            page.keyboard.press(key)
            assert position(page) == (1, 0)
            page.keyboard.press("ArrowLeft")
    box(page, "rate").click()
    for key in ("Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert (box(page, "n").input_value(), position(page)) == ("7", (0, 0))


def test_a_finger_scrolls_from_a_track_and_drags_along_it(course, view):
    deck(course, VAGUE, "{{ explore(s) }}" + "\n---\nmore" * 20)
    page = view(course.page().with_name("read.html"), **PHONE)
    screen = page.context.new_cdp_session(page)

    def swipe(right, down):
        track = slider(page, "n").bounding_box()
        x, y = track["x"] + track["width"] / 3, track["y"] + track["height"] / 2
        for step in range(12):
            point = {"x": x + right * step, "y": y + down * step}
            kind = "touchMove" if step else "touchStart"
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
            page.evaluate("new Promise(requestAnimationFrame)")
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(10, 1)
    dragged = box(page, "n").input_value()
    assert int(dragged) > 100 and page.evaluate("scrollY") == 0
    swipe(1, -12)
    assert page.evaluate("scrollY") > 50
    assert box(page, "n").input_value() == slider(page, "n").input_value() == dragged


def test_the_ticks_say_what_is_drawn(course, view):
    page = view(deck(course, NO_DATA))

    def agreed():
        drawn = page.locator("[data-curve]").evaluate_all("all => all.map(path => path.dataset.curve)")
        ticked = page.locator("input:checked").evaluate_all("all => all.map(box => box.name.slice(5))")
        assert sorted(drawn) == sorted(ticked)
        return sorted(drawn)

    assert agreed() == ["posterior", "prior"]
    slider(page, "n").fill("10")
    slider(page, "show-prior").uncheck()
    for way_back in ("predictive", "posterior"):
        slider(page, "show-predictive").check()
        assert agreed() == ["predictive"]
        slider(page, f"show-{way_back}").click()
        assert agreed() == ["likelihood", "posterior"]


def test_a_snapshot_carries_grown_ranges_and_faults(course, view):
    page = view(deck(course, SEEDS, ".pull-left[{{ explore(s) }}]\n.pull-right[{{ explore(s) }}]"))
    folder = ROOT / "src/slidegen/runtime"
    page.route(
        "http://127.0.0.1/**",
        lambda route: route.fulfill(
            path=folder / route.request.url.split("/", 3)[3], headers={"Access-Control-Allow-Origin": "*"}
        ),
    )
    page.evaluate("""async () => {
      const { startWidget } = await import("http://127.0.0.1/sliders/widget.js");
      const style = JSON.parse(document.querySelector("[data-style]").dataset.style);
      document.querySelectorAll(".explore").forEach((root) => root.replaceWith(root.cloneNode(true)));
      const [leader, follower] = document.querySelectorAll(".explore");
      const { restore } = startWidget(follower, style, () => {});
      startWidget(leader, style, (snapshot) => restore(JSON.parse(JSON.stringify(snapshot))));
    }""")
    type_in(page, n=430, y=300, alpha=12, beta="")
    first, second = page.locator(".explore").evaluate_all(
        "roots => roots.map(root => [root.innerText, ...[...root.querySelectorAll('input')].map(i => [i.value, i.max])])"
    )
    assert first == second and ["430", "500"] in second and "β needs a number" in second[0]
