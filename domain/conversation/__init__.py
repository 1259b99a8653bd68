"""These modules describe a conversation: its messages, issues, drafts and notices."""
