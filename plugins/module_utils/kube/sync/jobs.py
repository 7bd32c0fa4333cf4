"""`status.jobs`: makes a Job that has `ttlSecondsAfterFinished` run once for one manifest.

Kubernetes removes such a Job after it has finished, and an absent output is normally created again. So its outcome is
stored in status, where it stands for the Job from then on. Until it is stored, the Job's TTL is raised. Otherwise a
TTL of 0, or an operator that is down, would lose the outcome.
"""

from __future__ import annotations

from typing import TypedDict

from ..conditions import Condition, condition, find, shortened
from ..objects import CONTROLLER, Obj, Ref, dig, digest, is_deleting, uid_of
from ..run import Run

TTL_UNTIL_STORED = 30 * 24 * 3600
_TTL = "ttlSecondsAfterFinished"
_LONGEST_MESSAGE = 200


class FinishedJob(TypedDict):
    namespace: str
    name: str
    uid: str
    manifest: str
    outcome: str
    reason: str
    message: str


def has_ttl(obj: Obj | None) -> bool:
    is_job = (dig(obj, "apiVersion"), dig(obj, "kind")) == ("batch/v1", "Job")
    return is_job and type(dig(obj, "spec", _TTL)) is int


def is_spent(live: Obj | None) -> bool:
    """Whether this is a Job that has finished, and that Kubernetes is going to remove."""
    return has_ttl(live) and _outcome_of(live) is not None


def with_raised_ttl(body: Obj, live: Obj | None) -> Obj:
    if not has_ttl(body) or body["spec"][_TTL] < 0 or _outcome_of(live):
        return body
    return body | {"spec": body["spec"] | {_TTL: max(body["spec"][_TTL], TTL_UNTIL_STORED)}}


def remember_outcome(manifest: Obj, live: Obj | None, run: Run) -> None:
    """Call it for a manifest that the live object matches, or is about to be updated to."""
    if not (live and has_ttl(live) and (outcome := _outcome_of(live))):
        return
    ref = Ref.of(live)
    finished = FinishedJob(
        namespace=ref.namespace,
        name=ref.name,
        uid=uid_of(live),
        manifest=_digest_of(manifest),
        outcome=outcome["type"],
        reason=outcome.get("reason", ""),
        message=shortened(outcome.get("message", ""), _LONGEST_MESSAGE),
    )
    others = [job for job in _finished(run) if _ref_of(job) != ref]
    run.status["jobs"] = sorted([*others, finished], key=_ref_of)


def stand_in(manifest: Obj, live: Obj | None, run: Run) -> Obj | None:
    """The Job as it finished, if this very manifest has run and Kubernetes has removed it or is removing it."""
    if manifest["kind"] != "Job" or (live and not is_deleting(live)):
        return None
    ref = Ref.of(manifest)
    job = next((job for job in _finished(run) if _ref_of(job) == ref), None)
    if job is None or job["manifest"] != _digest_of(manifest):
        return None
    succeeded = job["outcome"] == "Complete"
    cure = "" if succeeded else " (its TTL has removed the Job: change its manifest to run it again)"
    outcome = condition(job["outcome"], True, job["reason"], job["message"] + cure)
    count = {"succeeded": dig(manifest, "spec", "completions", default=1)} if succeeded else {"failed": 1}
    # A webhook may have added the TTL, and `has_ttl` must hold of the stand-in too.
    spec = {_TTL: 0} | dig(manifest, "spec", default={})
    metadata = manifest["metadata"] | {"uid": job["uid"]}
    return manifest | {"metadata": metadata, "spec": spec, "status": count | {"conditions": [outcome]}}


def forget_unwanted(run: Run) -> None:
    """Call it when `run.outputs` is all that the resource wants."""
    wanted = {output.ref for output in run.outputs}
    run.status["jobs"] = [job for job in _finished(run) if _ref_of(job) in wanted] or None


def _finished(run: Run) -> list[FinishedJob]:
    return list((run.last_status | run.status).get("jobs") or [])


def _ref_of(job: FinishedJob) -> Ref:
    return Ref("batch/v1", "Job", job["namespace"], job["name"])


def _outcome_of(job: Obj | None) -> Condition | None:
    found = (find(job, outcome) for outcome in ("Failed", "Complete"))
    return next((each for each in found if each and each.get("status") == "True"), None)


def _digest_of(manifest: Obj) -> str:
    """Leaves out what says who owns the Job: a new deletion policy or a recreated dependency is no reason to run it."""
    annotations = dig(manifest, "metadata", "annotations", default={}) | {CONTROLLER: None}
    return digest(manifest | {"metadata": manifest["metadata"] | {"ownerReferences": None, "annotations": annotations}})
