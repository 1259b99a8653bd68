import os
import shutil
from xml.etree import ElementTree

import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from tests.evals.helpers import as_tickets, jsonl, tierone
from tierone.domain.policy.budget import fit_budget
from tierone.domain.settings.rule_settings import Rules
from tierone.evals import charts, figures
from tierone.evals.results import Result
from tierone.evals.scores import Limits, Scores
from tierone.evals.writing import as_html


def result(right=True, confidence=0.9, reasons=()):
    return Result(
        place="q.csv, row 2",
        text="When?",
        expected_sources=None if right is None else ["hours" if right else "returns"],
        expected_category=None,
        type="escalation" if reasons else "automated",
        message="Nine to six.",
        source="hours",
        confidence=confidence,
        category="faq",
        reasons=list(reasons),
        reviewed=False,
        right=right,
    )


reasons = st.sampled_from([[], [], ["low_confidence"], ["security"], ["security", "low_confidence"]])
runs = st.lists(st.builds(result, st.none() | st.booleans(), st.floats(0, 1), reasons), min_size=1, max_size=40)


def test_rates_leave_out_what_cannot_be_judged():
    held = [result(False, 0.5, ["low_confidence"]), result(True, 0.6, ["low_confidence", "security"])]
    rates = figures.rates([result(), result(), result(), result(False), result(None), result(None), *held])
    assert (rates.automated, rates.wrong, rates.answered) == (0.75, 0.25, 0.5)
    assert rates.wrong_interval == pytest.approx((0.058, 0.644), abs=0.001)
    assert [tuple(one.model_dump().values()) for one in rates.hand_offs] == [
        ("low_confidence", 2, 1),
        ("security", 1, 0),
    ]


def test_a_lower_line_frees_only_drafts_that_no_other_rule_held():
    run = [result(), result(False, 0.5, ["low_confidence"]), result(True, 0.95, ["security"]), result(None, 0.8)]
    at = {point.line: (point.automated, point.wrong) for point in figures.trade_off(run)}
    assert (max(at), at[0.9], at[0.8], at[0.5]) == (0.9, (0.25, 0), (0.5, 0), (0.75, 0.5))


@given(runs, st.integers(1, 40))
def test_the_curve_and_the_calibration_count_each_result_once(run, times):
    curve = figures.learning_curve(run * times)
    assert [place for one in curve for place in range(one.first, one.last + 1)] == [*range(1, len(run) * times + 1)]
    assert sum(band.drafts for band in figures.calibration(run)) == sum(one.right is not None for one in run)


@given(runs, st.sampled_from([0.001, 0.05, 0.9]))
@settings(max_examples=15)
def test_any_run_makes_a_report_whose_points_lie_within_their_charts(run, budget):
    scores = Scores(
        **{"kind": "replay", "file": "q.csv", "model": "local", "passed": True, "failures": [], "notes": []},
        **{"limits": Limits(), "gaps": [], "titles": {"hours": "Hours", "returns": "Returns"}, "results": run},
        overall=figures.rates(run),
        budget=fit_budget([], Rules(max_wrong_rate=budget)),
        curve=figures.learning_curve(run),
        trade_off=figures.trade_off(run),
        calibration=figures.calibration(run),
        categories=figures.by_category(run),
    )
    page = as_html(scores)
    assert charts.learning_curve(scores) in page
    for drawn in page.split("<svg")[1:]:
        chart = ElementTree.fromstring(f"<svg{drawn.partition('</svg>')[0]}</svg>")
        *_, width, height = map(float, chart.get("viewBox").split())
        for dot in chart.iterfind(".//{*}use[@x]"):
            assert 0 < float(dot.get("x")) < width
            assert 0 < float(dot.get("y")) < height


@pytest.mark.slow
def test_reports_need_no_other_file_fit_a_phone_and_keep_customers_words_as_text(sample, tmp_path):
    if not (chromium := shutil.which("chromium")) and not os.environ.get("TEST_EVERYTHING"):
        pytest.skip("chromium is not installed")
    markup = '<img src="x.png"> {{ 7 * 7 }} ' + "w" * 150
    rows = [
        {"text": "Can I buy a gift card from you?", "source_ids": ["returns"]},
        {"text": "How long is the warranty?", "response": f"Two years. {markup}"},
        {"text": f"Are you hiring? {markup}", "source_ids": []},
    ]
    conversation = {"name": markup, "turns": [{"text": markup, "expect": {"says": markup}}]}
    (tmp_path / "suite.yaml").write_text(yaml.safe_dump([conversation]))
    tierone("replay", jsonl(tmp_path / "t.jsonl", as_tickets(rows)), "-o", tmp_path / "replay.html")
    tierone("eval", tmp_path / "suite.yaml", "-o", tmp_path / "suite.html")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page(viewport={"width": 390, "height": 800}, bypass_csp=True)
        fetched, pages = [], [(tmp_path / name).as_uri() for name in ("replay.html", "suite.html")]
        page.on("request", lambda request: fetched.append(request.url))
        for address in pages:
            page.goto(address)
            assert markup in page.inner_text("main")
            assert page.evaluate("document.documentElement.scrollWidth") == 390
            assert [fault["id"] for fault in Axe().run(page).response["violations"]] == []
        assert fetched == pages
