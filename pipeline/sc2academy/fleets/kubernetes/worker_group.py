"""One stage's pods, from their start to the last one's end.

Kubernetes restarts them. The group lists them every few seconds, so there is no watch to expire,
and a look that fails is followed by the next.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from sc2academy.fleets.kubernetes.api import Api, Object, OutageError, RefusedError
from sc2academy.fleets.kubernetes.diagnosis import Diagnosis
from sc2academy.fleets.kubernetes.jobs import Census, Jobs, delete_all
from sc2academy.fleets.kubernetes.manifests import (
    GRACE_SECONDS,
    ROLES,
    SERVER,
    Manifests,
    Role,
    role_of,
)
from sc2academy.fleets.kubernetes.pods import Pod
from sc2academy.fleets.protocol import FleetError, Notify
from sc2academy.processes.child import last_lines
from sc2agent.runs import Status
from sc2agent.settings import StageSettings
from sc2agent.timer import Timer

LOG_SECONDS = 30
LOOK_SECONDS = 2.0
PODS_PER_SECOND = 50  # A larger fleet is listed less often.
SETTLE_SECONDS = 5  # Long enough for the launcher to see first that the stage has ended.
VACANT_SECONDS = 15  # A Job's first wait for its next pod is 10 seconds.


class KubernetesWorkers:
    def __init__(
        self, api: Api, manifests: Manifests, owner: Object | None, notify: Notify
    ) -> None:
        self._api, self._manifests, self._notify = api, manifests, notify
        self._jobs, self._diagnosis = Jobs(api, manifests, owner), Diagnosis(notify)
        self._worker = ThreadPoolExecutor(1)  # A slow API must not hold up the launcher.
        self._look: Future[None] | None = None
        self._pause = Timer(0)
        self._census = Census()
        self._running: set[str] = set()
        self._has_swept = False
        self._outage: OutageError | None = None
        self._steps: int | None = None
        self._logs_due = Timer(LOG_SECONDS)
        self._kept_logs: dict[str, str] = {}

    def supervise(self, status: Status) -> bool:
        if self._look is None:
            if self._pause.is_due:
                self._look = self._worker.submit(self._take_a_look, status)
        elif self._look.done():
            look, self._look = self._look, None
            self._pause = Timer(LOOK_SECONDS + len(self._census.pods) / PODS_PER_SECOND)
            look.result()
            before, self._running = (
                self._running,
                {p.uid for p in self._census.pods if p.is_running},
            )
            return before != self._running
        return False

    def scale(self, settings: StageSettings) -> None:
        self._manifests.stage = settings

    def stop(self) -> None:
        self._worker.shutdown()
        labels = self._manifests.launch_labels
        try:
            census = self._jobs.census()
            for pod in census.pods:
                if pod.post == "actor-0" and not pod.has_crashed:
                    self._keep_log(pod)
            self._jobs.remove_actors(census)
            self._wait_until(lambda: not self._jobs.census().is_running("server"))
            for pod in census.pods_of("server"):
                if not pod.has_crashed:
                    self._keep_log(pod)
            delete_all(self._api, labels)
            self._wait_until(lambda: all(Pod(p).is_stranded for p in self._api.find("pod", labels)))
        except (OutageError, RefusedError) as error:
            self._notify(f"The stage's pods were not deleted, and will end by themselves. {error}")

    def _take_a_look(self, status: Status) -> None:
        try:
            self._tend(status)
            if self._outage:
                self._notify("Kubernetes answers again.")
            self._outage = None
        except OutageError as error:
            if not self._outage:
                self._notify(f"{error}. Trying on.")
            self._outage = error
        except RefusedError as error:
            raise FleetError(f"Kubernetes refuses the fleet: {error}") from None
        self._check_patience(status)

    def _tend(self, status: Status) -> None:
        if not self._has_swept:
            # We hold the lease, so whatever is there works for a launcher that has gone.
            if delete_all(self._api, self._manifests.stage_labels):
                self._notify("Replacing the pods that an earlier launcher left.")
            self._has_swept = True
        census = self._census = self._jobs.census()
        self._diagnosis.note_recoveries(census.pods, status)
        for pod in self._diagnosis.newly_ended(census.pods):
            if pod.has_crashed:
                self._keep_log(pod)
            peers, has_server = (
                self._manifests.posts(role_of(pod.post)),
                census.is_running("server"),
            )
            self._diagnosis.check_death(pod, status, peers, has_server=has_server)
        if self._logs_due.is_due:
            self._logs_due.restart()
            for pod in census.pods:
                if pod.is_running and pod.post in ("server", "actor-0"):
                    self._keep_log(pod)
        self._jobs.extend_deadline(census)
        self._jobs.fill_in(census)
        for role in ROLES:
            self._tend_role(role, census)

    def _tend_role(self, role: Role, census: Census) -> None:
        posts = [post for post in self._manifests.posts(role) if post in census.jobs]
        filled = census.filled
        refusal = self._jobs.refusal(role) if set(posts) - filled else None
        for post in posts:
            # Kubernetes' long waits are right only for a pod that keeps crashing.
            is_awaited = not (post in filled or refusal or self._diagnosis.is_crash_looping(post))
            uid, lasted = census.jobs[post]["metadata"]["uid"], self._diagnosis.lasted
            is_late = lasted((uid, "vacant"), is_awaited) > VACANT_SECONDS
            if is_late or lasted((uid, "ended"), census.has_ended(post)) > SETTLE_SECONDS:
                self._notify(f"Replacing the Job of {post}, which has no pod.")
                self._jobs.remove(post, census)
        if role == SERVER and refusal and refusal.is_quota:
            self._jobs.remove_actors(census)  # An actor has taken the lost server's share.
        wanted = len(self._manifests.posts(role))
        obstacle = str(refusal or self._jobs.job_refusal(role) or "")
        self._diagnosis.check_start(role, wanted, census.pods_of(role), obstacle)

    def _check_patience(self, status: Status) -> None:
        """Gives up once no actor has worked with a server for `startup_timeout`."""
        census, timeout = self._census, self._manifests.pods.startup_timeout
        has_advanced = self._steps not in (None, status.counters.steps)
        self._steps = status.counters.steps
        has_actors = status.lease == self._manifests.assignment.lease and status.actors > 0
        is_working = has_advanced or (has_actors and census.is_running("server"))
        if self._diagnosis.lasted("idle", not is_working) <= timeout:
            return
        reasons = [str(self._outage)] if self._outage else self._diagnosis.obstacles
        running = [pod for pod in census.pods_of("actor") if pod.is_running]
        if running and not reasons:
            log = last_lines(self._api.log(running[0].found))
            reasons = [f"{running[0].post} runs, but has not reached the server:{log}"]
        raise FleetError(
            f"No actor has trained for {timeout:,} seconds (startup_timeout)."
            + "".join(f"\n  {reason}" for reason in reasons)
        )

    def _keep_log(self, pod: Pod) -> None:
        log = self._api.log(pod.found) or pod.last_words
        if log and (pod.has_crashed or log != self._kept_logs.get(pod.post)):
            self._kept_logs[pod.post] = log
            self._manifests.assignment.stage.keep_log(pod.post, log, has_crashed=pod.has_crashed)

    def _wait_until(self, condition: Callable[[], bool]) -> None:
        patience = Timer(GRACE_SECONDS["server"])
        while not condition() and not patience.is_due:
            time.sleep(0.5)
