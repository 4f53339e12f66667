"""The screen before a match, with its dialogs."""
