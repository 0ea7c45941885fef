"""A lecture's language, as its header gives it."""

from collections.abc import Iterator

from slidegen.lecture.header import Header
from slidegen.lecture.settings import Setting
from slidegen.support.language import Language, leave_alone, speaking


def _texts(setting: Setting) -> Iterator[str]:
    if isinstance(setting.value, str):
        yield setting.value
    elif isinstance(setting.value, dict | list):
        for inner in setting.value.values() if isinstance(setting.value, dict) else setting.value:
            yield from _texts(inner)


def language_of(header: Header, heard: set[str] | None = None) -> Language:
    language = Language(header.lang, header.decimal, header.words, heard=heard)
    with speaking(language):
        for name, scenario in header.scenarios.items():
            leave_alone(name, *_texts(scenario))
    return language
