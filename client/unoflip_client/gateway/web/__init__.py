"""The front ends in a guest's browser. The page, in `page/`, is only their display."""
