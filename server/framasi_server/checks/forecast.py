"""How long a study lasts and what it can cost."""

import dataclasses
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from os import environ
from pathlib import Path
from typing import Any

from framasi_games.blocks import Block
from framasi_games.errors import Mistake
from framasi_games.values import Points, exact
from framasi_server.checks.trial import NoLimit, fingerprint, play_trial
from framasi_server.play.events import Event
from framasi_server.play.participants import Participant
from framasi_server.studies.loading import load_study
from framasi_server.studies.payment import results
from framasi_server.studies.study import Study

LONGEST_TRIAL_BLOCK = 500
TRIAL_EVENTS = 16_000
MOST_TRIALS = 200


@dataclass(frozen=True)
class Forecast:
    """For one participant. None stands for no limit, or for what cannot be known."""

    rounds: float
    seconds: float | None
    # Whether every turn lasts its full time. If not, `seconds` is the most.
    paced: bool
    least: str
    most: str | None
    random_mean: str | None
    random_range: tuple[str, str] | None
    threads_tried: int


def forecast(source: str, study: Study) -> Forecast:
    """Play the study with random bots. Raises Mistake if it fails."""
    short = _shortened(study)
    trials: list[list[Event]] = []
    while len(trials) < MOST_TRIALS and sum(map(len, trials)) < TRIAL_EVENTS:
        trials.append(play_trial(short, str(len(trials))))
    count = len(trials)
    for number in range(min(count, 10)):
        play_trial(short, f"silent {number}", silence=0.3)
    if any(path.endswith(".py") for path in study.texts) and any(block.game.source for block in study.blocks):
        _check_deterministic(source)
    totals = _random_totals(study, trials) if short.blocks == study.blocks else []
    least, most = _money_bounds(study)
    text, unit = study.payment.text, Decimal(10) ** -study.payment.digits
    return Forecast(
        rounds=study.threads * sum(block.expected_rounds for block in study.blocks),
        seconds=_seconds(study, short, min(count, 5)),
        paced=all(timer.close == "deadline" for timer in study.timers),
        least=least,
        most=most,
        random_mean=text((sum(totals, Decimal(0)) / len(totals)).quantize(unit)) if totals else None,
        random_range=(text(min(totals)), text(max(totals))) if totals else None,
        threads_tried=count,
    )


def _shortened(study: Study) -> Study:
    def shorten(block: Block) -> Block:
        continuation = block.continuation and min(block.continuation, 1 - 1 / LONGEST_TRIAL_BLOCK)
        return dataclasses.replace(
            block, rounds=min(block.rounds, LONGEST_TRIAL_BLOCK), continuation=continuation
        )

    return dataclasses.replace(study, blocks=tuple(map(shorten, study.blocks)))


def _check_deterministic(source: str) -> None:
    """Play twice in each of three processes. They hash text differently, so the order of a set shows too."""
    command = [sys.executable, "-m", __name__, source]
    runs = [
        subprocess.Popen(command, env={**environ, "PYTHONHASHSEED": seed}, stdout=subprocess.PIPE, text=True)
        for seed in "123"
    ]
    if len({line for run in runs for line in run.communicate()[0].splitlines()[-2:]}) > 1:
        raise Mistake(
            f"a game of {Path(source).name} is not deterministic, so its worlds could not be resumed. "
            "Take all chance from `table.rng`, and depend on neither the time, global variables nor the "
            "order of a set."
        )


def _seconds(study: Study, short: Study, count: int) -> float | None:
    """Time each block's rounds when everyone takes all the time that they have."""
    spent_ms: Counter[int] = Counter()
    rounds: Counter[int] = Counter()
    try:
        for number in range(count):
            start = 0
            for event in play_trial(short, str(number), slowly=True):
                if event.type == "round_ended":
                    block = event.data["block"] - 1
                    spent_ms[block] += event.at - start
                    rounds[block] += 1
                    start = event.at + study.timers[block].pause_ms
    except NoLimit:
        return None
    total_ms = sum(
        block.expected_rounds * (round(spent_ms[index] / rounds[index], -1) + timer.pause_ms)
        for index, (block, timer) in enumerate(zip(study.blocks, study.timers, strict=True))
    )
    return study.threads * (total_ms - study.timers[-1].pause_ms) / 1000


def _random_totals(study: Study, trials: Sequence[list[Event]]) -> list[Decimal]:
    settled = [{e.participant: e for e in events if e.type == "settled"} for events in trials]
    totals = []
    for first in range(len(trials)):
        for seat in (study.seats[position] for position in study.open_positions):
            threads = [settled[(first + thread) % len(trials)][seat] for thread in range(study.threads)]
            totals.append(Decimal(Participant(seat, threads).reckon(study.payment, first)["money"]))
    return totals


def _money_bounds(study: Study) -> tuple[str, str | None]:
    """Bound the total of someone who finishes. Beyond graphs and matrices, only the minimum is known."""
    payment = study.payment
    floor = payment.settle([payment.minimum])["total"]
    if not all("actions" in block.game.rules for block in study.blocks):
        return floor, None
    prizes = [payment.per_thread.win, payment.per_thread.draw, payment.per_thread.loss]
    bounds: list[str | None] = []
    for pick, sign in ((min, -1), (max, 1)):
        rounds = [pick(_round_money(study, block)) for block in study.blocks]
        if payment.pay == "random_round":
            earned = pick(rounds) + study.threads * pick(prizes)
        elif any(
            block.continuation and sign * money > 0 for block, money in zip(study.blocks, rounds, strict=True)
        ):
            bounds.append(None)
            continue
        else:
            thread = sum(
                block.rounds * money for block, money in zip(study.blocks, rounds, strict=True)
            ) + pick(prizes)
            earned = thread * (study.threads if payment.pay == "all" else 1)
        bounds.append(payment.settle([earned])["total"])
    return bounds[0] or floor, bounds[1]


def _round_money(study: Study, block: Block) -> Iterator[Decimal]:
    payment, rules = study.payment, block.game.rules
    if rules["kind"] == "graph":
        cells: list[list[Points]] = [[0, 0], [1, -1], [-1, 1]] if any(rules["beats"].values()) else [[0, 0]]
    else:
        cells = list(_cells(rules["payoffs"]))
    for cell in cells:
        for position in study.open_positions:
            yield payment.earned(cell[position], getattr(payment.per_round, results(cell)[position]))


def _cells(payoffs: Any) -> Iterator[list[Points]]:
    if isinstance(payoffs, list):
        yield [exact(amount) for amount in payoffs]
    else:
        for branch in payoffs.values():
            yield from _cells(branch)


if __name__ == "__main__":
    probed = _shortened(load_study(sys.argv[1]))
    print("", fingerprint(probed), fingerprint(probed), sep="\n")
