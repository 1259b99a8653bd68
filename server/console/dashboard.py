"""The service's figures, and what admins steer it by."""

from decimal import Decimal
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from tierone.domain.fields import Name
from tierone.domain.policy.controls import Automation
from tierone.server.api.parameters import Id
from tierone.server.console.charts import chart
from tierone.server.console.render import done, render
from tierone.server.middleware.audit import describe
from tierone.server.middleware.auth import ADMIN, TheDesk

router = APIRouter(prefix="/console")

_PAGE = "/console/dashboard"


@router.get("/dashboard")
def dashboard_page(request: Request, desk: TheDesk, days: Annotated[int, Query(ge=1, le=10_000)] = 30) -> Response:
    report, trend = desk.report(days), desk.views.trend(days)
    return render(
        request,
        "console/dashboard.html",
        days=days,
        report=report,
        review_days=(trend[0].end - trend[0].reviews_since).days,
        automated=chart([(period.end, period.automated) for period in trend], least_top=1),
        wrong=chart([(period.end, period.wrong) for period in trend], least_top=2 * report.budget.max_wrong_rate),
        thresholds=desk.steering.thresholds(),
        automation=desk.steering.automation(),
        rules=desk.settings,
        model_problem=desk.model_problem(),
    )


@router.post("/automation", dependencies=ADMIN)
def change_automation(
    request: Request,
    desk: TheDesk,
    percent: Annotated[Decimal, Form(ge=Decimal("0.01"), lt=100)],
    everything: Annotated[bool, Form()] = False,
    draft_only: Annotated[list[Name] | None, Form()] = None,
) -> Response:
    change = Automation(max_wrong_rate=float(percent / 100), draft_only=everything or draft_only or False)
    desk.steering.set_automation(change)
    describe(request, **change.model_dump())
    return done(request, _PAGE, "Saved. It counts from the next message.")


@router.post("/thresholds/{category}", dependencies=ADMIN)
def pin_threshold(
    request: Request, desk: TheDesk, category: Id, threshold: Annotated[int | None, Form()] = None
) -> Response:
    desk.steering.pin(category, threshold)
    describe(request, threshold=threshold or "learned")
    return done(request, _PAGE, "Pinned." if threshold else "It is learned again.")
