"""These modules build the graph, and run its turns and the background jobs."""
