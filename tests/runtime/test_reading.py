from helpers import CALLS
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll(".plot text")].map((text) =>
  parseFloat(getComputedStyle(text.firstElementChild ?? text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)))"""


def test_on_a_phone_what_is_too_wide_scrolls_and_says_so(course, view):
    wide = [
        "$$" + " + ".join(["x_i"] * 30) + "$$",
        "```\n" + "wide " * 30 + "\n```",
        "|" + "wide|" * 12 + "\n|" + "-|" * 12,
        "Inline $\\frac{" + " + ".join(["x_i"] * 40) + "}{2}$ too",
        "{{ plot(calls) }}",
        "{{ tuning_grid(calls) }}",
    ]
    page = view(course.deck(CALLS + "\n---\n".join([*wide, "$$x$$"])).with_name("read.html"), **PHONE)
    expect(page.locator(".scrolls")).to_have_count(len(wide))
    signs = page.locator(".scrolls").evaluate_all(
        "all => all.map(e => getComputedStyle(e, '::after').content)"
    )
    assert (
        all("scroll" in sign for sign in signs)
        and page.evaluate("document.documentElement.scrollWidth") == 390
    )
    assert 12 <= page.evaluate(SMALLEST_TEXT) < 13


def test_contents_lead_to_each_heading(course, view):
    slides = ["## Prior $\\pi$", "## Prior $\\pi$", "no heading\n\n" * 40, "name: last\n## Posterior"]
    page = view(course.deck("\n---\n".join(slides)).with_name("read.html"), **PHONE)
    page.get_by_text("Contents").tap()
    expect(page.locator(".contents a")).to_have_text(["Prior π", "Posterior"])
    page.get_by_role("link", name="Posterior").tap()
    expect(page.get_by_role("heading", name="Posterior")).to_be_in_viewport()


def test_the_links_to_other_lectures_follow_the_index_and_pass_over_drafts(course, view):
    course.write("week 10/z.md", "---\ntitle: Last </script>\n---")
    course.write("week 2/b.md", "---\ntitle: Between\ndraft: true\n---")
    page = view(course.deck("first").with_name("read.html"))
    links = page.locator(".neighbours a")
    expect(links).to_have_text(["Next: Last </script>"])
    course.edit("week 2/b.md", "draft: true\n", "")
    assert "1 deck built" in course.build().stdout
    page.reload()
    links.click()
    expect(links).to_have_text(["Before: a", "Next: Last </script>"])
