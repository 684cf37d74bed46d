"""Finding out quickly that a net never ends."""

from collections.abc import Callable

from framasi_games.nets.net import Marking, Net

MAX_IDLE_STEPS = 1_000_000
# Both in `Net.step_work`. The first takes a few seconds, and a search gives up after about half a second.
MAX_IDLE_WORK = 50_000_000
_BUDGET = 1_600_000
_FIRST_LOOK = 2000


def endless_cause(net: Net, marking: Marking, stops: Callable[[Marking], bool] | None = None) -> str | None:
    """Say why no marking that is dead, or that `stops`, can be reached, if a short search proves it."""
    if stops is None:
        lowered = {
            place
            for transition in net.transitions.values()
            for place, weight in transition.take.items()
            if transition.give.get(place, 0) < weight
        }
        for name, transition in net.transitions.items():
            if all(marking[p] >= weight and p not in lowered for p, weight in transition.take.items()):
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
            if (budget := budget - net.step_work) < 0:
                return None
            if (key := state(after)) not in seen:
                seen.add(key)
                stack.append(after)
    return (
        f"it goes round among {len(seen):,} marking{'s' * (len(seen) > 1)}, and something is enabled in each"
    )


def check_progress(net: Net, marking: Marking, idle_steps: int, stops: Callable[[Marking], bool]) -> None:
    """Call it after each step since the net last waited for someone. Raises ValueError if it never will."""
    if idle_steps == _FIRST_LOOK and (cause := endless_cause(net, marking, stops)):
        raise ValueError(f"the net never ends, and never asks anyone: {cause}")
    if idle_steps >= min(MAX_IDLE_STEPS, MAX_IDLE_WORK // net.step_work):
        raise ValueError(f"the net ran {idle_steps:,} steps without a question")
