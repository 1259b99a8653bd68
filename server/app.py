"""The HTTP application."""

import secrets
from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles

from tierone.desk.desk import Desk
from tierone.desk.runtime.commands import CONTROL_PATH
from tierone.server import chat, control, health, reference
from tierone.server.api import (
    actions,
    controls,
    customers,
    figures,
    hooks,
    issues,
    knowledge,
    mail,
    sites,
    staff,
    teaching,
    tickets,
)
from tierone.server.console import actions as action_pages
from tierone.server.console import admin, cases, dashboard, help_desks, lists, sign_in, voice
from tierone.server.console import customers as customer_pages
from tierone.server.console import knowledge as knowledge_pages
from tierone.server.console import mail as mail_pages
from tierone.server.console import teaching as teaching_pages
from tierone.server.console import webhooks as webhook_pages
from tierone.server.console.errors import add_error_pages
from tierone.server.middleware.audit import AUDITED
from tierone.server.middleware.auth import UNLIMITED, signed_in
from tierone.server.middleware.body_limit import BodyLimit
from tierone.server.middleware.intake import Intake
from tierone.server.middleware.logs import AccessLog, request_histogram
from tierone.server.middleware.refusals import add_refusals
from tierone.server.support import support_router
from tierone.server.templating import STATIC


def create_app(desk: Desk) -> FastAPI:
    app = FastAPI(title="Tierone", version=version("tierone"), docs_url=None, redoc_url=None)
    state = app.state
    state.desk, state.intake, state.request_seconds = desk, Intake(desk), request_histogram()
    state.chat_access, state.attempts = chat.ChatAccess(desk), sign_in.Attempts()
    desk.keys.load_main()
    state.control_token = secrets.token_urlsafe(32)
    app.include_router(support_router(desk, state.intake))
    # Whatever is audited needs a caller with staff's rights.
    for routes in (tickets, actions, issues, customers, knowledge, sites, teaching, controls, mail, figures, staff):
        app.include_router(routes.router, dependencies=[AUDITED])
    for routes in (health, chat, hooks, reference):
        app.include_router(routes.router)
    app.include_router(control.control_router(desk, state.control_token))
    _add_console(app)
    add_refusals(app)
    add_error_pages(app)
    app.add_middleware(BodyLimit, exempt=[CONTROL_PATH, *UNLIMITED])
    app.add_middleware(AccessLog, seconds=state.request_seconds)
    return app


def _add_console(app: FastAPI) -> None:
    daily = (lists, cases, action_pages, teaching_pages, knowledge_pages, customer_pages, mail_pages)
    for pages in (sign_in, *daily, dashboard, admin, voice, webhook_pages, help_desks):
        app.include_router(pages.router, dependencies=[Depends(signed_in), AUDITED], include_in_schema=False)
    app.include_router(sign_in.public, include_in_schema=False)
    app.add_api_route(
        "/", lambda: RedirectResponse("/console"), dependencies=[Depends(signed_in)], include_in_schema=False
    )
    app.mount("/static", StaticFiles(directory=STATIC))
