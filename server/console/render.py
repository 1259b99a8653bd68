"""What every page of the console shares: its frame, and how a form is answered."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar
from urllib.parse import quote, unquote, urlencode

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from pydantic import BaseModel, ValidationError

from tierone.desk.desk import Desk
from tierone.domain.errors import Refused
from tierone.domain.fields import explain
from tierone.domain.records.changes import changes, require_version
from tierone.server.templating import html

Record = TypeVar("Record", bound=BaseModel)

_FLASH = "tierone_done"


def render(request: Request, template: str, status: int = 200, **context: object) -> HTMLResponse:
    """For a template that extends `console/base.html`. It reads the database, so call it from a plain `def`."""
    desk: Desk = request.app.state.desk
    session, flash = request.state.session, None if is_refresh(request) else request.cookies.get(_FLASH)

    def here(**changes: object) -> str:
        """This page's address with some parameters changed. A change of filter goes back to the first page."""
        merged = {**request.query_params, "cursor": None, **changes}
        return f"{request.url.path}?{urlencode({name: value for name, value in merged.items() if value})}".rstrip("?")

    frame = {
        "me": session.member,
        "csrf": session.csrf,
        "pulse": desk.views.pulse(),
        "company": desk.engine.policy.voice.company,
        "now": desk.clock(),
        "zone": desk.settings.time_zone,
        "flash": flash and unquote(flash),
        "here": here,
        "request": request,
    }
    response = html(template, frame | context, status)
    if flash:
        response.delete_cookie(_FLASH, "/console")
    return response


def done(request: Request, location: str, message: str = "") -> Response:
    """Answers a form that succeeded. The next page shows `message`, which must hold no customer's words."""
    by_script = request.headers.get("accept") == "application/json"
    response = JSONResponse({"location": location}) if by_script else RedirectResponse(location, 303)
    if message:
        response.set_cookie(_FLASH, quote(message), max_age=30, path="/console", httponly=True)
    return response


def is_refresh(request: Request) -> bool:
    """Whether an open page is only bringing its live parts up to date."""
    return "x-refresh" in request.headers


async def _typed(request: Request) -> dict[str, str]:
    """A form's filled fields. Browsers send a line end as two characters, and an empty field as a value."""
    given = (await request.form()).items()
    return {name: value.replace("\r\n", "\n") for name, value in given if isinstance(value, str) and value.strip()}


Typed = Annotated[dict[str, str], Depends(_typed)]


def parsed(record: type[Record], fields: Mapping[str, Any]) -> Record:
    try:
        return record.model_validate(fields)
    except ValidationError as error:
        raise Refused(explain(error)) from None


def require_same(form: dict[str, str], current: BaseModel, edited: BaseModel) -> None:
    """Refuses a form that was filled in from an older version of the record than the `current` one."""
    if differences := list(changes(current.model_dump(mode="json"), edited.model_dump(mode="json"))):
        cause = "Nothing was saved, because a colleague changed this meanwhile. Save again to make these changes:"
        require_version(form.get("last_seen"), current, "\n".join([cause, *differences]))


async def _named(request: Request) -> dict[str, dict[str, object]]:
    """From `ui.section_picker`: a `Naming`'s fields by the issue's id, which is empty for a lone picker."""
    form = await request.form()
    named: dict[str, dict[str, object]] = defaultdict(dict)
    for name in form:
        field, _, issue_id = name.partition(":")
        if field in ("source", "section"):
            named[issue_id][f"{field}_ids"] = [str(one) for one in form.getlist(name)]
        elif field == "no_source":
            named[issue_id].setdefault("source_ids", [])
    return named


NamedSources = Annotated[dict[str, dict[str, object]], Depends(_named)]
