from helpers import BOXES, position

from slidegen.library import table
from slidegen.library.results import Table

ROWS = [["", r"$P(\theta)$", "likelihood", "posterior"], ["<i>a</i>", "0.1", "0.2", "0.3"]]


def test_a_table_gains_a_column_at_each_click_and_nothing_moves(course, view, monkeypatch):
    monkeypatch.setitem(table.TABLE, "stepped", table.Entry(lambda: Table(ROWS, steps=True)))
    page = view(course.deck("{{ stepped() }}\n\n--\n\nafter"), reduced_motion="reduce")
    boxes = page.evaluate(BOXES, "th, td")
    assert page.locator("thead .katex").count() == 1
    for shown in ("0.1", "0.1 0.2", "0.1 0.2 0.3"):
        assert page.locator("tbody").inner_text().split() == ["<i>a</i>", *shown.split()]
        assert page.evaluate(BOXES, "th, td") == boxes and not page.locator("p.fragment").is_visible()
        page.keyboard.press("PageDown")
    assert position(page) == (0, 3) and page.locator("p.fragment").is_visible()


def test_in_a_vary_only_the_first_round_gains_its_columns_one_by_one(course, view, monkeypatch):
    entry = table.Entry(lambda n: Table([ROWS[0], ["a", f"{n}1", f"{n}2", f"{n}3"]], steps=True))
    monkeypatch.setitem(table.TABLE, "stepped", entry)
    page = view(course.deck("{% vary n in [1, 2] %}{{ stepped(n) }}{% endvary %}"), reduced_motion="reduce")
    for shown in ("a 11", "a 11 12", "a 11 12 13", "a 21 22 23"):
        assert page.locator("tbody").inner_text().split() == shown.split()
        page.keyboard.press("PageDown")
