"""Mail and webhooks."""

from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Path, Request, Response

from tierone.channels.mail import inbox
from tierone.channels.mail.archive import archive_of
from tierone.channels.mail.parsing.letters import attachment
from tierone.channels.mail.received import Mail
from tierone.domain.errors import Refused
from tierone.domain.pagination import PAGE_SIZE, Page
from tierone.domain.records.mail import (
    HEAD_BYTES,
    MAX_MAIL_BYTES,
    HoldKind,
    IssueMail,
    KeptMail,
    MailReply,
    Undelivered,
)
from tierone.domain.records.webhooks import SignedWebhook, Webhook, WebhookRequest
from tierone.server.api.parameters import Address, Cursor, Id, Limit
from tierone.server.middleware.audit import member_behind
from tierone.server.middleware.auth import ADMIN, TheDesk
from tierone.server.middleware.intake import TheIntake

router = APIRouter(prefix="/v1", tags=["mail"])

_BYTES = {"schema": {"type": "string", "format": "binary"}}
_RAW_MAIL = {"requestBody": {"required": True, "content": {"message/rfc822": _BYTES}}}
_DOWNLOAD: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"application/octet-stream": _BYTES}}},
}


@router.post("/mail", openapi_extra=_RAW_MAIL, dependencies=ADMIN)
async def receive_mail(request: Request, desk: TheDesk, intake: TheIntake) -> MailReply:
    """One raw mail of up to 25 MB. The same mail again gives the first reply."""
    if request.headers.get("content-type", "").startswith(("application/json", "multipart/form-data")):
        raise HTTPException(415, "Send the raw mail itself as the body, with the type message/rfc822.")
    intake.check()
    raw, size = await _body(request)
    member = member_behind(request)
    if size <= MAX_MAIL_BYTES:
        return await intake.run(lambda: inbox.receive(desk, raw, by=member))
    with suppress(Refused):
        await intake.run(lambda: inbox.receive(desk, raw, size, by=member))
    raise HTTPException(413, f"The mail is over the limit of {MAX_MAIL_BYTES // 1024**2} MB. Staff can see its start.")


async def _body(request: Request) -> tuple[bytes, int]:
    """With its size. Of one that is over the limit, only the start is read."""
    size, body = int(request.headers.get("content-length", 0)), bytearray()
    async for chunk in request.stream():
        body += chunk
        if (size := max(size, len(body))) > MAX_MAIL_BYTES and len(body) >= HEAD_BYTES:
            return bytes(body[:HEAD_BYTES]), size
    return bytes(body), size


@router.get("/mail/held")
def list_held_mail(
    desk: TheDesk, kind: HoldKind | None = None, cursor: Cursor = None, limit: Limit = PAGE_SIZE
) -> Page[KeptMail]:
    """Robots' mail, and mail that could not be read. The newest first."""
    return Mail(desk).held(kind, cursor, limit)


@router.post("/mail/{id}/release")
async def release_mail(desk: TheDesk, intake: TheIntake, id: Id) -> MailReply:
    """Handle a held mail as a person's."""
    return await intake.run(lambda: inbox.release(desk, id))


@router.get("/mail/{id}/original", **_DOWNLOAD)
def download_original(desk: TheDesk, id: Id) -> Response:
    """The mail as it arrived."""
    return download("mail.eml", Mail(desk).original(id)[1])


@router.get("/mail/{id}/attachments/{number}", **_DOWNLOAD)
def download_attachment(desk: TheDesk, id: Id, number: Annotated[int, Path(ge=0)]) -> Response:
    """By its place in the mail's `attachments`, from 0."""
    return download(*attachment(Mail(desk).original(id)[1], number))


@router.get("/customers/{email}/archive", **_DOWNLOAD)
def archive_customer(desk: TheDesk, email: Address) -> Response:
    """Everything held on a customer as a zip: their record, and each mail with its attachments."""
    return download("customer.zip", archive_of(desk.customers.export(email), lambda key: Mail(desk).original(key)[1]))


def download(name: str, content: bytes) -> Response:
    """Whatever it claims to be, no browser shows or runs it."""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        "X-Content-Type-Options": "nosniff",
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "Cache-Control": "no-store",
    }
    return Response(content, headers=headers, media_type="application/octet-stream")


@router.get("/issues/{id}/mail")
def get_mail_of_issue(desk: TheDesk, id: Id) -> IssueMail:
    """Its mails with their attachments, the bounces of its replies, and the replies that could not be sent."""
    return Mail(desk).of_issue(id)


@router.get("/deliveries")
def list_failed_deliveries(desk: TheDesk, cursor: Cursor = None, limit: Limit = PAGE_SIZE) -> Page[Undelivered]:
    """Mail and webhooks' calls that have not got through. The oldest first."""
    return desk.deliveries.undelivered(cursor, limit)


@router.post("/deliveries/{id}/retry", status_code=204)
def retry_delivery(desk: TheDesk, id: Id) -> None:
    """Try it again now."""
    desk.deliveries.retry(id)


@router.delete("/deliveries/{id}", status_code=204)
def drop_delivery(desk: TheDesk, id: Id) -> None:
    """Never send it."""
    desk.deliveries.give_up(id)


@router.get("/webhooks", dependencies=ADMIN)
def list_webhooks(desk: TheDesk) -> Page[Webhook]:
    """Without their secrets."""
    return Page(items=desk.webhooks.all())


@router.post("/webhooks", dependencies=ADMIN)
def add_webhook(desk: TheDesk, request: WebhookRequest) -> SignedWebhook:
    """Its secret is shown only here."""
    return desk.webhooks.add(request)


@router.delete("/webhooks/{id}", status_code=204, dependencies=ADMIN)
def remove_webhook(desk: TheDesk, id: Id) -> None:
    """What it was still to be told is dropped."""
    desk.webhooks.remove(id)
