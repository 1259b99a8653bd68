"""The queue, the conversations and the customers, as lists that can be searched."""

from contextlib import suppress
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from tierone.domain.conversation.issues import IssueStatus
from tierone.domain.fields import normal_email
from tierone.domain.records.views import Pulse, QueueFilter, Search
from tierone.server.api.parameters import Cursor
from tierone.server.console.render import Typed, done, render
from tierone.server.middleware.auth import Staff, TheDesk

router = APIRouter(prefix="/console")


@router.get("")
def queue_page(
    request: Request, desk: TheDesk, caller: Staff, wanted: Annotated[QueueFilter, Depends()], cursor: Cursor = None
) -> Response:
    categories = desk.settings.all_categories
    return render(
        request,
        "console/queue.html",
        wanted=wanted,
        filtered=bool(wanted.model_dump(exclude={"view"}, exclude_defaults=True)),
        page=desk.views.queue(wanted, caller.name, cursor),
        counts=desk.views.queue_counts(caller.name),
        line=desk.controls.budget().line,
        categories=list(categories),
        teams=sorted({category.team for category in categories.values()}),
    )


@router.get("/tickets")
def all_tickets() -> Response:
    return RedirectResponse("/console?view=all")


@router.get("/pulse")
def get_pulse(desk: TheDesk) -> Pulse:
    return desk.views.pulse()


@router.get("/issues")
def issues_page(
    request: Request,
    desk: TheDesk,
    wanted: Annotated[Search, Depends()],
    status: IssueStatus | Literal["all"] = "open",
    cursor: Cursor = None,
) -> Response:
    page = desk.views.issues(None if status == "all" else status, wanted, cursor)
    return render(request, "console/issues.html", wanted=wanted, status_shown=status, page=page)


@router.get("/customers")
def customers_page(
    request: Request, desk: TheDesk, wanted: Annotated[Search, Depends()], cursor: Cursor = None
) -> Response:
    return render(request, "console/customers.html", wanted=wanted, page=desk.views.customers(wanted, cursor))


@router.post("/search/{which}")
def search_list(
    request: Request, desk: TheDesk, which: Literal["queue", "issues", "customers"], form: Typed
) -> Response:
    """Addresses stay out of URLs, and so out of browsers' histories and proxies' logs: an id stands for one."""
    wanted, words = {name: value for name, value in form.items() if name not in ("csrf", "q", "widen")}, []
    for word in form.get("q", "").split():
        with suppress(ValueError):
            wanted["customer"] = desk.views.id_of(normal_email(word.strip("<>,"))) or "unknown"
            continue
        words.append(word)
    if "widen" in form and "q" in form:
        wanted |= {name: "all" for name in ("view", "status") if name in wanted}
    query = urlencode(wanted | ({"q": " ".join(words)} if words else {}))
    return done(request, f"/console/{which}".removesuffix("/queue") + f"?{query}" * bool(query))
