"""R Markdown whose output is xaringan::moon_reader."""

from collections.abc import Sequence

from slidegen.lecture.dialects.base import Dialect, Held
from slidegen.lecture.settings import Setting, Settings, inside
from slidegen.lecture.slides import Slide


def _lowered(setting: Setting | None) -> Settings:
    return {key.lower(): entry for key, entry in inside(setting).items()}


def _moon_reader(header: Setting | None) -> Setting | None:
    output = _lowered(header).get("output")
    formats = _lowered(output) or ({str(output.value): output} if output else {})
    return next((options for name, options in formats.items() if "moon_reader" in name), None)


class Xaringan(Dialect):
    name = "xaringan"
    has_other_keys = True
    has_markdown_titles = True  # <br> is how they are broken

    def claims(self, header: Setting | None) -> bool:
        return _moon_reader(header) is not None

    def settings(self, header: Setting) -> Settings:
        options = _lowered(_moon_reader(header))
        ratio = _lowered(options.get("nature")).get("ratio") or Setting("ratio", "4:3", header.place)
        found = {key: options[key] for key in ("css", "seal") if key in options} | {"ratio": ratio}
        return {key: entry for key, entry in found.items() if key not in _lowered(header)}

    def is_theme(self, css: str) -> bool:
        return "." not in css

    def body_classes(self, css: Sequence[str]) -> list[str]:
        applies = {"own-css": not all(map(self.is_theme, css)), "metropolis": "metropolis" in css}
        return [*super().body_classes(css), *filter(applies.get, applies)]

    def trimmed(self, slides: list[Slide], values: Held) -> list[Slide]:
        return slides  # here a blank slide is meant
