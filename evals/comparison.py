"""The remote model beside the local models, on the same cases."""

from pydantic import BaseModel, Field

from tierone.desk.runtime.scratch import Scratch


class Side(BaseModel):
    model: str
    figures: dict[str, str]
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float = Field(description="In dollars, at `input_price` and `output_price`.")
    failures: int = Field(description="Turns in which the model failed, and the local models stood in.")

    @classmethod
    def of(cls, scratch: Scratch, figures: dict[str, str]) -> "Side":
        used, settings = scratch.model_use, scratch.desk.settings
        cost = (used["input_tokens"] * settings.input_price + used["output_tokens"] * settings.output_price) / 1e6
        counts = {name: used[name] for name in ("calls", "input_tokens", "output_tokens", "failures")}
        return cls(model=scratch.model, figures=figures, cost=cost, **counts)

    @property
    def cells(self) -> dict[str, str]:
        return self.figures | {
            "Model calls": f"{self.calls:,}",
            "Tokens sent": f"{self.input_tokens:,}",
            "Tokens received": f"{self.output_tokens:,}",
            "Cost": f"${self.cost:.4f}",
            "Turns in which the model failed": f"{self.failures:,}",
        }


class BaseReport(BaseModel):
    """The fields that every kind of report has."""

    comparison: list[Side] = Field([], exclude_if=lambda sides: not sides)
    """The local models and then the remote one, where one is set."""
    kind: str
    file: str
    model: str
    passed: bool
    failures: list[str]
    notes: list[str]
    """What a reader must know before trusting the figures."""

    @property
    def compared_rows(self) -> dict[str, list[str]]:
        cells = [side.cells for side in self.comparison]
        return {name: [own.get(name, "-") for own in cells] for one in cells for name in one}
