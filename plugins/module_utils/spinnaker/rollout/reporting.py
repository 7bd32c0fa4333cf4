"""Status and Events. Events are written only for changes, so an unchanged install causes none."""

from __future__ import annotations

from ...kube.conditions import condition, find, find_or_empty
from ...kube.errors import Outcome, ReconcileError
from ...kube.objects import Obj, Scope, dig, format_time, is_controlled_by, parse_time, secret_values
from ...kube.plan import Progress
from ...kube.readiness.pod_faults import Severity
from ...kube.report import status as shared_status
from ...kube.report.masking import scrubber_for
from ...kube.run import Output, Run
from ...kube.stage import Stage
from ..spec.catalog import LABELS, REDIS_CLAIM, SELECTOR
from ..spec.findings import capped
from . import detectors, health, up_to_date
from .state import ServiceSummary, SpinnakerState

_STUCK = (Severity.CREATING, Severity.UNSCHEDULABLE)
_RECHECK_SECONDS = (2.0, 60.0)


def report(stage: Stage, now: float) -> None:
    run = stage.run
    run.announce = False
    run.status |= {field: run.last_status.get(field, "") for field in detectors.URL_FIELDS.values()}
    _report_warnings(run)
    if run.complete:
        deployed = _report_deploy(run, now)
        up_to_date.remember(run, deployed=deployed)
        _report_rollout(stage, deployed, now)
    elif run.state(SpinnakerState).awaiting_takeover and not run.all_problems:
        _report_rollout(stage, bool(detectors.drift(run.outputs)), now)
    else:
        _report_problem(stage)


def _last_message(run: Run) -> str:
    return str(dig(find(run.resource, "Ready"), "message", default=""))


def _report_warnings(run: Run) -> None:
    found = run.state(SpinnakerState).warnings
    if found is None:
        return
    warnings = capped(found)
    run.status["warnings"] = warnings or None
    if new := [warning for warning in warnings if warning not in run.last_status.get("warnings", [])]:
        run.add_event("ConfigWarning", "; ".join(new), warning=True)


def _report_deploy(run: Run, now: float) -> bool:
    """Whether this run deployed anything."""
    state = run.state(SpinnakerState)
    last, facts = run.last_status, dict(state.deployed_status or {})
    stored = last.get("lastDeployed", {})
    deployed = {
        key: stored[key] if dig(stored, key, "hash") == value else {"hash": value, "lastUpdatedAt": format_time(now)}
        for key, value in state.hashes.items()
    }
    run.status |= facts | {"lastDeployed": deployed}
    drift = detectors.drift(run.outputs)
    if not drift and deployed == stored and all(last.get(key) == value for key, value in facts.items()):
        return False
    run.add_event("DeployStart", "New configuration detected")
    for detector, reason in (state.changes or {"drift": drift or "status was out of date"}).items():
        run.add_event("ConfigChanged", f"{detector}: {reason}")
    run.add_event("Config", f"New configuration detected, version: {facts['version']}")
    run.add_event("Config", f"Spinnaker {facts['version']} deployment set")
    run.add_event("DeployRequeued", "Waiting for the rollout")
    return True


def _list(stage: Stage, api_version: str, kind: str) -> list[Obj]:
    source = stage.reader.unwatched("Pods change all the time, so a timer repeats the run while one is not ready")
    return source.list(Scope(api_version, kind, stage.run.namespace), selector=SELECTOR)


def _report_services(run: Run, summaries: list[ServiceSummary]) -> None:
    services = sorted(summaries, key=lambda entry: entry["name"])
    run.status |= {"services": services or None, "serviceCount": len(services) or None}


def _report_rollout(stage: Stage, deployed: bool, now: float) -> None:
    run = stage.run
    outputs = [output for output in run.outputs if output.manifest["kind"] == "Deployment"]
    awaiting = run.state(SpinnakerState).awaiting_takeover
    summaries = [health.summary(run.live(output) or output.manifest) for output in outputs] + awaiting
    _report_services(run, summaries)
    unready = [output for output in outputs if not output.ready]
    has_pods = any("replicas" in summary for summary in summaries)
    # Right after an apply the new Pods do not exist yet, so there is nothing to read.
    read_error = _read_pods(stage, unready) if unready and not deployed else ""
    causes = {progress: _causes(unready, progress) for progress in (Progress.FAILED, Progress.IN_PROGRESS)}
    if awaiting:
        turn = f"the takeover of {', '.join(summary['name'] for summary in awaiting)}"
        causes[Progress.IN_PROGRESS] = ", and then ".join(filter(None, [causes[Progress.IN_PROGRESS], turn]))
    run.status["status"] = state = _state(causes, has_pods or deployed)
    last_reason, advice = dig(find(run.resource, "Ready"), "reason"), _storage_advice(run)

    if causes[Progress.FAILED]:
        ready = condition("Ready", False, "RolloutFailed", causes[Progress.FAILED] + advice)
        if deployed or last_reason != ready["reason"]:
            run.add_event("DeployFailed", causes[Progress.FAILED], warning=True)
    elif unready or awaiting:
        ready = condition(
            "Ready", False, "Progressing", f"waiting for {causes[Progress.IN_PROGRESS]}{read_error}{advice}"
        )
        is_creating = any(each.readiness and each.readiness.severity == Severity.CREATING for each in unready)
        if is_creating and health.CREATING not in _last_message(run):
            run.add_event("DeployInProgress", ready["message"], warning=True)
    else:
        ready = condition("Ready", True, "Reconciled", f"all {len(outputs)} services are ready")
        if state == "OK" and (deployed or last_reason != ready["reason"]):
            run.add_event("DeploySuccess", "Spinnaker updated")
    run.conditions = [ready]
    if unready or awaiting:
        run.recheck_by(now + recheck_delay(run, deployed, now))


def _storage_advice(run: Run) -> str:
    """The API server gives a claim the default StorageClass, so one that still has none will wait for ever."""
    claims = (
        run.live(each) for each in run.outputs if each.manifest["kind"] == "PersistentVolumeClaim" and not each.ready
    )
    if not any(claim and not dig(claim, "spec", "storageClassName") for claim in claims):
        return ""
    return (
        f"; the claim {REDIS_CLAIM} has no StorageClass, as in a cluster with no default one: set "
        "spec.redisVolume.storageClassName, or set spec.redisVolume.enabled to false to run Redis without a volume"
    )


def _read_pods(stage: Stage, unready: list[Output]) -> str:
    """Updates each output's readiness from its Pods. Returns text for the Ready message if they cannot be read."""
    run = stage.run
    try:
        # A Pod's message may quote its configuration, which a run that has generated nothing does not know yet.
        run.keep_secret(*(value for secret in _list(stage, "v1", "Secret") for value in secret_values(secret)))
        pods, replica_sets = _list(stage, "v1", "Pod"), _list(stage, "apps/v1", "ReplicaSet")
    except ReconcileError as error:
        if str(error) not in _last_message(run):
            run.add_event("StatusError", str(error), warning=True)
        return f"; {error}"
    for output in unready:
        found, known = health.from_pods(run.live(output) or {}, replica_sets, pods), output.readiness
        if found is None or (known and known.progress == Progress.FAILED and found.progress != Progress.FAILED):
            continue
        if known and known.detail and found.severity == Severity.CREATING:
            # The readiness stage may have added why, such as a volume that cannot be mounted.
            found.message += f": {known.detail}"
        output.readiness = found
    return ""


def _causes(unready: list[Output], progress: Progress) -> str:
    found = [
        (output.manifest["metadata"]["name"], output.readiness)
        for output in unready
        if output.readiness and output.readiness.progress == progress
    ]
    if progress == Progress.FAILED:
        return "; ".join(f"{name}: {why.message}" for name, why in found)
    # With several services, only a cause that is more than a slow start is worth the room.
    return ", ".join(
        f"{name} ({why.message})" if len(found) == 1 or why.severity in _STUCK else name for name, why in found
    )


def _state(causes: dict[Progress, str], has_pods: bool) -> str:
    if causes[Progress.FAILED]:
        return "Failure"
    if not has_pods:
        return "N/A"
    return "Updating" if causes[Progress.IN_PROGRESS] else "OK"


def recheck_delay(run: Run, deployed: bool, now: float) -> float:
    """Grows with the time since the install was last changed or last ready."""
    ready = find_or_empty(run.resource, "Ready")
    moments = [dig(entry, "lastUpdatedAt") for entry in dig(run.last_status, "lastDeployed", default={}).values()]
    moments.append(ready.get("lastTransitionTime"))
    try:
        since = now if deployed or ready.get("status") != "False" else max(map(parse_time, filter(None, moments)))
    except ValueError:
        since = now  # Someone has edited status, and it holds no time that can be read.
    shortest, longest = _RECHECK_SECONDS
    return min(longest, max(shortest, (now - since) / 4))


def _report_problem(stage: Stage) -> None:
    run = stage.run
    is_error = run.outcome in (Outcome.RETRY, Outcome.TERMINAL)
    run.status["status"] = "Failure" if is_error else "Updating"
    message = shared_status.clean(shared_status.ready_condition(run)["message"], scrubber_for(run))
    if is_error and message != _last_message(run):
        run.add_event("DeployError", f"Error deploying spinnaker: {message}", warning=True)
    try:
        # Watch the Deployments as inputs: this run may have failed because one of them lacked an image.
        deployments = list(stage.reader.scan(Scope("apps/v1", "Deployment", run.namespace), {"matchLabels": LABELS}))
    except ReconcileError:
        return  # Status already reports the error that stopped the run.
    _report_services(run, [health.summary(each) for each in deployments if is_controlled_by(each, run.resource)])
