"""The organiser's ways to change a tournament."""
