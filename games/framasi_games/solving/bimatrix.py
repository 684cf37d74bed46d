"""Every extreme equilibrium of a two-seat table, exactly, degenerate games included.

An extreme equilibrium is a pair of vertices of the two best-response polytopes in which every strategy is
unplayed or a best reply. The vertices are found by pivoting in whole numbers, with the lexicographic rule.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

from framasi_games.solving.strategic import StrategicForm
from framasi_games.values import Points

# In entries of a tableau computed, which takes a few seconds.
MAX_WORK = 6_000_000
# The probabilities in all equilibria. That is 20,000 equilibria of a table of 12 by 12.
MAX_SHARES = 480_000
# Of the common denominator, by which every entry of the first tableau is multiplied.
MAX_SCALE_BITS = 10_000

Mixture = tuple[Fraction, ...]


class TooLarge(Exception):
    pass


def extreme_equilibria(form: StrategicForm) -> list[tuple[Mixture, Mixture]]:
    """Raises TooLarge if the polytopes have too many vertices."""
    rows, columns = (range(len(labels)) for labels in form.strategies)
    # In both polytopes, bit i stands for row i and bit len(rows) + j for column j.
    row_bits, column_bits = list(rows), [len(rows) + j for j in columns]
    firsts = _vertices([[form.payoffs[i, j][1] for i in rows] for j in columns], row_bits, column_bits)
    seconds = list(
        _vertices([[form.payoffs[i, j][0] for j in columns] for i in rows], column_bits, row_bits).items()
    )
    bits = range(len(rows) + len(columns))
    having = [sum(1 << n for n, (labels, _) in enumerate(seconds) if labels >> bit & 1) for bit in bits]
    found = []
    for labels, first in firsts.items():
        partners = (1 << len(seconds)) - 1
        for bit in bits:
            partners &= -1 if labels >> bit & 1 else having[bit]
        while partners:
            found.append((_mixture(first), _mixture(seconds[partners.bit_length() - 1][1])))
            partners ^= 1 << (partners.bit_length() - 1)
            if len(found) * len(bits) > MAX_SHARES:
                raise TooLarge
    return sorted(
        found, key=lambda pair: (sum(map(bool, pair[0] + pair[1])), [-share for share in pair[0] + pair[1]])
    )


def _mixture(weights: Sequence[int]) -> Mixture:
    total = sum(weights)
    return tuple(Fraction(weight, total) for weight in weights)


def _vertices(
    replies: list[list[Points]], own_bits: list[int], reply_bits: list[int]
) -> dict[int, list[int]]:
    """Give the nonzero vertices of {x >= 0: replies x <= 1}, by the bits of their tight constraints."""
    count, lowest = len(own_bits), min(map(min, replies))
    scale = 1
    for denominator in {entry.denominator for row in replies for entry in row}:
        if (scale := math.lcm(scale, denominator)).bit_length() > MAX_SCALE_BITS:
            raise TooLarge
    # The columns: the right-hand side, the slacks, and then x. So a row's first entries break its ties.
    tableau = [
        [
            1,
            *(int(r == s) for s in range(len(replies))),
            *(int((entry - lowest) * scale) + 1 for entry in row),
        ]
        for r, row in enumerate(replies)
    ]
    bits, width = [-1, *reply_bits, *own_bits], 1 + len(replies) + count
    basis = tuple(range(1, len(replies) + 1))
    vertices, seen, work = {}, {frozenset(basis)}, 0
    stack: list[tuple[list[list[int]], tuple[int, ...], int, tuple[int, int] | None]] = [
        (tableau, basis, 1, None)
    ]
    while stack:
        tableau, basis, determinant, move = stack.pop()
        if move:
            tableau, determinant = _pivot(tableau, *move, determinant), tableau[move[0]][move[1]]
        # The entries are about as long as the determinant, and long ones take quadratic time.
        work += len(tableau) * width * (1 + determinant.bit_length() // 300) ** 2
        if work > MAX_WORK:
            raise TooLarge
        positive = {column: row[0] for column, row in zip(basis, tableau, strict=True) if row[0]}
        weights = [positive.get(column, 0) for column in range(width - count, width)]
        if any(weights):
            vertices[sum(1 << bits[column] for column in range(1, width) if column not in positive)] = weights
        for entering in range(1, width):
            if entering not in basis:
                leaving = _leaving_row(tableau, entering)
                after = (*basis[:leaving], entering, *basis[leaving + 1 :])
                if frozenset(after) not in seen:
                    seen.add(frozenset(after))
                    stack.append((tableau, after, determinant, (leaving, entering)))
    return vertices


def _leaving_row(tableau: list[list[int]], entering: int) -> int:
    best = -1
    for index, row in enumerate(tableau):
        if row[entering] > 0:
            if best < 0:
                best = index
                continue
            for mine, theirs in zip(row, tableau[best], strict=True):
                if difference := mine * tableau[best][entering] - theirs * row[entering]:
                    best = index if difference < 0 else best
                    break
    return best


def _pivot(tableau: list[list[int]], leaving: int, entering: int, determinant: int) -> list[list[int]]:
    pivot_row = tableau[leaving]
    pivot = pivot_row[entering]
    return [
        row
        if row is pivot_row
        else [(a * pivot - row[entering] * b) // determinant for a, b in zip(row, pivot_row, strict=True)]
        for row in tableau
    ]
