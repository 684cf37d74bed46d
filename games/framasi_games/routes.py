"""Going every way through something that forks, by running it again from its start."""

from collections.abc import Iterator


class Route:
    """One way through. The code that is run calls `fork` wherever it could go several ways."""

    def __init__(self) -> None:
        self._taken: list[int] = []
        self._widths: list[int] = []

    def fork(self, width: int) -> int:
        """Give the index of the way to take here."""
        self._widths.append(width)
        if len(self._taken) < len(self._widths):
            self._taken.append(0)
        return self._taken[len(self._widths) - 1]

    def __iter__(self) -> Iterator["Route"]:
        """Give this route once for each way, depth first."""
        while True:
            self._widths = []
            yield self
            del self._taken[len(self._widths) :]
            while self._taken and self._taken[-1] + 1 >= self._widths[len(self._taken) - 1]:
                self._taken.pop()
            if not self._taken:
                return
            self._taken[-1] += 1
