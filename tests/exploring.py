"""What the tests of the sliders share."""

from slidegen.bayes.models import MODELS

VAGUE = "{model: gamma-poisson, prior: {shape: 1.5, rate: 1}, data: {n: 5, mean: 2}}"
SEEDS = "{model: beta-binomial, prior: {alpha: 2, beta: 2}, data: {y: 11, n: 20}}"
RIDES = "{model: normal-normal, prior: {mean: 30, sd: 5}, data: {n: 5, mean: 33, sigma: 4}}"
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}


def of_every_model(n):
    """A scenario with `n` observations for each model, with a conjugate prior and with a formula."""
    for model in dict.fromkeys(MODELS.values()):
        first, second = model.family.names()
        known = "".join(f", {key}: 2" for key in model.known)
        data = f"data: {{n: {n}, mean: 0.6{known}}}"
        yield f"{{model: {model.conjugate_name}, prior: {{{first}: 3, {second}: 2}}, {data}}}"
        yield f"{{model: {model.name}, prior: {{pdf: 1 / (1 + x^2)}}, {data}}}"


def deck(course, setting, body="{{ explore(s) }}\n---\nnext", header=""):
    return course.deck(f"---\n{header}\nscenarios:\n  s: {setting}\n---\n{body}")


def output(page, name):
    return page.locator(f'output[name="{name}"]').first.inner_text()


def slider(page, name):
    return page.locator(f'input[name="{name}"]').first


def box(page, name):
    return page.locator(f'input[name="{name}"] + input').first


def type_in(page, **texts):
    """Key by key, over what was there."""
    for name, text in texts.items():
        box(page, name).click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.press("Backspace")
        page.keyboard.type(str(text))


def fault(page):
    message = page.locator(".explore-fault").first
    return message.inner_text() if message.is_visible() else ""
