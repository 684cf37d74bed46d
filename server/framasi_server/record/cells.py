"""Cells that a spreadsheet must not mistake for something else."""


class Typed(str):
    """Text that a participant supplied."""


def typed(value: object) -> object:
    return Typed(value) if isinstance(value, str) else value
