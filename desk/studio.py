"""The graph for LangGraph Studio: the one that serves customers, on a scratch folder with the sample company."""

import asyncio
import atexit
import tempfile
import threading
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any

from langgraph.graph.state import CompiledStateGraph

from tierone.desk.demo.sample_company import load_sample, sample_settings
from tierone.desk.desk import Desk

_opening = threading.Lock()


async def graph() -> CompiledStateGraph[Any, Any, Any, Any]:
    """Studio's server refuses I/O on its event loop."""

    def opened() -> Desk:
        with _opening:
            return _desk()

    return (await asyncio.to_thread(opened)).engine.bare_graph


@cache
def _desk() -> Desk:
    stack = ExitStack()
    atexit.register(stack.close)
    home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tierone-studio-")))
    desk = stack.enter_context(Desk(sample_settings(home)))
    load_sample(desk)
    return desk
