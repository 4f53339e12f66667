"""Pictures of the game, as functions of an update and a canvas."""
