"""The service's figures, and what admins steer it by."""

from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response

from tierone.desk.charts import RED, Plot, as_svg
from tierone.desk.desk import Desk
from tierone.domain.fields import Name
from tierone.domain.policy.budget import settled_review_rate
from tierone.domain.policy.controls import Automation
from tierone.domain.records.changes import version_of
from tierone.domain.records.views import Estimate
from tierone.server.api.controls import pinned
from tierone.server.api.parameters import Id
from tierone.server.console.render import Typed, done, render, require_same
from tierone.server.middleware.audit import describe_change
from tierone.server.middleware.auth import ADMIN, TheDesk

router = APIRouter(prefix="/console")

_PAGE = "/console/dashboard"
_Days = Annotated[int, Query(ge=1, le=10_000)]


@router.get("/dashboard")
def dashboard_page(request: Request, desk: TheDesk, days: _Days = 30) -> Response:
    report, trend = desk.report(days), desk.views.trend(days)
    connections = desk.connections.all()
    return render(
        request,
        "console/dashboard.html",
        days=days,
        report=report,
        gaps=desk.teaching.gaps(1),
        steps=_steps(desk) if not desk.views.pulse().sample and not desk.views.has_served() else {},
        version=version_of(desk.controls.automation()),
        trend=trend,
        thresholds=desk.controls.thresholds(),
        automation=desk.controls.automation(),
        rules=desk.settings,
        review_costs={rate: _review_cost(desk, rate) for rate in (0.01, 0.02, 0.05)},
        earned=desk.autonomy.earned(),
        stopped=desk.autonomy.is_stopped(),
        tool_problems=desk.autonomy.problems(),
        connections=connections,
        agreement=desk.connections.agreement(days, report.budget) if connections else None,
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
    form: Typed,
    percent: Annotated[Decimal, Form(ge=Decimal("0.01"), lt=100)],
    everything: Annotated[bool, Form()] = False,
    draft_only: Annotated[list[Name] | None, Form()] = None,
) -> Response:
    change = Automation(max_wrong_rate=float(percent / 100), draft_only=everything or draft_only or False)
    require_same(form, before := desk.controls.automation(), change)
    describe_change(request, before, desk.controls.set_automation(change))
    return done(request, _PAGE, "Saved. It counts from the next message.")


@router.post("/thresholds/{category}", dependencies=ADMIN)
def pin_threshold(
    request: Request, desk: TheDesk, category: Id, threshold: Annotated[int | None, Form()] = None
) -> Response:
    pinned(request, desk, category, threshold)
    return done(request, _PAGE, "Pinned." if threshold else "It is learned again.")


def _review_cost(desk: Desk, max_wrong_rate: float) -> float:
    return settled_review_rate(desk.settings.model_copy(update={"max_wrong_rate": max_wrong_rate}))


def _steps(desk: Desk) -> dict[str, bool]:
    """Which of the steps to going live have been taken."""
    settings = desk.settings
    return {
        "knowledge": bool(desk.knowledge.titles()),
        "voice": bool(desk.controls.voice().company),
        "staff": len(desk.staff.all()) > 1,
        "channel": bool(settings.imap_url or settings.chat_sites or desk.connections.all()),
    }
