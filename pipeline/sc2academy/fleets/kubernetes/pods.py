"""What a pod's status means for a fleet."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sc2academy.fleets.kubernetes import naming
from sc2academy.fleets.kubernetes.api import Object
from sc2academy.fleets.kubernetes.manifests import TERMINATED
from sc2agent import logs

_KILLED = 137
#: Why a container may wait, with no change of plan in sight.
_HOPELESS = ("InvalidImageName", "ErrImageNeverPull")
#: The same, except that a busy registry or a slow secret gives these for a moment too.
_STUCK = ("ErrImagePull", "ImagePullBackOff", "CreateContainerConfigError", "CreateContainerError")


@dataclass(frozen=True)
class Pod:
    found: Object

    @property
    def uid(self) -> str:
        return self.found["metadata"]["uid"]

    @property
    def role(self) -> str:
        return self.found["metadata"]["labels"][naming.ROLE]

    @property
    def post(self) -> str:
        """`server` or `actor-N`: the place that its successor will fill."""
        return self.found["metadata"]["labels"][naming.POST]

    @property
    def is_pending(self) -> bool:
        return self._phase == "Pending" and not self.is_taken_away

    @property
    def is_running(self) -> bool:
        return self._phase == "Running"

    @property
    def is_taken_away(self) -> bool:
        """Whether it was deleted, preempted, refused or lost with its node: no fault of its own."""
        is_disrupted = self._condition("DisruptionTarget").get("status") == "True"
        return is_disrupted or self._is_refused or "deletionTimestamp" in self.found["metadata"]

    @property
    def is_stranded(self) -> bool:
        """Whether it should long have ended, but its node is out of reach and can't say so."""
        due = self.found["metadata"].get("deletionTimestamp")
        is_late = due and datetime.now(UTC) - datetime.fromisoformat(due) > timedelta(minutes=1)
        return bool(is_late) and self._phase in ("Pending", "Running")

    @property
    def has_crashed(self) -> bool:
        return self._phase == "Failed" and not self.is_taken_away

    @property
    def is_hopeless(self) -> bool:
        return self._state("waiting").get("reason") in _HOPELESS

    @property
    def is_stuck(self) -> bool:
        return self._state("waiting").get("reason") in _STUCK

    @property
    def obstacle(self) -> str:
        """What a pending pod waits for."""
        scheduling, waiting = self._condition("PodScheduled"), self._state("waiting")
        if scheduling.get("status") != "True":
            return f"waiting for a node: {scheduling.get('message', 'none is assigned yet')}"
        if self.is_stuck or self.is_hopeless:
            return f"{waiting['reason']}: {waiting.get('message', '')}"
        return "waiting for the image to be pulled and the volumes to be mounted"

    @property
    def exit_code(self) -> int | None:
        return self._state("terminated").get("exitCode")

    @property
    def fate(self) -> str:
        """How a crashed pod ended, to follow its name in a sentence."""
        status, reason = self.found["status"], self._state("terminated").get("reason")
        if reason == "OOMKilled":
            return f"ran out of memory (raise it in {self.role}_resources)"
        if "reason" in status or self.exit_code is None:
            return f"was ended by its node ({status.get('reason')}: {status.get('message')})"
        if self.exit_code == _KILLED:  # The runtime doesn't always learn why in time.
            return "was killed, most likely because it ran out of memory"
        if self.exit_code == TERMINATED:
            return "stopped answering its probes"
        return f"exited with code {self.exit_code}"

    @property
    def last_words(self) -> str:
        """The end of a crashed pod's output, which outlives its node."""
        return logs.as_text(self._state("terminated").get("message", ""))

    @property
    def seconds_lived(self) -> float:
        state = self._state("terminated")
        times = [state.get("startedAt"), state.get("finishedAt")]
        if not all(times):
            return 0
        start, end = (datetime.fromisoformat(str(time)) for time in times)
        return (end - start).total_seconds()

    @property
    def _is_refused(self) -> bool:
        """By the kubelet, as with OutOfcpu, NodeAffinity or NodeShutdown. No container has run."""
        has_started = self._state("terminated").get("startedAt")
        return self._phase == "Failed" and "reason" in self.found["status"] and not has_started

    @property
    def _phase(self) -> str:
        return self.found["status"].get("phase", "Pending")

    def _condition(self, kind: str) -> Object:
        conditions = self.found["status"].get("conditions", [])
        return next((each for each in conditions if each["type"] == kind), {})

    def _state(self, name: str) -> Object:
        containers = self.found["status"].get("containerStatuses", [])
        return next((c["state"].get(name, {}) for c in containers if c["name"] == self.role), {})
