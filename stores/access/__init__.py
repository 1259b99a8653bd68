"""These stores keep staff accounts, API keys and the audit trail."""
