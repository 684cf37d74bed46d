"""From a game to its tree, by playing it through the driver once for each way that it can go."""

import dataclasses
import itertools
import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NoReturn

from framasi_games.blocks import Block
from framasi_games.driver import Driver
from framasi_games.errors import CodeError, IllegalAction, Mistake, brief
from framasi_games.games import Game
from framasi_games.nets.play import net_game
from framasi_games.questions import Choice, Form, Number, Question
from framasi_games.routes import Route
from framasi_games.solving.trail import Trail
from framasi_games.solving.tree import Infoset, Node, OwnMove, Tree
from framasi_games.table import Ask
from framasi_games.values import Json, Points, plain_number

MAX_NODES = 50_000
MAX_DEPTH = 300
# Every leaf costs a play from the start, so this bounds the time.
MAX_MOVES_PLAYED = 200_000

_SMALLER = "Solve a smaller version: fewer options, seats or stages."


class Unsolvable(BaseException):
    """Raised within a game's own code, which must not be able to catch it."""


def unfold(game: Game) -> Tree:
    """Give the tree of one round. Offline no time passes, so a ticking net is played turn by turn."""
    if game.net:
        if cause := game.defect():
            raise Mistake(cause)
        game = net_game(dataclasses.replace(game.net, tick=None))
    try:
        return _Unfolder(game).run()
    except (Unsolvable, CodeError) as error:
        raise Mistake(str(error)) from None


class _NoChance(random.Random):
    def random(self) -> NoReturn:
        raise Unsolvable(
            "the game uses `table.rng`. To be solved, it must take all chance from `table.draw`."
        )

    def getrandbits(self, _: int, /) -> NoReturn:
        self.random()


class _Unfolder:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._route = Route()
        self._root = self._node = Node()
        self._infosets: dict[tuple[int, object], Infoset] = {}
        self._counts = [0] * len(game.seats)
        self._nodes = self._moves_played = self._depth = 0
        self._simultaneous = True
        self._no_chance = _NoChance(0)

    def run(self) -> Tree:
        for _ in self._route:
            self._play_once()
        infosets = list(self._infosets.values())
        _label(infosets, zeros=self._game.net is None)
        return Tree(self._game.seats, self._root, infosets, self._simultaneous and bool(infosets))

    def _play_once(self) -> None:
        self._node, self._depth = self._root, 0
        driver = Driver([Block("being solved", self._game)], 0, chance=(self._no_chance, self._draw))
        # What each seat knew at each turn. It is only read if the play reaches a node that is new.
        turns: list[tuple[dict[str, int], dict[str, dict[str, Json]], dict[str, Points]]] = []
        latest: list[OwnMove] = [None] * len(self._game.seats)
        while ask := driver.step():
            current = driver.round
            self._check(ask)
            shown = {seat: dict(values) for seat, values in current.shown.items()}
            turns.append(
                ({seat: len(seen) for seat, seen in current.seen.items()}, shown, dict(current.payoffs))
            )
            answers = {}
            for seat, question in ask.questions.items():
                position, node = current.seats.index(seat), self._node
                if not node.children:
                    trail, told = Trail(), 0
                    for counts, values, payoffs in turns:
                        payoff = plain_number(payoffs[seat]) if self._game.net else None
                        trail.see(current.seen[seat][told : counts[seat]], values[seat], payoff)
                        told = counts[seat]
                    node.infoset = self._infoset(position, trail, question, latest[position])
                    self._grow(len(node.infoset.actions))
                if node.infoset is None or node.infoset.position != position:
                    raise Unsolvable(_NOT_DETERMINISTIC)
                latest[position] = node.infoset, (index := self._descend())
                answers[seat] = node.infoset.answers[index]
            driver.answer(answers)
        if self._node.children:
            raise Unsolvable(_NOT_DETERMINISTIC)
        self._node.payoffs = tuple(driver.round.payoffs.values())

    def _check(self, ask: Ask) -> None:
        if ask.wants == "any":
            raise Unsolvable("the game uses `ask_any`, where timing decides, so it has no finite tree.")
        self._simultaneous &= self._depth == 0 and len(ask.questions) == len(self._game.seats)
        if not self._node.children and (ways := math.prod(map(_count, ask.questions.values()))) > MAX_NODES:
            about = f"{ways:,}" if ways < 10**15 else f"10^{int(math.log10(ways))}"
            raise Unsolvable(
                f"the tree is too large: one turn can go {about} ways, "
                f"and the limit is {MAX_NODES:,} nodes. {_SMALLER}"
            )

    def _draw(self, chances: Mapping[Any, Points]) -> Any:
        possible = [outcome for outcome, chance in chances.items() if chance]
        if len(possible) == 1:
            return possible[0]
        if not self._node.children:
            # A float such as 1 / 3 stands for the simple fraction that it is next to.
            shares = [_simplest(chances[outcome]) for outcome in possible]
            self._node.chances = tuple(share / sum(shares) for share in shares)
            self._node.outcomes = tuple(map(str, possible))
            self._grow(len(possible))
        if len(self._node.chances) != len(possible):
            raise Unsolvable(_NOT_DETERMINISTIC)
        return possible[self._descend()]

    def _grow(self, width: int) -> None:
        self._nodes += width
        if self._nodes > MAX_NODES:
            raise Unsolvable(f"the tree is too large: it has more than {MAX_NODES:,} nodes. {_SMALLER}")
        self._node.children = [Node() for _ in range(width)]

    def _descend(self) -> int:
        self._depth, self._moves_played = self._depth + 1, self._moves_played + 1
        if self._depth > MAX_DEPTH:
            raise Unsolvable(
                f"the tree is too large: a play goes on for more than {MAX_DEPTH} moves, and may never end."
            )
        if self._moves_played > MAX_MOVES_PLAYED:
            raise Unsolvable(
                f"the tree is too large: its plays have over {MAX_MOVES_PLAYED:,} moves in all. {_SMALLER}"
            )
        index = self._route.fork(len(self._node.children))
        self._node = self._node.children[index]
        return index

    def _infoset(self, position: int, trail: Trail, question: Question, before: OwnMove) -> Infoset:
        knowledge = trail.knowledge(question.describe())
        if (position, knowledge) not in self._infosets:
            answers = tuple(_answers(question))
            if not answers:
                raise Unsolvable(f"no answer passes the check of the form `{question.name}`.")
            actions = tuple(map(_action_name, answers))
            number, self._counts[position] = self._counts[position], self._counts[position] + 1
            self._infosets[position, knowledge] = Infoset(
                position, number, knowledge, question.name, "", actions, answers, before
            )
        return self._infosets[position, knowledge]


_NOT_DETERMINISTIC = "the game is not deterministic: the same moves led to different questions."


def _count(question: Question) -> int:
    if isinstance(question, Form):
        return math.prod(map(_count, question.fields.values()))
    if isinstance(question, Choice | Number):
        return len(question.options) if isinstance(question, Choice) else question._steps + 1
    raise Unsolvable(
        f"the question {brief(question.name)} is a {question.kind}, which has endlessly many answers."
    )


def _answers(question: Question) -> list[Json]:
    if isinstance(question, Choice):
        return list(question.options)
    if isinstance(question, Number):
        return [question._at(index) for index in range(_count(question))]
    assert isinstance(question, Form)
    legal = []
    for answers in itertools.product(*map(_answers, question.fields.values())):
        try:
            legal.append(question.validate(dict(zip(question.fields, answers, strict=True))))
        except IllegalAction:
            continue
    return legal


def _action_name(answer: Json) -> str:
    return (
        ", ".join(f"{key}={value}" for key, value in answer.items())
        if isinstance(answer, dict)
        else str(answer)
    )


def _simplest(chance: Points) -> Fraction:
    simple = Fraction(chance).limit_denominator(10**6)
    return simple if simple and math.isclose(simple, chance, rel_tol=1e-13) else Fraction(chance)


def _label(infosets: Sequence[Infoset], zeros: bool) -> None:
    """Name each by its question, after whatever the seat knows that tells it from others of that question."""
    groups: dict[tuple[int, str], list[Infoset]] = {}
    for where in infosets:
        groups.setdefault((where.position, where.question), []).append(where)
    for group in groups.values():
        facts = [[fact for entry in where.knowledge[:-1] for fact in entry] for where in group]
        common = set.intersection(*map(set, facts))
        telling = [[f for f in known if f not in common and (zeros or f[1] != "0")] for known in facts]
        moves = [[fact for fact in known if fact[0].endswith(":")] for known in facts]
        shortest = moves if len(group) > 1 and len(set(map(tuple, moves))) == len(group) else telling
        uses: Counter[str] = Counter()
        for where, known in zip(group, shortest, strict=True):
            told = ", ".join(name + value.strip('"') for name, value in known)
            label = f"{told} | {where.question}" if told else where.question
            uses[label] += 1
            where.label = label if uses[label] == 1 else f"{label} #{uses[label]}"
