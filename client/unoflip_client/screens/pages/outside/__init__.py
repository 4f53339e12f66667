"""The pages that need no game: home, setting up a table, history and replays."""
