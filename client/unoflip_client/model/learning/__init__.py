"""Getting better: hints, and replays that compare a round with the `hard` bot."""
