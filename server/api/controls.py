"""Thresholds, the error budget, draft-only mode, the voice and API keys."""

from fastapi import APIRouter, Request
from pydantic import BaseModel

from tierone.desk.desk import Desk
from tierone.domain.fields import Name
from tierone.domain.pagination import Page
from tierone.domain.policy.controls import Automation
from tierone.domain.policy.thresholds import Threshold
from tierone.domain.records.api_keys import ApiKey, NewApiKey, Scope
from tierone.domain.settings.voice import Voice
from tierone.server.api.parameters import Id
from tierone.server.middleware.audit import describe, describe_change
from tierone.server.middleware.auth import ADMIN, TheDesk

router = APIRouter(prefix="/v1", tags=["controls"])


class Pin(BaseModel):
    threshold: int


class KeyRequest(BaseModel):
    name: Name
    scope: Scope = "inquiry"


@router.get("/thresholds")
def list_thresholds(desk: TheDesk) -> Page[Threshold]:
    return Page(items=desk.controls.thresholds())


@router.put("/thresholds/{category}", dependencies=ADMIN)
def pin_threshold(request: Request, desk: TheDesk, category: Id, pin: Pin) -> Threshold:
    return pinned(request, desk, category, pin.threshold)


@router.delete("/thresholds/{category}", dependencies=ADMIN)
def unpin_threshold(request: Request, desk: TheDesk, category: Id) -> Threshold:
    """It is learned again."""
    return pinned(request, desk, category, None)


@router.get("/automation")
def get_automation(desk: TheDesk) -> Automation:
    return desk.controls.automation()


@router.patch("/automation", dependencies=ADMIN)
def change_automation(request: Request, desk: TheDesk, change: Automation) -> Automation:
    """Set the error budget or draft-only mode. This wins over the settings."""
    before, after = desk.controls.automation(), desk.controls.set_automation(change)
    describe_change(request, before, after)
    return after


@router.get("/voice")
def get_voice(desk: TheDesk) -> Voice:
    return desk.controls.voice()


@router.put("/voice", dependencies=ADMIN)
def set_voice(request: Request, desk: TheDesk, voice: Voice) -> Voice:
    """Set the names, the signature, the tone and the reworded notices. This wins over the settings."""
    return _voiced(request, desk, voice)


@router.delete("/voice", dependencies=ADMIN)
def reset_voice(request: Request, desk: TheDesk) -> Voice:
    """The settings count again."""
    return _voiced(request, desk, None)


@router.get("/keys", dependencies=ADMIN)
def list_keys(desk: TheDesk) -> Page[ApiKey]:
    return Page(items=desk.keys.all())


@router.post("/keys", dependencies=ADMIN)
def add_key(desk: TheDesk, request: KeyRequest) -> NewApiKey:
    """The key is shown only here."""
    return desk.keys.add(request.name, request.scope)


@router.delete("/keys/{id}", status_code=204, dependencies=ADMIN)
def revoke_key(desk: TheDesk, id: Id) -> None:
    desk.keys.revoke(id)


def pinned(request: Request, desk: Desk, category: str, threshold: int | None) -> Threshold:
    """Pins or unpins it, and tells the audit trail."""
    before = [one for one in desk.controls.thresholds() if one.category == category]
    after = desk.controls.pin(category, threshold)
    states = [f"{one.threshold} ({'pinned' if one.pinned else 'learned'})" for one in (*before, after)]
    describe(request, threshold=" → ".join(states))
    return after


def _voiced(request: Request, desk: Desk, voice: Voice | None) -> Voice:
    before, after = desk.controls.voice(), desk.controls.set_voice(voice)
    describe_change(request, before, after)
    return after
