"""All dominance graphs on some gestures, up to renaming, and those with an interesting equilibrium."""

import itertools
from collections.abc import Iterator

import numpy as np

from framasi_games.games import name_seats
from framasi_games.normal_form import graph_game
from framasi_games.solving.solver import solve
from framasi_games.values import Json


def census(gestures: int) -> dict[str, Json]:
    """A variant has exactly one equilibrium, which uses every gesture and is not uniform."""
    names, count, variants = name_seats(gestures), 0, []
    for matrix in _graphs(gestures):
        count += 1
        # If every gesture is played, the equilibria are the matrix's kernel, which must then be a line.
        if np.linalg.matrix_rank(matrix) != gestures - 1:
            continue
        beats = {names[i]: [names[j] for j in range(gestures) if matrix[i][j] == 1] for i in range(gestures)}
        equilibria = solve(graph_game(names, beats, names[0])).describe()["equilibria"]
        shares = equilibria[0]["strategies"]["a"]
        if len(equilibria) == 1 and "0" not in shares.values() and len(set(shares.values())) > 1:
            variants.append({"beats": beats, "equilibrium": shares})
    return {"graphs": count, "variants": variants}


def _graphs(size: int) -> Iterator[list[list[int]]]:
    """Give one payoff matrix of each class. A graph is a number in base 3, with a digit for each pair."""
    firsts, seconds = np.triu_indices(size, 1)
    powers = 3 ** np.arange(len(firsts))
    renamings = np.array(list(itertools.permutations(range(size))))
    cells = renamings[:, firsts] * size + renamings[:, seconds]
    unseen = bytearray(b"\1") * 3 ** len(firsts)
    flags, code = np.frombuffer(unseen, np.uint8), 0
    while code >= 0:
        matrix = np.zeros((size, size), int)
        matrix[firsts, seconds] = code // powers % 3 - 1
        matrix -= matrix.T
        flags[(matrix.ravel()[cells] + 1) @ powers] = 0
        yield matrix.tolist()
        code = unseen.find(1, code)
