"""From a fleet's name to the fleet."""

from collections.abc import Mapping

from sc2academy.fleets.inline import InlineFleet
from sc2academy.fleets.kubernetes import PodSettings
from sc2academy.fleets.local import LocalFleet
from sc2academy.fleets.protocol import Fleet
from sc2academy.processes.template import Template

FLEETS = ("local", "inline", "kubernetes")


def open_fleet(
    name: str,
    pods: PodSettings,
    labels: Mapping[str, str] | None = None,
    actors: Template | None = None,
    among: int = 1,
) -> Fleet:
    if name == "local":
        return LocalFleet(actors, among)
    if name == "inline":
        return InlineFleet()
    from sc2academy.fleets.kubernetes.fleet import KubernetesFleet  # Its client is slow to load.

    return KubernetesFleet(pods, labels)
