"""These stores keep what Tierone knows of conversations in other help desks."""
