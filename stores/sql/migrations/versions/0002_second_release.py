"""Verdicts name their scorer, lessons their section and weights their feature. Tickets join, and answers are rated."""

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
        op.add_column(table, sa.Column("section_ids", sa.JSON(none_as_null=True)))
        op.add_column(table, sa.Column("nearest", sa.JSON(none_as_null=True)))
    op.add_column("tickets", sa.Column("joined_to", sa.Text()))
    op.create_index("ix_tickets_joined_to", "tickets", ["joined_to"])
    op.add_column("examples", sa.Column("section_id", sa.Text()))
    op.add_column("messages", sa.Column("rating", sa.Text()))
    op.add_column("messages", sa.Column("comment", sa.Text()))
    op.add_column("issues", sa.Column("rated_seq", sa.BigInteger()))
    op.add_column("issues", sa.Column("lesson_runs", sa.Integer(), server_default="0", nullable=False))

    values = sa.table("shared_values", sa.column("name"), sa.column("value", sa.JSON()))
    is_ranking = values.c.name == "ranking"
    if ranking := op.get_bind().scalar(sa.select(values.c.value).where(is_ranking)):
        names = _FEATURES.split()
        weights = {name: ranking["weights"][place :: len(names)] for place, name in enumerate(names)}
        op.execute(values.update().where(is_ranking).values(value=ranking | {"weights": weights}))
