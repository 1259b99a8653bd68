"""The tables of staff accounts, their sessions and the audit trail."""
