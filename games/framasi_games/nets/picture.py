"""A net as SVG: all of it, or the part that one seat sees."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from framasi_games.drawing import ACCENT, INK, LETTER, QUIET, SOFT, WHITE, Canvas, Point, figure
from framasi_games.nets.layout import arrange
from framasi_games.nets.net import Net

MOST_NODES = 400

_RADIUS, _BOX_HEIGHT, _ROW, _GAP, _MARGIN, _FONT = 15, 24, 64, 16, 14, 12
_Arcs: TypeAlias = tuple[tuple[str, int], ...]


@dataclass(eq=False)
class _Box:
    """Transitions that look alike from this seat, drawn as one."""

    take: _Arcs
    give: _Arcs
    option: str | None
    names: list[str] = field(default_factory=list)
    pays: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        if self.option or len(self.names) == 1:
            return self.option or self.names[0]
        shared = itertools.takewhile(lambda letters: len(set(letters)) == 1, zip(*self.names, strict=False))
        return "".join(letters[0] for letters in shared).rstrip("_ ") + "…"

    @property
    def note(self) -> str:
        return " or ".join(dict.fromkeys(self.pays)) if any(pay != "0" for pay in self.pays) else ""


_Node: TypeAlias = str | _Box


def draw_net(net: Net, seat: str | None) -> str | None:
    """Give None if it is too large. A place is a group with `data-place`, whose first text is its tokens."""
    places = net.visible_places(seat)
    boxes = _boxes(net, seat, set(places))
    if not 0 < len(places) + len(boxes) <= MOST_NODES:
        return None
    successors: dict[_Node, list[_Node]] = {place: [] for place in places}
    for box in boxes:
        successors[box] = [place for place, _ in box.give]
        for place, _ in box.take:
            successors[place].append(box)
    rows = arrange(successors, [place for place in places if net.places[place]])
    widths = [sum(_width(node) + _GAP for node in row) for row in rows]
    width = max(widths) + 2 * _MARGIN + 80
    centres = {}
    for level, (row, needed) in enumerate(zip(rows, widths, strict=True)):
        spare = min(60.0, (max(widths) - needed) / len(row))
        x = (width - needed - spare * len(row)) / 2
        for node in row:
            span = _width(node) + _GAP + spare
            centre = x + (_GAP + spare) / 2 + (_RADIUS if isinstance(node, str) else _width(node) / 2)
            centres[node] = Point(centre, _MARGIN + _RADIUS + level * _ROW)
            x += span
    canvas = Canvas(width, (len(rows) - 1) * _ROW + 2 * (_MARGIN + _RADIUS) + 12)
    for box in boxes:
        both_ways = dict(box.take).keys() & dict(box.give).keys()
        for place, weight in box.take:
            _arc(canvas, centres, place, box, weight, place in both_ways)
        for place, weight in box.give:
            _arc(canvas, centres, box, place, weight, place in both_ways)
    for box in boxes:
        _transition(canvas, centres[box], box)
    for place in places:
        _place(canvas, centres[place], place, net.places[place], place in net.hidden)
    return str(canvas)


def _boxes(net: Net, seat: str | None, places: set[str]) -> list[_Box]:
    options = {
        name: f"{choice.owner}: {option}" if seat is None else option
        for choice in net.choices.values()
        if choice.owner and seat in (None, choice.owner)
        for names in choice.sets
        for option, name in zip(choice.options, names, strict=True)
    }
    boxes: dict[object, _Box] = {}
    for name, transition in net.transitions.items():
        take, give = (
            tuple(arc for arc in arcs.items() if arc[0] in places)
            for arcs in (transition.take, transition.give)
        )
        if take or give or seat is None:
            key = name if seat is None else (take, give, options.get(name))
            box = boxes.setdefault(key, _Box(take, give, options.get(name)))
            box.names.append(name)
            paid = [seat] if seat else net.seats if transition.pay else ()
            box.pays.append(
                ", ".join(figure(transition.pay.get(each, 0), signed=True) for each in paid) or "0"
            )
    return list(boxes.values())


def _width(node: _Node) -> float:
    if isinstance(node, str):
        return 2 * _RADIUS + 5 + len(node) * _FONT * LETTER
    return max(26, 12 + len(node.label) * _FONT * LETTER, min(len(node.note), 16) * 10 * LETTER)


def _edge_of(node: _Node, centre: Point, toward: Point) -> Point:
    if isinstance(node, str):
        return centre.toward(toward, _RADIUS + 1)
    dx, dy = abs(toward.x - centre.x) or 1e-9, abs(toward.y - centre.y) or 1e-9
    return centre.toward(
        toward, math.dist(centre, toward) * min(_width(node) / 2 / dx, _BOX_HEIGHT / 2 / dy) + 1
    )


def _arc(
    canvas: Canvas, centres: Mapping[_Node, Point], start: _Node, end: _Node, weight: int, paired: bool
) -> None:
    a, b = centres[start], centres[end]
    # A long arc bends around the rows between, and two between the same nodes bend apart.
    length, skips = math.dist(a, b), abs(a.y - b.y) > 1.5 * _ROW
    bend = min(150.0, length / 2.2) if skips and abs(a.x - b.x) < length / 4 else 14 if paired else 0
    via = Point((a.x + b.x) / 2 - (b.y - a.y) / length * bend, (a.y + b.y) / 2 + (b.x - a.x) / length * bend)
    first, last = _edge_of(start, a, via), _edge_of(end, b, via)
    canvas.arrow(first, last, via if bend else None)
    if weight > 1:
        middle = Point((first.x + last.x) / 2, (first.y + last.y) / 2)
        canvas.label(middle.toward(via, bend / 2), str(weight), 11, font_weight=700)


def _transition(canvas: Canvas, at: Point, box: _Box) -> None:
    width, colour = _width(box), ACCENT if box.option else QUIET
    group = canvas.add("g")
    canvas.add("title", group).text = ", ".join(box.names)
    outline = {"stroke_dasharray": "4 2", "fill": SOFT} if box.option else {"fill": "#f1f0ea"}
    corner = {"x": at.x - width / 2, "y": at.y - _BOX_HEIGHT / 2}
    canvas.add("rect", group, **corner, width=width, height=_BOX_HEIGHT, rx=4, stroke=colour, **outline)
    canvas.text(at, box.label, _FONT, group, fill=colour)
    if box.note:
        canvas.label(Point(at.x, at.y + _BOX_HEIGHT / 2 + 9), box.note, 10, font_weight=700)


def _place(canvas: Canvas, at: Point, name: str, tokens: int, secret: bool) -> None:
    group = canvas.add("g", data_place=name)
    ring = {"stroke_dasharray": "3 2"} if secret else {}
    canvas.add("circle", group, cx=at.x, cy=at.y, r=_RADIUS, fill=WHITE, stroke=INK, stroke_width=1.5, **ring)
    canvas.text(at, str(tokens or ""), 14, group, font_weight=700)
    canvas.label(Point(at.x + _RADIUS + 4, at.y), name, _FONT, text_anchor="start", font_weight=600)
