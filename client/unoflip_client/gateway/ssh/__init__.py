"""The front ends on a guest's terminal, over ssh."""
