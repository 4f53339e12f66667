"""What the organiser sees of a tournament, and their ways to change it."""
