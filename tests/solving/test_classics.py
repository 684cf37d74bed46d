"""Each bundled game gives its textbook result."""

import random
from fractions import Fraction

import pytest

from framasi_games.blocks import Block
from framasi_games.driver import Driver
from framasi_games.solving.unfolding import unfold
from support import needs_gambit
from support.solving import game_of, mixtures, payoffs, pure, solved

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)


@pytest.mark.parametrize(
    ("name", "symmetric_equilibria"),
    [
        ("prisoners_dilemma", [(0, 1)]),
        ("rock_paper_scissors", [(THIRD, THIRD, THIRD)]),
        ("matching_pennies", [(HALF, HALF)]),
        ("stag_hunt", [(1, 0), (0, 1), (Fraction(3, 4), Fraction(1, 4))]),
    ],
)
def test_tables(name, symmetric_equilibria):
    assert list(map(mixtures, solved(name)["equilibria"])) == [(each, each) for each in symmetric_equilibria]


@pytest.mark.parametrize(
    ("name", "first_move", "result"),
    [
        ("dictator", "0", [10, 0]),
        ("ultimatum", "0", [10, 0]),
        ("trust", "0", [10, 0]),
        ("centipede", "take", [4, 1]),
    ],
)
def test_backward_induction_leaves_the_second_mover_almost_nothing(name, first_move, result):
    (found,) = solved(name)["equilibria"]
    first = next(iter(next(iter(found["strategies"].values())).values()))
    assert (pure(first), payoffs(found)) == (first_move, result)


def test_by_the_strategy_method_every_split_of_the_ultimatum_is_an_equilibrium():
    results = {tuple(payoffs(each)) for each in solved("ultimatum_strategy_method", pie=5)["equilibria"]}
    assert {(5 - offer, offer) for offer in range(6)} <= results


def test_cournot_firms_make_a_third_of_the_competitive_output_each():
    quantities = [tuple(map(pure, each["strategies"].values())) for each in solved("cournot")["equilibria"]]
    assert quantities == [("3", "5"), ("4", "4"), ("5", "3")]


def test_free_riding_is_dominant_although_full_contribution_pays_more():
    found = solved("public_goods", endowment=4)
    assert (found["method"], payoffs(found["equilibria"][0])) == ("strict dominance", [4] * 4)
    assert [pure(own) for own in found["equilibria"][0]["strategies"].values()] == ["0"] * 4
    assert list(unfold(game_of("public_goods", endowment=4)).nodes())[-1].payoffs == (Fraction(32, 5),) * 4


def regrets(game, decide):
    """Give what each seat could gain against the pure strategies of `decide`."""
    tree = unfold(game)
    return tree.evaluate(
        {where: [int(answer == decide(where)) for answer in where.answers] for where in tree.infosets}
    )[1]


def test_no_one_pays_to_punish_so_free_riding_stays_an_equilibrium():
    game = game_of("public_goods_with_punishment", seats=2, endowment=2, share=0.7, most=1)
    assert regrets(game, lambda where: where.answers[0]) == [0, 0]
    assert regrets(game, lambda where: where.answers[-1 if where.question == "punishment" else 0]) == [1, 1]


def test_the_beauty_contest_unravels_to_zero():
    needs_gambit()
    (found,) = solved("beauty_contest", top=8)["equilibria"]
    assert [pure(own) for own in found["strategies"].values()] == ["0"] * 3


@pytest.mark.parametrize(
    ("name", "shading", "other"), [("second_price_auction", 1, 2), ("first_price_auction", 2, 1)]
)
def test_bidders_bid_their_value_at_second_price_and_half_of_it_at_first(name, shading, other):
    def bidding(divisor):
        return lambda where: int(where.label.removeprefix("your_value=").split()[0]) // divisor

    assert regrets(game_of(name), bidding(shading)) == [0, 0]
    assert min(regrets(game_of(name), bidding(other))) > 0


def test_someone_neutral_to_risk_makes_four_safe_choices():
    (found,) = solved("holt_laury")["equilibria"]
    assert [row[-1] for row in pure(found["strategies"]["a"]).split(", ")] == list("AAAABBBBBB")


def test_kuhn_poker_in_python_is_worth_minus_one_eighteenth():
    assert payoffs(solved("kuhn_poker")["equilibria"][0]) == [Fraction(-1, 18), Fraction(1, 18)]


def test_traders_with_no_intelligence_reap_nearly_all_of_a_markets_surplus():
    """As Gode and Sunder found in 1993. Values are 92, 76, 60, 44 and 28; costs 8, 24, 40, 56 and 72."""
    rng, surplus, prices = random.Random(0), 0, []
    for seed in range(10):
        driver = Driver([Block("market", game_of("double_auction", seats=10))], seed)
        for _ in range(400):
            if not (ask := driver.step()):
                break
            seat = rng.choice(list(ask.questions))
            driver.answer({seat: ask.questions[seat].sample(rng)})
        surplus += sum(driver.round.payoffs.values())
        prices += driver.round.shown["a"]["trades"]
    assert 0.85 < surplus / 10 / (84 + 52 + 20) <= 1
    assert 44 <= sum(prices) / len(prices) <= 56
