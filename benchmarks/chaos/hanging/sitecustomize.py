"""With this folder on PYTHONPATH, SIGUSR1 hangs an actor's game. Its other threads go on."""

import gc
import signal
import sys
import time

WATCHDOG_SECONDS = 15  # In place of the ten minutes.


def _hang(*_: object) -> None:
    games, watchdog = map(sys.modules.get, ("sc2agent.games.simulated", "sc2agent.actor.watchdog"))
    if games and watchdog:
        games.SimulatedGames.step = lambda *_: time.sleep(1e6)
        gc.unfreeze()  # Or it would not list the watchdog.
        for stall in (each for each in gc.get_objects() if type(each) is watchdog.Stall):
            stall.timer.seconds = WATCHDOG_SECONDS


signal.signal(signal.SIGUSR1, _hang)
