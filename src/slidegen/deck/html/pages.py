"""The theme's templates, filled in."""

import json
import posixpath
import re
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import FunctionLoader, StrictUndefined, TemplateSyntaxError
from jinja2.bccache import Bucket, BytecodeCache, FileSystemBytecodeCache
from jinja2.sandbox import SandboxedEnvironment

from slidegen.deck.html.links import asset_name, is_external, rewrite_css
from slidegen.support.diagnostics import Place, Problem, located
from slidegen.support.files import digest
from slidegen.support.language import current, say
from slidegen.support.theme import Theme

# Classes that carry their own number, as xaringan's themes and remark courses have them.
_SIZE_CLASSES = (
    (
        r"font(\d{2,3})",
        ":where(.{0}){{font-size:{1}%}}:where(.remark-slide-content.{0}){{font-size:calc(var(--text)*{1}/100)}}",
    ),
    (r"width-(\d{1,3})", ":where(.{0}) img{{width:{1}%}}"),
    (
        r"kol-(\d)-([1-9])",
        ":where(.{0}){{float:left;box-sizing:border-box;width:calc(100%*{1}/{2});padding:0 .3em}}",
    ),
)


def size_rules(classes: Iterable[str]) -> str:
    matches = (
        (re.fullmatch(pattern, name), rule)
        for name in sorted(set(classes))
        for pattern, rule in _SIZE_CLASSES
    )
    return "".join(rule.format(match[0], *match.groups()) for match, rule in matches if match)


def _in_its_language(page: str, asset: Callable[[str], str]) -> str:
    """What another language needs gets in by ways that any course's own templates have."""
    language, head = current(), ""
    if "</head>" not in page:
        return page
    if language.words or language.decimal != ".":
        longest_first = sorted(language.words.items(), key=lambda pair: -len(pair[0]))
        words = escape(json.dumps(longest_first, ensure_ascii=False, separators=(",", ":")))
        data = f'data-decimal="{language.decimal}" data-words="{words}"'
        head += f'<script src="{asset("language.js")}" {data}></script>\n'
    if language.is_right_to_left:
        page = re.sub(r"<html\b(?![^>]*\bdir=)", '<html dir="rtl"', page, count=1)
        head += f'<link rel="stylesheet" href="{asset("rtl.css")}">\n'
    return page.replace("</head>", f"{head}</head>", 1)


class _Compiled(FileSystemBytecodeCache):
    """In the user's temporary folder, and not in build/, which may have come from someone else."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _compiled() -> BytecodeCache | None:
    # Jinja checks each template's text. The name stands for Jinja itself, and its settings below.
    with suppress(OSError, RuntimeError):
        return _Compiled(pattern=f"slidegen-{digest(jinja2.__version__, Path(__file__).read_bytes())}-%s")
    return None


class Pages:
    def __init__(self, theme: Theme) -> None:
        theme.refuse_retired_files()
        self.theme = theme
        self._environment = SandboxedEnvironment(
            loader=FunctionLoader(lambda name: (theme.text(name), f"templates/{name}", None)),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=_compiled(),
        )
        self._environment.filters["exact"] = lambda number: repr(float(number)).removesuffix(".0")
        self._environment.globals |= {"say": say, "language": current}
        self._bundles: dict[tuple[str, ...], tuple[str, dict[str, bytes]]] = {}

    def _linked(self, name: str, files: dict[str, bytes]) -> str:
        def new_link(link: str, line: int, is_import: bool) -> str:
            if is_external(link):
                return link
            with located(Place(f"templates/{name}", line + 1)):
                data = self.theme.read(posixpath.normpath(posixpath.join(posixpath.dirname(name), link)))
            files[f"assets/{asset_name(link, data)}"] = data
            return asset_name(link, data)

        return rewrite_css(self.theme.text(name), new_link)

    def _bundle(self, names: tuple[str, ...]) -> tuple[str, dict[str, bytes]]:
        """Several theme files as one, named after the last, and the fonts and pictures that it needs."""
        if names not in self._bundles:
            files: dict[str, bytes] = {}
            parts = [
                self._linked(name, files).encode() if name.endswith(".css") else self.theme.read(name)
                for name in names
            ]
            data = b"\n".join(parts)
            hashed = f"assets/{asset_name(names[-1], data)}"
            self._bundles[names] = hashed, files | {hashed: data}
        return self._bundles[names]

    def asset(self, files: dict[str, bytes], root: str, *names: str) -> str:
        """The address of these theme files as one. It is added to `files`, with what it needs."""
        hashed, needed = self._bundle(names)
        files.update(needed)
        return root + hashed

    def render(self, template: str, files: dict[str, bytes], root: str = "", **context: Any) -> str:
        """The theme files that the page asks for are added to `files`."""
        asset = partial(self.asset, files, root)
        try:
            page = self._environment.get_template(template).render(asset=asset, root=root, **context)
            return _in_its_language(page, asset)
        except TemplateSyntaxError as error:
            raise Problem(
                f"Jinja: {error.message}", Place(error.filename or template, error.lineno)
            ) from error
        except Exception as error:  # a course's own template can raise anything
            frames = [
                frame
                for frame in traceback.extract_tb(error.__traceback__)
                if frame.filename.startswith("templates/")
            ]
            place = (
                Place(frames[-1].filename, frames[-1].lineno or 0)
                if frames
                else Place(f"templates/{template}")
            )
            raise Problem(str(error), getattr(error, "place", None) or place) from error
