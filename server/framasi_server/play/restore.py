"""Bringing a directory back from the record: at every start, and after the record could not be written."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from framasi_agents.messages import State
from framasi_games.errors import Mistake, listing
from framasi_server.play.directory import Directory
from framasi_server.play.events import Archive, Event
from framasi_server.play.replay import Difference, halt, replay
from framasi_server.play.seats import Seat
from framasi_server.studies.loading import describe_study
from framasi_server.studies.payment import Payment
from framasi_server.studies.study import Study


def restore(
    directory: Directory,
    archive: Archive,
    studies: Sequence[Study],
    new_seed: Callable[[], int],
    stop_changed: bool,
    clock: Callable[[], int],
) -> list[str]:
    """Fill a new directory. Give what the experimenter should know. Only unfinished worlds are replayed.

    Raises Mistake if a study's rules have changed under its unfinished worlds, unless `stop_changed`.
    """
    served = list(archive.milestones("served"))
    unfinished = [next(archive.world_events(world)) for world in archive.unfinished_worlds()]
    if not stop_changed:
        for study in studies:
            _refuse_if_changed(study, unfinished, served)
    started = archive.worlds_started()
    for study in studies:
        directory.add_study(
            study, _serve(directory, study, served, new_seed, clock()), started.get(study.name, 0)
        )
    for event in served:
        if lobby := directory.lobbies.get(event.data["study"]):
            lobby.payments[event.data["version"]] = Payment.model_validate(event.data["terms"]["payment"])
    for study_name, label in archive.labels():
        if study_name in directory.lobbies:
            directory.lobbies[study_name].labels.add(label)
    notes = [note for event in unfinished if (note := _restore_world(directory, archive, event, clock))]
    # After all the replays, so that none of them uses up another world's hold.
    for world in list(directory.worlds.running.values()):
        directory.worlds.handle(world, "interrupted", None, {}, clock())
    if resumed := len(directory.worlds.running):
        notes.append(f"Resumed {resumed} unfinished world{'s' * (resumed > 1)}.")
    return list(dict.fromkeys(notes))


def as_served(served: Sequence[Event], played: Event) -> Event:
    """Find the study under which a world was started, or a contract made."""
    wanted = played.data["study"], played.data["version"]
    return [event for event in served if (event.data["study"], event.data["version"]) == wanted][-1]


def _refuse_if_changed(study: Study, unfinished: Sequence[Event], served: Sequence[Event]) -> None:
    changed = [e for e in unfinished if e.data["study"] == study.name and e.data["version"] != study.version]
    if not changed:
        return
    then = as_served(served, changed[0]).data["overrides"]
    way_back = "put the study back as it was (the event `served` in the export holds its text)"
    if then["hurry"] and not study.overrides.hurry:
        way_back = "note that `framasi run` started them, and they need not be kept"
    elif study.overrides.hurry:
        way_back = "finish them with `framasi serve`"
    elif then["seconds"] != study.overrides.seconds:
        way_back = (
            f"start with --seconds {then['seconds']:g}" if then["seconds"] else "start without --seconds"
        )
    raise Mistake(
        f"the study `{study.name}` has changed since its unfinished worlds "
        f"({listing([str(event.world) for event in changed], 5)}) began, so they cannot be resumed.\n"
        f"Either {way_back}, or use another --data folder, or run `framasi serve` with --stop-unfinished, "
        "which ends those worlds and keeps what was earned."
    )


def _serve(
    directory: Directory, study: Study, served: Sequence[Event], new_seed: Callable[[], int], now: int
) -> int:
    """Record the study if it is not the one recorded last, and give its seed."""
    before = next((event.data for event in reversed(served) if event.data["study"] == study.name), None)
    seed = study.seed
    if seed is None:
        seed = before["seed"] if before and before["seed_drawn"] else new_seed()
    data = {**describe_study(study), "seed": seed, "seed_drawn": study.seed is None}
    if data != before:
        directory.outbox.events.append(Event(now, "served", None, None, data))
    return seed


def _restore_world(
    directory: Directory, archive: Archive, started: Event, clock: Callable[[], int]
) -> str | None:
    world_id, lobby = str(started.world), directory.lobbies.get(started.data["study"])
    if lobby is None:
        return (
            f"The study `{started.data['study']}` has unfinished worlds, which wait until it is served again."
        )
    reason, cause = "stopped", "The study has changed."
    if lobby.study.version == started.data["version"]:
        seen: dict[int, list[State]] = defaultdict(list)

        def remember(seat: Seat, state: State) -> None:
            if seat.house:
                seen[seat.position].append(state)

        try:
            world = replay(lobby.study, archive.world_events(world_id), remember)
        except Difference as difference:
            reason, cause = "error", f"Its replay differs from the record: {difference}."
        else:
            people = [directory.participant(s.participant) for s in world.seats if not s.house and not s.left]
            directory.worlds.adopt(world, people, seen)
            return None
    payment = lobby.payments[started.data["version"]]
    house = {entry["participant"] for entry in started.data["seats"] if entry["house"]}
    for event in halt(archive.world_events(world_id), payment, reason, cause, clock()):
        if event.type == "settled" and event.participant not in house:
            directory.worlds.settle(directory.participant(str(event.participant)), event)
        else:
            directory.outbox.events.append(event)
    return f"Ended world {world_id}; everyone keeps what they earned. {cause}"
