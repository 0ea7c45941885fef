"""The Jinja pass. It keeps every line's origin, and carries on after an expression fails."""

import math
import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, cast

from jinja2 import FunctionLoader, TemplateNotFound, TemplateSyntaxError, Undefined, UndefinedError
from jinja2.runtime import Context, Macro
from markupsafe import Markup

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.scenario import Stated
from slidegen.deck.jinja import delimiters
from slidegen.deck.jinja.captured import capture, refuse_changed_figures, source_of
from slidegen.deck.jinja.faults import reworded, unbalanced
from slidegen.deck.jinja.filters import lecture_filters
from slidegen.deck.jinja.generator import Generator
from slidegen.deck.jinja.sandbox import Sandbox, TooMuch
from slidegen.deck.jinja.vary import VaryTag, refuse_vary_in_code
from slidegen.deck.values import Joined, Values
from slidegen.lecture.header import Header
from slidegen.lecture.source import Source
from slidegen.library import table
from slidegen.support import limits
from slidegen.support.diagnostics import Diagnostic, Log, Place, Problem, did_you_mean
from slidegen.support.files import Missing, Reader, decode
from slidegen.support.language import leave_alone, say
from slidegen.support.printing import Typed, carried
from slidegen.support.sentinels import ORIGIN, without_marks

_TAKEN_NAMES = {"params", "scenarios", "content", "inf", "true", "false", "none", "loop", "self"}


class _Literal(str):
    """A string that the author typed in the template. It is Markdown, as any other string is text."""


class _ScenarioName(str):
    """What `for s in scenarios` gives: it prints as the name, and serves as the scenario too."""


def _require(value: Any) -> None:
    """Raise an undefined value's own error, before a function can give a vaguer one."""
    for item in value if isinstance(value, list | tuple) else [value]:
        if isinstance(item, Undefined):
            str(item)


class _Environment(Sandbox):
    code_generator_class = Generator
    typed, literal = Typed, _Literal

    @staticmethod
    def concat(parts: Iterable[str]) -> Markup:
        return Markup("".join(parts))

    def __init__(
        self,
        body: Source,
        names: Mapping[str, Any],
        functions: Mapping[str, Any],
        values: Values,
        reader: Reader,
        log: Log,
    ) -> None:
        super().__init__(
            variable_start_string=delimiters.VARIABLE,
            block_start_string=delimiters.BLOCK,
            comment_start_string=delimiters.COMMENT,
            autoescape=True,  # so that macros give Markup, which tells the author's text from data
            loader=FunctionLoader(self.load),
            auto_reload=False,
            extensions=["jinja2.ext.loopcontrols", VaryTag],
        )
        self.values, self.reader, self.log = values, reader, log
        self.start = self.here = body.places[0]
        self.files = [self.start.file]
        self.texts = {self.start.file: body.text}
        self.depth = 0
        self.objects, self.functions = list(names), functions
        self.globals |= {**functions, **{name: self.usable(value) for name, value in names.items()}}
        self.scenarios = cast(dict[str, Any], self.globals["scenarios"])
        self.globals["scenarios"] = {_ScenarioName(name): item for name, item in self.scenarios.items()}
        self.globals |= {"content": Markup("{{content}}"), "inf": math.inf}
        self.filters |= lecture_filters(dict(self.filters), values)
        self.filters |= {"join": self.joined, "string": lambda value: self.joined([value])}

    def usable(self, value: Any) -> Any:
        if isinstance(value, Diagnostic):  # a scenario with an error: each use gives that same error
            return self.undefined(value.message, exc=lambda message: Problem(message, value.place))  # type: ignore[arg-type]
        if isinstance(value, dict):
            return {key: self.usable(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.usable(item) for item in value]
        return value

    def join_path(self, template: str, parent: str) -> str:
        try:
            name, data = self.reader.include(template, parent, self.files[0])
        except Missing as missing:
            raise TemplateNotFound(template, missing.message) from missing
        if name == self.files[0]:
            raise Problem("a lecture cannot include itself")
        if name not in self.texts:
            self.files.append(name)
            self.texts[name] = without_marks(decode(data))
        return name

    def load(self, name: str) -> tuple[str, str, None]:
        # A comment in place of the header keeps Jinja's line numbers equal to the file's.
        skipped = delimiters.COMMENT + "\n" * (self.start.line - 1 if name == self.start.file else 0) + "#}"
        marked = delimiters.mark_jinja(self.texts[name], self.objects, self.functions)
        if marked.count(delimiters.VARIABLE) + marked.count(delimiters.BLOCK) > limits.TEMPLATE_TAGS:
            raise TooMuch(f"more than {limits.TEMPLATE_TAGS} Jinja tags in one file", Place(name, 1))
        return skipped + marked, name, None

    def descend(self, levels: int) -> None:
        self.spend(10)
        self.depth += levels
        if self.depth > limits.INCLUDE_DEPTH:
            raise TooMuch(
                f"includes are nested more than {limits.INCLUDE_DEPTH} deep; does one include itself?"
            )

    def captured(self, text: Any) -> Any:
        return capture(text, self.values)

    def source_for(self, value: Any) -> str:
        _require(value)
        if (source := source_of(value)) is not None:
            return source
        refuse_changed_figures(value)
        return str(value) if isinstance(value, Markup | _Literal) else self.values.hold(value, self.here)

    def joined(self, items: Iterable[Any], d: str = "", attribute: str | None = None) -> Any:
        """`~` and `join`, with numbers printed as everywhere else."""
        parts = [self.getattr(item, attribute) if attribute else item for item in self.counted(items)]
        _require(parts)
        is_source = any(isinstance(part, Markup) or source_of(part) is not None for part in parts)
        show = self.source_for if is_source else self.values.for_filters
        texts = [show(part) for part in parts]
        self.make_room(sum(map(len, texts)) + len(d) * len(texts))
        if is_source:
            return self.captured(show(d).join(texts))
        for part in parts:
            refuse_changed_figures(part)
        text = Joined(show(d).join(texts))
        text.as_read = self.values.text(d).join(map(self.values.text, parts))
        text.program = d.join(map(self.values.program, parts))
        text.as_typed = self.values.as_typed(d).join(map(self.values.as_typed, parts))
        return text

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "+" and isinstance(left, str) and isinstance(right, str):
            return self.joined([left, right])
        return carried(operator, left, right, super().call_binop(context, operator, left, right))

    def call_unop(self, context: Context, operator: str, value: Any) -> Any:
        return Typed(-value) if isinstance(value, Typed) else carried("*", value, -1, -value)

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if isinstance(function, Stated):  # a new function never breaks a lecture whose scenario has its name
            function = self.functions.get(function.name, function)
        if any(function is ours for ours in self.functions.values()):  # to dict.get(), a name is a name
            args = tuple(map(self.meant, args))
            kwargs = {key: item.as_read if isinstance(item, Joined) else item for key, item in kwargs.items()}
            leave_alone(args, *kwargs.values())
        if not isinstance(function, Macro):
            for argument in (function, *args, *kwargs.values()):
                _require(argument)
        result = super().call(context, function, *args, **kwargs)
        return self.captured(result) if type(result) is Markup else result

    def meant(self, value: Any) -> Any:
        if isinstance(value, Joined):  # a label is given by name, so this is a formula
            return value.as_typed
        return self.scenarios[value] if isinstance(value, _ScenarioName) else value

    def getattr(self, obj: Any, attribute: str) -> Any:
        found = super().getattr(obj if hasattr(str, attribute) else self.meant(obj), attribute)
        # Where there is no one mode, it is given in words.
        return (
            say(found)
            if isinstance(obj, Distribution) and attribute == "mode" and type(found) is str
            else found
        )

    def show(self, file: str, line: int, compute: Callable[[], Any]) -> str:
        place = self.here = Place(file, line)
        self.spend()
        try:
            value = compute()
            self.here = place
            if type(value) is Undefined:  # `a if b` with no else; an unknown name's is a subclass
                return ""
            return str(self.sized(self.source_for(value)))
        except (TooMuch, RecursionError, MemoryError):
            raise
        except Exception as error:
            return self.values.hold(self.log.add(self.explained(error).at(place)), place)

    def explained(self, error: Exception) -> Problem:
        """An expression is the author's own code, so whatever it raises is a fault in the lecture."""
        if isinstance(error, Problem):
            return error
        if isinstance(error, TemplateSyntaxError):
            file = error.filename or self.files[0]
            if found := unbalanced(error.message or "", error.lineno, self.lex(self.load(file)[0])):
                return Problem(found[0], Place(file, found[1]))
            message = re.sub(r"unexpected char ('.') at \d+", r"unexpected \1", error.message or "")
            message = re.sub(r"char '.ufdd.' at \d+", "start of a tag", message)
            hint = "; if these braces are TeX or code, drop the space after {{ or wrap them in {% raw %}"
            message = message.translate(delimiters.AS_TYPED)
            message += hint if message.startswith(("unexpected", "expected")) else ""
            return Problem(f"Jinja: {message}", Place(file, error.lineno))
        if isinstance(error, UndefinedError) and (name := re.fullmatch(r"'(\w+)' is undefined", str(error))):
            return Problem(f"unknown name '{name[1]}'{did_you_mean(name[1], self.globals)}")
        if isinstance(error, RecursionError):
            return Problem("the template is nested too deeply; does a macro call itself without end?")
        return Problem(reworded(str(error)) or type(error).__name__)


def _with_origins(text: str, files: list[str], start: Place) -> Source:
    lines, places, current = [], [], start
    for line in text.split("\n"):
        parts = ORIGIN.pattern.split(line)
        place = current if parts[0].strip() else None
        for file, number, piece in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            current = Place(files[int(file)], int(number))
            place = place or (current if piece.strip() else None)
        lines.append("".join(parts[::3]))
        places.append(place or current)
    return Source("\n".join(lines), tuple(places))


def _rendered(
    body: Source,
    names: Mapping[str, Any],
    functions: Mapping[str, Any],
    values: Values,
    reader: Reader,
    log: Log,
) -> Source:
    start = body.places[0]
    environment = _Environment(body, names, functions, values, reader, log)

    def pieces() -> Iterator[str]:
        size = 0
        for piece in environment.get_template(start.file).generate():
            size += len(piece)
            if size > 2 * limits.TEMPLATE_CHARS:  # the marks are about as long as the text
                file, line = (ORIGIN.pattern.findall(piece) or [(0, start.line)])[0]
                place = Place(environment.files[int(file)], int(line))
                raise TooMuch(f"the template's output passes {limits.TEMPLATE_CHARS} characters", place)
            yield piece

    try:
        return _with_origins("".join(pieces()), environment.files, start)
    except Exception as error:
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename in environment.files
        ]
        problem = environment.explained(error)
        raise Problem(
            problem.message,
            problem.place or (Place(frames[-1].filename, frames[-1].lineno or 0) if frames else start),
        ) from error


def through_jinja(
    body: Source, header: Header, names: Mapping[str, Any], values: Values, reader: Reader, log: Log
) -> Source:
    for name in header.scenarios.keys() & _TAKEN_NAMES:
        log.error(header.scenarios[name].place, f"'{name}' already means something; rename the scenario")
    scenarios = {name: names[name] for name in header.scenarios}
    rendered = _rendered(
        body, {**names, "scenarios": scenarios}, table.for_jinja(header.digits), values, reader, log
    )
    refuse_vary_in_code(rendered)
    return rendered
