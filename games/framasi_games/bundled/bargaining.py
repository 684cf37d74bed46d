"""Two seats that divide something."""

from typing import Any

from framasi_games.toolkit import Choice, Number, Table, game


@game(seats=["giver", "receiver"], rules="The giver has {endowment} points, and may give any of them away.")
def dictator(table: Table, endowment: int = 10) -> Any:
    given = yield table.ask(
        "giver", Number(0, endowment, name="given", text="How much do you give?"), public=True
    )
    table.pay(giver=endowment - given, receiver=given)


@game(
    seats=["proposer", "responder"],
    rules="The proposer offers a part of {pie} points. If the responder rejects it, both get nothing.",
)
def ultimatum(table: Table, pie: int = 10) -> Any:
    offer = yield table.ask(
        "proposer", Number(0, pie, name="offer", text="How much do you offer?"), public=True
    )
    question = Choice(["accept", "reject"], name="answer", text=f"Do you accept {offer} of the {pie} points?")
    if (yield table.ask("responder", question, public=True)) == "accept":
        table.pay(proposer=pie - offer, responder=offer)


@game(
    seats=["proposer", "responder"],
    rules="""The proposer offers a part of {pie} points. At the same time, the responder names the least that
    it accepts. If the offer is lower, both get nothing.""",
)
def ultimatum_strategy_method(table: Table, pie: int = 10) -> Any:
    answers = yield table.ask_all(
        {
            "proposer": Number(0, pie, name="offer", text="How much do you offer?"),
            "responder": Number(0, pie, name="minimum", text="What is the least that you accept?"),
        }
    )
    offer, accepted = answers["proposer"], answers["proposer"] >= answers["responder"]
    table.show_all(offer=offer, accepted=accepted)
    if accepted:
        table.pay(proposer=pie - offer, responder=offer)


@game(
    seats=["sender", "receiver"],
    rules="""The sender has {endowment} points, and may send some. They are multiplied by {factor}.
    The receiver may then return any part of what arrived.""",
)
def trust(table: Table, endowment: int = 10, factor: float = 3) -> Any:
    sent = yield table.ask(
        "sender", Number(0, endowment, name="sent", text="How much do you send?"), public=True
    )
    arrived = sent * factor
    table.show_all(arrived=arrived)
    back = yield table.ask(
        "receiver", Number(0, arrived, name="back", text="How much do you return?"), public=True
    )
    table.pay(sender=endowment - sent + back, receiver=arrived - back)


@game(
    seats=["first", "second"],
    rules="""There is a large and a small pile. In turn, each seat may **take** the large one, which leaves
    the small one to the other, or **pass**, which doubles both. After {moves} passes, the seat that would
    move next gets the large pile.""",
)
def centipede(table: Table, moves: int = 4, large: int = 4, small: int = 1) -> Any:
    mover, other = table.seats
    for _ in range(moves):
        table.show_all(large_pile=large, small_pile=small)
        if (yield table.ask(mover, Choice(["take", "pass"]), public=True)) == "take":
            break
        mover, other, large, small = other, mover, 2 * large, 2 * small
    table.show_all(large_pile=large, small_pile=small)
    table.pay({mover: large, other: small})
