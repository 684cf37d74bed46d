"""A game's tree as Gambit's .efg, and its table as .nfg."""

import itertools
from collections.abc import Iterable

from framasi_games.solving.strategic import StrategicForm
from framasi_games.solving.tree import Tree


def write_efg(tree: Tree, title: str, numbered: bool = False) -> str:
    """With `numbered`, indices stand for all names, which spares Gambit's rules for labels."""

    def names(labels: Iterable[str]) -> list[str]:
        return [_quoted(str(index) if numbered else label) for index, label in enumerate(labels)]

    lines = [f"EFG 2 R {_quoted(title)} {{ {' '.join(names(tree.seats))} }}", '""', ""]
    events, outcomes = itertools.count(1), itertools.count(1)
    for node in tree.nodes():
        if node.infoset:
            where, actions = node.infoset, " ".join(names(node.infoset.actions))
            label = _quoted("" if numbered else where.label)
            lines.append(f'p "" {where.position + 1} {where.number + 1} {label} {{ {actions} }} 0')
        elif node.children:
            labels = names(
                node.outcomes
                if len(set(node.outcomes)) == len(node.outcomes)
                else map(str, range(len(node.outcomes)))
            )
            branches = " ".join(
                f"{label} {chance}" for label, chance in zip(labels, node.chances, strict=True)
            )
            lines.append(f'c "" {next(events)} "" {{ {branches} }} 0')
        else:
            lines.append(f't "" {next(outcomes)} "" {{ {", ".join(map(str, node.payoffs))} }}')
    return "\n".join(lines) + "\n"


def write_nfg(form: StrategicForm, title: str, numbered: bool = False) -> str:
    def names(labels: Iterable[str]) -> str:
        return f"{{ {' '.join(_quoted(str(i) if numbered else label) for i, label in enumerate(labels))} }}"

    lines = [
        f"NFG 1 R {_quoted(title)} {names(form.seats)}",
        f"{{ {' '.join(map(names, form.strategies))} }}",
        '""',
        "",
    ]
    # The first seat's strategy varies fastest.
    for backwards in itertools.product(*(range(len(labels)) for labels in reversed(form.strategies))):
        lines.append(" ".join(map(str, form.payoffs[backwards[::-1]])))
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    """Gambit allows a label only single spaces within it, and does not read a backslash back."""
    return '"' + " ".join(text.split()).replace("\\", "/").replace('"', '\\"') + '"'
