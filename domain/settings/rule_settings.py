"""The numbers that the rules use. Each is a setting."""

from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, field_validator, model_validator

from tierone.domain.policy.opening_hours import OpeningHours
from tierone.domain.settings.categories import BUILT_IN, Category, CategoryName
from tierone.domain.settings.voice import Voice

Share = Annotated[float, Field(ge=0, le=1)]
OpenShare = Annotated[float, Field(gt=0, lt=1)]


class PriorityPoints(BaseModel):
    model_config = ConfigDict(extra="forbid")

    high_urgency: int = 3
    frustrated: int = 2
    complaint: int = 2
    loyal: int = 1
    many_tickets: int = 1
    low_confidence: int = 1
    urgent_from: int = 6
    high_from: int = 4
    medium_from: int = 2


class Rules(Voice):
    categories: dict[CategoryName, Category] = Field({}, description="Categories of the team's own.")

    contact_gap_minutes: PositiveInt = Field(
        30, description="Messages on one channel closer than this are one contact."
    )
    reopen_days: PositiveInt = Field(7, description="How long a resolved issue can be reopened.")
    quiet_days: PositiveInt = Field(7, description="Silence after which an answered issue counts as resolved.")
    status_notice_minutes: NonNegativeInt = Field(
        5, description="The least time between notices to a chat that waits for staff, unless it asks."
    )
    same_issue_likeness: Share = Field(0.5, description="How alike a message and an issue must be to join.")

    max_faqs: NonNegativeInt = Field(5, description="Saved replies among a reply's `sources`.")
    max_docs: NonNegativeInt = Field(3, description="Articles among a reply's `sources`.")
    max_resolutions: NonNegativeInt = Field(3, description="Approved resolutions among a reply's `sources`.")
    max_sources: PositiveInt = Field(5, description="Sources that a reply lists for a draft in all.")
    relevance_floor: Share = Field(0.3, description="A reply lists no source under this relevance.")
    offers: bool = Field(True, description="Whether likely sections are offered when none is sure enough to send.")
    offer_floor: Share = Field(0.2, description="Sections are offered when their chances add up to this.")
    picks_needed: PositiveInt = Field(3, description="Verified customers whose picks alone let a section be sent.")
    max_patterns: NonNegativeInt = Field(3, description="Patterns that guide a draft.")
    pattern_likeness: Share = Field(0.8, description="Above this, a resolution reinforces a known pattern.")
    pattern_successes: PositiveInt = Field(2, description="Successes from which a pattern is used.")
    double_charge_days: NonNegativeInt = Field(1, description="Equal charges this close look like a double charge.")
    min_support: Share = Field(0.5, description="A written sentence with less support stops its draft.")

    confidence_line: Share = Field(0.7, description="The lowest that the confidence line ever is.")
    max_wrong_rate: OpenShare = Field(0.05, description="The error budget: the share of answers that may be wrong.")
    budget_level: float = Field(0.8, ge=0.5, lt=1, description="The level of the upper bound that must fit the budget.")
    early_review_rate: Share = Field(0.5, description="Answers drawn for review until the budget is in force.")
    review_rate: Share = Field(
        0.05, description="Answers drawn after that. Unset: at least this, and more under a tight budget or in doubt."
    )
    evidence_half_life_days: PositiveInt = Field(90, description="A verdict's weight halves in this many days.")
    evidence_half_life_drafts: PositiveInt = Field(3000, description="It also halves over this many later drafts.")
    draft_only: bool | list[str] = Field(False, description="Send nothing: `true`, or a list of categories.")

    urgent_category_confidence: Share = Field(0.8, description="High urgency under this skips the handlers.")
    urgent_draft_confidence: Share = Field(0.9, description="High urgency under this is handed over.")
    max_open_tickets: PositiveInt = Field(2, description="Open tickets from which a customer is handed over.")
    max_failed_attempts: PositiveInt = Field(
        2, description="Failed answers before a hand-off; one more at the top threshold."
    )
    loyal_days: PositiveInt = Field(365, description="Tenure above which a customer is thanked and ranked higher.")
    many_tickets: PositiveInt = Field(
        2, description="Open tickets above which they are acknowledged and ranked higher."
    )
    priority_points: PriorityPoints = Field(PriorityPoints(), description="What each fact adds to a priority.")

    queue_capacity: NonNegativeInt | None = Field(
        None, description="Pending tickets from which `vip` and `open_tickets` are waived."
    )
    opening_hours: str | None = Field(
        None, description="Such as `Mon-Fri 09:00-17:00, Sat 10:00-14:00`. Unset: always open."
    )
    time_zone: ZoneInfo = Field(ZoneInfo("UTC"), description="The zone of the opening hours.")

    threshold_rule: Literal["return_rate", "earliest_return"] = Field(
        "return_rate", description="Or `earliest_return`."
    )
    default_threshold: int = Field(
        3, ge=2, description="The contact at which an issue is handed over, with no evidence."
    )
    min_threshold: int = Field(2, ge=2, description="The lowest threshold.")
    max_threshold: int = Field(4, ge=2, description="The highest threshold.")
    min_returns: PositiveInt = Field(3, description="Returns needed to lower a threshold.")
    min_settled: PositiveInt = Field(20, description="Settled holds needed to raise one.")
    min_confirmed: PositiveInt = Field(3, description="How many of those must be confirmed, not just quiet.")
    return_cost: float = Field(1, gt=0, le=100, description="What a customer's return costs, where a hand-off costs 1.")
    holding_fails_from: Share = Field(
        0.5, description="Holding fails when at least this share surely comes back. Unset: 1 / (1 + `return_cost`)."
    )
    holding_works_to: Share = Field(0.2, description="Holding works when at most this share surely comes back.")
    bound_level: float = Field(0.9, ge=0.5, lt=1, description="The level of the bounds on the share that comes back.")
    decision_window_days: PositiveInt = Field(60, description="How far back `return_rate` looks.")
    decision_half_life_days: PositiveInt = Field(30, description="A decision's weight halves in this many days.")

    @field_validator("opening_hours")
    @classmethod
    def _readable(cls, hours: str | None) -> str | None:
        OpeningHours.parse(hours, ZoneInfo("UTC"))
        return hours

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.min_threshold <= self.default_threshold <= self.max_threshold:
            raise ValueError("default_threshold must lie between min_threshold and max_threshold")
        for name, category in self.categories.items():
            if name not in BUILT_IN and not category.examples:
                raise ValueError(f"the category {name} needs examples")
        for name in self.draft_only if isinstance(self.draft_only, list) else []:
            if name not in self.all_categories:
                raise ValueError(f"draft_only names an unknown category: {name}")
        return self

    @model_validator(mode="after")
    def _bars_from_cost(self) -> Self:
        """Holding saves a hand-off, and risks a return and the hand-off after all. At this share the two are even."""
        even = 1 / (1 + self.return_cost)
        for name, bar in (("holding_fails_from", even), ("holding_works_to", min(even, self.holding_works_to))):
            if name not in self.model_fields_set and bar != getattr(self, name):
                setattr(self, name, bar)
        return self

    @property
    def all_categories(self) -> dict[str, Category]:
        """The built-in categories, with the team's changes to them, and the team's own."""
        return BUILT_IN | {
            name: BUILT_IN.get(name, own).model_copy(update=own.model_dump(exclude_unset=True))
            for name, own in self.categories.items()
        }

    @property
    def hours(self) -> OpeningHours:
        return OpeningHours.parse(self.opening_hours, self.time_zone)
