"""Timing turns over HTTP, against a real `tierone serve`."""

import subprocess
import time
from collections.abc import Callable, Iterable
from os import environ
from pathlib import Path
from statistics import median, quantiles

import httpx
import psutil

from tests.helpers import eventually
from tests.servers import BIN, Server, environment


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command(home: Path | str, *arguments: object) -> None:
    env = environ | environment(home=home)
    subprocess.run([BIN / "tierone", *map(str, arguments)], env=env, check=True, capture_output=True)


def ask(client: httpx.Client, email: str, text: str) -> dict:
    inquiry = {"email": email, "text": text, "verified": True}
    return client.post("/support/invoke", json={"input": inquiry}).raise_for_status().json()["output"]


def turn_times(client: httpx.Client, asked: Iterable[tuple[str, str]]) -> list[float]:
    return [timed(lambda email=email, text=text: ask(client, email, text)) for email, text in asked]


def milliseconds(seconds: list[float]) -> dict[str, float]:
    return {"median_ms": round(median(seconds) * 1000, 1), "p95_ms": round(quantiles(seconds, n=20)[-1] * 1000, 1)}


def settle(server: Server) -> None:
    """Wait out the work that follows a start."""
    process = psutil.Process(server.process.pid)
    eventually(lambda: process.cpu_percent(0.5) < 10, seconds=120)


def megabytes(server: Server) -> int:
    return psutil.Process(server.process.pid).memory_info().rss // 2**20
