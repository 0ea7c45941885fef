"""The Python that Jinja makes of a lecture, changed so that the environment sees each value and each line."""

from typing import Any

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame

from slidegen.deck.jinja import delimiters
from slidegen.support.sentinels import ORIGIN, without_marks


class Generator(CodeGenerator):
    """Sends each printed expression through `show`, and marks each line of text with its origin."""

    environment: Any

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("Markup = environment.captured")  # what the generated code wraps captured text in

    def start_write(self, frame: Frame, node: nodes.Node | None = None) -> None:
        super().start_write(frame, node)
        is_value = isinstance(node, nodes.FilterBlock | nodes.CallBlock)
        self.write("environment.source_for(" if is_value else "(")

    def end_write(self, frame: Frame) -> None:
        self.write(")")
        super().end_write(frame)

    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        file = self.environment.files.index(self.name or "")

        def mark(line: int) -> str:
            # Text that a macro or `set` captures may be measured or compared, so it gets no marks.
            return ORIGIN.of(file, line) if frame.buffer is None else ""

        if frame.buffer is not None:
            size = sum(len(child.data) for child in node.nodes if isinstance(child, nodes.TemplateData))
            self.writeline(f"environment.make_room({size})", node)
        for child in node.nodes:
            self.start_write(frame, child)
            if isinstance(child, nodes.TemplateData):
                lines = child.data.translate(delimiters.AS_TYPED).split("\n")
                self.write(repr("\n".join(mark(child.lineno + row) + line for row, line in enumerate(lines))))
            else:
                self.write(
                    f"{mark(child.lineno)!r} + environment.show({self.name!r}, {child.lineno}, lambda: "
                )
                self.visit(child, frame)
                self.write(")")
            self.end_write(frame)

    def visit_Const(self, node: nodes.Const, frame: Frame) -> None:
        if isinstance(node.value, str):
            node.value = without_marks(node.value.translate(delimiters.AS_TYPED))
        self.write({float: "environment.typed(", str: "environment.literal("}.get(type(node.value), "("))
        super().visit_Const(node, frame)
        self.write(")")

    def _through(self, method: str, argument: nodes.Node) -> nodes.Call:
        return nodes.Call(
            nodes.EnvironmentAttribute(method), [argument], [], None, None, lineno=argument.lineno
        )

    def visit_Concat(self, node: nodes.Concat, frame: Frame) -> None:
        self.visit(self._through("joined", nodes.List(node.nodes, lineno=node.lineno)), frame)

    def visit_For(self, node: nodes.For, frame: Frame) -> None:
        node.iter = self._through("counted", node.iter)
        super().visit_For(node, frame)

    def visit_Include(self, node: nodes.Include, frame: Frame) -> None:
        self.writeline("environment.descend(1)", node)
        super().visit_Include(node, frame)
        self.writeline("environment.descend(-1)")

    def visit_Extends(self, node: nodes.Extends, frame: Frame) -> None:
        self.fail("a lecture cannot extend another; use include", node.lineno)
