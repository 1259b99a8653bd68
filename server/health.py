"""Whether the server is alive, ready, and running on the model that the team chose."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tierone.domain.errors import Unavailable
from tierone.server.middleware.auth import TheDesk

router = APIRouter(tags=["figures"])


class Health(BaseModel):
    status: Literal["ok", "degraded"]
    model: Literal["local", "groq", "openai-compatible"]
    problem: str | None = Field(description="Why the local models are standing in for the remote one.")


@router.get("/healthz")
def get_health(desk: TheDesk, ready: bool = False) -> Health:
    """With `ready`, a 503 while the database or Chroma cannot be used."""
    if ready:
        try:
            desk.search("ready", 1)
        except Unavailable:
            # The cause names hosts, and anyone may call this.
            raise Unavailable("The storage cannot be used. Run `tierone doctor`.") from None
    problem = desk.model_problem()
    health = Health(status="degraded" if problem else "ok", model="local", problem=problem)
    if desk.settings.has_remote_model:
        health.model = "openai-compatible" if desk.settings.model_url else "groq"
    return health
