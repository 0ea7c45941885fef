"""What Pandoc's and Quarto's classes and attributes mean: columns, callouts, tab sets and lists in steps."""

import re
from html import escape

from bs4 import BeautifulSoup, Tag
from bs4.element import AttributeValueList

from slidegen.deck.html.steps import MARK, classes_of
from slidegen.lecture.attributes import Attributes
from slidegen.support.language import say

DIV = "data-div"  # marks an element for pandoc.css, which leaves an author's own classes alone
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_KEPT = ("title", "lang", "dir")
_NOTED = ("fragment-index", "fig-align", "appearance", "layout-ncol")


def _length(value: str) -> str:
    return f"{value}px" if re.fullmatch(r"-?[\d.]+", value) else value


def as_html(attributes: Attributes, classes: tuple[str, ...]) -> str:
    """An element's attributes, each after a space."""
    sides = ("width", "height", *(("top", "left", "right", "bottom") if "absolute" in classes else ()))
    rules = [f"{side}:{_length(attributes.get(side))}" for side in sides if attributes.get(side)]
    given = {
        "id": attributes.id,
        "class": " ".join(classes),
        "style": ";".join(filter(None, [*rules, attributes.get("style")])),
        **{key: attributes.get(key) for key in _KEPT},
        **{f"data-{key}": attributes.get(key).removesuffix(".0") for key in _NOTED},
    }
    html = "".join(f' {key}="{escape(value)}"' for key, value in given.items() if value)
    return html + (f" {DIV}" if attributes else "")


def _callout(soup: BeautifulSoup, box: Tag, kind: str) -> None:
    box["class"] = " ".join(dict.fromkeys(["callout", *classes_of(box)]))
    first = box.find(True)
    box.attrs.pop("title", None)  # the scanner has made it a heading
    title = soup.new_tag("div", attrs={"class": "callout-title"})
    if first and first.name in HEADINGS:
        title.extend(list(first.extract().contents))
    elif kind and box.get("data-appearance") not in ("simple", "minimal"):
        title.string = say(kind.capitalize())
    if title.contents:
        box.insert(0, title)


def _tabset(soup: BeautifulSoup, tabset: Tag) -> None:
    """As xaringan's panel set, with a panel for each heading."""
    first, panel = tabset.find(HEADINGS, recursive=False), None
    level = first.name if first else ""
    for child in list(tabset.children):
        if isinstance(child, Tag) and child.name == level:
            child.name, child["class"] = "span", "panel-name"
            panel = child.wrap(soup.new_tag("div", attrs={"class": "panel"}))
        elif panel:
            panel.append(child)
        else:
            tabset.insert_before(child)
    tabset["class"] = AttributeValueList([*classes_of(tabset), "panelset"])


def lay_out(soup: BeautifulSoup) -> None:
    for element in soup.find_all(True, attrs={DIV: True}):
        classes = classes_of(element)
        if kinds := [name.partition("-")[2] for name in classes if re.fullmatch(r"callout(-\w+)?", name)]:
            _callout(soup, element, max(kinds))
        elif "panel-tabset" in classes:
            _tabset(soup, element)
        elif {"aside", "footer"} & set(classes):
            element["class"] = " ".join([*classes, "footnote"])
        elif (count := str(element.get("data-layout-ncol", ""))).isdecimal():
            element["style"] = f"--columns:{count};{element.get('style', '')}"


def step_lists(soup: BeautifulSoup, slide_classes: tuple[str, ...]) -> None:
    """The nearest `incremental` or `nonincremental` decides. An item that begins a step is one already."""
    for item in soup.find_all("li"):
        around = [name for parent in item.parents for name in classes_of(parent)] + [*reversed(slide_classes)]
        nearest = next((name for name in around if name in ("incremental", "nonincremental", "footnote")), "")
        if nearest == "incremental" and not item.find(MARK, recursive=False):
            item["class"] = " ".join([*classes_of(item), "fragment"])
