"""From a strategy as users write it, such as `cycle(C, D)` or `mine.py:Sly`, to something that decides."""

import copy
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from framasi_agents.strategies.base import Strategy, View
from framasi_agents.strategies.bundled import BUNDLED
from framasi_agents.strategies.equilibrium import Equilibrium
from framasi_agents.strategies.net import read_net_strategy
from framasi_games.errors import USER_FAULTS, Mistake, suggest
from framasi_games.files.sources import Sources
from framasi_games.games import Game

Decide = Callable[[View], Any]

_CALL = re.compile(r"(?P<name>(?:(?!equilibrium\().*\.py:)?[^()]+?)\s*(?:\((?P<arguments>.*)\))?", re.DOTALL)


@dataclass(frozen=True)
class NamedStrategy:
    """`new` gives a fresh instance's decision function. One that is not `quick` gets a thread."""

    name: str
    new: Callable[[], Decide]
    quick: bool
    # The actions that it is known to play.
    actions: tuple[Any, ...] = ()
    # Does slow work for a game before any clock runs.
    prepare: Callable[[Game | None], None] = lambda _: None


def find_strategy(text: str, sources: Sources, named_in: str = "") -> NamedStrategy:
    """Resolve a strategy's name and arguments. A path counts from the file `named_in`."""
    text = text.strip()
    if text.endswith((".yaml", ".yml")):
        make = read_net_strategy(sources.document(sources.beside(named_in, text)))
        return NamedStrategy(text, lambda: make().act, False)
    call = _CALL.fullmatch(text)
    if not call:
        raise Mistake(f"`{text}` is not a strategy. Write `name`, `name(arguments)` or `file.py:Name`.")
    name = call["name"]
    if name not in BUNDLED and ".py" not in name:
        raise Mistake(f"there is no strategy `{name}`. {suggest(name, BUNDLED)} Your own is `file.py:Name`.")
    target: Any = BUNDLED.get(name) or sources.load(name, named_in)
    positional, keywords = _arguments(call["arguments"] or "")

    def new() -> Decide:
        arguments, named = copy.deepcopy((positional, keywords))
        if isinstance(target, type):
            return target(*arguments, **named).act  # type: ignore[no-any-return]
        return lambda view: target(view, *arguments, **named)

    if not callable(target) or (isinstance(target, type) and not _acts(target)):
        raise Mistake(f"`{name}` must be a function of `view`, or a framasi.Strategy with `act(self, view)`.")
    try:
        if not isinstance(target, type):
            inspect.signature(target).bind(None, *positional, **keywords)
        new()
    except USER_FAULTS as error:
        raise Mistake(f"`{text}` cannot be set up: {str(error).rstrip('.')}.") from None
    if target is Equilibrium:
        return NamedStrategy(text, new, False, prepare=Equilibrium(*positional, **keywords).prepare)
    return NamedStrategy(
        text, new, name in BUNDLED, tuple(positional) if name in ("constant", "cycle") else ()
    )


def split_list(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    items, depth = [""], 0
    for token in re.findall(r"\"[^\"]*\"|'[^']*'|.", text, re.DOTALL):
        depth += (token == "(") - (token == ")")
        if token == "," and not depth:
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items if item.strip()]


def _acts(target: type) -> bool:
    return issubclass(target, Strategy) and target.act is not Strategy.act


def _arguments(text: str) -> tuple[list[Any], dict[str, Any]]:
    positional, keywords = [], {}
    for item in split_list(text):
        if keyword := re.fullmatch(r"([^\W\d]\w*)\s*=\s*(.+)", item):
            keywords[keyword[1]] = _value(keyword[2])
        else:
            positional.append(_value(item))
    return positional, keywords


def _value(text: str) -> Any:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1]
    if re.fullmatch(r"-?(0|[1-9]\d{0,15})", text):
        return int(text)
    if re.fullmatch(r"-?\d*\.\d+([eE][+-]?\d+)?|-?\d+[eE][+-]?\d+", text):
        return float(text)
    return {"True": True, "False": False}.get(text, text)
