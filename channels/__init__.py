"""The ways in and out: mail, help desks, webhooks and the team's tools."""
