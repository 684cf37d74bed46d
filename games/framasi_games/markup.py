"""Markdown for rules and questions."""

import re
from collections.abc import Mapping
from functools import lru_cache

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@lru_cache(maxsize=256)
def to_html(text: str) -> str:
    """Render Markdown with tables. Raw HTML stays text."""
    return str(_MARKDOWN.render(text))


def fill(text: str, parameters: Mapping[str, object]) -> str:
    """Replace each `{name}` that is a parameter, and leave all other braces alone."""
    return re.sub(r"\{(\w+)\}", lambda match: str(parameters.get(match[1], match[0])), text)
