"""Every table, for what works on all of them: migrations, backups and erasure."""

from tierone.stores.access import staff_tables
from tierone.stores.actions import action_tables
from tierone.stores.help_desks import thread_tables
from tierone.stores.knowledge import site_tables
from tierone.stores.mail import mail_tables
from tierone.stores.sql import tables

__all__ = ["METADATA", "action_tables", "mail_tables", "site_tables", "staff_tables", "thread_tables"]

METADATA = tables.Base.metadata
