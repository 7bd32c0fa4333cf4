"""Reads the Events about one object."""

from __future__ import annotations

from urllib.parse import quote

from ..objects import Obj, Ref, uid_of
from .cluster import Cluster

_MOST_EVENTS = 100


def events_about(obj: Obj, cluster: Cluster) -> list[Obj]:
    """Newest first. The server does the filtering, since a namespace can hold very many Events."""
    ref = Ref.of(obj)
    page = cluster.transport.request(
        "GET",
        f"/api/v1/namespaces/{quote(ref.namespace or 'default', safe='')}/events",
        f"list the Events about {ref}",
        query={"fieldSelector": f"involvedObject.uid={uid_of(obj)}", "limit": _MOST_EVENTS},
    )
    return sorted(page.get("items") or [], key=last_seen, reverse=True)


def last_seen(event: Obj) -> str:
    """An RFC 3339 time in UTC, so that it sorts as text."""
    return str(event.get("lastTimestamp") or event.get("eventTime") or event["metadata"]["creationTimestamp"])
