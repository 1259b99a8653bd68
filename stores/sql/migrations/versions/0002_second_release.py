"""The second release: sections and scorers, joined tickets, rated answers, mail's states, and new tables."""

from typing import Any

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
    _for_staff()
    _for_sites_and_imports()
    _for_help_desks()
    _for_actions()

    values = sa.table("shared_values", sa.column("name"), sa.column("value", sa.JSON()))
    is_ranking = values.c.name == "ranking"
    if ranking := op.get_bind().scalar(sa.select(values.c.value).where(is_ranking)):
        names = _FEATURES.split()
        weights = {name: ranking["weights"][place :: len(names)] for place, name in enumerate(names)}
        op.execute(values.update().where(is_ranking).values(value=ranking | {"weights": weights}))


def _for_staff() -> None:
    columns: dict[str, dict[str, Any]] = {
        "customers": {"mail_name": sa.Text()},
        "issues": {"disputed_at": sa.DateTime(), "answered_by": sa.Text()},
        "reviews": {"judged_at": sa.DateTime()},
        "proposals": {"removed": sa.JSON(none_as_null=True), "decided_at": sa.DateTime()},
        "outbox": {"in_outage": sa.Boolean()},
        "mails": {"sender_name": sa.Text(), "root_id": sa.Text()},
        "mails_sent": {"dropped_at": sa.DateTime()},
    }
    for table, own in columns.items():
        for name, kind in own.items():
            op.add_column(table, sa.Column(name, kind))
    op.execute("UPDATE reviews SET judged_at = created_at WHERE correct IS NOT NULL")
    op.execute("UPDATE proposals SET decided_at = created_at WHERE status IN ('approved', 'rejected')")
    for table, column in (("reviews", "judged_at"), ("proposals", "decided_at"), ("mails", "root_id")):
        op.create_index(f"ix_{table}_{column}", table, [column])
    disputed = sa.text("disputed_at IS NOT NULL")
    op.create_index("ix_issues_disputed", "issues", ["disputed_at"], sqlite_where=disputed, postgresql_where=disputed)
    op.create_table(
        "viewers",
        sa.Column("issue_id", sa.Text(), nullable=False),
        sa.Column("staff_id", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["issue_id"], ["issues.id"], name="fk_viewers_issue_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["staff_id"], ["staff.id"], name="fk_viewers_staff_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("issue_id", "staff_id", name="pk_viewers"),
    )


def _for_sites_and_imports() -> None:
    op.add_column("proposals", sa.Column("grouped_with", sa.Text()))
    op.add_column("proposals", sa.Column("vectors", sa.LargeBinary()))
    op.create_index("ix_proposals_grouped_with", "proposals", ["grouped_with"])
    op.create_table(
        "sites",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("trusted", sa.Boolean(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("tried_at", sa.DateTime()),
        sa.Column("succeeded_at", sa.DateTime()),
        sa.Column("progress", sa.Text()),
        sa.Column("errors", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("warnings", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_sites"),
        sa.UniqueConstraint("url", name="uq_sites_url"),
    )
    op.create_table(
        "site_pages",
        sa.Column("site_id", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("page", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(["site_id"], ["sites.id"], name="fk_site_pages_site_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("site_id", "url", name="pk_site_pages"),
    )


def _for_help_desks() -> None:
    in_thread = sa.text("thread_id IS NOT NULL")
    for table, columns in (("messages", ["thread_id", "seq"]), ("tickets", ["thread_id"])):
        op.add_column(table, sa.Column("thread_id", sa.Text()))
        op.create_index(f"ix_{table}_thread", table, columns, sqlite_where=in_thread, postgresql_where=in_thread)
    op.create_table(
        "threads",
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("id", "url", "conversation_id", "status")),
        sa.Column("as_of", sa.Double(), nullable=False),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in ("silent", "taken", "wants_note")),
        sa.Column("step", sa.Text()),
        sa.Column("step_at", sa.DateTime()),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("posted_up_to", "seen_up_to")),
        sa.PrimaryKeyConstraint("id", name="pk_threads"),
    )
    op.create_table(
        "thread_events",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("id", "thread_id")),
        sa.Column("email", sa.Text()),
        sa.Column("event", sa.JSON(none_as_null=True)),
        sa.PrimaryKeyConstraint("seq", name="pk_thread_events"),
        sa.UniqueConstraint("id", name="uq_thread_events_id"),
    )
    op.create_index("ix_thread_events_email", "thread_events", ["email"])
    waiting = sa.text("event IS NOT NULL")
    op.create_index(
        "ix_thread_events_waiting", "thread_events", ["thread_id"], sqlite_where=waiting, postgresql_where=waiting
    )
    op.create_table(
        "connections",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        *(
            sa.Column(name, sa.DateTime())
            for name in ("polled_up_to", "heard_at", "reached_at", "failed_at", "paused_until")
        ),
        sa.Column("error", sa.Text()),
        sa.Column("is_locked_out", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_connections"),
    )


def _for_actions() -> None:
    op.create_table(
        "actions",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("id", "customer_id", "issue_id")),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("name", "words", "status")),
        *(sa.Column(name, sa.Text()) for name in ("ticket_id", "order_id", "detail", "decided_by", "review")),
        sa.Column("call", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        *(sa.Column(name, sa.DateTime()) for name in ("decided_at", "called_at")),
        sa.Column("unchanged", sa.Boolean()),
        sa.Column("alone", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], name="fk_actions_customer_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["issue_id"], ["issues.id"], name="fk_actions_issue_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("seq", name="pk_actions"),
        sa.UniqueConstraint("id", name="uq_actions_id"),
    )
    for columns in (["customer_id", "status"], ["name", "decided_at"], ["issue_id"], ["status"], ["ticket_id"]):
        op.create_index(f"ix_actions_{'_'.join(columns)}", "actions", columns)
    waiting = sa.text("review = 'waiting'")
    op.create_index("ix_actions_review", "actions", ["seq"], sqlite_where=waiting, postgresql_where=waiting)
