"""The strategies that come with framasi."""

from collections.abc import Callable
from typing import Any

from framasi_agents.strategies.base import Strategy, View
from framasi_agents.strategies.equilibrium import Equilibrium


def at_random(view: View) -> Any:
    """Any legal action, with equal chances."""
    return view.question.sample(view.rng)


def constant(view: View, action: Any = None) -> Any:
    """Always the given action, or else the question's default."""
    return view.question.default if action is None else action


class Cycle(Strategy):
    """The given actions in turn, or else the question's options in turn."""

    played = 0

    def __init__(self, *actions: Any) -> None:
        self._actions = actions

    def act(self, view: View) -> Any:
        actions = self._actions or getattr(view.question, "options", [view.question.default])
        self.played += 1
        return actions[(self.played - 1) % len(actions)]


def tit_for_tat(view: View) -> Any:
    """The first option, then what the opponent was last seen to do."""
    options = getattr(view.question, "options", None)
    opening = options[0] if options else view.question.default
    if not view.theirs:
        return opening
    seen = view.theirs[-1]
    if options and view.rules["kind"] == "matrix" and seen not in options:
        # The seats name their actions differently: answer with the one in the same position.
        (their_options,) = (names for seat, names in view.rules["actions"].items() if seat != view.seat)
        return options[min(their_options.index(seen), len(options) - 1)]
    try:
        return view.question.validate(seen)
    except ValueError:
        return opening


BUNDLED: dict[str, Callable[..., Any]] = {
    "random": at_random,
    "constant": constant,
    "cycle": Cycle,
    "tit_for_tat": tit_for_tat,
    "equilibrium": Equilibrium,
}
