"""What Python and Jinja say of a lecture's mistake, in the instructor's terms."""

import re
from collections.abc import Iterable, Iterator

from slidegen.bayes.distribution import Distribution, Interval
from slidegen.bayes.scenario import Stated
from slidegen.figures.figure import Figure
from slidegen.library.results import Table, Widget

# What each type is to an instructor, and what to do if it stands where a number should.
_KINDS: tuple[tuple[tuple[type, ...], str, str], ...] = (
    ((Distribution,), "a distribution", "; ask it for a number, as with .mean"),
    ((Stated,), "a scenario", "; ask it for a number, as with .posterior.mean"),
    ((Interval,), "an interval", "; its ends are [0] and [1]"),
    ((Figure, Widget, Table), "a figure or table", ""),
    ((int, float), "a number", ""),
    ((str,), "text", ""),
    ((list, tuple, range), "a list", ""),
    ((dict,), "a set of named values", ""),
    ((type(None),), "none", ""),
)
# A group named a or b is the name of a type.
_REWORDINGS = {
    r"unsupported operand type\(s\) for (?P<sign>\S+)(?: or pow\(\))?: '(?P<a>\w+)' and '(?P<b>\w+)'": (
        "{sign} does not work between {a} and {b}{hint}"
    ),
    r"'(?P<sign>\S+)' not supported between instances of '(?P<a>\w+)' and '(?P<b>\w+)'": (
        "{sign} cannot compare {a} with {b}{hint}"
    ),
    r"can only concatenate (?P<a>\w+) \(not \"(?P<b>\w+)\"\).*": (
        "+ does not work between {a} and {b}; ~ joins text"
    ),
    r"can't multiply sequence by non-int.*": "text and lists can be multiplied only by a whole number",
    r"(?:bad operand type for .*: '|type |.*real number.*, not '?)(?P<a>\w+)(?:'| doesn't .*)?": (
        "this needs a number, not {a}{hint}"
    ),
    r"'(?P<a>\w+)' object cannot be interpreted as an integer": "this needs a whole number",
    r"'(?P<a>\w+)' object is not callable": "this is {a}, not a function; leave out the brackets after it",
    r"(?:\w+ of type )?'(?P<a>\w+)' (?:(?:object )?is not (?:iterable|reversible)|has no len).*": (
        "this needs a list, as in [1, 2], not {a}"
    ),
    r"(?:[\w.]+\.)?(?P<a>\w+) object has no element (?P<item>.*)": "this is {a} with no item [{item}]",
    r"'(?P<a>\w+)' object has no attribute .*": "this does not work on {a}",
    r"(?P<f>\w+)\(\) missing \d+ required .*?: (?P<names>.*)": "{f}() needs more in its brackets: {names}",
    r"(?P<f>\w+)\(\) takes .* (?:was|were) given": "{f}() has too many values in its brackets",
    r"(?P<f>\w+)\(\) got an unexpected keyword argument (?P<name>'\w+').*": "{f}() has no option {name}",
    r"(?P<f>\w+)\(\) got multiple values for .*(?P<name>'\w+')": "{f}() is given {name} twice",
    r".*(?:division|modulo) by zero|float modulo|0\.0 cannot be raised.*": "division by zero",
    r".*out of range'\)|math range error|.*too large.*float": "this number is too large",
    r"No \w+ item, sequence was empty\.": "this list is empty",
    r"(?:too many|not enough) values to unpack.*": "the names on the left are not as many as the values",
}


def _names(kind: type) -> Iterator[str]:
    yield kind.__name__
    inner: type
    for inner in type.__subclasses__(kind):
        yield from _names(inner)


def _kind(name: str) -> tuple[str, str]:
    if re.search("method|function|partial|Macro", name):
        return "a function", "; add its brackets, as in interval()"
    found = ((noun, hint) for kinds, noun, hint in _KINDS if any(name in _names(kind) for kind in kinds))
    return next(found, ("this kind of value", ""))


def described(value: object) -> str:
    return "".join(_kind(type(value).__name__))


def reworded(message: str) -> str:
    message = re.sub(r"^(?:[\w.<>]+\.|_|do_|sync_do_)(?=\w+\(\))", "", message)
    for pattern, wording in _REWORDINGS.items():
        if match := re.fullmatch(pattern, message):
            kinds = {key: _kind(name) for key, name in match.groupdict().items() if key in ("a", "b")}
            nouns = {key: noun for key, (noun, _) in kinds.items()}
            hint = max((hint for _, hint in kinds.values()), default="")
            return wording.format_map(match.groupdict() | nouns | {"hint": hint})
    return message


def unbalanced(message: str, line: int, tokens: Iterable[tuple[int, str, str]]) -> tuple[str, int] | None:
    """A block with no end is mended where it starts, which is far from where Jinja notices."""
    stray = re.match(r"Encountered unknown tag '(\w+)'", message)
    block = re.search(r"needs to be closed is '(\w+)'", message)
    if stray and not re.match("end|else$|elif$", stray[1]):
        return None
    opened: dict[str, list[int]] = {}
    starts_tag = False
    for at, kind, text in tokens if stray or block else ():
        if starts_tag and kind == "name":
            if stray and at >= line and text == stray[1]:
                break
            if text.startswith("end") and opened.get(text[3:]):
                opened[text[3:]].pop()
            opened.setdefault(text, []).append(at)
        starts_tag = kind == "block_begin" or (starts_tag and kind == "whitespace")
    if stray and not opened.get(opener := stray[1][3:] if stray[1].startswith("end") else "if"):
        wanted = f"; the open block ends with {{% end{block[1]} %}}" if block else ""
        return f"this {{% {stray[1]} %}} has no {{% {opener} %}} before it{wanted}", line
    if block and opened.get(block[1]):
        return f"this {{% {block[1]} %}} has no {{% end{block[1]} %}}", opened[block[1]][-1]
    return None
