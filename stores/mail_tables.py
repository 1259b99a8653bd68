"""The tables of the mailbox and the webhooks."""
