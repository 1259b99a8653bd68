"""The pages on mail: what is held, and what could not be delivered."""

from typing import get_args

from fastapi import APIRouter, Request, Response

from tierone.channels.mail import inbox
from tierone.channels.mail.imap import mailbox_state
from tierone.channels.mail.received import Mail
from tierone.desk.desk import Desk
from tierone.domain.records.mail import HoldKind
from tierone.server.api.parameters import Cursor, Id
from tierone.server.console.render import done, render
from tierone.server.middleware.auth import TheDesk
from tierone.server.middleware.intake import TheIntake

router = APIRouter(prefix="/console/mail")

_PAGE_SIZE = 30


def _page(request: Request, desk: Desk, name: str, **context: object) -> Response:
    settings = desk.settings
    state = mailbox_state(desk)
    frame = {"tab": name, "address": settings.mail_address, "mailbox": state, "sends": bool(settings.smtp_url)}
    return render(request, f"mail/{name}.html", 200, **frame, **context)


@router.get("")
def held_mail(request: Request, desk: TheDesk, kind: HoldKind | None = None, cursor: Cursor = None) -> Response:
    """Robots' mail, and mail that could not be read."""
    page = Mail(desk).held(kind, cursor, _PAGE_SIZE)
    return _page(request, desk, "held", page=page, kind=kind, kinds=get_args(HoldKind))


@router.post("/held/{id}/release")
async def release_mail(request: Request, desk: TheDesk, intake: TheIntake, id: Id) -> Response:
    """Handle it as a person's."""
    reply = await intake.run(lambda: inbox.release(desk, id))
    return done(request, "/console/mail", "Released. It is in the queue." if reply.ticket_id else "Released.")


@router.get("/undelivered")
def undelivered(request: Request, desk: TheDesk, cursor: Cursor = None) -> Response:
    """Mail and webhooks' calls that have not got through."""
    return _page(request, desk, "undelivered", page=desk.deliveries.undelivered(cursor, _PAGE_SIZE))


@router.post("/undelivered/{id}/retry")
def retry_delivery(request: Request, desk: TheDesk, id: Id) -> Response:
    """Try it again now."""
    desk.deliveries.retry(id)
    return done(request, "/console/mail/undelivered", "It is being tried again.")


@router.post("/undelivered/{id}/drop")
def drop_delivery(request: Request, desk: TheDesk, id: Id) -> Response:
    """Never send it."""
    desk.deliveries.give_up(id)
    return done(request, "/console/mail/undelivered", "Dropped.")
