"""Text for figures."""

import re
import unicodedata

from slidegen.support.language import current
from slidegen.support.printing import as_code, as_text

INLINE_MATH = re.compile(r"\$(?!\s)([^$]+)(?<!\s)\$(?!\d)")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _greek(match: re.Match[str]) -> str:
    name = match[1].removeprefix("var")
    case = "CAPITAL" if name[:1].isupper() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
    except KeyError:
        return match[0]


def symbol_text(tex: str) -> str:
    """A letter as itself, which is quick to draw and to read aloud. Other TeX is left to matplotlib."""
    text = re.sub(r"\\([A-Za-z]+) ?", _greek, tex)
    text = re.sub(r"_(\d)|_\{(\d+)\}", lambda match: (match[1] or match[2]).translate(_SUBSCRIPTS), text)
    return f"${tex}$" if re.search(r"[\\^_{}]", text) else text.replace("-", "−")


def label_text(text: str) -> str:
    """An author's label, in which $...$ is math and any other dollar sign is a dollar sign."""
    parts = INLINE_MATH.split(text)
    return "".join(
        symbol_text(part) if odd % 2 else part.replace("$", r"\$") for odd, part in enumerate(parts)
    )


def without_tex(text: str) -> str:
    """For places that cannot typeset, such as a browser's tab: the letters of each formula."""

    def letters(math: re.Match[str]) -> str:
        return re.sub(r"\\(?:math|text)\w*|[\\{}$]", "", re.sub(r"\\([A-Za-z]+) ?", _greek, math[1]))

    return INLINE_MATH.sub(letters, text).replace(r"\$", "$")


def given_labels(ticks: list[float]) -> list[str]:
    """For ticks at any numbers: in full if all are short, else with just enough digits to differ."""
    if all(float(f"{tick:.4g}") == float(f"{tick:.12g}") for tick in ticks):
        return tick_labels(ticks)
    for digits in range(3, 14):
        labels = [as_text(tick, digits) for tick in ticks]
        if len(set(labels)) == len(labels):
            break
    return labels


def tick_labels(ticks: list[float]) -> list[str]:
    largest = max(map(abs, ticks), default=0)
    # Ticks are round numbers, so this many digits show each in full.
    show = as_text if largest >= 1e-3 else as_code
    labels = (show(0 if abs(tick) < 1e-9 * largest else tick, 13) for tick in ticks)
    return [label.replace("-", "−").replace(".", current().decimal) for label in labels]
