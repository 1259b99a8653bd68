"""These stores keep staff's verdicts and what was learned from them."""
