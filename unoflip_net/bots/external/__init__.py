"""Other people's bots: finding, starting and asking them."""
