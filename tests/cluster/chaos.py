"""Seeded faults for a fleet of pods, under the same audit as the local chaos benchmark."""

import random
import time

from benchmarks.chaos.audit import Audit
from benchmarks.chaos.training import HANGING
from tests.cli.commands import json_of
from tests.cluster.site import ENDLESS

from sc2academy.fleets.kubernetes.settings import S3_FOLDER
from sc2agent.runs import Run

ROUND = (
    "delete actor",
    "delete server",
    "kill server",
    "freeze actor",
    "freeze server",
    "hang actor",
    "garble status",
)


def survive_chaos(site, out, algorithm, rounds):
    """Each round ends with the launcher's death. Returns the audit's findings."""
    run, rng, output = Run(out), random.Random(0), ""
    audit, stage, credentials = Audit(run), run.stage(ENDLESS["name"]), set()
    endless = ENDLESS | {"algorithm": algorithm}
    # The only files that a fleet's settings can bring into its pods are those of a cloud's key.
    hanging = {"sitecustomize.py": (HANGING / "sitecustomize.py").read_text()}
    site.create("Secret", "hanging", stringData=hanging)
    site.pod_settings["s3_secret"] = "hanging"
    site.pod_settings["env"]["PYTHONPATH"] = S3_FOLDER

    def saves_more(launcher):
        before = stage.reported_status().saved_steps
        site.until(lambda: audit.look() or stage.reported_status().saved_steps > before, launcher)

    for _ in range(rounds):
        with site.training(out, endless, actors=2) as launcher:
            site.until(lambda: "Pods sc2-" in launcher.output, launcher)
            launcher.crashes_wanted = ROUND.count("hang actor")  # Its watchdog ends it.
            time.sleep(10)  # Its predecessor's pods are gone by then.
            for fault in rng.sample(ROUND, len(ROUND)):
                saves_more(launcher)
                credentials |= site.credentials()
                deal(site, stage, rng, *fault.split())
                print("Dealt:", fault)
            saves_more(launcher)
        output += launcher.output

    last = endless | {"steps": stage.reported_status().saved_steps + 200_000}
    with site.training(out, last, actors=2) as launcher:
        site.until(lambda: audit.look() or launcher.process.poll() is not None)
    site.until(lambda: not site.leftovers())
    score = json_of("eval", stage.storage.location, "--map=MoveToBeacon")["mean"]
    print(f"{stage.status().counters.steps:,} steps, and a score of {score:.1f}.", audit.summary())
    return audit.findings(output + launcher.output, credentials) + ["it has not learned"] * (
        score < 24
    )


def deal(site, stage, rng, verb, role):
    if verb == "garble":
        for name in stage.storage.names("status"):
            stage.storage.write(f"status/{name}", rng.randbytes(50))
        return
    pod = rng.choice(sorted(site.until(lambda: site.running(role))))

    def signal(name):
        """To the pod's program, which is the only child of its shell."""
        site.kubectl("exec", pod, "--", "sh", "-c", f"kill -{name} $(cat /proc/1/task/1/children)")

    if verb == "delete":
        site.kubectl("delete", "pod", pod, "--grace-period=1")
    elif verb == "kill":
        signal("KILL")
        site.until(lambda: pod not in site.running())
    elif verb == "hang":
        site.until(lambda: stage.reported_status().actors == 2)
        signal("USR1")
        site.until(lambda: pod not in site.running())
    else:
        signal("STOP")
        time.sleep(rng.choice([3, 35]))
        signal("CONT")
