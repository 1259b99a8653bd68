"""The page of help desks."""

from fastapi import APIRouter, Request, Response

from tierone.channels.chatwoot import connector as chatwoot
from tierone.channels.help_desk import missing_settings
from tierone.channels.zendesk import connector as zendesk
from tierone.server.console.render import render
from tierone.server.middleware.auth import ADMIN, TheDesk

router = APIRouter(prefix="/console", dependencies=ADMIN)


@router.get("/help-desks")
def help_desks_page(request: Request, desk: TheDesk) -> Response:
    needed = {"chatwoot": chatwoot.NEEDED, "zendesk": zendesk.NEEDED}
    return render(
        request,
        "console/help_desks.html",
        connections=[
            (desk.connections.get(name), missing_settings(desk.settings, own)) for name, own in needed.items()
        ],
        address=(desk.settings.public_url or str(request.base_url)).rstrip("/"),
    )
