"""The claim that holds the bundled Redis's data: Orca's queue and history, and Gate's sessions."""

from __future__ import annotations

import posixpath

from ...kube.objects import Obj, compact, dig
from ..spec.catalog import LABELS, REDIS_CLAIM
from ..spec.findings import SETTINGS, Findings
from ..spec.model import Install, Workload

_FIELD = "spec.redisVolume.enabled"
_DATA = "/data"
# Where Halyard's first image, redis-cluster, has its data. Users' settings still mount claims there.
_HALYARD_DATA = "/redis-master-data"
_MOVING = 'see "Moving Redis to a volume" in docs/spinnaker.md'


def choose(redis: Workload, install: Install, in_use: str | None, *, pod_stays: bool) -> str:
    """The claim in which Redis is told to keep its data. Empty for none. `in_use` is the last deploy's answer."""
    asked = install.redis_volume.get("enabled")
    if own := _own_claim(redis):
        return own if in_use == own or (_takes_arguments(redis) and (asked or not pod_stays)) else ""
    if asked is not None:
        return REDIS_CLAIM if asked else ""
    if install.live_redis:
        return REDIS_CLAIM if REDIS_CLAIM in (in_use, *_claims(install.live_redis["template"]["spec"]).values()) else ""
    return REDIS_CLAIM if install.defaults_revision >= 3 and not _is_bitnamis_image(redis) else ""


def store_data_in(claim: str, redis: Workload) -> None:
    directory = next((path for path, name in _mounted_claims(redis).items() if name == claim), None)
    if directory is None:
        directory = _HALYARD_DATA if _is_halyards_image(redis) else _DATA
        redis.pod.setdefault("volumes", []).append(
            {"name": REDIS_CLAIM, "persistentVolumeClaim": {"claimName": REDIS_CLAIM}}
        )
        others = [each for each in redis.main.get("volumeMounts", []) if _path(each) != directory]
        redis.main["volumeMounts"] = [*others, {"name": REDIS_CLAIM, "mountPath": directory}]
    # Snapshots alone lose up to an hour when a node fails. But a user's claim at /data may hold a snapshot already,
    # which Redis would pass over for an empty log.
    if _takes_arguments(redis) and (claim == REDIS_CLAIM or directory != _DATA):
        redis.main["args"] = ["redis-server", "--dir", directory, "--appendonly", "yes"]
    if user := dig(redis.main, "securityContext", "runAsUser") or dig(redis.pod, "securityContext", "runAsUser"):
        redis.pod.setdefault("securityContext", {}).setdefault("fsGroup", user)
    # Two servers must never write to one file.
    redis.deployment["spec"]["strategy"] = {"type": "Recreate"}


def manifest(install: Install) -> Obj:
    given = install.redis_volume
    return {
        "apiVersion": "v1",
        "kind": "PersistentVolumeClaim",
        "metadata": {"name": REDIS_CLAIM, "namespace": install.namespace, "labels": LABELS | {"cluster": "spin-redis"}},
        "spec": compact(
            {
                "accessModes": ["ReadWriteOnce"],
                "storageClassName": given.get("storageClassName"),
                "resources": {"requests": {"storage": given.get("size", "8Gi")}},
            }
        ),
    }


def warn_of_loss(redis: Workload, install: Install, findings: Findings) -> None:
    """For a Redis that `choose` gave no claim."""
    mounted = _mounted_claims(redis)
    if _HALYARD_DATA in mounted and _DATA not in mounted and _takes_arguments(redis):
        findings.warn(
            f"{SETTINGS}.redis.kubernetes.volumes",
            f"has a claim at {_HALYARD_DATA}, but the running Redis writes to {_DATA}, so a new pod loses Orca's "
            f"pipeline history: {_MOVING}",
        )
    elif install.redis_volume.get("enabled") is None and (
        not mounted or (_takes_arguments(redis) and not _own_claim(redis))
    ):
        findings.warn(
            _FIELD,
            "is not set, and this Redis has no volume for its data, so a new pod loses Orca's pipeline history. "
            f"Setting it to true replaces the pod, so first {_MOVING}. Set it to false to do without",
        )


def _path(mount: Obj) -> str:
    return posixpath.normpath(str(mount.get("mountPath", ".")))


def _claims(pod: Obj) -> dict[str, str]:
    """By the name of their volumes."""
    found = {each.get("name"): dig(each, "persistentVolumeClaim", "claimName") for each in pod.get("volumes", [])}
    return compact(found)


def _mounted_claims(redis: Workload) -> dict[str, str]:
    """By mount path."""
    claims = _claims(redis.pod)
    return compact({_path(each): claims.get(each.get("name")) for each in redis.main.get("volumeMounts", [])})


def _own_claim(redis: Workload) -> str | None:
    mounted = _mounted_claims(redis)
    return mounted.get(_DATA) or mounted.get(_HALYARD_DATA)


def _repository(redis: Workload) -> str:
    return str(redis.main.get("image", "")).partition("@")[0].rpartition("/")[2].partition(":")[0]


def _is_halyards_image(redis: Workload) -> bool:
    return _repository(redis) == "redis-cluster"


def _is_bitnamis_image(redis: Workload) -> bool:
    """It has the official image's name, but a start script, user and data directory of its own."""
    return "bitnami" in str(redis.main.get("image"))


def _takes_arguments(redis: Workload) -> bool:
    """Whether it is the official image, started as usual."""
    is_official = _repository(redis) == "redis" and not _is_bitnamis_image(redis)
    return is_official and not (redis.main.get("command") or redis.main.get("args"))
