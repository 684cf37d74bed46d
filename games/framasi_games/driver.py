"""The one driver. It steps a thread of blocks, and knows nothing of sockets or time."""

import random
from collections.abc import Generator, Mapping, Sequence
from functools import cached_property
from typing import Any

from framasi_games.blocks import Block
from framasi_games.errors import USER_FAULTS, CodeError
from framasi_games.rounds import Move, Round
from framasi_games.table import Ask, Draw, Table
from framasi_games.values import Json


class Driver:
    """Call `step`. When it gives an `Ask`, call `answer` before the next `step`.

    The same seed and the same answers always give the same thread. The game, the noise and the
    blocks' lengths draw from streams of their own, so that a change in one leaves the others alone.
    """

    block: Block
    round: Round

    def __init__(
        self,
        blocks: Sequence[Block],
        seed: int | str,
        *,
        thread: int = 1,
        carry: Sequence[dict[str, Any]] | None = None,
        chance: tuple[random.Random, Draw] | None = None,
        length_seed: str | None = None,
        noise_rng: random.Random | None = None,
    ) -> None:
        """`chance` takes the place of `table.rng` and `table.draw`, for a solver that follows every draw.

        Threads with the same `length_seed` have blocks of the same lengths. `noise_rng` takes the place
        of the noise's own stream.
        """
        self.blocks = blocks
        self.carry = carry or [{} for _ in blocks[0].game.seats]
        self._thread = thread
        self._seed = seed
        self._length_seed = length_seed or seed
        self._game_rng = chance[0] if chance else random.Random(f"{seed}:game")
        self._draw = chance[1] if chance else None
        if noise_rng:
            self._noise_rng = noise_rng
        self._steps = self._play()
        self._ask: Ask | None = None
        self._answer: Any = None

    @cached_property
    def _noise_rng(self) -> random.Random:
        return random.Random(f"{self._seed}:noise")

    @cached_property
    def _length_rng(self) -> random.Random:
        return random.Random(f"{self._length_seed}:length")

    @property
    def finished(self) -> bool:
        """Whether the round that just ended was the thread's last."""
        return self.round.ends_block and self.round.block == len(self.blocks)

    def step(self) -> Ask | None:
        """Run to the game's next question, or give None at the end of the round.

        Raises CodeError if the game raises.
        """
        try:
            self._ask = self._steps.send(self._answer)
        except USER_FAULTS as error:
            raise CodeError(f"The game {self.block.name}", error) from error
        self._answer = None
        return self._ask

    def answer(self, actions: Mapping[str, Json], sources: Mapping[str, str] | None = None) -> list[Move]:
        """Take validated actions, and give them as moves, after noise.

        `sources` says what stood in for a seat that did not choose. An `ask_any` takes one action, or
        none when its seconds ran out.
        """
        ask, noise = self._ask, self.block.noise
        assert ask is not None, "nothing was asked"
        moves, answers = [], {}
        for seat, question in ask.questions.items():
            if ask.wants == "any" and seat not in actions:
                continue
            intended = action = seen = actions[seat]
            if noise and ask.public:
                action, seen = noise.apply(question, intended, self._noise_rng)
            own_sight = action if noise and noise.private else seen
            source = sources.get(seat, "chosen") if sources else "chosen"
            moves.append(
                Move(seat, question.name, source, intended, action, seen if ask.public else None, own_sight)
            )
            answers[seat] = question._for_game(action)
        if ask.wants == "any":
            # A market may take thousands of acts in one round; states would grow with each.
            self._answer = next(iter(answers.items()), None)
        else:
            for move in moves:
                self.round.add(move)
            self._answer = answers if ask.wants == "all" else next(iter(answers.values()))
        return moves

    def close(self) -> None:
        """Let go of the game, which otherwise only the garbage collector would. No `step` may follow."""
        del self._steps

    def _play(self) -> Generator[Ask | None, Any, None]:
        for index, block in enumerate(self.blocks, 1):
            table = Table(block.game.seats, self._game_rng, self._thread, self.carry, self._draw)
            self.block = block
            while not table._round.ends_block:
                self.round = table._round = Round(index, table.round + 1, block.game.seats)
                yield from _checked(block.game.play(table), table)
                self.round.ends_block = not block.goes_on(
                    self.round.number, lambda: self._length_rng.random()
                )
                yield None


def _checked(playing: Generator[Ask, Any, Any], table: Table) -> Generator[Ask, Any, None]:
    """Pass a game's questions on, and catch a wrong or forgotten `yield` at the game's own line."""
    try:
        ask = next(playing)
        while True:
            if isinstance(ask, Ask):
                table._unyielded = None
                ask = playing.send((yield ask))
            else:
                ask = playing.throw(
                    TypeError(f"a game must yield table.ask(...), not a {type(ask).__name__}")
                )
    except StopIteration:
        table._check_yielded()
