"""The screens at the end of a round, a match and the lesson."""
