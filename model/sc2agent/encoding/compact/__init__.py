"""What `compact` is told of a game."""
