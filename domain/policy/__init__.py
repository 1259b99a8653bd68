"""These rules decide when the agent answers and when it hands over."""
