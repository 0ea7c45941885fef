"""Which `key: value` lines are properties of a slide, and which are the author's own words."""

import re
from collections.abc import Iterator

from slidegen.lecture.privacy import Classes, class_names
from slidegen.lecture.syntax import PROPERTIES
from slidegen.support.sentinels import VALUE

_TRUTH = re.compile(f"true|false|yes|no|{VALUE.opener}.*", re.IGNORECASE)


def _hides(key: str, value: str, classes: Classes) -> bool:
    if key.lower() == "class":
        names = class_names(value)
        return bool(classes.kinds(names)) or any(name in classes.excluded for name in names)
    return key.lower() == "exclude" and bool(_TRUTH.fullmatch(value))


def is_property(key: str, value: str, classes: Classes) -> bool:
    if key in ("count", "layout"):
        return bool(_TRUTH.fullmatch(value))
    # `Name: Ada` is prose, but a capital letter must not publish an answer.
    return key.islower() or _hides(key, value, classes)


def in_comment(inside: str, classes: Classes) -> Iterator[tuple[str, str]]:
    """remark reads a property in a comment too. Anything longer is the author's own words."""
    lines = [line.strip().partition(":") for line in inside.split("\n")]
    if any(key.strip().lower() not in PROPERTIES for key, _, _ in lines):
        return
    for key, _, value in lines:
        key, value = key.strip(), value.strip()
        further_words = re.sub(r"\(.*\)|, *", "", value).split()[1:]
        is_value = key.startswith("background-") or all(word in classes.styled for word in further_words)
        if (len(lines) == 1 and is_value and is_property(key, value, classes)) or _hides(key, value, classes):
            yield key.lower(), value
