"""The service's figures, as JSON and for Prometheus."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from tierone.desk.desk import Desk
from tierone.domain.records.report import Report
from tierone.server.middleware.auth import TheDesk

router = APIRouter(tags=["figures"])


@router.get("/v1/report")
def get_report(desk: TheDesk, days: Annotated[int | None, Query(ge=1, le=10_000)] = None) -> Report:
    """Of the last `days`, or of all time."""
    return desk.report(days)


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(desk: TheDesk, request: Request) -> PlainTextResponse:
    registry = CollectorRegistry()
    registry.register(_Figures(desk))
    registry.register(request.app.state.request_seconds)
    return PlainTextResponse(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)


class _Figures(Collector):
    """Gauges, since they are counted from SQL, and erasure can lower them."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def collect(self) -> Iterator[GaugeMetricFamily]:
        report = self._desk.report()
        budget = report.budget
        plain = {name: value for name, value in report if isinstance(value, int | float)}
        plain |= {f"budget_{name}": value for name, value in budget if isinstance(value, int | float)}
        plain["model_degraded"] = bool(self._desk.model_problem())
        for name, value in plain.items():
            yield GaugeMetricFamily(f"tierone_{name}", name.replace("_", " "), value)
        labelled: dict[tuple[str, str], dict[str, int]] = {
            ("turns", "type"): report.turns,
            ("escalations", "reason"): report.escalations,
            ("resolutions", "kind"): report.resolutions.model_dump(),
            ("satisfaction", "answer"): report.satisfaction,
            ("undelivered", "destination"): report.undelivered,
            ("budget_state", "state"): {budget.state: 1},
            ("threshold", "category"): {one.category: one.threshold for one in self._desk.controls.thresholds()},
        }
        for (name, label), values in labelled.items():
            family = GaugeMetricFamily(f"tierone_{name}", f"{name.replace('_', ' ')} by {label}", labels=[label])
            for key, value in values.items():
                family.add_metric([key], value)
            yield family
