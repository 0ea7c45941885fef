"""`slidegen figures`: each scenario's update, and its tuning grid or its diagram, as files of their own."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from slidegen.bayes.notation import written_with
from slidegen.bayes.one_unknown import OneUnknown
from slidegen.bayes.scenario import Scenario
from slidegen.deck.language import language_of
from slidegen.figures.curves.names import is_written
from slidegen.figures.figure import Spec
from slidegen.figures.kinds.tuning_grid import tuning_grid
from slidegen.figures.painter import Painter
from slidegen.library.plots import plot
from slidegen.scenarios.reading import read_scenarios
from slidegen.site.build import distinct_lectures, owners
from slidegen.site.cache import Cache
from slidegen.site.course import Course
from slidegen.site.drawings import Drawings
from slidegen.site.lectures import CourseSettings
from slidegen.site.output import Output
from slidegen.site.parts import included_files
from slidegen.site.report import Report, progress
from slidegen.support import lazy
from slidegen.support.diagnostics import Log, Place
from slidegen.support.files import Reader, digest, page_folder
from slidegen.support.language import Language, speaking
from slidegen.support.memo import key_of, remembering


def _of_written(scenario: Any, digits: int) -> dict[str, Spec]:
    from slidegen.figures.kinds.diagram import diagram
    from slidegen.figures.kinds.marginals import marginals

    return {"diagram": diagram(scenario).spec, "update": marginals(digits, scenario).spec}


def _specs(lecture: str, settings: CourseSettings, log: Log) -> tuple[dict[str, Spec], Language]:
    specs, language = {}, Language()
    with log.catching(Place(lecture, 1)):
        reader = Reader(settings.tree)
        header, _ = settings.open(lecture, reader, (), log)
        language = language_of(header)
        with written_with(header.notation), speaking(language):
            for name, scenario in read_scenarios(
                header.scenarios, reader, lecture, log, header.params
            ).items():
                if isinstance(scenario, OneUnknown):
                    specs[f"{page_folder(lecture)}/{name}-tuning"] = tuning_grid(header.digits, scenario).spec
                if isinstance(scenario, Scenario):
                    specs[f"{page_folder(lecture)}/{name}-update"] = plot(header.digits, scenario).spec
                if is_written(scenario):
                    for kind, spec in _of_written(scenario, header.digits).items():
                        specs[f"{page_folder(lecture)}/{name}-{kind}"] = spec
    return specs, language


def write_figures(course: Course, kinds: Sequence[str]) -> Report:
    report, cache, tree = Report(), Cache(course.build / "cache"), course.tree()
    files, settings_files = course.sources()
    settings, style = CourseSettings(settings_files, tree), course.theme().figure_style
    with cache.locked(), cache.for_large_results(), closing(Painter()) as painter:
        output = Output((course.build / "figures").resolve(), "figures", cache)
        drawings = Drawings(cache, painter, report)
        lazy.before_import[:] = [painter.hire]
        orders = {}
        lectures = sorted(set(files) - included_files(files, tree, cache))
        for lecture in distinct_lectures(course, lectures, report):
            log = Log()
            with remembering(cache.load("memo", digest(lecture, "figures"))) as used:
                specs, language = _specs(lecture, settings, log)
            cache.save("memo", digest(lecture, "figures"), used)
            if "error" not in [report.log.add(diagnostic).severity for diagnostic in log]:
                orders[lecture] = specs, language
        with progress("Drawing", len(orders)) as advance:
            for lecture, (specs, language) in orders.items():
                owner, state = page_folder(lecture), key_of(specs, style, language.key)
                # Formats from an earlier run stay for as long as they are right.
                card = output.entries.get(owner, {}).get("card", {})
                wanted = sorted({*kinds, *(card["kinds"] if card.get("state") == state else ())})
                with speaking(language):
                    keys = {
                        f"{name}.{kind}": drawings.order(spec, style, kind)
                        for name, spec in specs.items()
                        for kind in wanted
                    }
                with report.log.catching(Place(lecture, 1)):
                    output.write(
                        owner,
                        {path: drawings.collect(key) for path, key in keys.items()},
                        {"state": state, "kinds": wanted},
                    )
                advance(1)
        lazy.before_import.clear()
        output.keep_only(owners(course, lectures))
        output.close(report.log)
    return report
