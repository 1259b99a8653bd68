"""Rendering a page. Whatever a template is given stays text, and a page loads nothing from another host."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tierone.server import wording

STATIC = Path(__file__).with_name("static")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'"
)


@cache
def _static(name: str) -> str:
    """The address changes with the file, so that no browser mixes two releases."""
    return f"/static/{name}?v={hashlib.sha256((STATIC / name).read_bytes()).hexdigest()[:8]}"


templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals["static"] = _static
templates.filters.update(wording.FILTERS)


def html(template: str, context: dict[str, object], status: int = 200, framed_by: Sequence[str] = ()) -> HTMLResponse:
    ancestors = " ".join(framed_by) or "'none'"
    headers = {
        "Content-Security-Policy": f"{_POLICY}; frame-ancestors {ancestors}",
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "same-origin",
        "Cache-Control": "no-store",
    }
    return HTMLResponse(templates.get_template(template).render(context), status, headers)
