"""A small SVG canvas. Text is escaped, and there are no styles, so a strict page can hold the result."""

import math
from typing import NamedTuple
from xml.etree import ElementTree

from framasi_games.values import Points, plain_number

INK, QUIET, LINE = "#23253a", "#5d6075", "#a3a5b3"
ACCENT, SOFT, WHITE = "#3d46c4", "#eceefe", "#fff"
# The mean width of a letter, as a share of the font's size.
LETTER = 0.6


class Point(NamedTuple):
    x: float
    y: float

    def toward(self, other: "Point", distance: float) -> "Point":
        share = distance / (math.dist(self, other) or 1)
        return Point(self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share)


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg")
        size = {
            "width": round(width),
            "height": round(height),
            "viewBox": f"0 0 {round(width)} {round(height)}",
        }
        _set(self.root, {**size, "font_family": "Inter, system-ui, sans-serif", "text_anchor": "middle"})
        self.add("rect", width="100%", height="100%", fill=WHITE)

    def add(
        self, tag: str, parent: ElementTree.Element | None = None, /, **attributes: object
    ) -> ElementTree.Element:
        return _set(ElementTree.SubElement(self.root if parent is None else parent, tag), attributes)

    def text(
        self,
        at: Point,
        text: str,
        size: float = 13,
        parent: ElementTree.Element | None = None,
        /,
        **attributes: object,
    ) -> None:
        """Centre text on a point."""
        self.add(
            "text", parent, x=at.x, y=at.y + size * 0.35, font_size=size, **{"fill": INK, **attributes}
        ).text = text

    def label(self, at: Point, text: str, size: float = 12, **attributes: object) -> None:
        """Text that stays legible over lines."""
        self.text(
            at,
            text,
            size,
            stroke=WHITE,
            stroke_width=4,
            paint_order="stroke",
            stroke_linejoin="round",
            **attributes,
        )

    def arrow(
        self, start: Point, end: Point, via: Point | None = None, colour: str = LINE, head: float = 8
    ) -> None:
        """Draw from one point to another, bent toward `via`."""
        via = via or Point((start.x + end.x) / 2, (start.y + end.y) / 2)
        neck = end.toward(via, head)
        wing = Point((neck.y - end.y) / 2, (end.x - neck.x) / 2)
        self.add(
            "path",
            d=f"M{_pair(start)}Q{_pair(via)} {_pair(neck)}",
            fill="none",
            stroke=colour,
            stroke_width=head / 6,
        )
        corners = end, Point(neck.x + wing.x, neck.y + wing.y), Point(neck.x - wing.x, neck.y - wing.y)
        self.add("polygon", points=" ".join(map(_pair, corners)), fill=colour)

    def __str__(self) -> str:
        return ElementTree.tostring(self.root, encoding="unicode")


def figure(points: Points, signed: bool = False) -> str:
    return f"{plain_number(points):{'+' if signed and points else ''}.6g}"


def _pair(point: Point) -> str:
    return f"{point.x:.1f},{point.y:.1f}"


def _set(element: ElementTree.Element, attributes: dict[str, object]) -> ElementTree.Element:
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), f"{value:.1f}" if isinstance(value, float) else str(value))
    return element
