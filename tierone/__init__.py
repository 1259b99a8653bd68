"""A customer-support agent that knows when to escalate."""
