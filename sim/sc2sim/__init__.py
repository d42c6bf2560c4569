"""A fast simulator of the pysc2 minigames and melee maps."""
