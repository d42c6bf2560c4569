"""`sc2academy watch`."""

from pathlib import Path
from typing import Annotated

import typer

from sc2academy.cli import playing
from sc2academy.cli.destination import Destination, folders_of, stored
from sc2academy.cli.options import ForceOption, ImportOption, count_option
from sc2academy.terminal import console
from sc2agent.errors import BadInputError
from sc2agent.storage import local_path

MOST_FRAMES = 4000


def watch(
    agent: Annotated[
        str,
        typer.Argument(metavar="AGENT|REPLAY", help="As for eval, or the simulator's .SC2Replay."),
    ],
    to: Annotated[Path, typer.Option(metavar="FILE.gif", help="The file to write.")],
    map_name: Annotated[str | None, playing.MAP_OPTION] = None,
    opponent: playing.OpponentOption = None,
    race: playing.RaceOption = None,
    opponent_race: playing.OpponentRaceOption = None,
    game: playing.GameOption = "sim",
    seed: playing.SeedOption = 0,
    step_mul: playing.StepMulOption = None,
    frames: Annotated[int, count_option(2, MOST_FRAMES, "A longer game is sped up to fit.")] = 500,
    heat_map: Annotated[
        bool, typer.Option("--heat-map", help="Show where the policy might point, and its value.")
    ] = False,
    modules: ImportOption = None,
    force: ForceOption = False,
) -> None:
    """Play one episode with an agent, or a replay, and draw it as a GIF. Needs no display."""
    if agent.casefold().endswith(".sc2replay"):
        options = (map_name, opponent, race, opponent_race, game != "sim", seed, step_mul, heat_map)
        if any(options):
            raise BadInputError(
                "A replay is played as it was. It takes --to, --frames and --force."
            )
        _watch_replay(local_path(agent), to, frames, force)
        return
    if map_name is None:
        raise BadInputError("--map is needed with an AGENT. A replay's name ends with .SC2Replay.")
    map_name, game, opponent = playing.proper_names(agent, map_name, game, opponent)
    race, opponent_race = playing.proper_races(race, opponent_race)
    destination = Destination(to, ".gif")
    playing.prepare_to_play(modules)
    from sc2academy.watch import film_agent  # Loads the game, which other commands can skip.
    from sc2agent.agents.named import is_stored

    player = stored(agent) if is_stored(agent) else [agent.casefold()]
    agents = [each for each in (agent, opponent) if each and is_stored(each)]
    destination.claim("watch", [*player, map_name, game], folders_of(*agents), force=force)
    with console(stderr=True).status("Playing and drawing"):
        film = film_agent(
            agent,
            map_name,
            game=game,
            opponent=opponent,
            race=race,
            opponent_race=opponent_race,
            step_mul=step_mul,
            seed=seed,
            frames=frames,
            heat_map=heat_map,
        )
    destination.write(film.gif)
    print(f"{to}: {agent} on {film.game.map}, {film.result}")


def _watch_replay(replay: Path, to: Path, frames: int, force: bool) -> None:
    destination = Destination(to, ".gif")
    destination.claim("watch", [replay.resolve()], [replay], force=force)
    from sc2academy.watch import film_replay

    with console(stderr=True).status("Playing and drawing"):
        film = film_replay(replay, frames)
    destination.write(film.gif)
    print(f"{to}: a replay of {film.game.map}, {film.result}")
