"""Many commands in one process whose memory and CPU time are capped."""

import contextlib
import io
import json
import os
import subprocess
import sys
import traceback

MEMORY_BYTES = 2 * 2**30


def run_capped(commands, cpu_seconds):
    """Run each `(folder, arguments)`, and give its exit status and all that it printed.

    The command that the cap stops has a negative status, and those after it give nothing.
    """
    child = subprocess.run(
        [sys.executable, "-P", __file__, str(cpu_seconds)],
        input=json.dumps([(str(folder), arguments) for folder, arguments in commands]),
        capture_output=True,
        encoding="utf-8",
        # Each thread of the linear algebra reserves address space.
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        check=False,
    )
    results = [tuple(json.loads(line)) for line in child.stdout.splitlines()]
    return results + [(child.returncode, child.stderr)] * (len(results) < len(commands))


def _run(folder, arguments):
    from framasi.cli import main

    os.chdir(folder)
    sys.argv, status, printed = ["framasi", *arguments], 0, io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        try:
            main()
        except SystemExit as end:
            status = end.code or 0
        except Exception:
            status = 1
            traceback.print_exc()
    return status, printed.getvalue()


if __name__ == "__main__":
    import resource

    for kind, most in ((resource.RLIMIT_AS, MEMORY_BYTES), (resource.RLIMIT_CPU, int(sys.argv[1]))):
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (most if hard == resource.RLIM_INFINITY else min(most, hard),) * 2)
    for command in json.load(sys.stdin):
        print(json.dumps(_run(*command)), flush=True)
