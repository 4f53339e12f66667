"""The organiser's desk: one screen that runs a tournament."""
