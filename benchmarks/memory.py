"""Trains a curriculum, and prints the peak resident memory of each role in each five minutes.

python -m benchmarks.memory CURRICULUM --out RUN
"""

import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress

import psutil

ROLES = {"sc2academy": "launcher", "sc2agent.server": "server", "sc2agent.actor": "actor"}
WINDOW_MINUTES = 5


def main() -> None:
    command = [sys.executable, "-m", "sc2academy", "train", *sys.argv[1:], "--report=none"]
    launcher, began = psutil.Popen(command, stdout=sys.stderr), time.monotonic()
    peaks: dict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(ROLES, 0))
    while launcher.poll() is None:
        window = peaks[int(time.monotonic() - began) // (60 * WINDOW_MINUTES)]
        with suppress(psutil.Error):  # Any of them may exit at any moment.
            for process in (launcher, *launcher.children(recursive=True)):
                for module in window.keys() & process.cmdline():
                    window[module] = max(window[module], process.memory_info().rss)
        time.sleep(2)
    print("| MB, until minute |", " | ".join(str(WINDOW_MINUTES * (n + 1)) for n in peaks), "|")
    print("|---|" + "--:|" * len(peaks))
    for module, role in ROLES.items():
        print(f"| {role} |", " | ".join(f"{w[module] / 1e6:,.0f}" for w in peaks.values()), "|")
    if launcher.returncode:
        raise subprocess.CalledProcessError(launcher.returncode, command)


if __name__ == "__main__":
    main()
