"""These stores keep proposed actions, and what each kind has earned."""
