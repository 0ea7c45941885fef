"""The characters with which the passes mark text for each other.

Unicode keeps U+FDD0 to U+FDEF for a program's own use. Input loses them first, so none can be forged.
"""

import re


class Numbered:
    """A mark that carries one or more numbers, such as an index into a list of what it stands for."""

    def __init__(self, opener: str, closer: str, numbers: int = 1) -> None:
        self.opener, self.closer = opener, closer
        self.pattern = re.compile(opener + ",".join([r"(\d+)"] * numbers) + closer)

    def of(self, *numbers: int) -> str:
        return f"{self.opener}{','.join(map(str, numbers))}{self.closer}"


VALUE = Numbered("\ufdd0", "\ufdd1")  # printed last, when it is known whether it stands in text, math or code
ORIGIN = Numbered("\ufdd2", "\ufdd3", 2)  # the file and line that Jinja took some text from
JINJA_VARIABLE, JINJA_BLOCK, JINJA_COMMENT = "\ufdd4", "\ufdd5", "\ufdd6"  # braces that are not TeX's
PART = Numbered("\ufdd7", "\ufdd8")  # HTML that Markdown must not look into
STEP = "\ufdd9"
LIST = Numbered("\ufdee", "\ufdef")  # how a list or an item is marked, which Markdown cannot say
FIGURE = Numbered("\ufdda", "\ufddb")  # still being drawn
FINISHED = Numbered("\ufddc", "\ufddd")  # HTML that need not be parsed again
CAPTURED_BLOCK = "\ufdde"  # a figure or table, in text that a Jinja filter sees
END_OF_DATA = "\ufddf"
VARY_START, ROUND, VARY_END = "\ufde0", "\ufde1", "\ufde2"  # after ROUND comes its caption, as a VALUE

# For a class in a pattern. Python-Markdown has two marks of its own.
ALL = "\ufdd0-\ufdef\x02\x03"
_RESERVED = re.compile(f"[{ALL}\x00\ud800-\udfff]")


def without_marks(text: str) -> str:
    return _RESERVED.sub("", text)
