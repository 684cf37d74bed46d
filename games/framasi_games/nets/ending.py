"""Finding out quickly that a net never ends."""

from collections.abc import Callable

from framasi_games.nets.net import Marking, Net, Transition

MAX_IDLE_STEPS = 1_000_000
# In transitions tried. A search gives up after about half a second.
_BUDGET = 400_000
_FIRST_LOOK = 2000


def endless_cause(net: Net, marking: Marking, stops: Callable[[Marking], bool] | None = None) -> str | None:
    """Say why no marking that is dead, or that `stops`, can be reached, if a short search proves it."""
    if stops is None:
        for name, transition in net.transitions.items():
            if _feeds_itself(net, transition, marking):
                return f"the transition `{name}` is always enabled"
    # A place that nothing takes from may grow for ever. All that can matter is whether it is empty.
    taken = {place for transition in net.transitions.values() for place in transition.take}

    def state(of: Marking) -> tuple[int, ...]:
        return tuple(tokens if place in taken else min(tokens, 1) for place, tokens in of.items())

    seen, stack, budget = {state(marking)}, [marking], _BUDGET
    while stack:
        current = stack.pop()
        if net.is_dead(current) or (stops and stops(current)):
            return None
        for after in net.successors(current):
            if (budget := budget - len(net.transitions) - 10) < 0:
                return None
            if (key := state(after)) not in seen:
                seen.add(key)
                stack.append(after)
    return (
        f"it goes round among {len(seen):,} marking{'s' * (len(seen) > 1)}, and something is enabled in each"
    )


def _feeds_itself(net: Net, transition: Transition, marking: Marking) -> bool:
    """Whether it is enabled, and no transition ever lowers a place that it needs."""
    return all(
        marking[place] >= weight
        and all(other.give.get(place, 0) >= other.take.get(place, 0) for other in net.transitions.values())
        for place, weight in transition.take.items()
    )


def check_progress(net: Net, marking: Marking, idle_steps: int, stops: Callable[[Marking], bool]) -> None:
    """Call it after each step since the net last waited for someone. Raises ValueError if it never will."""
    if idle_steps == _FIRST_LOOK and (cause := endless_cause(net, marking, stops)):
        raise ValueError(f"the net never ends, and never asks anyone: {cause}")
    if idle_steps >= MAX_IDLE_STEPS:
        raise ValueError(f"the net ran {MAX_IDLE_STEPS:,} steps without a question")
