"""Observations typed in the header, where a comma may part two numbers or stand inside one."""

import re
from dataclasses import replace
from itertools import pairwise

from slidegen.lecture.settings import FLAGS, Setting
from slidegen.scenarios.datafile.numerals import TRUTH, Ambiguous, decimal_mark, value_of
from slidegen.support.diagnostics import Problem

_ADVICE = "write decimals with a point, and a space after each comma"


def _with_decimal_commas(setting: Setting, words: list[str]) -> list[Setting]:
    try:
        decimal = decimal_mark(words, ".")
    except Ambiguous as doubt:
        raise setting.problem(f"{doubt.message}; {_ADVICE}") from None
    values = (value_of(word, decimal) for word in words)
    return [
        replace(setting, value=word if value is None else repr(value))
        for word, value in zip(words, values, strict=True)
    ]


def _items(setting: Setting) -> list[Setting]:
    if not isinstance(setting.value, str):
        return setting.items()
    text = setting.value.strip()  # 6, 2, 2, 1 without the brackets
    if re.fullmatch(r"\d+,\d+", text):
        raise setting.problem(f"'{text}' could be one number or two; write [1.5] or [1, 5]")
    if "," in text and not re.search(r",\s|\s,", text) and re.search(r"[;\s]", text):
        return _with_decimal_commas(setting, re.findall(r"[^\s;]+", text))
    return [
        replace(setting, value=word, tight=bool(comma)) for comma, word in re.findall(r"(,?)([^\s,;]+)", text)
    ]


def _refuse_commas_inside(items: list[Setting], *, whole: bool) -> None:
    """[1,5, 2,25] may be two numbers, and so may [1,000, 2,500]. A slip such as [6,2,2, 1] is neither."""
    joined = [(f"{first.value},{second.value}", second) for first, second in pairwise(items) if second.tight]
    is_paired = len(joined) < len(items) - 1 and not any(a.tight and b.tight for a, b in pairwise(items))
    for text, second in joined:
        could_be_one = re.fullmatch(r"\d{1,3},\d{3}" if whole else r"-?\d+,\d+", text)
        if (is_paired and could_be_one) or re.fullmatch(r"-?\d+,0\d+", text):
            raise Problem(f"{text} could be one number or two; {_ADVICE}", second.place)


def listed_numbers(setting: Setting, *, whole: bool, yes_or_no: bool) -> list[tuple[Setting, float]]:
    items = _items(setting)
    _refuse_commas_inside(items, whole=whole)
    truths = FLAGS | TRUTH if yes_or_no else {}
    words = [str(item.value).lower() for item in items]
    return [
        (item, float(truths[word]) if word in truths else item.number())
        for item, word in zip(items, words, strict=True)
    ]
