"""Zendesk, where Tierone answers the tickets that come by mail and from forms."""
