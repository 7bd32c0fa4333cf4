"""One reconcile: the steps that ansible-operator takes before and after a run."""

import logging
import time
from contextlib import suppress

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.commit import events
from ansible_collections.watchbill.operator.plugins.module_utils.kube.commit.lifecycle import set_finalizer
from ansible_collections.watchbill.operator.plugins.module_utils.kube.commit.status_store import write_status
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError, Retry
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    Obj,
    compact,
    dig,
    finalizers_of,
    is_deleting,
    uid_of,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report import status
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from ansible_collections.watchbill.operator.plugins.module_utils.kube.settings import is_observed_only
from watchbill.executor.base import Result
from watchbill.executor.executor import Executor
from watchbill.runtime.cache.pacing import SLOW_RUN_SECONDS, pause_after_failure
from watchbill.runtime.cache.tracker import THROTTLED, Fingerprints, Key, Tracker
from watchbill.runtime.cache.warnings import StatusContention, warn_of_throttling
from watchbill.runtime.jobs import job_for
from watchbill.runtime.metrics import Metrics
from watchbill.runtime.workqueue import Request

log = logging.getLogger("watchbill")


class Reconciler:
    def __init__(
        self,
        cluster: Cluster,
        tracker: Tracker,
        executor: Executor,
        run_timeout: float,
        fingerprint: Fingerprints,
        metrics: Metrics,
    ) -> None:
        self._cluster = cluster
        self._tracker = tracker
        self._executor = executor
        self._run_timeout = run_timeout
        self._fingerprint = fingerprint
        self._metrics = metrics
        self._contention = StatusContention(cluster)

    def read(self, key: Key) -> Obj | None:
        """The resource as it is now. A new one needs its finalizer anyway, and the reply to that saves a request."""
        if key.watch.finalizer and (guards := self._tracker.take_new(key)):
            try:
                return self._cluster.patch(key.ref, {"metadata": guards | {"finalizers": [key.watch.finalizer]}})
            except ApiError as error:
                # It has gone, or changed, or another has taken its name.
                if error.code not in (404, 409, 422):
                    raise
        return self._tracker.take_edited(key) or self._cluster.get(key.ref)

    def reconcile(self, key: Key, resource: Obj, request: Request) -> None:
        # Taking the key has cancelled its timers, among them that of a throttled requeue.
        is_due = request.forced or self._tracker.has_stale_read_set(key)
        if not is_due and self._tracker.why_unsettled(key, resource) is None:
            self._tracker.follow(key, resource)
            return
        rewritten = not request.urgent and self._tracker.has_foreign_status(key, resource)
        if rewritten and self._contention.is_contested(key, resource):
            return
        if request.reason == THROTTLED:
            warn_of_throttling(self._cluster, key, resource)
        finalizer, current = key.watch.finalizer, resource
        if finalizer and not is_observed_only(resource):
            current = set_finalizer(self._cluster, resource, finalizer, present=True) or {}
        if current and (not is_deleting(current) or finalizer in finalizers_of(current)):
            with self._tracker.running(key):
                self._run(key, current, request)

    def _run(self, key: Key, before: Obj, request: Request) -> None:
        started, changed = time.monotonic(), self._tracker.engine.changed_input(key)
        result = self._executor.run(job_for(key.watch, before, self._fingerprint(key.watch) or "", self._run_timeout))
        seconds = time.monotonic() - started

        after = self._tracker.seen_in_run(key, dig(result.report, "resource_version")) or self._cluster.get(key.ref)
        fields: Obj = key.fields() | {"trigger": request.reason, "seconds": round(seconds, 3)} | log_fields(result)
        fields |= {"input": changed} if changed else {}
        if after is not None and uid_of(after) == uid_of(before):
            self._tracker.note_speed(key, slow=seconds > SLOW_RUN_SECONDS or bool(result.retry_after))
            self._metrics.raise_counters(key, dig(result.report, "watchbill_counters", default=[]))
            if result.failures:
                if result.report is None:
                    self._report_failed_run(key, after, before, result)
                status_is_new = after.get("status") != before.get("status")
                least = max(result.retry_after, pause_after_failure(seconds))
                delay = self._tracker.retry(key, after, status_is_new=status_is_new, at_least=least)
                fields["retryInSeconds"] = round(delay, 2)
            elif is_deleting(before) and key.watch.finalizer:
                set_finalizer(self._cluster, after, key.watch.finalizer, present=False)
            elif _status_was_replaced(before, after, result):
                self._tracker.note_replaced_status(key)
            else:
                self._tracker.follow(key, after)
        self._metrics.count_run(key, fields["outcome"], seconds)
        log.log(
            logging.WARNING if fields["outcome"] in ("retry", "terminal") else logging.INFO,
            "run finished",
            extra={"fields": fields},
        )

    def _report_failed_run(self, key: Key, after: Obj, before: Obj, result: Result) -> None:
        """Writes status for a run that ended before its own report, unless status is the role's own business."""
        if dig(after, "status", "observedGeneration") is None and not key.watch.target.names_reconcile_role():
            return
        problem = Retry("RunFailed", "; ".join(result.failures)).problem
        run = Run(before | {"status": after.get("status", {})}, self._cluster.options, problems=[problem])
        run.observe_only = is_observed_only(before)
        old, new = run.last_status, status.compose(run, time.time())
        if new != old:
            # The CRD may have no status subresource. The Event is then all that tells of the failure.
            with suppress(Retry):
                write_status(run, self._cluster, new)
                after["status"] = new
            events.announce_ready(run, old, new)
            events.emit(run)


def _status_was_replaced(before: Obj, after: Obj, result: Result) -> bool:
    """Whether the outcome has gone that the run wrote, or found and left. A CRD that drops the field is no rival."""
    written = dig(result.report, "resource_version")
    had_outcome = written != after["metadata"]["resourceVersion"] if written else dig(before, "status", "outcome")
    return bool(result.report and had_outcome) and not dig(after, "status", "outcome")


def log_fields(result: Result) -> Obj:
    if result.report and not (result.failures and result.report["outcome"] == "ok"):
        report = result.report
        summary = {"outcome": report["outcome"], "reason": report["reason"], "message": report["msg"]}
        return summary | compact({key: report.get(key) for key in ("changes", "traceback")})
    return {"outcome": "retry", "message": "; ".join(result.failures)} if result.failures else {"outcome": "ok"}
