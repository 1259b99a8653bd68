"""LangServe at `/support`. It is deprecated and has a licence of its own, so no other file imports it."""

from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from langchain_core.runnables import Runnable
from langserve import APIHandler
from pydantic import BaseModel, Field

from tierone.desk.desk import Desk
from tierone.domain.conversation.inquiry import Inquiry, Reply, time_of
from tierone.server.middleware.audit import record_inquiries
from tierone.server.middleware.auth import Caller, Known, anyone_known
from tierone.server.middleware.intake import Intake

MAX_BATCH = 100


class Invocation(BaseModel):
    input: Inquiry


class Batch(BaseModel):
    inputs: list[Inquiry] = Field(min_length=1, max_length=MAX_BATCH)


class Invoked(BaseModel):
    output: Reply


class Batched(BaseModel):
    output: list[Reply]


class Support(Runnable[Inquiry, Reply]):
    """The desk, and not its graph, so that a stream has one chunk: the finished reply."""

    def __init__(self, desk: Desk, intake: Intake) -> None:
        self._desk, self._intake = desk, intake

    def invoke(self, input: Any, config: Any = None, **_: Any) -> Reply:
        return self._desk.ask(Inquiry.model_validate(input))

    async def ainvoke(self, input: Any, config: Any = None, **_: Any) -> Reply:
        return await self._intake.ask(Inquiry.model_validate(input))

    async def abatch(self, inputs: list[Any], config: Any = None, **_: Any) -> list[Reply]:
        return await self._intake.ask_all([Inquiry.model_validate(one) for one in inputs])


def support_router(desk: Desk, intake: Intake) -> APIRouter:
    router = APIRouter(prefix="/support", tags=["inquiries"], dependencies=[Depends(anyone_known)])
    handler = APIHandler(Support(desk, intake), path="/support", config_keys=())

    async def admit(request: Request, inquiries: Sequence[Inquiry], caller: Caller) -> None:
        """Before LangServe starts, since a stream that has begun can no longer refuse."""
        for inquiry in inquiries:
            if inquiry.sent_at and caller.rights != "admin":
                raise HTTPException(403, "Only a key with full rights may set sent_at.")
            time_of(inquiry.sent_at, desk.clock())
        intake.check(len(inquiries))
        await record_inquiries(request, desk, inquiries)

    @router.post("/invoke", response_model=Invoked)
    async def invoke(body: Invocation, request: Request, caller: Known) -> Response:
        """Answer one inquiry, or hand it to staff."""
        await admit(request, [body.input], caller)
        return await handler.invoke(request)

    @router.post("/batch", response_model=Batched)
    async def batch(body: Batch, request: Request, caller: Known) -> Response:
        """Several at once. If one is refused, none is accepted."""
        await admit(request, body.inputs, caller)
        return await handler.batch(request)

    @router.post("/stream", responses={200: {"content": {"text/event-stream": {}}}})
    async def stream(body: Invocation, request: Request, caller: Known) -> Response:
        """The reply as one server-sent event."""
        await admit(request, [body.input], caller)
        return await handler.stream(request)

    @router.get("/input_schema")
    async def input_schema() -> dict[str, Any]:
        return Inquiry.model_json_schema()

    @router.get("/output_schema")
    async def output_schema() -> dict[str, Any]:
        return Reply.model_json_schema()

    return router
