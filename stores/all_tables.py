"""Every table, for what works on all of them: migrations, backups and erasure."""

from tierone.stores import mail_tables, staff_tables, tables

__all__ = ["METADATA", "mail_tables", "staff_tables"]

METADATA = tables.Base.metadata
