"""An agent's episode as a GIF. It is drawn from observations alone, so either game will do."""

from sc2academy.watch.film import Film, film_agent, film_replay

__all__ = ["Film", "film_agent", "film_replay"]
