"""Between a game's observations and actions, and a network's inputs and choices. No TensorFlow."""
