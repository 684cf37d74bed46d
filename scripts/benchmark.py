"""Measure the server's CPU time for a decision, as threads get longer and worlds more. Linux only.

Usage: python scripts/benchmark.py
"""

import asyncio
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import framasi

# Worlds at once, and rounds in each: the same 40,000 decisions every time.
LOADS = [(10, 2000), (100, 200), (1000, 20)]


def cpu_seconds(process: subprocess.Popen[str]) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def seated(url: str) -> framasi.Client:
    client = await framasi.Client(url).__aenter__()
    await client.contract("load")
    return client


async def play(client: framasi.Client) -> None:
    async for news in client:
        if news["type"] == "state" and news["choice"] is None:
            await client.act(news, "rock")


async def measure(server: subprocess.Popen[str], url: str, worlds: int) -> float:
    clients = [await seated(url) for _ in range(2 * worlds)]
    before = cpu_seconds(server)
    await asyncio.gather(*map(play, clients))
    spent = cpu_seconds(server) - before
    await asyncio.gather(*(client.__aexit__() for client in clients))
    return spent


def main() -> None:
    from framasi.cli.common import run_loop

    for worlds, rounds in LOADS:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "load.yaml").write_text(f"blocks: [{{game: rock_paper_scissors, rounds: {rounds}}}]")
            command = [sys.executable, "-m", "framasi", "serve", "load.yaml", "--port", "0"]
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
                try:
                    assert server.stdout is not None
                    spent = run_loop(measure(server, server.stdout.readline().split()[-1], worlds))
                finally:
                    server.kill()
        print(
            f"{worlds:5} worlds of {rounds:4} rounds: {spent / (2 * worlds * rounds) * 1e6:.0f} µs a decision"
        )


if __name__ == "__main__":
    main()
