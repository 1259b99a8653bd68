"""These stores keep decisions, tickets and the policy that is in force."""
