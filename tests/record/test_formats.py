"""A record of every released format opens whole. Each folder holds one, and the rows that it gave then."""

import json
import shutil
from pathlib import Path

import pytest

from framasi_server.record.database import FORMAT
from support import framasi
from support.bench import Bench

FORMATS = Path(__file__).parent / "formats"


def rows(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_an_old_record_exports_replays_and_resumes(tmp_path, number):
    data = shutil.copytree(FORMATS / str(number), tmp_path / "data")
    framasi("export", data, "--out", tmp_path / "out", "--format", "jsonl")
    for table in ("decisions.jsonl", "payments.jsonl", "worlds.jsonl"):
        for then, now in zip(rows(data / table), rows(tmp_path / "out" / table), strict=True):
            assert then.items() <= now.items()
    framasi("replay", data)
    server = Bench(data, data / "study.yaml")
    assert server.hello(token="token-2").state["choice"] == "scissors"
    server.close()
