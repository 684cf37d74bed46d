"""Games of one simultaneous, public choice: payoff matrices and dominance graphs."""

from collections.abc import Callable, Mapping, Sequence

from framasi_games.games import Game, Playing
from framasi_games.questions import Choice
from framasi_games.table import Table
from framasi_games.values import Json, Points, plain_number

MAX_CELLS = 100_000

Profile = tuple[str, ...]


def matrix_game(
    actions: Mapping[str, Sequence[str]],
    payoffs: Mapping[Profile, Sequence[Points]],
    defaults: Mapping[str, str],
) -> Game:
    """`payoffs` gives each seat's points for every combination of actions, both in seat order."""
    nested = nest({profile: list(map(plain_number, points)) for profile, points in payoffs.items()})
    by_seat = {seat: list(options) for seat, options in actions.items()}
    rules = {"kind": "matrix", "actions": by_seat, "payoffs": nested}
    return _simultaneous(actions, defaults, payoffs.__getitem__, rules)


def nest(cells: Mapping[Profile, Json]) -> dict[str, Json]:
    """Nest a table's cells by each seat's action."""
    nested: dict[str, Json] = {}
    for profile, cell in cells.items():
        branch = nested
        for action in profile[:-1]:
            branch = branch.setdefault(action, {})
        branch[profile[-1]] = cell
    return nested


def graph_game(actions: Sequence[str], beats: Mapping[str, Sequence[str]], default: str) -> Game:
    """A win pays 1, a loss -1 and any other pair 0. Edges that leave `actions` are ignored."""
    edges = {one: [other for other in actions if other in beats.get(one, ())] for one in actions}

    def payoffs(profile: Profile) -> Sequence[Points]:
        first, second = profile
        result = (second in edges[first]) - (first in edges[second])
        return result, -result

    rules = {"kind": "graph", "actions": list(actions), "beats": edges}
    return _simultaneous({"a": actions, "b": actions}, {"a": default, "b": default}, payoffs, rules)


def _simultaneous(
    actions: Mapping[str, Sequence[str]],
    defaults: Mapping[str, str],
    payoffs: Callable[[Profile], Sequence[Points]],
    rules: dict[str, Json],
) -> Game:
    questions = {seat: Choice(options, default=defaults.get(seat)) for seat, options in actions.items()}

    def play(table: Table) -> Playing:
        chosen = yield table.ask_all(questions, public=True)
        table.pay(dict(zip(questions, payoffs(tuple(chosen.values())), strict=True)))

    identity = repr((rules, [question.default for question in questions.values()]))
    by_seat = {seat: question.default for seat, question in questions.items()}
    return Game(
        tuple(actions),
        play,
        {**rules, "default": by_seat["a"] if rules["kind"] == "graph" else by_seat},
        identity,
    )
