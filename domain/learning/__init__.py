"""These modules describe what the agent is given to know, and what it learns."""
