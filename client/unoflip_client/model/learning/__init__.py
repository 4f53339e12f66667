"""Learning the game: the lesson, hints, and replays that compare a round with the `hard` bot."""
