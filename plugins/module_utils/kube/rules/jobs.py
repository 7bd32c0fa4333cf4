"""Makes a Job run once for one manifest.

Kubernetes removes a Job that has `ttlSecondsAfterFinished`, and an absent output is normally created again. So its
outcome is stored in the ledger, where it stands for the Job from then on. Until it is stored, the Job's TTL is raised.
Otherwise a TTL of 0, or an operator that is down, would lose the outcome.
"""

from __future__ import annotations

from ..conditions import Condition, condition, find, shortened
from ..ledger.model import Entry, FinishedJob
from ..names import ORIGIN
from ..objects import CONTROLLER, Obj, dig, digest, is_deleting, uid_of

TTL_UNTIL_STORED = 30 * 24 * 3600
_TTL = "ttlSecondsAfterFinished"
_LONGEST_MESSAGE = 200


def is_job(obj: Obj | None) -> bool:
    return (dig(obj, "apiVersion"), dig(obj, "kind")) == ("batch/v1", "Job")


def shared_keys(manifest: Obj) -> list[str]:
    """What a webhook or a batch queue makes of a Job's spec must neither run the Job again nor fail it."""
    spec = manifest.get("spec")
    return [key for key in spec if key != _TTL] if is_job(manifest) and isinstance(spec, dict) else []


def has_ttl(obj: Obj | None) -> bool:
    return is_job(obj) and type(dig(obj, "spec", _TTL)) is int


def is_spent(live: Obj | None) -> bool:
    """Whether this is a Job that has finished, and that Kubernetes is going to remove."""
    return has_ttl(live) and _outcome_of(live) is not None


def with_raised_ttl(body: Obj, live: Obj | None) -> Obj:
    if not has_ttl(body) or body["spec"][_TTL] < 0 or _outcome_of(live):
        return body
    return body | {"spec": body["spec"] | {_TTL: max(body["spec"][_TTL], TTL_UNTIL_STORED)}}


def finished(manifest: Obj, live: Obj) -> FinishedJob | None:
    """Call it for a manifest that the live object matches, or is about to be updated to."""
    if not (is_job(live) and (outcome := _outcome_of(live))):
        return None
    message = shortened(outcome.get("message", ""), _LONGEST_MESSAGE)
    told = (uid_of(live), outcome.get("reason", ""), message) if has_ttl(live) else ()
    return FinishedJob(_digest_of(manifest), outcome["type"], has_ttl(live), *told)


def has_run(manifest: Obj, entry: Entry) -> bool:
    return entry.job is not None and entry.job.manifest == _digest_of(manifest)


def stand_in(manifest: Obj, live: Obj | None, entry: Entry | None) -> Obj | None:
    """The Job as it finished, if this very manifest has run and Kubernetes has removed it or is removing it."""
    job = entry.job if entry and not (live and not is_deleting(live)) else None
    if not (job and job.outlasts_job and job.manifest == _digest_of(manifest)):
        return None
    succeeded = job.outcome == "Complete"
    cure = "" if succeeded else " (its TTL has removed the Job: change its manifest to run it again)"
    outcome = condition(job.outcome, True, job.reason, job.message + cure)
    count = {"succeeded": dig(manifest, "spec", "completions", default=1)} if succeeded else {"failed": 1}
    # A webhook may have added the TTL, and `has_ttl` must hold of the stand-in too.
    spec = {_TTL: 0} | dig(manifest, "spec", default={})
    metadata = manifest["metadata"] | {"uid": job.uid}
    return manifest | {"metadata": metadata, "spec": spec, "status": count | {"conditions": [outcome]}}


def _outcome_of(job: Obj | None) -> Condition | None:
    found = (find(job, outcome) for outcome in ("Failed", "Complete"))
    return next((each for each in found if each and each.get("status") == "True"), None)


def _digest_of(manifest: Obj) -> str:
    """Leaves out what says who owns the Job: a new deletion policy or a recreated dependency is no reason to run it."""
    annotations = dig(manifest, "metadata", "annotations", default={}) | {CONTROLLER: None}
    annotations.pop(ORIGIN, None)
    return digest(manifest | {"metadata": manifest["metadata"] | {"ownerReferences": None, "annotations": annotations}})
