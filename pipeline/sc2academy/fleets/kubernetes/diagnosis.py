"""Telling the troubles that pass from those that won't, from one look at the pods to the next."""

import time
from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from sc2academy.fleets.kubernetes.manifests import BAD_INPUT, Role
from sc2academy.fleets.kubernetes.pods import Pod
from sc2academy.fleets.protocol import FleetError, Notify
from sc2academy.processes.child import last_lines, last_message
from sc2agent.runs import Status

MOST_DEATHS_IN_A_ROW = 3
HEALTHY_SECONDS = 120  # A pod that crashes sooner than this has not shown that it works.
STUCK_SECONDS = 40  # Long enough for the kubelet to have tried a pull three times.
QUIET_SECONDS = 15  # An ordinary start is not worth a word.
REPEAT_SECONDS = 120


class Diagnosis:
    """Each check reports what the user should know, or raises FleetError."""

    def __init__(self, notify: Notify, clock: Callable[[], float] = time.monotonic) -> None:
        self._notify, self._clock = notify, clock
        self._since: dict[Hashable, float] = {}
        self._told: dict[Role, float] = {}
        self._mourned: set[str] = set()
        self._deaths: Counter[str] = Counter()
        self._steps_at_death: dict[str, int] = {}
        self._obstacles: dict[Role, str] = {}

    def lasted(self, what: Hashable, holds: bool) -> float:
        """For how many seconds every look has found that something holds."""
        if not holds:
            self._since.pop(what, None)
            return 0
        now = self._clock()
        return now - self._since.setdefault(what, now)

    def newly_ended(self, pods: Sequence[Pod]) -> list[Pod]:
        ended = [pod for pod in pods if pod.has_crashed or pod.is_taken_away]
        new = [pod for pod in ended if pod.uid not in self._mourned]
        self._mourned.update(pod.uid for pod in new)
        return new

    def note_recoveries(self, pods: Sequence[Pod], status: Status) -> None:
        """Forgets a post's deaths once a successor has run for a while, with training going on."""
        for pod in pods:
            if pod.is_running and self._deaths[pod.post]:
                has_advanced = _steps_for(pod, status) > self._steps_at_death[pod.post]
                if self.lasted(pod.uid, holds=True) > HEALTHY_SECONDS and has_advanced:
                    self._deaths[pod.post] = 0

    def is_crash_looping(self, post: str) -> bool:
        return self._deaths[post] >= MOST_DEATHS_IN_A_ROW

    def check_death(
        self, pod: Pod, status: Status, peers: Sequence[str], *, has_server: bool
    ) -> None:
        """`peers` are the posts of the pod's role. The stage fails only if most of them do."""
        if pod.is_taken_away:
            return self._notify(f"The pod of {pod.post} is being taken away. Another will follow.")
        are_others_working = pod.role == "actor" and len(peers) > 1 and status.actors > 0
        if pod.exit_code == BAD_INPUT and not are_others_working:
            raise FleetError(f"{pod.post} can't run:{last_message(pod.last_words)}")
        steps = _steps_for(pod, status)
        has_advanced = steps > self._steps_at_death.get(pod.post, 0)
        gave_up = pod.role == "actor" and not has_server
        if pod.seconds_lived > HEALTHY_SECONDS and (has_advanced or gave_up):
            self._deaths[pod.post] = 0
        self._deaths[pod.post] += 1
        self._steps_at_death[pod.post] = steps
        if (
            self.is_crash_looping(pod.post)
            and sum(map(self.is_crash_looping, peers)) > len(peers) / 2
        ):
            raise FleetError(
                f"{pod.post} died {self._deaths[pod.post]} times in a row. "
                f"The last one {pod.fate}:{last_lines(pod.last_words)}"
            )
        cause = last_lines(pod.last_words, 1)
        return self._notify(f"Restarting {pod.post}, which {pod.fate}.{cause}")

    def check_start(self, role: Role, wanted: int, pods: Sequence[Pod], refusal: str) -> None:
        """`refusal` is why Kubernetes would not admit one more of the role's pods, if so."""
        running = sum(pod.is_running for pod in pods)
        pending = sorted((pod for pod in pods if pod.is_pending), key=lambda pod: not pod.is_stuck)
        for pod in pending:
            if pod.is_hopeless and not running:
                raise FleetError(f"{pod.post} can't start. {pod.obstacle}")
        obstacle = self._obstacles[role] = pending[0].obstacle if pending else refusal
        is_blocked = pending[0].is_stuck if pending else bool(refusal)
        if self.lasted((role, "blocked"), is_blocked and not running) > STUCK_SECONDS:
            raise FleetError(f"No {role} can start. {obstacle}")
        is_news = self._clock() - self._told.get(role, -REPEAT_SECONDS) >= REPEAT_SECONDS
        if self.lasted((role, "short"), bool(obstacle)) > QUIET_SECONDS and is_news:
            self._told[role] = self._clock()
            self._notify(
                f"The server has not started: {obstacle}"
                if role == "server"
                else f"{running} of {wanted} actors are running. The others: {obstacle}"
            )

    @property
    def obstacles(self) -> list[str]:
        """What was holding up each role at the last look."""
        return [f"{role}: {obstacle}" for role, obstacle in self._obstacles.items() if obstacle]


def _steps_for(pod: Pod, status: Status) -> int:
    """What a server did is undone by its death, unless it was saved."""
    return status.saved_steps if pod.role == "server" else status.counters.steps
