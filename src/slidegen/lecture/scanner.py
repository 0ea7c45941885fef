"""One pass over a lecture's body that finds code, comments, math, HTML, classes and separators."""

import re
from collections.abc import Iterator
from html import escape

from slidegen.lecture import formulas, syntax
from slidegen.lecture.attributes import ATTRIBUTES, NONE, Attributes, read_attributes
from slidegen.lecture.nodes import (
    Code,
    ContentSlot,
    Fence,
    Heading,
    Html,
    Image,
    Mark,
    Math,
    Open,
    Property,
    Reference,
    SpanEnd,
    Step,
    Token,
)
from slidegen.lecture.patterns import token_pattern
from slidegen.lecture.privacy import Classes
from slidegen.lecture.properties import in_comment, is_property
from slidegen.lecture.slips import UNPUBLISHED, slips_in
from slidegen.lecture.source import Source
from slidegen.support.diagnostics import Log, Place, Problem
from slidegen.support.sentinels import ROUND, VARY_END, VARY_START

_PROPERTY = re.compile(
    rf"(?:\s*{syntax.COMMENT}|\s*(?P<key>(?i:{'|'.join(syntax.PROPERTIES)})) ?:(?P<value>(?:(?!<!--).)*)\n?)"
)
# Comments with which other tools hide things.
_ANOTHER_TOOLS = re.compile(rf"(?i)(?:{UNPUBLISHED}).?$|(?:_class|\.slide|\.element):")
_DIV_TITLE = re.compile(r"\s*#+ +(\w+)[ :]*$", re.MULTILINE)
_UNDERSTOOD = ("fence", "inline_code", "braces", "notes", "colons", "escape", "tag", "reference", "span_end")
_ATTRIBUTES = re.compile(rf"[ \t]*({ATTRIBUTES})")
_ENDS_HEADING = re.compile(rf"(?<![\])])({ATTRIBUTES})[ \t]*$|$", re.MULTILINE)
_QUOTED_MATH = re.compile(r"\\\((.+)\\\)|\$(?!\$)(\S(?:.*\S)?)\$", re.DOTALL)
_BEFORE_CONTENT = re.compile(rf"(?:\s|<!--(?s:.*?)-->|{syntax.BRACE_COMMENT})*+")


class Scanner:
    pattern = token_pattern(r"^(?:---|[ \t]{0,80}--)[ \t\xa0]*$\n?")
    captions_images = False  # with their text, when they stand alone

    def __init__(self, source: Source, classes: Classes, log: Log) -> None:
        self.source = source
        self.text = source.text
        self.classes = classes
        self.log = log
        self.position = 0
        self.heading_end = -1  # where its attributes stand
        self.raw_end: tuple[int, int] | None = None  # the fence that closes a block of raw HTML
        self.understood: list[tuple[int, int]] = []  # no slip is looked for in these stretches
        # Those that are still to be met.
        self.vary_marks = {mark.start() for mark in re.finditer(f"[{ROUND}{VARY_END}]", self.text)}

    def slide_place(self, start: int) -> Place:
        """The first line from `start` on that is neither blank nor a comment."""
        skipped = _BEFORE_CONTENT.match(self.text, start)
        return self.source.place(skipped.end() if skipped else start)

    def tokens(self) -> Iterator[Token]:
        yield Mark("slide", self.slide_place(0))
        yield from self.properties()
        pattern = re.compile(self.pattern, re.MULTILINE)
        while True:
            match = pattern.search(self.text, self.position)
            if self.raw_end and (not match or match.start() >= self.raw_end[0]):
                yield self.text[self.position : self.raw_end[0]]
                self.position, self.raw_end = max(self.position, self.raw_end[1]), None
                continue
            if not match:
                break
            if match.start() > self.position:
                yield self.text[self.position : match.start()]
            self.position = match.end()
            if match.lastgroup in _UNDERSTOOD:
                self.understood.append(match.span())
            yield from getattr(self, f"on_{match.lastgroup}")(match, self.source.place(match.start()))
        yield self.text[self.position :]
        if self.vary_marks:
            raise Problem(
                "a formula, code, a comment or a tag runs over the start or the end of this vary; "
                "put the vary around it, and close it in each round",
                self.source.place(min(self.vary_marks)),
            )
        for offset, message in slips_in(self.text, self.understood):
            self.log.error(self.source.place(offset), message)

    def properties(self) -> Iterator[Token]:
        while match := _PROPERTY.match(self.text, self.position):
            if match["comment_end"]:
                yield from self.comment(match, leading=True)
            elif match["key"] and is_property(match["key"], value := match["value"].strip(), self.classes):
                self.understood += [match.span()] if value else []
                yield Property(match["key"].lower(), value, self.source.place(match.start("key")))
            else:
                return
            self.position = match.end()

    def comment(self, match: re.Match[str], *, leading: bool) -> Iterator[Token]:
        place, (start, end) = self.source.place(match.start("comment")), match.span("comment")
        inside = self.text[start + len("<!--") : match.start("comment_end")].strip()
        if not _ANOTHER_TOOLS.match(inside):
            self.understood.append((start, end))
        if "<!--" in inside and re.compile(r"(?s)(?:(?!<!--).){0,20000}?-->").match(self.text, end):
            self.log.error(
                place, "a comment cannot hold another: the first --> ends it, and the rest would show"
            )
        yield Mark("comment", place)
        for key, value in in_comment(inside, self.classes):
            yield Property(key, value, place, leading)

    def on_separator(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield Step() if match[0].strip() == "--" else Mark("slide", self.slide_place(match.end()))
        yield from self.properties()

    def on_notes(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield Mark("notes", place)

    def on_colons(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        attributes = match["attributes"].strip()
        if "callout" in attributes and (title := _DIV_TITLE.match(self.text, match.end())):
            attributes += f" heading={title[1]}"  # a callout's first heading is its title
        yield Fence(match[0], attributes, place)
        if "callout" in attributes and (words := read_attributes(attributes).get("title")):
            yield from ("\n###", *self.inline(words, place), "\n")

    def inline(self, text: str, place: Place) -> list[Token]:
        """Of a title or a caption. Its slips are reported with the text around it."""
        return scan(Source.at(f" {text}", place), self.classes, Log())[1:]

    def on_next_number(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield match[0].replace("#", "1")

    def starts_slide(self, match: re.Match[str], place: Place) -> bool:
        """Whether this heading does."""
        return False

    def on_heading(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        end = _ENDS_HEADING.search(self.text, match.end())
        attributes = end[1] if end and end[1] else ""
        self.heading_end = end.start() if end and attributes else -1
        yield Heading(len(match[0]), attributes, place, self.starts_slide(match, place))
        yield match[0]

    def on_attributed(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        line = self.text[max(match.start() - 2000, 0) : match.start()].rpartition("\n")[2]
        if match.start() == self.heading_end:
            self.understood.append(match.span())
            yield Mark("endheading", place)
        elif not re.search(r"(?:\]\([^()]*\)|`)$", line):  # a link's, or code's, have no use here
            self.position = match.start() + 1
            yield "{"

    def on_span_end(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield SpanEnd(match["of_span"], place)

    def attributes(self, place: Place) -> Attributes:
        """Those that come next, of a picture or a formula."""
        if not (match := _ATTRIBUTES.match(self.text, self.position)) or match.start(1) == self.heading_end:
            return NONE
        self.position, found = match.end(), read_attributes(match[1])
        for name in found.classes:
            if self.classes.kind(name) or self.classes.doubt(name):
                self.understood.append(match.span())
                self.log.error(place, f".{name} hides nothing here; put this inside .solution[...]")
                break
        return found

    def on_braces(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield Mark("comment", place)

    def on_fence(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        if not match["fence_end"]:
            self.log.error(place, f"this code fence has no closing {match['ticks']}")
        language = re.match(r"[\s{.]*([\w+#-]*)", match["info"])
        for name in filter(self.classes.kind, read_attributes(match["info"]).classes):
            self.log.error(place, f"a fence of code hides nothing; put it inside .{name}[...]")
        if raw := re.fullmatch(r" *\{=(\w+)\} *", match["info"]):  # for one format, and left out of others
            if raw[1] in ("html", "revealjs") and match["fence_end"]:
                self.understood.pop()
                self.position, self.raw_end = match.start("code"), match.span("fence_end")
            return
        yield match["indent"] or ""
        name = language[1].lower() if language else ""
        yield Code(syntax.fenced_code(match), name, attributes=match["info"] if "{" in match["info"] else "")

    def on_comment(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        if not match["comment_end"]:
            self.log.error(place, "this comment has no closing -->")
        # A comment on lines of its own leaves no blank line behind to split a list or table.
        if self.text[match.start() - 1 : match.start()] == "\n" == self.text[match.end() : match.end() + 1]:
            self.position += 1
        yield from self.comment(match, leading=False)

    def on_display(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        opener, environment = match[0].lstrip("`"), match["environment"]
        quoted = match[0].startswith("`")
        closer = rf"\end{{{environment}}}" if environment else {"$$": "$$", r"\[": r"\]"}[opener]
        end = formulas.display_end(self.text, match.end(), opener if environment else "", closer)
        closed = end >= 0
        if quoted and not (closed and self.text.startswith("`", end + len(closer))):
            code = syntax.VERBATIM.match(self.text, match.start())
            self.position = code.end() if code else match.start() + 1
            yield Code(code["span"], block=False) if code else "`"
        elif not closed and opener == r"\[":  # Markdown's way to type a bracket
            yield opener
        elif not closed:
            self.log.error(place, f"this formula has no closing {closer} on its slide")
            yield Code(opener, block=False)
        else:
            self.position = end + len(closer) + quoted
            inside = self.text[match.end() : end]
            tex = opener + inside + closer if environment else inside
            yield Math(tex, True, place, self.attributes(place))

    def on_definition(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield Math(match[0], True, place)

    def on_inline_code(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        span = match["span"]
        if len(match["tick"]) == 1 and (math := _QUOTED_MATH.fullmatch(span)):
            yield Math(math[1] or math[2], False, place)
        else:
            yield Code(span.replace("\n", " ").strip(" ") or span, block=False)

    def on_parentheses(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield Math(match["inside"], False, place)

    def on_escape(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield {r"\$": "$", r"\<": "&lt;", r"\?": "?"}.get(match[0], match[0])

    def on_dollar(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        start = match.start()
        if pair := formulas.between_dollars(self.text, start):
            self.position = pair.end()
            yield Math(pair[1], False, place)
            return
        if re.match(r"\$\\[A-Za-z]", self.text[start : start + 3]):
            self.log.error(place, "this formula has no closing $")
        yield "$"

    def on_element(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        name = match["raw"].lower()
        end = re.compile(rf"</{name}\s*>", re.IGNORECASE).search(self.text, match.end())
        self.position = end.end() if end else len(self.text)
        if end and name in ("script", "style", "pre"):
            self.understood.append((match.start(), end.end()))
        elif end:  # a drawing's own tags are searched for private classes later
            tags = re.compile("<[^<>]*>").finditer(self.text, match.start(), end.end())
            self.understood += [tag.span() for tag in tags]
        if end:
            yield Html(self.text[match.start() : end.end()], name, place)
        else:
            self.log.error(place, f"<{name}> has no closing </{name}>")

    def on_tag(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        name = match["name"].lower()
        if name in syntax.BLOCK_TAGS or name in syntax.INLINE_TAGS or "-" in name:
            yield Html(match[0], name, place)
        else:
            self.understood.pop()
            self.position = match.start() + 1
            yield "&lt;"

    def on_image(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        attributes = self.attributes(place)
        source, title = match["source"].strip().strip("<>"), match["title"] or ""
        is_alone = not re.search(r"[^\s:}]\n?[ \t]*\Z", self.text[max(match.start() - 80, 0) : match.start()])
        is_alone &= not re.match(r"[ \t]*\n?[ \t]*[^\s:]", self.text[self.position : self.position + 80])
        if not (attributes.id.startswith("fig-") or (self.captions_images and is_alone and match["alt"])):
            yield Image(source, match["alt"], title, place, attributes)
            return
        name = f' id="{escape(attributes.id)}"' if attributes.id else ""
        yield Html(f"<figure{name}>", "figure", place)
        yield Image(source, match["alt"], title, place, attributes._replace(id=""))
        yield Html("<figcaption>", "figcaption", place)
        yield from self.inline(match["alt"], place)
        yield from (Html(f"</{tag}>", tag, place) for tag in ("figcaption", "figure"))

    def on_reference(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield Reference(match["label"].lower(), match[0])

    def on_spaced(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        if self.classes.kind(name := match["spaced_name"]) or self.classes.doubt(name):
            self.understood.append(match.span())
            yield Open((name,), place)
        else:
            self.position -= 1
            yield match[0][:-1]

    def on_classes(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        names, classes = tuple(match[0][1:-1].split(".")), self.classes
        # After a word it is code, like df.loc[1], unless a style sheet knows the class, like H.sub[0].
        after_word = self.text[match.start() - 1 : match.start()].isalnum()
        if after_word and not any(
            name in classes.styled or classes.kind(name) or classes.doubt(name) for name in names
        ):
            yield match[0][:-1]
            yield Mark("[", place)
        else:
            self.understood.append(match.span())
            yield Open(names, place)

    def on_bracket(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield Mark(match[0], place)

    def on_content(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield ContentSlot()

    def on_round(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        self.vary_marks.remove(match.start("caption") - 1)
        if match[0].startswith(VARY_START):
            yield Mark("vary", place)
        yield Mark("round", place, match["caption"])

    def on_endvary(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        self.vary_marks.remove(match.start())
        yield Mark("endvary", place)


def scan(source: Source, classes: Classes, log: Log) -> list[Token]:
    return list(Scanner(source, classes, log).tokens())
