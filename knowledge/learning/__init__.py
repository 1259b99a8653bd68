"""These modules improve the search from what staff did."""
