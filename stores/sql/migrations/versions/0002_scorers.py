"""Verdicts name their scorer, fitted weights their features, and the learner counts its runs."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# Format 0001 kept the weights as one list: these features for few examples, and then again for many.
_FEATURES = "best_chunk opening words example_words vote log_vote nearest_example log_examples nothing"


def upgrade() -> None:
    for table in ("tickets", "reviews"):
        op.add_column(table, sa.Column("scorer", sa.Text()))
        op.add_column(table, sa.Column("rescored", sa.JSON(none_as_null=True)))
    op.add_column("issues", sa.Column("lesson_runs", sa.Integer(), server_default="0", nullable=False))

    values = sa.table("shared_values", sa.column("name"), sa.column("value", sa.JSON()))
    is_ranking = values.c.name == "ranking"
    if ranking := op.get_bind().scalar(sa.select(values.c.value).where(is_ranking)):
        names = _FEATURES.split()
        weights = {name: ranking["weights"][place :: len(names)] for place, name in enumerate(names)}
        op.execute(values.update().where(is_ranking).values(value=ranking | {"weights": weights}))
