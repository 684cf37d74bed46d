"""A game's tree, and what a profile of behaviour is worth in it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from framasi_games.values import Json, Points


@dataclass(eq=False)
class Infoset:
    """The nodes that one seat cannot tell apart. A seat never forgets, so they share its `before`."""

    position: int
    number: int
    # All that the seat knows here: the key of a `Trail`.
    knowledge: tuple[Any, ...]
    question: str
    label: str
    actions: tuple[str, ...]
    # Each action as it is sent.
    answers: tuple[Json, ...]
    before: "OwnMove"


# A seat's latest own move, or None before its first.
OwnMove: TypeAlias = tuple[Infoset, int] | None
Profile: TypeAlias = Mapping[Infoset, Sequence[Points]]


@dataclass(eq=False, slots=True)
class Node:
    """A decision if it has an `infoset`, a draw if it has `chances`, and else a leaf with `payoffs`."""

    children: list["Node"] = field(default_factory=list)
    infoset: Infoset | None = None
    chances: tuple[Points, ...] = ()
    outcomes: tuple[str, ...] = ()
    payoffs: tuple[Points, ...] = ()


@dataclass
class Tree:
    seats: tuple[str, ...]
    root: Node
    # In the order of a depth-first walk, so each comes after its `before`.
    infosets: list[Infoset]
    # Whether all seats choose once, at the same time, before anything else happens.
    simultaneous: bool

    @cached_property
    def by_knowledge(self) -> dict[tuple[int, tuple[Any, ...]], Infoset]:
        return {(where.position, where.knowledge): where for where in self.infosets}

    def nodes(self) -> Iterator[Node]:
        """Walk depth first, parents before children."""
        stack = [self.root]
        while stack:
            yield (node := stack.pop())
            stack += reversed(node.children)

    def leaves(self) -> Iterator[tuple[tuple[Points, ...], Points, tuple[OwnMove, ...]]]:
        """Give each leaf's payoffs, the chance of the draws on the way, and each seat's latest move."""
        start: tuple[OwnMove, ...] = (None,) * len(self.seats)
        stack: list[tuple[Node, Points, tuple[OwnMove, ...]]] = [(self.root, 1, start)]
        while stack:
            node, chance, moves = stack.pop()
            if where := node.infoset:
                before, after = moves[: where.position], moves[where.position + 1 :]
                stack += [
                    (child, chance, (*before, (where, i), *after)) for i, child in enumerate(node.children)
                ]
            elif node.children:
                stack += [
                    (child, chance * p, moves) for child, p in zip(node.children, node.chances, strict=True)
                ]
            else:
                yield node.payoffs, chance, moves

    def realization(self, profile: Profile) -> dict[OwnMove, Points]:
        """Give the probability that a seat's own play leads to each of its moves."""
        weights: dict[OwnMove, Points] = {None: 1}
        for where in self.infosets:
            weights.update(
                ((where, index), weights[where.before] * p) for index, p in enumerate(profile[where])
            )
        return weights

    def evaluate(self, profile: Profile) -> tuple[list[Points], list[Points]]:
        """Give each seat's expected payoff, and how much more its best reply would earn. Both are exact."""
        weights = self.realization(profile)
        gains: list[dict[OwnMove, Points]] = [{} for _ in self.seats]
        for payoffs, chance, moves in self.leaves():
            for position, move in enumerate(moves):
                reach = chance * payoffs[position]
                for other, theirs in enumerate(moves):
                    reach *= weights[theirs] if other != position and reach else 1
                if reach:
                    gains[position][move] = gains[position].get(move, 0) + reach
        expected = [sum(weights[move] * gain for move, gain in own.items()) for own in gains]
        for position, own in enumerate(gains):
            best_moves([where for where in self.infosets if where.position == position], own)
        return expected, [own.get(None, 0) - value for own, value in zip(gains, expected, strict=True)]


def best_moves(infosets: Sequence[Infoset], gains: dict[OwnMove, Points]) -> dict[Infoset, int]:
    """Pick one seat's best moves, given what each gains at once. `gains[None]` becomes their total."""
    best = {}
    for where in reversed(infosets):
        values = [gains.get((where, index), 0) for index in range(len(where.actions))]
        best[where] = values.index(max(values))
        gains[where.before] = gains.get(where.before, 0) + max(values)
    return best
