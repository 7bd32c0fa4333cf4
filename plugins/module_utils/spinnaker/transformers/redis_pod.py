"""Keeps the bundled Redis from restarting, since it has no volume and a new pod loses its data."""

from __future__ import annotations

import json

from ...kube.objects import Obj, compact, dig, digest
from ..spec.catalog import VERSION_LABEL
from ..spec.documents import merged

REDIS_POD = "watchbill.dev/redis-pod"
_RESTARTED_AT = "kubectl.kubernetes.io/restartedAt"


def keep(deployment: Obj, live: Obj | None) -> None:
    """Only a change to Redis's own settings may change its pod template.

    A pod template that Halyard or another operator wrote is kept whole, in an annotation, until those settings change.
    """
    template = deployment["spec"]["template"]
    labels = template["metadata"]["labels"]
    version = labels.pop(VERSION_LABEL, None)
    record: Obj = {"settings": digest(template)}
    labels |= compact({VERSION_LABEL: dig(live, "template", "metadata", "labels", VERSION_LABEL) if live else version})
    if live:
        stored = _stored_record(live)
        if stored is None:
            inherited = merged(live["template"])
            inherited["metadata"].pop("creationTimestamp", None)
            inherited["metadata"].get("annotations", {}).pop(_RESTARTED_AT, None)
            record["inherited"] = inherited
        elif stored.get("settings") == record["settings"]:
            record = stored
    deployment["spec"]["template"] = record.get("inherited", template)
    deployment["metadata"].setdefault("annotations", {})[REDIS_POD] = json.dumps(record, sort_keys=True)


def _stored_record(live: Obj) -> Obj | None:
    try:
        record = json.loads(live["annotations"].get(REDIS_POD, ""))
    except ValueError:
        return None
    return record if isinstance(record, dict) else None
