"""The webhook channel tells the team's other systems what happened."""
