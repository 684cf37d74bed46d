"""Running sums over the repetitions, whose size does not grow with their number."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from framasi_lab.arrays import Floats, Whole
from framasi_lab.tournaments.measures import averages, count_wins, measure
from framasi_lab.tournaments.plan import Plan
from framasi_lab.tournaments.schedule import Schedule

# The distribution of averages is drawn from the first so many repetitions.
MOST_SAMPLES = 2000
_JACKKNIFE_GROUPS = 20


class Stretch(NamedTuple):
    """Whole repetitions. `points` and `forfeited` are by repetition, match and seat."""

    repetitions: range
    rounds: Whole
    weights: Floats
    points: Floats
    forfeited: NDArray[np.bool_]


class Ratio:
    """Points over weighted rounds, pooled, with the standard error of such a ratio."""

    def __init__(self) -> None:
        self._count = 0
        zero: Any = np.float64(0)  # The first `add` gives each sum its shape.
        self._points = self._weight = self._weight_squares = self._squares = self._products = zero

    def add(self, points: Floats, weights: Floats) -> None:
        if not self._count:
            self._first = points[0] / weights[0]  # Sums about a value near the mean lose no digits.
        residuals = points - weights[:, None] * self._first
        self._count += len(weights)
        self._points = self._points + points.sum(axis=0)
        self._weight = self._weight + weights.sum()
        self._weight_squares = self._weight_squares + (weights**2).sum()
        self._squares = self._squares + (residuals**2).sum(axis=0)
        self._products = self._products + (residuals * weights[:, None]).sum(axis=0)

    @property
    def mean(self) -> Floats:
        return np.asarray(self._points / self._weight)

    @property
    def error(self) -> Floats:
        if self._count < 2:
            return self.mean * np.nan
        shift = self.mean - self._first
        squares = np.maximum(0, self._squares - 2 * shift * self._products + shift**2 * self._weight_squares)
        return np.asarray(np.sqrt(squares * self._count / (self._count - 1)) / self._weight)


class Tally:
    def __init__(self, plan: Plan, schedule: Schedule) -> None:
        self._plan, self._schedule = plan, schedule
        self.cells, self.averages = Ratio(), Ratio()
        self.samples = np.empty((0, plan.ranked))
        self.forfeits = np.zeros(len(plan.entrants), np.intp)
        self._group_weights = np.zeros(min(_JACKKNIFE_GROUPS, plan.keys.repetitions))
        self._group_points = np.zeros((len(self._group_weights), schedule.cell_count))
        self._group_wins = np.zeros((len(self._group_weights), plan.ranked), np.intp)

    def add(self, stretch: Stretch) -> None:
        plan, schedule, weights = self._plan, self._schedule, stretch.weights
        cells = schedule.cells(stretch.points)
        own = averages(plan, cells)
        self.cells.add(cells, weights)
        self.averages.add(own, weights)
        if len(self.samples) < MOST_SAMPLES:
            self.samples = np.concatenate([self.samples, own / weights[:, None]])[:MOST_SAMPLES]
        lost = np.zeros_like(cells)
        if stretch.forfeited.any():
            lost = schedule.cells(stretch.forfeited.astype(np.float64))
            _, matches, seats = np.nonzero(stretch.forfeited & schedule.first_seats)
            self.forfeits += np.bincount(schedule.lineups[matches, seats], minlength=len(self.forfeits))
        count = len(self._group_weights)
        for offset, repetition in enumerate(stretch.repetitions[:count]):
            group, rows = repetition % count, slice(offset, None, count)
            self._group_points[group] += cells[rows].sum(axis=0)
            self._group_weights[group] += weights[rows].sum()
            self._group_wins[group] += count_wins(plan, cells[rows], lost[rows])

    @property
    def wins(self) -> Floats:
        return np.asarray(self._group_wins.sum(axis=0) / self._plan.keys.repetitions)

    def errors(self) -> dict[str, Floats]:
        """Give each measure's standard error. Those that are no means get a jackknife's."""
        plan, count = self._plan, len(self._group_weights)
        errors = {"average": self.averages.error}
        if plan.paired:
            errors["efficiency"] = self.cells.error[: plan.ranked**2 : plan.ranked + 1]
        if count > 1:
            without = [self._measured_without(group) for group in range(count)]
            for name in {"score", "instability"} & without[0].keys():
                with np.errstate(invalid="ignore"):
                    errors[name] = np.std([each[name] for each in without], axis=0) * np.sqrt(count - 1)
        if plan.keys.score.strip() in ("average", "efficiency"):
            errors["score"] = errors[plan.keys.score.strip()]
        return errors

    def _measured_without(self, group: int) -> dict[str, Floats]:
        points, weight, wins = (
            sums.sum(axis=0) - sums[group]
            for sums in (self._group_points, self._group_weights, self._group_wins)
        )
        total = self._plan.keys.repetitions
        repetitions = total - len(range(group, total, len(self._group_weights)))
        return measure(self._plan, points / weight, wins / repetitions)


class Spool:
    """Every match's result, in a temporary file once it outgrows a few megabytes."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(2**23)  # noqa: SIM115
        self._count = 0
        weakref.finalize(self, self._file.close)

    def add(self, stretch: Stretch) -> None:
        pickle.dump(stretch, self._file)
        self._count += 1

    def __iter__(self) -> Iterator[Stretch]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))
