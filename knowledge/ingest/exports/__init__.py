"""Help desks' exports of past tickets, each known by its shape."""
