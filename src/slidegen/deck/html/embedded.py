"""A web page that a lecture shows or links to, and the files that it loads."""

import warnings
from collections.abc import Callable

from bs4 import BeautifulSoup

_LOADED_BY = {"link": "href", "image": "href", "object": "data"}


def rewrite_page(
    page: bytes, new_link: Callable[[str, int], str], new_css: Callable[[str, int], str]
) -> bytes:
    """Both functions get the line too. A page that loads nothing of its own stays byte for byte."""
    with warnings.catch_warnings(action="ignore"):
        soup = BeautifulSoup(page, "html.parser")
    before = soup.encode()
    for element in soup.find_all(True):
        line = element.sourceline or 1
        for name in ("src", "poster", _LOADED_BY.get(element.name, "")):
            if element.has_attr(name):
                element[name] = new_link(str(element[name]), line)
        if element.has_attr("style"):
            element["style"] = new_css(str(element["style"]), line)
        if element.name == "style" and element.string:
            element.string = new_css(element.string, line)
    return page if (after := soup.encode()) == before else after
