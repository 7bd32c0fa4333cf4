"""Owner tags. A check has no other handle that can be searched for, and its name is not unique."""

from __future__ import annotations

from collections.abc import Iterable

from ..kube.objects import digest

PREFIX = "watchbill-"
_ORPHANED = "-orphaned"


def cluster_prefix(cluster_id: str) -> str:
    """What the owner tags of one cluster start with."""
    return f"{PREFIX}{digest(cluster_id)[:12]}-"


def owner_tag(cluster_id: str, namespace: str, name: str) -> str:
    return cluster_prefix(cluster_id) + digest([cluster_id, namespace, name])


def orphaned(tag: str) -> str:
    """Replaces the owner tag of a check that outlives its resource. Any resource may adopt such a check.

    A new resource with the same namespace and name finds it by this tag.
    """
    return tag + _ORPHANED


def reserved(tags: Iterable[str]) -> list[str]:
    return [tag for tag in tags if tag.startswith(PREFIX)]


def unreserved(tags: Iterable[str]) -> list[str]:
    return [tag for tag in tags if not tag.startswith(PREFIX)]


def claims(tags: Iterable[str]) -> list[str]:
    return [tag for tag in reserved(tags) if not tag.endswith(_ORPHANED)]
