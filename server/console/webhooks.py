"""The page of webhooks."""

from fastapi import APIRouter, Request, Response

from tierone.domain.records.webhooks import EVENTS, SignedWebhook, WebhookRequest, events_of, host_of
from tierone.server.api.parameters import Id
from tierone.server.console.render import Typed, done, parsed, render
from tierone.server.middleware.audit import describe
from tierone.server.middleware.auth import ADMIN, TheDesk

router = APIRouter(prefix="/console", dependencies=ADMIN)


@router.get("/webhooks")
@router.get("/mail/webhooks")
def webhooks(request: Request, desk: TheDesk) -> Response:
    return _page(request, desk)


@router.post("/webhooks")
@router.post("/mail/webhooks")
def add_webhook(request: Request, desk: TheDesk, typed: Typed) -> Response:
    """Answers with the page itself, which is the only one that shows the secret."""
    events = [event for event in EVENTS if event in typed] if typed.get("format") != "slack" else []
    added = desk.webhooks.add(parsed(WebhookRequest, {**typed, "events": events}))
    describe(request, subject=added.id, host=host_of(str(added.url)))
    return _page(request, desk, added)


@router.post("/webhooks/{id}/remove")
@router.post("/mail/webhooks/{id}/remove")
def remove_webhook(request: Request, desk: TheDesk, id: Id) -> Response:
    """With all that it was still to be told."""
    describe(request, host=host_of(str(desk.webhooks.get(id).url)))
    desk.webhooks.remove(id)
    return done(request, request.url.path.rpartition("/webhooks/")[0] + "/webhooks", "Removed.")


def _page(request: Request, desk: TheDesk, added: SignedWebhook | None = None) -> Response:
    events = events_of(has_actions=bool(desk.settings.actions))
    return render(request, "console/webhooks.html", hooks=desk.webhooks.all(), added=added, events=events)
