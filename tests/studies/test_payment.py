from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from framasi_server.studies.payment import Payment, results


@pytest.mark.parametrize(
    ("keys", "earnings", "total"),
    [
        ({}, ["0.9752"], "0.98"),
        ({}, ["0.125"], "0.13"),
        ({}, ["0.004", "0.004"], "0.01"),
        ({"currency": "JPY"}, ["100.5"], "101"),
        ({"currency": "KWD"}, ["1.0005"], "1.001"),
        ({"show_up": "2", "round_up_to": "0.1"}, ["1.01"], "3.10"),
        ({"show_up": "2", "round_up_to": "0.1"}, ["1.10"], "3.10"),
        ({"show_up": "2"}, ["-5"], "2.00"),
        ({"show_up": "2", "minimum": "-2"}, ["-5"], "0.00"),
        ({"show_up": "2", "minimum": "1.5"}, ["3", "-2"], "3.50"),
    ],
)
def test_the_total_is_rounded_once(keys, earnings, total):
    assert Payment(**keys).settle([Decimal(amount) for amount in earnings])["total"] == total


@given(st.lists(st.decimals(-50, 50, places=5), max_size=4), st.sampled_from([None, "0.05", "1"]))
def test_the_parts_add_up_to_the_total(earnings, step):
    parts = {k: Decimal(v) for k, v in Payment(show_up="1.5", round_up_to=step).settle(earnings).items()}
    assert parts.pop("total") == sum(parts.values())
    assert abs(parts["rounding"]) <= Decimal(step or "0.005")


def test_the_highest_alone_wins_and_a_shared_highest_draws():
    assert results([1, 3, 2]) == ["loss", "win", "loss"]
    assert results([3, 3, 2]) == ["draw", "draw", "loss"]
