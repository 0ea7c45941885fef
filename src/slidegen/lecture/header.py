"""A lecture's header, over the defaults of course.yml and under `--set`."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from slidegen.lecture.dialects import dialect_of
from slidegen.lecture.dialects.base import Dialect
from slidegen.lecture.privacy import class_names
from slidegen.lecture.settings import FLAGS, Setting, Settings, inside, merged_setting, read_yaml
from slidegen.lecture.slips import UNPUBLISHED
from slidegen.lecture.source import Source
from slidegen.lecture.syntax import PROPERTIES
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Place, Problem, did_you_mean
from slidegen.support.sentinels import without_marks

SIZES = {"16:9": (1210, 681), "4:3": (908, 681), "16:10": (1090, 681)}
_SIDE_MARGINS = 130
_OPENING = re.compile(r"\s*---[ \t]*\n(?=(?:[ \t]*+(?:#.*+)?\n)*+(?:[\w.\"' -]+:|---|\.\.\.))")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$\n?", re.MULTILINE)
# A heading with text under it that is no key, or such text after an empty line.
_FIRST_SLIDE = re.compile(r"(?m)^(?:\n|(?=#))(?P<slide>(?:#.*\n++){0,9}+)(?![\w-]+ *:|[\s#]|\Z)")
# How deep a lecture's value is merged into the course's: a scenario key by key, the others name by name.
_MERGE_DEPTH = {"scenarios": 2, "params": 1, "macros": 1, "notation": 1, "execute": 1, "words": 1}
_NOTATIONS = {"normal": ("sd", "variance"), "gamma": ("rate", "scale")}
# Like too many others, as keywords.
_SHORT_KEYS = {"csl", "decimal", "execute", "kind", "logo", "nocite", "paper", "words"}
_CONTROL_KEYS = {
    "value",
    "label",
    "input",
    "choices",
    "multiple",
    "min",
    "max",
    "step",
    "sep",
    "round",
    "inline",
}


@dataclass(frozen=True)
class Header:
    title: str = ""
    subtitle: str = ""
    author: str = ""
    institute: str = ""
    date: str = ""
    footer: str = ""
    logo: str = ""
    lang: str = "en"
    kind: str = "slides"
    paper: str = "a4"
    ratio: str = "16:9"
    seal: bool = True
    draft: bool = False
    solutions: bool = False
    digits: int = 3
    notation: dict[str, str] = field(default_factory=dict)
    css: Sequence[Setting] = ()
    macros: Settings = field(default_factory=dict)
    params: dict[str, Any] = field(default_factory=dict)
    scenarios: Settings = field(default_factory=dict)
    excluded_classes: Sequence[str] = ()
    execute: Settings = field(default_factory=dict)  # every chunk's options, unless it has its own
    bibliography: Sequence[Setting] = ()
    csl: str = ""
    nocite: str = ""
    decimal: str = "."
    words: dict[str, str] = field(default_factory=dict)
    dialect: Dialect = field(default_factory=Dialect)
    as_given: Settings = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    overridden: frozenset[str] = frozenset()  # the `--set` paths that applied

    @property
    def is_sheet(self) -> bool:
        return self.kind == "sheet"

    @property
    def text_width(self) -> int:
        """Of a slide, in pixels."""
        return SIZES[self.ratio][0] - _SIDE_MARGINS


def _names(setting: Setting) -> str:
    """Of one or more people or places, each as text or with a `name`, which may be in parts."""
    if isinstance(setting.value, list):
        return ", ".join(map(_names, setting.value))
    if isinstance(setting.value, dict) and "name" in setting.value:
        name = setting.value["name"]
        return (
            " ".join(map(Setting.text, name.value.values())) if isinstance(name.value, dict) else name.text()
        )
    return setting.text()


def _language(setting: Setting) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", setting.text()):
        raise setting.problem("lang must be a language code, such as en, de or pt-BR")
    return setting.text().replace("_", "-")


def _digits(setting: Setting) -> int:
    if setting.number() not in range(1, 13):
        raise setting.problem("digits must be a whole number from 1 to 12")
    return int(setting.number())


def _solutions(setting: Setting) -> bool:
    word = setting.choice(["show", "hide", *FLAGS])
    return FLAGS.get(word, word == "show")


def _param(setting: Setting) -> Any:
    """R Markdown gives a param with its input control as {value: 10, label: ..., min: ...}."""
    given = inside(setting)
    return (given["value"] if "value" in given and given.keys() <= _CONTROL_KEYS else setting).plain()


_READERS: dict[str, Callable[[Setting], Any]] = {
    "title": Setting.text,
    "subtitle": Setting.text,
    "author": _names,
    "institute": _names,
    "date": Setting.text,
    "footer": Setting.text,
    "logo": Setting.text,
    "lang": _language,
    "kind": lambda setting: setting.choice(("slides", "sheet")),
    "paper": lambda setting: setting.choice(("a4", "letter")),
    "ratio": lambda setting: setting.choice(SIZES),
    "seal": Setting.flag,
    "draft": Setting.flag,
    "solutions": _solutions,
    "digits": _digits,
    "notation": lambda setting: {
        key: entry.choice(_NOTATIONS[key]) for key, entry in setting.fields(_NOTATIONS).items()
    },
    "css": Setting.items,
    "macros": Setting.entries,
    "params": lambda setting: {name: _param(entry) for name, entry in setting.entries().items()},
    "scenarios": Setting.entries,
    "execute": Setting.entries,
    "bibliography": Setting.items,
    "csl": Setting.text,
    "nocite": Setting.text,
    "decimal": lambda setting: setting.choice(".,"),
    "words": lambda setting: {word: entry.text() for word, entry in setting.entries().items()},
    "excluded_classes": lambda setting: [
        name for item in setting.items() for name in class_names(item.text())
    ],
}


def split_header(text: str, file: str) -> tuple[Setting | None, Source]:
    source = Source.of(without_marks(text), Place(file, 1))
    opening = _OPENING.match(source.text)
    if not opening:
        return None, source
    closing = _CLOSING.search(source.text, opening.end())
    yaml = source.text[opening.end() : closing.start() if closing else None]
    keys = {key.lower() for key in re.findall(r"(?m)^([\w-]+):", yaml)}
    # A first slide, not a header; but an empty one has nothing to exclude, and the lecture is meant.
    if keys and keys <= set(PROPERTIES) and not re.fullmatch(r"(?i)\s*exclude:.*\s*", yaml):
        return None, source
    if not closing:
        raise Problem("the header has no closing ---", source.place(opening.end() - 1))
    try:
        root = read_yaml("the header", yaml, source.place(opening.end()))
    except Problem as problem:
        # Without its own ---, a header runs on to the end of the first slide.
        found = _FIRST_SLIDE.search(yaml) if len(yaml) <= limits.HEADER_CHARS else None
        if not (found and problem.place and problem.place >= source.place(opening.end() + found.start())):
            raise
        message = "the header has no closing ---; put one before this line, where the slides seem to start"
        raise Problem(message, source.place(opening.end() + found.start("slide"))) from problem
    return root, source.cut(closing.end(), len(source.text))


def _nested(setting: Setting) -> Iterator[Setting]:
    for entry in inside(setting).values():
        yield entry
        yield from _nested(entry)


def known_settings(root: Setting, log: Log) -> Settings:
    """The keys that slidegen reads."""
    given, dialect = {key.lower(): entry for key, entry in root.entries().items()}, dialect_of(root)
    found = dialect.settings(root)
    for entry in _nested(root):
        if (
            entry.name.lower() == "excludedclasses" and "excluded_classes" not in given
        ):  # remark's option, under xaringan's `nature`
            found["excluded_classes"] = entry
        elif entry.name.lower() == "draft" and "draft" not in given and FLAGS.get(str(entry.value).lower()):
            log.error(
                entry.place, "draft works only with no indent; if this is another draft, add draft: false"
            )
    for key, entry in given.items():
        if key in _READERS or key in ("output", "nature"):
            continue
        # A near miss is an error: `drafts: true` must not publish the lecture.
        if hint := did_you_mean(key, dialect.guarded_keys or _READERS.keys() - _SHORT_KEYS, 0.75):
            log.error(entry.place, f"unknown key '{entry.name}'{hint}")
        elif re.match(f"(?i){UNPUBLISHED}", f"{key.replace('exclude', 'hide')}: {entry.value}"):
            log.error(
                entry.place, f"unknown key '{entry.name}'; to keep a lecture off the site, write draft: true"
            )
        elif not dialect.has_other_keys:
            log.warning(entry.place, f"unknown key '{entry.name}' is ignored; free values go under params")
    for entry, message in dialect.unsupported(root):
        log.warning(entry.place, message)
    return {key: given[key] for key in _READERS if key in given} | found


def merged(under: Settings, over: Settings) -> Settings:
    return under | {
        key: merged_setting(under.get(key), entry, _MERGE_DEPTH.get(key, 0)) for key, entry in over.items()
    }


def _with_value(setting: Setting | None, path: list[str], value: Setting) -> Setting:
    if not path:
        return value
    entries = inside(setting)
    key = next((key for key in entries if key.lower() == path[0].lower()), path[0])
    changed = entries | {key: _with_value(entries.get(key), path[1:], value)}
    return replace(setting or replace(value, name="--set"), value=changed)


def _override(settings: Settings, overrides: Sequence[str]) -> set[str]:
    applied = set()
    for override in overrides:
        target, _, text = override.partition("=")
        path = target.strip().split(".")
        scenarios = settings["scenarios"].entries() if "scenarios" in settings else {}
        if path[0] in scenarios:
            path.insert(0, "scenarios")
        if path[0] not in _READERS:
            continue
        # Only where the name exists, so that a slip of the finger is reported instead of adding a value.
        names = settings[path[0]].entries() if path[0] in settings and path[1:] else {}
        if path[0] in ("scenarios", "params") and path[1:] and path[1] not in names:
            continue
        value = read_yaml(path[-1], text, Place(f"--set {override}"))
        settings[path[0]] = _with_value(settings.get(path[0]), path[1:], value)
        applied.add(override)
    return applied


def read_header(root: Setting | None, defaults: Settings, overrides: Sequence[str], log: Log) -> Header:
    own = known_settings(root, log) if root else {}
    inherited = {key: entry for key, entry in defaults.items() if key != "title"}  # that is the course's own
    settings = merged(inherited, own)
    overridden = _override(settings, overrides)
    values = {}
    for key, entry in settings.items():
        with log.catching(entry.place):
            if entry.value is not None:
                values[key] = _READERS[key](entry)
    if values.get("kind") == "sheet":  # its figures are as wide as the text, whatever the course's slides are
        values.pop("ratio", None)
    return Header(
        **values,
        dialect=dialect_of(root),
        as_given=root.entries() if root else {},
        places={key: entry.place for key, entry in settings.items()},
        overridden=frozenset(overridden),
    )
