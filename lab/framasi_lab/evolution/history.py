"""What is kept of an evolution's steps, in bounded memory."""

from typing import Any

import numpy as np

from framasi_lab.arrays import Floats

# A longer history keeps every second step, or every fourth, and so on.
MOST_KEPT = 10_000


class Recorder:
    """Takes each step's values by run and column. It keeps their mean, and each run's after `burn_in`."""

    def __init__(self, burn_in: int) -> None:
        self.steps: list[int] = []
        self.means: list[Floats] = []
        self._every, self._burn_in = 1, burn_in
        self._sums: Any = 0
        self._counted = 0

    def add(self, step: int, values: Floats, last: bool) -> None:
        if step > MOST_KEPT * self._every:
            self._every *= 2
            kept = [at for at, earlier in enumerate(self.steps) if earlier % self._every == 0]
            self.steps, self.means = [self.steps[at] for at in kept], [self.means[at] for at in kept]
        if step % self._every == 0 or last:
            self.steps.append(step)
            self.means.append(values.mean(axis=0))
        if step > self._burn_in or (last and not self._counted):
            self._sums, self._counted = self._sums + values, self._counted + 1

    @property
    def by_run(self) -> Floats:
        return np.asarray(self._sums / self._counted)
