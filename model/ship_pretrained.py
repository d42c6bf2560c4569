"""Makes the best weights of a run's stages the package's `pretrained:MAP[-RACE]` or league.

python model/ship_pretrained.py RUN
"""

import argparse

from sc2agent.checkpoints import open_checkpoint
from sc2agent.checkpoints.checkpoint import copy_weights
from sc2agent.checkpoints.mixture import Mixture
from sc2agent.checkpoints.pretrained import FOLDER
from sc2agent.runs import Run
from sc2agent.storage import open_storage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Run)
    run = parser.parse_args().run
    for stage in run.plan().stages:
        source = run.stage(stage.name).storage
        name = stage.map if stage.race == "terran" else f"{stage.map}-{stage.race}"
        target = open_storage(str(FOLDER / ("league" if stage.league else name)))
        if mixture := Mixture.find(source):
            mixture.copy_to(target)
        else:
            copy_weights(open_checkpoint(source.location), target)
        print(target.location)


if __name__ == "__main__":
    main()
