"""The claim that holds the bundled Redis's data: Orca's queue and history, and Gate's sessions."""

from __future__ import annotations

import posixpath
import re

from ...kube.objects import Obj, compact, dig
from ..spec.catalog import LABELS, REDIS_CLAIM
from ..spec.findings import SETTINGS, Findings
from ..spec.model import Install, Workload

_FIELD = "spec.redisVolume.enabled"
_DATA = "/data"
# Where Halyard's first image, redis-cluster, has its data. Users' settings still mount claims there.
_HALYARD_DATA = "/redis-master-data"
_BITNAMI_DATA, _BITNAMI_USER = "/bitnami/redis/data", 1001
_MOVING = 'see "Moving Redis to a volume" in docs/spinnaker.md'


def choose(redis: Workload, install: Install, in_use: str | None, *, pod_stays: bool) -> str:
    """The claim in which Redis is told to keep its data. Empty for none. `in_use` is the last deploy's answer."""
    asked = install.redis_volume.get("enabled")
    if own := _own_claim(redis):
        return own if in_use == own or asked or not pod_stays else ""
    if asked is not None:
        return REDIS_CLAIM if asked else ""
    if install.live_redis:
        return REDIS_CLAIM if REDIS_CLAIM in (in_use, *_claims(install.live_redis["template"]["spec"]).values()) else ""
    return REDIS_CLAIM if install.defaults_revision >= 3 and not _is_bitnamis_image(redis) else ""


def store_data_in(claim: str, redis: Workload) -> None:
    """Mounts it where the server writes. The official image hands only its working directory to the server's user."""
    directory, mounts = _data_directory(redis), redis.main.get("volumeMounts", [])
    is_in_place = _mounted_claims(redis).get(directory) == claim
    if not is_in_place:
        mount = next((each for each in mounts if _claims(redis.pod).get(each.get("name")) == claim), None)
        if mount is None:
            mount = {"name": REDIS_CLAIM}
            redis.pod.setdefault("volumes", []).append(mount | {"persistentVolumeClaim": {"claimName": REDIS_CLAIM}})
        others = [each for each in mounts if _path(each) != directory]
        redis.main["volumeMounts"] = [*others, mount | {"mountPath": directory}]
    if _is_official_image(redis) and directory != _DATA:
        redis.main.setdefault("workingDir", directory)
    # Snapshots alone lose up to an hour when a node fails. But a user's claim that was in place may hold a snapshot
    # already, which Redis would pass over for an empty log.
    has_arguments = redis.main.get("command") or redis.main.get("args")
    if _is_official_image(redis) and not has_arguments and (claim == REDIS_CLAIM or not is_in_place):
        redis.main["args"] = ["redis-server", "--dir", directory, "--appendonly", "yes"]
    user = dig(redis.main, "securityContext", "runAsUser") or dig(redis.pod, "securityContext", "runAsUser")
    if group := user or (_is_bitnamis_image(redis) and _BITNAMI_USER):
        redis.pod.setdefault("securityContext", {}).setdefault("fsGroup", group)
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


def check_one_server(redis: Workload, findings: Findings) -> None:
    if (replicas := redis.deployment["spec"].get("replicas")) not in (None, 0, 1):
        findings.fault(
            "the Deployment spin-redis",
            f"would have {replicas} replicas, all writing to one file in the claim {REDIS_CLAIM}: ask for one",
        )


def warn_of_loss(redis: Workload, install: Install, findings: Findings) -> None:
    """For a Redis that `choose` gave no claim."""
    mounted, directory = _mounted_claims(redis), _data_directory(redis)
    if any(f"{directory}/".startswith(f"{path}/") for path in mounted):
        return
    if unused := next((path for path in (_DATA, _HALYARD_DATA) if path in mounted), None):
        findings.warn(
            f"{SETTINGS}.redis.kubernetes.volumes",
            f"has a claim at {unused}, but the running Redis writes to {directory}, so a new pod loses Orca's "
            f"pipeline history: {_MOVING}",
        )
    elif install.redis_volume.get("enabled") is None:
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
    return mounted.get(_data_directory(redis)) or mounted.get(_DATA) or mounted.get(_HALYARD_DATA)


def _data_directory(redis: Workload) -> str:
    """Where the server writes, as far as its container tells."""
    words = " ".join(str(word) for key in ("command", "args") for word in redis.main.get(key) or [])
    if given := re.search(r"--dir +(/[\w./-]+)", words):
        return posixpath.normpath(given[1])
    if _repository(redis) == "redis-cluster":
        return _HALYARD_DATA
    return _BITNAMI_DATA if _is_bitnamis_image(redis) else posixpath.normpath(redis.main.get("workingDir") or _DATA)


def _repository(redis: Workload) -> str:
    return str(redis.main.get("image", "")).partition("@")[0].rpartition("/")[2].partition(":")[0]


def _is_bitnamis_image(redis: Workload) -> bool:
    """It has the official image's name, but a start script, user and data directory of its own."""
    return "bitnami" in str(redis.main.get("image"))


def _is_official_image(redis: Workload) -> bool:
    return _repository(redis) == "redis" and not _is_bitnamis_image(redis)
