"""The API's own page. FastAPI's would load its scripts from another host."""

from collections import defaultdict
from typing import Any

from fastapi import APIRouter, Request, Response

from tierone.server.templating import html

router = APIRouter(include_in_schema=False)


@router.get("/docs")
def reference_page(request: Request) -> Response:
    schema = request.app.openapi()
    groups: dict[str, list[tuple[str, str, Any]]] = defaultdict(list)
    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            groups[route.get("tags", ["other"])[0]].append((method.upper(), path, route))
    return html("reference.html", {"schema": schema, "groups": groups})
