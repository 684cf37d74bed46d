"""Writing the tables as files. Each appears whole or not at all."""

import contextlib
import csv
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TextIO, TypeAlias

from framasi_agents.wire import to_json
from framasi_games.errors import Mistake
from framasi_server.record.cells import Typed
from framasi_server.record.codebook import COLUMNS
from framasi_server.record.world_tables import Row

WriteRow: TypeAlias = Callable[[Sequence[object]], object]


def write_tables(rows: Iterable[Row], folder: Path, file_format: str) -> dict[str, int]:
    """Write one file for each table, and count their rows."""
    counts = dict.fromkeys(COLUMNS, 0)
    drafts = {table: folder / f".{table}.{os.getpid()}.part" for table in COLUMNS}
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Mistake(f"{folder} cannot be used as a folder: {error.strerror}.") from None
    try:
        with contextlib.ExitStack() as stack:
            files = {
                t: stack.enter_context(d.open("w", encoding="utf-8", newline="")) for t, d in drafts.items()
            }
            writers = {
                table: FORMATS[file_format](file, list(COLUMNS[table])) for table, file in files.items()
            }
            for table, row in rows:
                writers[table]([row.get(column) for column in COLUMNS[table]])
                counts[table] += 1
            for file in files.values():
                file.flush()
                os.fsync(file.fileno())
        for table, draft in drafts.items():
            draft.replace(folder / f"{table}.{file_format}")
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    return counts


def _csv(file: TextIO, columns: list[str]) -> WriteRow:
    file.write("\ufeff")
    writer = csv.writer(file)
    writer.writerow(columns)
    return lambda values: writer.writerow(map(_csv_cell, values))


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        # An amount, or an option such as `+10%`, stays as the study wrote it.
        risky = value.startswith(("=", "+", "-", "@") if isinstance(value, Typed) else ("=", "@"))
        return f"'{value}" if risky else value
    return to_json(value) if isinstance(value, dict | list | bool) else value


def _jsonl(file: TextIO, columns: list[str]) -> WriteRow:
    # Some readers break lines at these too, and JSON leaves them unescaped.
    breaks = str.maketrans({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})

    def write(values: Sequence[object]) -> None:
        line = to_json(dict(zip(columns, values, strict=True)))
        file.write((line if line.isascii() else line.translate(breaks)) + "\n")

    return write


FORMATS: dict[str, Callable[[TextIO, list[str]], WriteRow]] = {"csv": _csv, "jsonl": _jsonl}
