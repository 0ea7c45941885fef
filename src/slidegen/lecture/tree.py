"""Walking and rewriting the nodes of a slide."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from slidegen.lecture.nodes import Group, Node, Step

Nodes = tuple[Node, ...]


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if isinstance(node, Group):
            yield from walk(node.children)


def rewritten(nodes: Sequence[Node], change: Callable[[Node], Sequence[Node] | None]) -> tuple[Node, ...]:
    """`change` gives what replaces a node, or None to keep it and look inside."""
    result: list[Node] = []
    for node in nodes:
        if (replacement := change(node)) is not None:
            result += replacement
        else:
            result.append(
                replace(node, children=rewritten(node.children, change)) if isinstance(node, Group) else node
            )
    return tuple(result)


def inside_out(nodes: Sequence[Node], change: Callable[[Nodes], Nodes]) -> Nodes:
    """`change` rewrites the children of each group, and then the nodes themselves."""
    return change(
        tuple(
            replace(node, children=inside_out(node.children, change)) if isinstance(node, Group) else node
            for node in nodes
        )
    )


def is_blank(nodes: Sequence[Node]) -> bool:
    return all(isinstance(node, Step) or (isinstance(node, str) and not node.strip()) for node in nodes)


def without_leading_blanks(nodes: Sequence[Node]) -> Nodes:
    return tuple(dropwhile(lambda node: is_blank([node]), nodes))


def opening_heading(nodes: Sequence[Node]) -> list[Node]:
    """The first line, if it is a heading. Its first node is the hashes."""
    line: list[Node] = []
    for node in without_leading_blanks(nodes):
        line.append(node.partition("\n")[0] if isinstance(node, str) else node)
        if isinstance(node, str) and "\n" in node:
            break
    return line if line and isinstance(line[0], str) and line[0].startswith("#") else []
