"""These stores keep what other systems are still to be told."""
