"""The threads on which turns run, and the limit on how many are held at once."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Annotated, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, Request

from tierone.desk.desk import Desk
from tierone.domain.conversation.inquiry import Inquiry, Reply
from tierone.domain.errors import Overtaken, Unavailable

Result = TypeVar("Result")


class Intake:
    """Turns have threads of their own, so that a slow model cannot lock staff out."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._held = desk, 0
        self._threads = CapacityLimiter(desk.settings.max_turns)

    def check(self, count: int = 1) -> None:
        if self._held and self._held + count > self._desk.settings.max_turns:
            raise Unavailable("The server is overloaded. Nothing was accepted; send it again shortly.")

    async def run(self, turn: Callable[[], Result]) -> Result:
        self.check()
        return await self._counted(turn)

    async def run_if_free(self, work: Callable[[], object]) -> None:
        """For work that is stored, and that a job does if this does not."""
        with suppress(Unavailable, Overtaken):
            await self.run(work)

    async def ask(self, inquiry: Inquiry) -> Reply:
        return await self.run(lambda: self._desk.ask(inquiry))

    async def ask_all(self, inquiries: Sequence[Inquiry]) -> list[Reply]:
        """Accepted together, so that one customer's are answered in the order given."""
        self.check(len(inquiries))
        turns = self._desk.turns
        receipts = await self._counted(turns.accept, inquiries)
        return await asyncio.gather(*(self._counted(turns.finish, receipt) for receipt in receipts))

    async def _counted(self, work: Callable[..., Result], *arguments: object) -> Result:
        self._held += 1
        try:
            return await to_thread.run_sync(work, *arguments, limiter=self._threads)
        finally:
            self._held -= 1


async def _intake_of(request: Request) -> Intake:
    intake: Intake = request.app.state.intake
    return intake


TheIntake = Annotated[Intake, Depends(_intake_of)]
