"""Every table, derived from the record alone."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from framasi_games.values import exact, plain_number
from framasi_server.play.events import Event
from framasi_server.play.participants import Participant
from framasi_server.play.restore import as_served
from framasi_server.record.cells import typed
from framasi_server.record.codebook import codebook_rows
from framasi_server.record.copy import event_row
from framasi_server.record.reader import Reader
from framasi_server.record.times import to_iso
from framasi_server.record.world_tables import Row, WorldTables
from framasi_server.studies.payment import Payment


def all_rows(reader: Reader) -> Iterator[Row]:
    """Stream (table, row) pairs. A row may lack columns, which are empty, and have keys that are none."""
    served = list(reader.milestones("served"))
    unsettled: dict[tuple[str | None, str], Decimal] = {}
    for world in reader.worlds():
        events = reader.world_events(world)
        started = next(events)
        tables = WorldTables(started, as_served(served, started).data["terms"]["seats"])
        yield from tables.rows(events)
        for seat, line in zip(tables.seats, tables.lines, strict=True):
            if seat["house"]:
                yield "participants", _house_row(started, tables.ended, seat, line["balance"])
            elif not tables.ended:
                unsettled[world, seat["participant"]] = Decimal(line["money"])
    for joined in reader.milestones("joined"):
        yield from _participant_rows(reader.participant_events(str(joined.participant)), served, unsettled)
    yield from (("events", event_row(event)) for event in reader.events())
    yield from (("codebook", row) for row in codebook_rows())


def _house_row(
    started: Event, ended: Event | None, seat: Mapping[str, object], points: float
) -> dict[str, object]:
    return {
        **seat,
        "study": started.data["study"],
        "house": 1,
        "status": "finished" if ended else "unfinished",
        "threads": 1 if ended else 0,
        "points": points if ended else 0,
        "joined_at": to_iso(started.at),
        "done_at": ended and to_iso(ended.at),
    }


def _participant_rows(
    events: list[Event], served: list[Event], unsettled: Mapping[tuple[str | None, str], Decimal]
) -> Iterator[Row]:
    contracts = [event for event in events if event.type == "contracted"]
    if not contracts:
        return
    participant = Participant(str(events[0].participant), events)
    outcome = participant.outcome
    common = {
        "study": participant.study,
        "participant": participant.id,
        "status": outcome["status"] if outcome else "unfinished",
    }
    yield (
        "participants",
        {
            **common,
            "agent": participant.agent,
            "strategy": typed(participant.strategy),
            "house": 0,
            "threads": len(participant.settlements),
            "points": plain_number(sum(exact(event.data["balance"]) for event in participant.settlements)),
            "joined_at": to_iso(contracts[0].at),
            "done_at": outcome and to_iso(events[-1].at),
        },
    )
    if participant.agent != "human":
        return
    if outcome is None:
        study = as_served(served, contracts[-1]).data
        so_far = unsettled.get(
            (participant.contract and participant.contract.world, participant.id), Decimal(0)
        )
        outcome = participant.reckon(Payment.model_validate(study["terms"]["payment"]), study["seed"], so_far)
    yield (
        "payments",
        {
            **common,
            "label": typed((contracts[0].personal or {}).get("label")),
            "currency": outcome["currency"],
            "total": outcome["money"],
            **outcome["parts"],
            "paid_world": outcome["drawn"].get("world"),
            "paid_round": outcome["drawn"].get("round"),
        },
    )
