"""The shell on a terminal. This folder is all that the screens know of prompt_toolkit's I/O."""
