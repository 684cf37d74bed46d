"""Think Complexity's melee: genotypes on a ring play their neighbours, and the fitter tend to live."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from framasi_agents.strategies.declared import LOCI
from framasi_lab.arrays import Floats, Whole
from framasi_lab.evolution.history import Recorder

# A genotype's number has a bit for each locus, the first the highest, set where it plays D.
GENOTYPES = ["".join(letters) for letters in itertools.product("CD", repeat=len(LOCI))]
INSTRUMENTS = ["fitness", "niceness", "opening", "retaliating", "forgiving"]


class Melee(NamedTuple):
    steps: int
    mutation: float
    shuffle: bool
    # Whether the curve is taken as the chance of dying, as the book's notebook does.
    as_in_book: bool

    def run(
        self,
        payoffs: Floats,
        agents: Whole,
        rng: np.random.Generator,
        recorder: Recorder,
        advance: Callable[[], None],
    ) -> Whole:
        """`agents` holds genotypes by run and place on the ring. Give them as they are at the end."""
        traits, size = _traits(), agents.shape[1]
        for step in range(1, self.steps + 1):
            if self.shuffle:
                agents = rng.permuted(agents, axis=1)
            left, right = np.roll(agents, 1, axis=1), np.roll(agents, -1, axis=1)
            fitness = (payoffs[agents, left] + payoffs[agents, right]) / 2
            spared = rng.random(agents.shape) < survival(fitness)
            runs, places = np.nonzero(spared if self.as_in_book else ~spared)
            copies = agents[runs, rng.integers(size, size=len(runs))]
            flips = (rng.random(len(runs)) < self.mutation) << rng.integers(len(LOCI), size=len(runs))
            agents[runs, places] = copies ^ flips
            values = np.column_stack([fitness.mean(axis=1), traits.take(agents, axis=1).mean(axis=2).T])
            recorder.add(step, values, step == self.steps)
            advance()
        return agents


def survival(fitness: Floats) -> Floats:
    return 0.7 + 0.2 / (1 + np.exp(np.minimum(700, -1.5 * (fitness - 2.5))))


def _traits() -> Floats:
    """By instrument after `fitness`, and genotype."""
    kind = np.array([[letter == "C" for letter in genes] for genes in GENOTYPES], np.float64).T
    retaliating = kind[[1, 3, 5]].mean(axis=0) - kind[[2, 4, 6]].mean(axis=0)
    return np.array([kind.mean(axis=0), kind[0], retaliating, kind[5] - kind[4]])
