"""How a name in a model is shown: mu as μ, b1 as b₁, and a word as itself."""

import re

from slidegen.bayes.written.model import Model, split_element

_SMALL = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon
phi chi psi omega"""
_GREEK = dict(zip(_SMALL.split(), "αβγδεζηθικλμνξπρστυφχψω", strict=True))
_GREEK |= {
    name.title(): _GREEK[name].upper()
    for name in ("gamma", "delta", "theta", "lambda", "sigma", "phi", "psi", "omega")
}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LETTER = re.compile(rf"({'|'.join(_GREEK)}|[^\W\d_])(?:_?(\d+)|[_.]([^\W_]+))?")


def word_in_tex(text: str) -> str:
    """Signs go by their numbers, so that neither TeX nor Markdown can take one for its own."""
    words = " ".join(text.replace("_", " ").split())
    return r"\text{" + re.sub(r"[^\w .+]", lambda sign: rf"{{\char{ord(sign[0])}}}", words) + "}"


def in_tex(name: str, index: str = "") -> str:
    """`index` is TeX, and follows any subscript that the name has."""
    base, label = split_element(name)
    if match := _LETTER.fullmatch(base):
        letter = f"\\{match[1]}" if match[1] in _GREEK else match[1]
        own = match[2] or (in_tex(match[3]) if match[3] else "")
    else:
        stem, *rest = base.split("_", 1)
        is_function = stem in ("log", "logit") and rest and _LETTER.fullmatch(rest[0])
        letter, own = (rf"\operatorname{{{stem}}}{in_tex(rest[0])}" if is_function else word_in_tex(base)), ""
    below = ",".join(filter(None, (own, word_in_tex(label) if label else "", index)))
    return f"{{{letter}}}_{{{below}}}" if below else f"{{{letter}}}"


def in_text(name: str) -> str:
    base, label = split_element(name)
    if (match := _LETTER.fullmatch(base)) and not match[3]:
        text = _GREEK.get(match[1], match[1]) + (match[2] or "").translate(_SUBSCRIPTS)
    else:
        text = " ".join(_GREEK.get(word, word) for word in base.split("_"))
    # On an axis, these signs would be taken for TeX.
    return text + ("[" + re.sub(r"[\\_^{}$]", " ", label) + "]" if label else "")


ROWS = ""  # in place of a column of groups


class Indices:
    """What each name has one of: a row, a group or neither; and the letters that count those."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.counts = {line.index: model.size_of(line) for line in model.lines if line.index}
        # With a row for each group, as in the eight schools, one letter counts both.
        self.rows = next((key for key, count in self.counts.items() if count == model.columns.n > 0), ROWS)
        free = [letter for letter in "ijklmrst" if letter not in (*model.named, *model.columns.named)]
        self.letters = {
            key: (free or "i")[at % (len(free) or 1)] for at, key in enumerate([ROWS, *self.counts])
        }

    def of(self, name: str) -> str | None:
        line = self.model.expanded.get(name)
        if line and line.index:
            return line.index
        varies = name in self.model.columns.named or (line and self.model.columns_of(*line.arguments))
        is_one_row = self.rows == ROWS and self.model.columns.n == 1
        return self.rows if varies and not is_one_row else None

    def range(self, key: str) -> str:
        letter, count = self.letters[key], self.counts.get(key, self.model.columns.n)
        last = count or ("n" if key == ROWS else letter.upper())
        return f"{letter} = " + {1: "1", 2: "1, 2"}.get(count, f"1, …, {last}")
