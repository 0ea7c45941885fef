"""`slidegen words`: what slidegen writes in a course that its `words:` do not yet translate."""

import json
import re
from collections.abc import Iterable, Iterator

from slidegen.deck.compile import compile_deck
from slidegen.deck.deck import Edition
from slidegen.deck.finish import finish
from slidegen.deck.html.pages import Pages
from slidegen.deck.language import language_of
from slidegen.site.build import distinct_lectures
from slidegen.site.cache import Cache
from slidegen.site.course import Course
from slidegen.site.index import index_files
from slidegen.site.lectures import CourseSettings
from slidegen.site.parts import included_files
from slidegen.site.report import Report
from slidegen.support.diagnostics import Place
from slidegen.support.files import Reader
from slidegen.support.language import FORMULA, NUMBER, SLOT, Language, pattern_of, speaking
from slidegen.support.memo import remembering
from slidegen.support.theme import VENDOR

# Punctuation, and the start of a name such as Beta(2, 2).
_BREAK = r"[,;:.?](?!\S)|[()\[\]\n=]|\s(?=[A-Z]\w*\()"


def _without(phrases: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join([FORMULA, *map(pattern_of, sorted(phrases, key=len, reverse=True))]))


def _untranslated(texts: Iterable[str], language: Language) -> Iterator[str]:
    """The stretches between punctuation and the author's own text, with a slot for each number."""
    # A name that is only a number or a letter is no text to cut at.
    own = _without(text for text in language.own if re.search(r"[^\W\d]{2}", text))
    known = _without(language.words)
    for text in texts:
        for part in re.split(_BREAK, own.sub("\n", text.replace(SLOT, "0"))):
            if re.search("[A-Za-z]{2}", known.sub("", part)):
                phrase = " ".join(re.sub(rf"(?<!\w){NUMBER}(?!\w)", SLOT, part).split())
                # "mean {}" needs no entry beside "mean", but "{} to {}" is better than "to".
                yield phrase if phrase.count(SLOT) > 1 else re.sub(r"^\{\} | \{\}$", "", phrase)


def words_to_translate(course: Course) -> tuple[str, Report]:
    """As YAML for a header."""
    report, cache, tree = Report(), Cache(course.build / "cache"), course.tree()
    files, settings_files = course.sources()
    settings, pages = CourseSettings(settings_files, tree), Pages(course.theme())
    of_scripts = json.loads((VENDOR / "words.json").read_bytes())
    found: set[str] = set()
    with cache.locked():
        lectures = sorted(set(files) - included_files(files, tree, cache))
        for lecture in distinct_lectures(course, lectures, report):
            with report.log.catching(Place(lecture, 1)):
                reader, heard = Reader(tree), set(of_scripts)
                header, body = settings.open(lecture, reader, (), report.log)
                language = language_of(header, heard)
                # What a build remembered would not be said again, so this starts with no memory.
                with speaking(language), remembering({}), cache.for_large_results():
                    deck = compile_deck(header, body, Edition(private=True), reader, pages, report.log)
                    for use in deck.figures:
                        with report.log.catching(use.place):
                            use.spec.chart(pages.theme.figure_style)
                    _, card = finish(deck, [""] * len(deck.figures), pages, has_pdf=False)
                    index_files([card], settings.header(), pages)
                found.update(_untranslated(heard, language))
    # A word at the start of a sentence takes the entry of the same word in lower case.
    found -= {phrase for phrase in found if phrase[0].isupper() and phrase[0].lower() + phrase[1:] in found}
    lines = (f'  {json.dumps(phrase, ensure_ascii=False)}: ""' for phrase in sorted(found, key=str.casefold))
    return "\n".join(["words:", *lines]), report
