"""What any page is built from, on any display: the shell, a canvas, keys and dialogs."""
