"""Rows for a directed graph, ordered so that few edges cross."""

import statistics
from collections import deque
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)

SWEEPS = 8


def arrange(successors: Mapping[Node, Sequence[Node]], starts: Sequence[Node]) -> list[list[Node]]:
    """Put each node below those that lead to it, leaving out the edges that close a cycle."""
    forward, order = _without_cycles(successors, starts)
    depth = dict.fromkeys(successors, 0)
    for node in order:
        for after in forward[node]:
            depth[after] = max(depth[after], depth[node] + 1)
    targets = {after for afters in forward.values() for after in afters}
    for node in order:
        if node not in targets and forward[node]:  # A source moves down to where it is needed.
            depth[node] = min(depth[after] for after in forward[node]) - 1
    rows: dict[int, list[Node]] = {}
    for node in successors:
        rows.setdefault(depth[node], []).append(node)
    return _untangled([rows[level] for level in sorted(rows)], successors)


def _without_cycles(
    successors: Mapping[Node, Sequence[Node]], starts: Sequence[Node]
) -> tuple[dict[Node, list[Node]], deque[Node]]:
    """Search depth first. Give the edges that remain, and the nodes in an order that follows them."""
    forward: dict[Node, list[Node]] = {}
    order: deque[Node] = deque()
    for start in (*starts, *successors):
        if start in forward:
            continue
        forward[start], path = [], {start: iter(successors[start])}
        while path:
            node = next(reversed(path))
            after = next(path[node], None)
            if after is None:
                order.appendleft(path.popitem()[0])
            elif after not in path:
                forward[node].append(after)
                if after not in forward:
                    forward[after], path[after] = [], iter(successors[after])
    return forward, order


def _untangled(rows: list[list[Node]], successors: Mapping[Node, Sequence[Node]]) -> list[list[Node]]:
    """Sort each row by the mean position of its nodes' neighbours, down and up again."""
    neighbours = {node: list(afters) for node, afters in successors.items()}
    for node, afters in successors.items():
        for after in afters:
            neighbours[after].append(node)
    x = {node: index - (len(row) - 1) / 2 for row in rows for index, node in enumerate(row)}
    for sweep in range(SWEEPS):
        for row in reversed(rows) if sweep % 2 else rows:
            row.sort(key=lambda node: statistics.fmean(x[other] for other in neighbours[node] or [node]))
            x.update((node, index - (len(row) - 1) / 2) for index, node in enumerate(row))
    return rows
