import subprocess
import sys

import pytest

from sc2agent.timeouts import SCALE_VARIABLE


@pytest.mark.slow
@pytest.mark.timeout(1200)
def test_a_run_comes_through_one_round_of_faults(monkeypatch):
    monkeypatch.setenv(SCALE_VARIABLE, "0.33")
    command = [sys.executable, "-m", "benchmarks.chaos", "--rounds=1"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "3 kill server" in result.stdout and "found nothing" in result.stdout
