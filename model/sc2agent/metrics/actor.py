"""An actor's own metrics, which tell it apart from the rest of its fleet."""

from collections.abc import Callable, Iterator, Mapping

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from sc2agent.metrics.run import PREFIX
from sc2agent.results import ACTIVITIES


class ActorCollector(Collector):
    def __init__(self, labels: Mapping[str, str], is_connected: Callable[[], bool]) -> None:
        self._labels, self._is_connected = labels, is_connected
        self._steps = 0
        self._seconds = dict.fromkeys(ACTIVITIES, 0.0)

    def count(self, steps: int, seconds: Mapping[str, float]) -> None:
        self._steps += steps
        for activity in ACTIVITIES:
            self._seconds[activity] += seconds.get(activity, 0)

    def collect(self) -> Iterator[Metric]:
        names, values = list(self._labels), list(self._labels.values())
        connected = GaugeMetricFamily(
            PREFIX + "actor_connected", "1 while this actor has a server.", labels=names
        )
        connected.add_metric(values, float(self._is_connected()))
        steps = CounterMetricFamily(
            PREFIX + "actor_steps", "Agent steps that this actor played.", labels=names
        )
        steps.add_metric(values, self._steps)
        seconds = CounterMetricFamily(
            PREFIX + "actor_seconds",
            "This actor's time, by what it spent it on.",
            labels=[*names, "activity"],
        )
        for activity, spent in self._seconds.items():
            seconds.add_metric([*values, activity], spent)
        yield from (connected, steps, seconds)
