"""A customer's page: history, summary, export and erasure. It is found by id, so that no URL holds an address."""

from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from tierone.channels.mail.archive import archive_of
from tierone.channels.mail.received import Mail
from tierone.server.api.customers import Owner
from tierone.server.api.mail import download
from tierone.server.api.parameters import Id
from tierone.server.console.render import Typed, done, parsed, render
from tierone.server.middleware.auth import ADMIN, TheDesk

router = APIRouter(prefix="/console/customers")


@router.get("/{id}")
def customer_page(request: Request, desk: TheDesk, id: Id, summary: bool = False) -> Response:
    """A summary that needs the remote model or Hindsight is made only when it is asked for."""
    view, settings = desk.views.customer(id), desk.settings
    is_quick = not (settings.has_remote_model or settings.hindsight_url)
    made = desk.customers.summarise(view.customer.email) if view.customer.verified and (summary or is_quick) else None
    return render(
        request,
        "console/customer.html",
        view=view,
        states=Mail(desk).states([one.id for one in view.messages]),
        summary=made,
        extent=desk.erasure.extent(view.customer.id),
    )


@router.get("/{id}/export")
def export_customer(desk: TheDesk, id: Id) -> Response:
    view = desk.views.customer(id)
    record = desk.customers.conversation(view.conversation_id)
    headers = {
        "Content-Disposition": f'attachment; filename="customer-{view.customer.id}.json"',
        "Cache-Control": "no-store",
    }
    return Response(record.model_dump_json(indent=2), media_type="application/json", headers=headers)


@router.get("/{id}/archive")
def archive_customer(desk: TheDesk, id: Id) -> Response:
    view = desk.views.customer(id)
    record = desk.customers.conversation(view.conversation_id)
    return download(f"customer-{view.customer.id}.zip", archive_of(record, lambda key: Mail(desk).original(key)[1]))


@router.post("/{id}/link")
def link_conversation(request: Request, desk: TheDesk, id: Id, form: Typed) -> Response:
    email = parsed(Owner, form).email
    desk.customers.link(
        desk.views.customer(id).conversation_id, email, may_create="only_known" not in form or "is_new" in form
    )
    page = f"/console/issues/{quote(form['issue'], '')}" if "issue" in form else f"/console/customers/{id}"
    return done(request, page, "Linked. It is now part of the customer's record.")


@router.post("/{id}/erase", dependencies=ADMIN)
def erase_customer(request: Request, desk: TheDesk, id: Id, form: Typed) -> Response:
    if "only_conversation" in form:
        desk.erasure.erase_conversation(id)
    else:
        desk.erasure.erase(desk.views.customer(id).customer.email)
    return done(request, "/console/customers", "Erased.")
