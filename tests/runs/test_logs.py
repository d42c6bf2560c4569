import json
import os
import subprocess
import sys

from sc2agent import logs

PROGRAM = """
import logging
from sc2agent import logs
from sc2agent.runtime import run_program

def main():
    logs.label(run="gs://b/r", stage="s", actor=3)
    logging.getLogger("sc2agent.actor").info('Joined "%s".', "ü")
    1 / 0

run_program(main)
"""


def test_in_a_pod_each_entry_is_one_line_of_json_which_reads_back_as_text():
    env = os.environ | {logs.FORMAT_VARIABLE: "json"}
    log = subprocess.run(
        [sys.executable, "-c", PROGRAM], env=env, capture_output=True, text=True
    ).stderr
    joined, crashed = map(json.loads, log.splitlines())
    assert (joined["severity"], joined["message"]) == ("INFO", 'Joined "ü".')
    assert (crashed["severity"], crashed["run"], crashed["stage"], crashed["actor"]) == (
        "ERROR",
        "gs://b/r",
        "s",
        3,
    )
    text = logs.as_text(f"TensorFlow's own line\n[1]\n{log}")
    assert text.startswith("TensorFlow's own line\n[1]\n") and text.endswith("division by zero\n")
