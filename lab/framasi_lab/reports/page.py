"""A report as one HTML file, which needs no script and no network. Every string given here stays text."""

import base64
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import NewType, TypeAlias

from matplotlib.figure import Figure

from framasi_lab.reports.plots import as_svg, for_phones

Html = NewType("Html", str)
# A pair is a value and its standard error.
Cell: TypeAlias = str | int | float | tuple[float | None, float | None] | None

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Numeral(str):
    """A figure that is already in words. A table sets it as a number."""


def document(title: str, lead: str, facts: Mapping[str, str], sections: Iterable[Html]) -> str:
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(title)}</title>
<style>{style}</style>
</head>
<body>
<main>
<header><h1>{escape(title)}</h1><p class="lead">{escape(lead)}</p>{_pairs(facts, "facts")}</header>
{"".join(sections)}
</main>
</body>
</html>
"""


def section(heading: str, introduction: str, *parts: Html) -> Html:
    told = remark(introduction) if introduction else ""
    return Html(f"<section><h2>{escape(heading)}</h2>{told}{''.join(parts)}</section>\n")


def table(columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Html:
    """Columns of numbers are set to the right, and empty ones left out. A wide table scrolls in the page."""
    filled = [at for at in range(len(columns)) if any(row[at] is not None for row in rows)]
    columns, rows = [columns[at] for at in filled], [[row[at] for at in filled] for row in rows]
    kinds = ["text" if any(_is_text(row[at]) for row in rows) else "number" for at in range(len(columns))]
    head = "".join(
        f'<th class="{kind}">{escape(name)}</th>' for kind, name in zip(kinds, columns, strict=True)
    )
    body = "".join(
        "<tr>"
        + "".join(f'<td class="{kind}">{_cell(value)}</td>' for kind, value in zip(kinds, row, strict=True))
        + "</tr>\n"
        for row in rows
    )
    whole = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return Html(f'<div class="scrolls{" slim" * (len(columns) < 4)}" tabindex="0">{whole}</div>')


def figure(draw: Callable[[], Figure], description: str) -> Html:
    """The plot is drawn twice, so that its text is as readable on a phone."""
    with for_phones():
        narrow = _address(draw())
    source = f'<source media="(max-width: 40rem)" srcset="{narrow}">'
    return Html(f'<picture>{source}<img src="{_address(draw())}" alt="{escape(description)}"></picture>')


def glossary(meanings: Mapping[str, str]) -> Html:
    return _pairs(meanings, "glossary")


def remark(text: str, lead: str = "") -> Html:
    strong = f"<strong>{escape(lead)}</strong> " if lead else ""
    return Html(f'<p class="quiet">{strong}{escape(text)}</p>')


def bullets(lines: Iterable[str]) -> Html:
    """What stands between backticks is set as code."""
    items = (re.sub("`([^`]*)`", r"<code>\1</code>", escape(line)) for line in lines)
    return Html(f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>")


def verbatim(text: str) -> Html:
    return Html(f'<pre tabindex="0">{escape(text)}</pre>')


def details(summary: str, inside: Html) -> Html:
    return Html(f"<details><summary>{escape(summary)}</summary>{inside}</details>")


def _is_text(value: Cell) -> bool:
    return isinstance(value, str) and not isinstance(value, Numeral)


def _pairs(pairs: Mapping[str, str], kind: str) -> Html:
    items = "".join(
        f"<div><dt>{escape(key)}</dt><dd>{escape(text)}</dd></div>" for key, text in pairs.items()
    )
    return Html(f'<dl class="{kind}">{items}</dl>')


def _cell(value: Cell) -> str:
    if isinstance(value, tuple):
        return _cell(value[0]) + (f" <small>± {_cell(value[1])}</small>" if value[1] is not None else "")
    if isinstance(value, float):
        return f"{round(value, 3) + 0:,.3f}".replace("-", "\N{MINUS SIGN}")
    return "\N{EN DASH}" if value is None else escape(str(value))


def _address(drawn: Figure) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(as_svg(drawn).encode()).decode()
