"""From a study's file, or its copy in a record, to the study."""

import dataclasses
import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from framasi_agents.strategies.naming import NamedStrategy, find_strategy
from framasi_games.blocks import Block
from framasi_games.errors import Mistake, listing, suggest
from framasi_games.files.block_keys import build_block
from framasi_games.files.document import Spot
from framasi_games.files.game_keys import read_game
from framasi_games.files.keys import read, split_hint
from framasi_games.files.sources import RecordedSources, Sources
from framasi_server.studies.study import HouseBot, Overrides, Study
from framasi_server.studies.study_keys import BotKeys, StudyKeys
from framasi_server.studies.timer import REHEARSAL_HASTE, Timer, to_ms

_BUNDLED = Path(__file__).parent / "bundled"
_AS_WRITTEN = Overrides()


def bundled_studies() -> dict[str, Path]:
    return {file.stem: file for file in sorted(_BUNDLED.glob("*.yaml"))}


def load_study(name_or_path: str | Path, overrides: Overrides = _AS_WRITTEN) -> Study:
    """Read a study file, or a bundled study."""
    path = Path(name_or_path)
    if not path.is_file():
        if str(name_or_path) not in bundled_studies():
            beside = (
                [str(path.with_name(file.name)) for file in path.parent.glob("*.y*ml")] if path.name else []
            )
            hint = suggest(name_or_path, [*beside, *bundled_studies()])
            raise Mistake(f"`{name_or_path}` is neither a file nor a bundled study. {hint}")
        path = bundled_studies()[str(name_or_path)]
    return _build(Sources(path.parent), path.name, overrides)


def check_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w .()+-]*", name):
        raise Mistake(
            f"`{name}` cannot be a study's `name`, which goes into links. Use letters, digits, - and _."
        )


def describe_study(study: Study) -> dict[str, Any]:
    """Give what the record keeps of a study."""
    return {
        "study": study.name,
        "version": study.version,
        "file": study.file,
        "texts": dict(study.texts),
        "overrides": dataclasses.asdict(study.overrides),
        "terms": study.terms,
    }


def recorded_study(description: Mapping[str, Any]) -> Study:
    """Rebuild a study from the record alone. Raises NeedsCode if it has a game in Python."""
    sources = RecordedSources(description["texts"])
    return _build(sources, description["file"], Overrides(**description["overrides"]))


def _build(sources: Sources, file: str, overrides: Overrides) -> Study:
    spot = sources.document(file)
    for key in spot["bots"].value if isinstance(spot["bots"].value, dict) else ():
        if spot["bots"][key].value is None and (hint := split_hint(key)):
            raise spot["bots"][key].mistake(f"there is no seat `{key}`. {hint}")
    keys = read(StudyKeys, spot, "a study")
    name = keys.name or PurePosixPath(file).stem
    with spot["name"].blamed():
        check_name(name)
    games = {
        game.strip(): read_game(spot["games"][game], sources, file) for game in spot["games"].value or ()
    }
    blocks = tuple(build_block(block, spot["blocks"][i], games) for i, block in enumerate(keys.blocks))
    _check_seats(blocks, spot["blocks"])
    if overrides.opponent:
        name += "_bot"
        keys = keys.model_copy(
            update={"bots": {blocks[0].game.seats[-1]: BotKeys(strategy=overrides.opponent)}}
        )
    timers = tuple(_timer(keys, index, spot, overrides) for index in range(len(blocks)))
    # Before the house bots' files are read: a mended strategy must not keep a study from resuming.
    version = _version(keys, blocks, timers, sources)
    return Study(
        name=name,
        title=keys.title or name,
        blocks=blocks,
        timers=timers,
        threads=keys.threads,
        admit=frozenset(["human", "bot"] if overrides.hurry else keys.admit),
        bots=_house_bots(keys, blocks, spot["bots"], sources, overrides),
        dropout_ms=to_ms(keys.dropout.after),
        dropout_then=keys.dropout.then,
        payment=keys.payment,
        seed=keys.seed if overrides.seed is None else overrides.seed,
        file=file,
        texts=sources.texts,
        overrides=overrides,
        version=version,
    )


def _check_seats(blocks: tuple[Block, ...], spot: Spot) -> None:
    for index, block in enumerate(blocks):
        if len(block.game.seats) != len(blocks[0].game.seats):
            raise spot[index].mistake(
                f"`{block.name}` has {len(block.game.seats)} seats, but `{blocks[0].name}` has "
                f"{len(blocks[0].game.seats)}. The blocks of a thread need the same number."
            )


def _timer(keys: StudyKeys, index: int, spot: Spot, overrides: Overrides) -> Timer:
    own = keys.blocks[index].timer
    timer = keys.timer.model_copy(update=own.model_dump(exclude_unset=True) if own else {})
    if timer.close == "deadline" and timer.seconds is None:
        blamed = spot["blocks"][index]["timer"] if own and own.model_fields_set else spot["timer"]
        raise blamed["close"].mistake("`close: deadline` needs `seconds`.")
    if overrides.hurry:
        return Timer(None, "all", timer.on_timeout, 0, REHEARSAL_HASTE)
    return Timer.of(timer.model_copy(update={"seconds": overrides.seconds or timer.seconds}))


def _house_bots(
    keys: StudyKeys, blocks: tuple[Block, ...], spot: Spot, sources: Sources, overrides: Overrides
) -> dict[int, HouseBot]:
    bots, seats = {}, blocks[0].game.seats
    for seat, bot in keys.bots.items():
        if seat not in seats:
            raise spot[seat].mistake(f"there is no seat `{seat}`. The seats are {listing(seats)}.")
        with spot[seat]["strategy"].blamed():
            strategy = None if isinstance(sources, RecordedSources) else find_strategy(bot.strategy, sources)
            if strategy:
                _prepare(strategy, blocks, seats.index(seat))
        least, most = (0, 0) if overrides.hurry else map(to_ms, bot.think)
        bots[seats.index(seat)] = HouseBot(bot.strategy, strategy, (least, most), bot.disclose)
    if len(bots) == len(seats):
        raise spot.mistake("house bots fill every seat. Leave one open; `framasi run` plays it with a bot.")
    return bots


def _prepare(strategy: NamedStrategy, blocks: tuple[Block, ...], position: int) -> None:
    """Find out now, and not in someone's game, if a bundled strategy cannot play a block."""
    for block in blocks:
        strategy.prepare(block.game)
        actions: Any = block.game.rules.get("actions")
        options = actions[block.game.seats[position]] if isinstance(actions, dict) else actions
        for action in strategy.actions if options else ():
            if str(action) not in options:
                raise Mistake(f"`{action}` is not an action of `{block.name}`. {suggest(action, options)}")


def _version(keys: StudyKeys, blocks: tuple[Block, ...], timers: tuple[Timer, ...], sources: Sources) -> str:
    """Digest what play depends on, and not comments, layout, titles or the seed of worlds to come."""
    rules: dict[str, object] = {
        "keys": keys.model_dump(
            mode="json", exclude_defaults=True, include={"threads", "dropout", "payment"}
        ),
        "blocks": [
            block.model_dump(mode="json", exclude_defaults=True, exclude={"timer"}) for block in keys.blocks
        ],
        "bots": {seat: [bot.strategy, bot.disclose] for seat, bot in keys.bots.items()},
        "timers": [timer.describe() for timer in timers],
        "games": [block.game.identity for block in blocks],
        "code": sorted(text for path, text in sources.texts.items() if path.endswith(".py")),
    }
    if timers[0].haste != 1:
        rules["haste"] = timers[0].haste
    return hashlib.sha256(json.dumps(rules, sort_keys=True).encode()).hexdigest()[:16]
