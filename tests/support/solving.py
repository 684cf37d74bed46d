"""Solving games, with results as exact numbers."""

from fractions import Fraction

from framasi_games.files.finding import find_game
from framasi_games.solving.solver import solve
from framasi_games.solving.unfolding import unfold
from framasi_server.studies.loading import bundled_studies


def game_of(reference, seats=None, **parameters):
    return find_game(str(reference), parameters, seats, bundled_studies())


def solved(reference, **options):
    return solve(game_of(reference, **options)).describe()


def payoffs(equilibrium):
    return [Fraction(points) for points in equilibrium["payoffs"].values()]


def mixtures(equilibrium):
    """Give each seat's probabilities, in a game of one simultaneous turn."""
    return tuple(tuple(map(Fraction, own.values())) for own in equilibrium["strategies"].values())


def pure(shares):
    (action,) = (action for action, share in shares.items() if share != "0")
    return action


def uniform_payoffs(game):
    tree = unfold(game)
    return tree.evaluate(
        {where: [Fraction(1, len(where.actions))] * len(where.actions) for where in tree.infosets}
    )[0]
