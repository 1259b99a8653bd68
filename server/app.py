"""The HTTP application."""

import secrets
from importlib.metadata import version

from fastapi import Depends, FastAPI

from tierone.desk.desk import Desk
from tierone.server import control, health
from tierone.server.api import customers, figures, issues, knowledge, mail, steering, teaching, tickets
from tierone.server.auth import staff
from tierone.server.body_limit import BodyLimit
from tierone.server.intake import Intake
from tierone.server.logs import AccessLog, request_histogram
from tierone.server.refusals import add_refusals
from tierone.server.support import support_router


def create_app(desk: Desk) -> FastAPI:
    app = FastAPI(title="Tierone", version=version("tierone"), redoc_url=None, swagger_ui_oauth2_redirect_url=None)
    state = app.state
    state.desk, state.intake, state.request_seconds = desk, Intake(desk), request_histogram()
    desk.keys.load_main()
    state.control_token = secrets.token_urlsafe(32)
    app.include_router(support_router(desk, state.intake))
    for routes in (tickets, issues, customers, knowledge, teaching, steering, mail, figures):
        app.include_router(routes.router, dependencies=[Depends(staff)])
    app.include_router(health.router)
    app.include_router(control.control_router(desk, state.control_token))
    add_refusals(app)
    app.add_middleware(BodyLimit, exempt=[control.PATH, "/v1/mail"])
    app.add_middleware(AccessLog, seconds=state.request_seconds)
    return app
