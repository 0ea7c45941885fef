"""One pass over a lecture's body that finds code, comments, math, HTML, classes and separators."""

import re
from collections.abc import Iterator

from slidegen.lecture import syntax
from slidegen.lecture.nodes import (
    Code,
    ContentSlot,
    Fence,
    Html,
    Image,
    Mark,
    Math,
    Open,
    Property,
    Reference,
    Step,
    Token,
)
from slidegen.lecture.privacy import Classes, class_names
from slidegen.lecture.slips import UNPUBLISHED, slips_in
from slidegen.lecture.source import Source
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Place, Problem
from slidegen.support.sentinels import ROUND, VALUE, VARY_END, VARY_START

_BLOCK_NAMES = """address article aside audio blockquote caption center col colgroup dd details div dl dt
fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr iframe li link main meta nav ol p picture
pre script section source style summary table tbody td tfoot th thead tr track ul video"""
_INLINE_NAMES = """a abbr b big br button canvas cite code del em embed font i img input ins kbd label
mark object option q s samp select small span strike strong sub sup time tt u var wbr"""
BLOCK_TAGS = frozenset(_BLOCK_NAMES.split())
_INLINE_TAGS = frozenset(_INLINE_NAMES.split())
_CLASSES = r"(?:\.[A-Za-z_][\w-]{0,80}){1,20}"
_ADDRESS = r"""(?P<source><[^>\n]*>|(?:[^()\n]|\([^()\n]*\)){0,2000}?|data:[^()\s]+)"""
_TOKEN = re.compile(
    "|".join(
        (
            syntax.FENCE,
            syntax.COMMENT,
            rf"(?P<braces>{syntax.BRACE_COMMENT})",
            r"(?P<separator>^(?:---|[ \t]{0,80}--)[ \t\xa0]*$\n?)",
            rf"(?P<notes>^{syntax.NOTES}[ \t\xa0]*\n?)",
            r"(?P<colons>^[ \t>]{0,80}+:{3,}(?P<attributes>[ \t]*(?:\{[^{}\n]*\}|[\w.-]*))[ \t:]*$)",
            r"(?P<display>`?(?:\$\$|(?<!\\)\\\[|\\begin\{(?P<environment>[A-Za-z]+\*?)\}))",
            r"(?P<definition>^\\(?:(?:re|provide)?(?:new)?command|DeclareMathOperator)\b.*\}[ \t]*$)",
            syntax.INLINE_CODE,
            rf"(?P<parentheses>\\\((?P<inside>(?:(?!\\\().|{syntax.SOFT_BREAK}){{1,2000}}?)\\\))",
            r"(?P<escape>\\[\\$\[\]<`!.?])",
            r"(?P<dollar>\$)",
            r"(?P<element><(?P<raw>(?i:script|style|pre|svg|textarea|math))(?=[\s>]))",
            r"""(?P<tag></?(?P<name>[A-Za-z][\w-]{0,40})(?:\s(?:[^<>"']|"[^"]*"|'[^']*'){0,2000}+)?/?>)""",
            rf"(?P<image>!\[(?P<alt>(?:[^\[\]\n]|\[[^\[\]\n]*\]|{syntax.SOFT_BREAK}){{0,2000}}+)\]"
            rf"""\( ?{_ADDRESS}(?: (?P<quote>["'])(?P<title>[^\n]{{0,500}}?)(?P=quote))? ?\))""",
            r"""(?P<reference>^ {0,3}\[(?P<label>[^\]\n^]{1,200})\]: +\S*[/.]\S*(?: +["'(].*)?$)""",
            r"(?P<spaced>(?<![\w.])\.(?P<spaced_name>[A-Za-z-]{3,20}) +\[)",
            rf"(?P<classes>{_CLASSES}\[)",
            r"(?P<bracket>[\[\]])",
            r"(?P<content>\{\{content\}\})",
            rf"(?P<round>{VARY_START}?{ROUND}(?P<caption>{VALUE.opener}\d+{VALUE.closer}))",
            rf"(?P<endvary>{VARY_END})",
        )
    ),
    re.MULTILINE,
)
_PROPERTY = re.compile(
    rf"(?:\s*{syntax.COMMENT}|\s*(?P<key>(?i:{'|'.join(syntax.PROPERTIES)})) ?:(?P<value>(?:(?!<!--).)*)\n?)"
)
# Comments with which other tools hide things.
_ANOTHER_TOOLS = re.compile(rf"(?i)(?:{UNPUBLISHED}).?$|(?:_class|\.slide|\.element):")
_DIV_TITLE = re.compile(r"\s*#+ +(\w+)[ :]*$", re.MULTILINE)
_UNDERSTOOD = ("fence", "inline_code", "braces", "notes", "colons", "escape", "tag", "reference")
_DOLLARS = re.compile(
    rf"\$((?:\\text\{{[^{{}}\n]*\}}|\\.|[^$`\\\n]|\\?{syntax.SOFT_BREAK}){{1,2000}}+)\$", re.MULTILINE
)
_QUOTED_MATH = re.compile(r"\\\((.+)\\\)|\$(?!\$)(\S(?:.*\S)?)\$", re.DOTALL)
_SLIDE_END = re.compile(r"^(?:---|[ \t]*\?\?\?)[ \t]*$", re.MULTILINE)
_TRUTH = re.compile(f"true|false|yes|no|{VALUE.opener}.*", re.IGNORECASE)
_DIGIT = re.compile(f"[0-9{VALUE.opener}]")  # a value from Jinja counts as a digit: ${{ price }}


def _is_formula(inside: str, before: str, after: str) -> bool:
    """Whether the text between two dollar signs is math, and not what lies between two prices."""
    if _DIGIT.match(after) and "\\" not in inside and not inside.isalpha():
        return False
    if inside == inside.strip():
        # Not R's "df$x and df$y", nor "$5 or US$ 6".
        is_prose = (before.isalpha() and after.isalpha()) or re.fullmatch(r"\d[^\\^_=]* [A-Z]{2}", inside)
        return not (is_prose and " " in inside)
    if "\\" in inside:
        return True
    if _DIGIT.match(inside) or re.search(r"[A-Za-z]{3}", inside):
        return inside[0] == inside[-1] == " " and bool(re.search(r"[=^_]", inside))
    return bool(inside.strip())


class _Scanner:
    def __init__(self, source: Source, classes: Classes, log: Log) -> None:
        self.source = source
        self.text = source.text
        self.classes = classes
        self.log = log
        self.position = 0
        self.understood: list[tuple[int, int]] = []  # no slip is looked for in these stretches
        self.vary_marks = {
            mark.start() for mark in re.finditer(f"[{ROUND}{VARY_END}]", self.text)
        }  # still to meet

    def hides(self, key: str, value: str) -> bool:
        if key.lower() == "class":
            names = class_names(value)
            return bool(self.classes.kinds(names)) or any(name in self.classes.excluded for name in names)
        return key.lower() == "exclude" and bool(_TRUTH.fullmatch(value))

    def is_property(self, key: str, value: str) -> bool:
        if key in ("count", "layout"):
            return bool(_TRUTH.fullmatch(value))
        # `Name: Ada` is prose, but a capital letter must not publish an answer.
        return key.islower() or self.hides(key, value)

    def report_slips(self) -> None:
        parts, position = [], 0
        for start, end in self.understood:
            parts += [self.text[position:start], re.sub(r".", "\0", self.text[start:end])]
            position = end
        for offset, message in slips_in("".join([*parts, self.text[position:]])):
            self.log.error(self.source.place(offset), message)

    def tokens(self) -> Iterator[Token]:
        yield Mark("slide", self.source.place(0))
        yield from self.properties()
        while match := _TOKEN.search(self.text, self.position):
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
        self.report_slips()

    def properties(self) -> Iterator[Token]:
        while match := _PROPERTY.match(self.text, self.position):
            if match["comment_end"]:
                yield from self.comment(match, leading=True)
            elif match["key"] and self.is_property(match["key"], value := match["value"].strip()):
                self.understood += [match.span()] if value else []
                yield Property(match["key"].lower(), value, self.source.place(match.start("key")))
            else:
                return
            self.position = match.end()

    def comment(self, match: re.Match[str], *, leading: bool) -> Iterator[Token]:
        """remark reads a property in a comment too. Anything longer is the author's own words."""
        place, (start, end) = self.source.place(match.start("comment")), match.span("comment")
        inside = self.text[start + len("<!--") : match.start("comment_end")].strip()
        if not _ANOTHER_TOOLS.match(inside):
            self.understood.append((start, end))
        if "<!--" in inside and re.compile(r"(?s)(?:(?!<!--).){0,20000}?-->").match(self.text, end):
            self.log.error(
                place, "a comment cannot hold another: the first --> ends it, and the rest would show"
            )
        yield Mark("comment", place)
        lines = [line.strip().partition(":") for line in inside.split("\n")]
        if any(key.strip().lower() not in syntax.PROPERTIES for key, _, _ in lines):
            return
        for key, _, value in lines:
            key, value = key.strip(), value.strip()
            words = [
                word
                for word in re.sub(r"\(.*\)|, *", "", value).split()[1:]
                if word not in self.classes.styled
            ]
            is_value = (
                len(lines) == 1
                and (not words or key.startswith("background-"))
                and self.is_property(key, value)
            )
            if is_value or self.hides(key, value):
                yield Property(key.lower(), value, place, leading)

    def on_separator(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield Step() if match[0].strip() == "--" else Mark("slide", self.source.place(match.end()))
        yield from self.properties()

    def on_notes(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield Mark("notes", place)

    def on_colons(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        attributes = match["attributes"].strip()
        if "callout" in attributes and (title := _DIV_TITLE.match(self.text, match.end())):
            attributes += f" title={title[1]}"  # a callout's first heading is its title
        yield Fence(match[0], attributes, place)

    def on_braces(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield Mark("comment", place)

    def on_fence(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        if not match["fence_end"]:
            self.log.error(place, f"this code fence has no closing {match['ticks']}")
        language = re.match(r"[\s{.]*([\w+#-]*)", match["info"])
        if language and self.classes.kind(language[1]):
            self.log.error(place, f"a fence of code hides nothing; put it inside .{language[1]}[...]")
        yield match["indent"] or ""
        yield Code(syntax.fenced_code(match), language[1].lower() if language else "")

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
        ahead = self.text[match.end() : match.end() + limits.BLOCK_CHARS]
        end = ahead.find(closer)
        while environment and end >= 0 and ahead.count(opener, 0, end) > ahead.count(closer, 0, end):
            end = ahead.find(closer, end + 1)
        closed = end >= 0 and not _SLIDE_END.search(ahead, 0, end)
        if quoted and not (closed and ahead[end + len(closer) :].startswith("`")):
            code = syntax.VERBATIM.match(self.text, match.start())
            self.position = code.end() if code else match.start() + 1
            yield Code(code["span"], block=False) if code else "`"
        elif not closed and opener == r"\[":  # Markdown's way to type a bracket
            yield opener
        elif not closed:
            self.log.error(place, f"this formula has no closing {closer} on its slide")
            yield Code(opener, block=False)
        else:
            self.position = match.end() + end + len(closer) + quoted
            tex = opener + ahead[:end] + closer if environment else ahead[:end]
            yield Math(tex, True, place)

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
        pair = _DOLLARS.match(self.text, start)
        if pair and _is_formula(
            pair[1], self.text[start - 1 : start], self.text[pair.end() : pair.end() + 1]
        ):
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
        if name in BLOCK_TAGS or name in _INLINE_TAGS or "-" in name:
            yield Html(match[0], name, place)
        else:
            self.understood.pop()
            self.position = match.start() + 1
            yield "&lt;"

    def on_image(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield Image(match["source"].strip().strip("<>"), match["alt"], match["title"] or "", place)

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
    return list(_Scanner(source, classes, log).tokens())
