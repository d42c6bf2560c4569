import os

import pytest

from sc2academy.fleets.kubernetes import PodSettings, volume
from sc2agent.errors import BadInputError


def test_pods_reach_buckets_and_folders_on_their_volume_only():
    pods = PodSettings(volume_claim="runs", volume_path="/mnt/runs/")
    for location in ("gs://bucket/run", "/mnt/runs/one"):
        volume.check_reach(location, pods)
    for location, settings in (("/mnt/runs-2/one", pods), ("/mnt/runs/one", PodSettings())):
        with pytest.raises(BadInputError, match="Pods can't see"):
            volume.check_reach(location, settings)


def test_the_pods_user_owns_what_it_must_read_and_write(bench):
    bench.launch()
    volume.hand_over(bench.assignment)
    run, user = bench.run.storage.path, volume.pod_user(bench.run.location)["runAsUser"]
    assert user == (os.getuid() or volume.IMAGE_USER)
    assert {(run / name).stat().st_uid for name in ("run.id", "stage")} == {user}
