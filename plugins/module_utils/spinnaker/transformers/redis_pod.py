"""Keeps the bundled Redis from restarting, since a new pod loses the data unless a claim holds it."""

from __future__ import annotations

import json

from ...kube.objects import Obj, compact, dig, digest
from ..spec.catalog import REDIS_CLAIM, VERSION_LABEL
from ..spec.documents import merged
from ..spec.findings import Findings
from ..spec.model import Install, Workload
from . import redis_volume

REDIS_POD = "watchbill.dev/redis-pod"
_RESTARTED_AT = "kubectl.kubernetes.io/restartedAt"


def keep(redis: Workload, install: Install, findings: Findings) -> list[Obj]:
    """Only a change to Redis's own settings may change its pod template. Returns the claim that it needs, if any.

    A pod template that Halyard or another operator wrote is kept whole, in an annotation, until those settings change.
    """
    live, template = install.live_redis, redis.deployment["spec"]["template"]
    labels = template["metadata"]["labels"]
    version = labels.pop(VERSION_LABEL, None)
    record: Obj = {"settings": digest(template)}
    labels |= compact({VERSION_LABEL: dig(live, "template", "metadata", "labels", VERSION_LABEL) if live else version})
    stored = _stored_record(live) if live else None
    stays = bool(live) and (stored is None or stored.get("settings") == record["settings"])

    if claim := redis_volume.choose(redis, install, dig(stored, "claim"), pod_stays=stays):
        record["claim"] = claim
        redis_volume.store_data_in(claim, redis)
    elif live and stored is None:
        inherited = merged(live["template"])
        inherited["metadata"].pop("creationTimestamp", None)
        inherited["metadata"].get("annotations", {}).pop(_RESTARTED_AT, None)
        record["inherited"] = inherited
    elif stays and stored and "inherited" in stored:
        record["inherited"] = stored["inherited"]
    redis.deployment["spec"]["template"] = record.get("inherited", template)
    redis.deployment["metadata"].setdefault("annotations", {})[REDIS_POD] = json.dumps(record, sort_keys=True)
    if not claim and (live or install.defaults_revision >= 3):
        redis_volume.warn_of_loss(redis, install, findings)
    if claim != REDIS_CLAIM:
        return []
    redis_volume.check_one_server(redis, findings)
    return [redis_volume.manifest(install)]


def _stored_record(live: Obj) -> Obj | None:
    try:
        record = json.loads(live["annotations"].get(REDIS_POD, ""))
    except ValueError:
        return None
    return record if isinstance(record, dict) else None
