"""Pictures of a dominance graph, a two-seat table and a tree."""

import math
from collections.abc import Mapping, Sequence

from framasi_games.drawing import ACCENT, INK, LETTER, LINE, QUIET, SOFT, WHITE, Canvas, Point, figure
from framasi_games.solving.strategic import StrategicForm
from framasi_games.solving.tree import Node, Tree

MOST_LEAVES = 400


def draw_graph(beats: Mapping[str, Sequence[str]]) -> str:
    """An arrow points at the gesture that loses."""
    radius = max(32.0, max(map(len, beats)) * 14 * LETTER / 2 + 8)
    ring = max(3.0, len(beats) * 0.6) * radius
    middle = ring + radius + 12
    angles = {name: 2 * math.pi * index / len(beats) for index, name in enumerate(beats)}
    at = {name: Point(middle + ring * math.sin(a), middle - ring * math.cos(a)) for name, a in angles.items()}
    canvas = Canvas(2 * middle, max(point.y for point in at.values()) + radius + 12)
    for winner, losers in beats.items():
        for loser in losers:
            canvas.arrow(
                at[winner].toward(at[loser], radius + 3),
                at[loser].toward(at[winner], radius + 3),
                None,
                QUIET,
                11,
            )
    for name, point in at.items():
        canvas.add("circle", cx=point.x, cy=point.y, r=radius, fill=SOFT, stroke=ACCENT, stroke_width=2)
        canvas.text(point, name, 14, font_weight=600)
    return str(canvas)


def draw_table(form: StrategicForm) -> str:
    rows, columns = form.strategies
    cells = {profile: ", ".join(map(figure, points)) for profile, points in form.payoffs.items()}
    width = max(64.0, max(map(len, [*cells.values(), *columns])) * 14 * LETTER + 20)
    left, top, height = max(map(len, [*rows, form.seats[0]])) * 14 * LETTER + 32, 60, 42
    canvas = Canvas(left + width * len(columns) + 12, top + height * len(rows) + 12)
    canvas.text(Point(left + width * len(columns) / 2, 18), form.seats[1], 13, fill=QUIET)
    canvas.text(Point(left / 2, top - 16), form.seats[0], 13, fill=QUIET)
    for column, name in enumerate(columns):
        canvas.text(Point(left + width * (column + 0.5), top - 16), name, 14, font_weight=600)
    for row, name in enumerate(rows):
        canvas.text(Point(left / 2, top + height * (row + 0.5)), name, 14, font_weight=600)
    for (row, column), text in cells.items():
        x, y = left + width * column, top + height * row
        canvas.add("rect", x=x + 2, y=y + 2, width=width - 4, height=height - 4, rx=6, fill=SOFT)
        canvas.text(Point(x + width / 2, y + height / 2), text, 14)
    return str(canvas)


def draw_tree(tree: Tree) -> str | None:
    """Give None if it is too large to draw. The nodes of an information set share a number."""
    nodes = list(tree.nodes())
    leaves = [node for node in nodes if not node.children]
    if len(leaves) > MOST_LEAVES:
        return None

    def branches(node: Node) -> list[str]:
        chance = [f"{outcome} ({share})" for outcome, share in zip(node.outcomes, node.chances, strict=True)]
        return list(node.infoset.actions) if node.infoset else chance

    names = {
        node: f"{tree.seats[node.infoset.position]} {node.infoset.number + 1}" if node.infoset else "chance"
        for node in nodes
    }
    box = max(map(len, names.values())) * 11 * LETTER + 12
    step = (
        box
        + 36
        + min(30, max((len(label) for node in nodes for label in branches(node)), default=0)) * 11 * LETTER
    )
    x, y = {tree.root: box / 2 + 12}, {leaf: 44.0 + 28 * index for index, leaf in enumerate(leaves)}
    for node in nodes:
        x.update(dict.fromkeys(node.children, x[node] + step))
    for node in reversed(nodes):
        y.setdefault(node, (y[node.children[0]] + y[node.children[-1]]) / 2 if node.children else 0)
    texts = {leaf: ", ".join(map(figure, leaf.payoffs)) for leaf in leaves}
    canvas = Canvas(max(x.values()) + max(map(len, texts.values())) * 12 * LETTER + 12, max(y.values()) + 24)
    canvas.text(Point(12, 14), f"Points for {', '.join(tree.seats)}", 12, text_anchor="start", fill=QUIET)
    for node in nodes:
        for label, child in zip(branches(node), node.children, strict=True):
            corner, end = x[node] + box / 2 + 10, x[child] - box / 2
            canvas.add(
                "path",
                d=f"M{x[node]:.1f},{y[node]:.1f}H{corner:.1f}V{y[child]:.1f}H{end:.1f}",
                fill="none",
                stroke=LINE,
            )
            canvas.text(Point(corner + 5, y[child] - 8), label[:30], 11, text_anchor="start", fill=QUIET)
        if node.children:
            colours = {"fill": SOFT, "stroke": ACCENT} if node.infoset else {"fill": WHITE, "stroke": QUIET}
            canvas.add("rect", x=x[node] - box / 2, y=y[node] - 10, width=box, height=20, rx=10, **colours)
            canvas.text(Point(x[node], y[node]), names[node], 11, fill=INK)
        else:
            canvas.text(
                Point(x[node] - box / 2 + 5, y[node]), texts[node], 12, text_anchor="start", font_weight=700
            )
    return str(canvas)
