"""Actions: what a team allows, how a request becomes a call, and when that may run alone."""
