"""How long the commands take to start. `EARLIER_TIERONE` may name another release's command, to run alternately."""

import os
import shlex
import subprocess
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.cases import rows
from benchmarks.timing import timed
from tests.servers import BIN, Tierone, environment

RUNS = 3


def run(program: list[str], home: Path, *arguments: object) -> None:
    env = os.environ | environment(home=home)
    subprocess.run([*program, *map(str, arguments)], env=env, check=True, capture_output=True)


def server_start(program: list[str], home: Path) -> float:
    class Server(Tierone):
        def command(self) -> list:
            return [*program, *super().command()[1:]]

    started = time.perf_counter()
    with Server(home=home):
        return time.perf_counter() - started


def first_demo(program: list[str], cache: Path) -> float:
    """With the models downloaded, and nothing else in the cache."""
    models = os.environ.get("HF_HOME", Path.home() / ".cache" / "huggingface")
    env = os.environ | {"XDG_CACHE_HOME": str(cache), "HF_HOME": str(models), "PYTHONUNBUFFERED": "1"}
    started = time.perf_counter()
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*program, "demo", "--port", "0"], env=env, text=True, **output) as demo:
        try:
            next(line for line in demo.stdout if line.startswith("Tierone "))
            return time.perf_counter() - started
        finally:
            demo.terminate()


def measure(folder: Path) -> dict:
    programs = {"now": [str(BIN / "tierone")]}
    programs |= {"earlier": shlex.split(other)} if (other := os.environ.get("EARLIER_TIERONE")) else {}
    seconds = {name: defaultdict(list) for name in programs}
    with tempfile.TemporaryDirectory() as scratch:
        for name, program in programs.items():
            seconds[name]["first_demo_s"].append(first_demo(program, Path(scratch, f"cache-{name}")))
            run(program, Path(scratch, name), "ingest", folder / "knowledge.jsonl")
        for number, row in enumerate(rows(folder / "questions.jsonl")[:RUNS]):
            for name, program in programs.items():
                ask = partial(
                    run, program, Path(scratch, name), "ask", "--email", f"c{number}@example.com", row["text"]
                )
                seconds[name]["ask_s"].append(timed(ask))
                seconds[name]["server_s"].append(server_start(program, Path(scratch, name)))
    return {name: {what: round(median(times), 2) for what, times in own.items()} for name, own in seconds.items()}
