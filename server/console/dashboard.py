"""The service's figures, and what admins steer it by."""

from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response

from tierone.desk.charts import RED, Plot, as_svg
from tierone.domain.fields import Name
from tierone.domain.policy.controls import Automation
from tierone.domain.records.views import Estimate
from tierone.server.api.parameters import Id
from tierone.server.console.render import done, render
from tierone.server.middleware.audit import describe
from tierone.server.middleware.auth import ADMIN, TheDesk

router = APIRouter(prefix="/console")

_PAGE = "/console/dashboard"
_Days = Annotated[int, Query(ge=1, le=10_000)]


@router.get("/dashboard")
def dashboard_page(request: Request, desk: TheDesk, days: _Days = 30) -> Response:
    report, trend = desk.report(days), desk.views.trend(days)
    return render(
        request,
        "console/dashboard.html",
        days=days,
        report=report,
        review_days=(trend[0].end - trend[0].reviews_since).days,
        trend=trend,
        thresholds=desk.controls.thresholds(),
        automation=desk.controls.automation(),
        rules=desk.settings,
        model_problem=desk.model_problem(),
    )


@router.get("/dashboard/{figure}.svg")
def dashboard_chart(desk: TheDesk, figure: Literal["automated", "wrong"], days: _Days = 30) -> Response:
    trend, budget = desk.views.trend(days), desk.controls.budget().max_wrong_rate
    found: list[Estimate | None] = [getattr(period, figure) for period in trend]
    plot = Plot(
        [period.end for period in trend],
        [one.share if one else None for one in found],
        interval=[(one.low, one.high) if one else None for one in found],
    )
    plot = replace(plot, colour=RED, least_top=2 * budget, budget=budget) if figure == "wrong" else plot
    return Response(as_svg([plot], figure, (5, 2.2)), media_type="image/svg+xml", headers={"Cache-Control": "no-store"})


@router.post("/automation", dependencies=ADMIN)
def change_automation(
    request: Request,
    desk: TheDesk,
    percent: Annotated[Decimal, Form(ge=Decimal("0.01"), lt=100)],
    everything: Annotated[bool, Form()] = False,
    draft_only: Annotated[list[Name] | None, Form()] = None,
) -> Response:
    change = Automation(max_wrong_rate=float(percent / 100), draft_only=everything or draft_only or False)
    desk.controls.set_automation(change)
    describe(request, **change.model_dump())
    return done(request, _PAGE, "Saved. It counts from the next message.")


@router.post("/thresholds/{category}", dependencies=ADMIN)
def pin_threshold(
    request: Request, desk: TheDesk, category: Id, threshold: Annotated[int | None, Form()] = None
) -> Response:
    desk.controls.pin(category, threshold)
    describe(request, threshold=threshold or "learned")
    return done(request, _PAGE, "Pinned." if threshold else "It is learned again.")
