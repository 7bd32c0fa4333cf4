"""The adapter: everything that Watchbill asks of a cluster."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from ..errors import ApiError, NotServed, ReconcileError, Retry, Terminal, suppress_codes
from ..names import BOOKKEEPER, CATEGORY, FIELD_MANAGER
from ..objects import Obj, Ref, Scope, compact, dig
from . import hung_webhooks
from .transport import JSON, ReplyTooLarge, Transport

if TYPE_CHECKING:
    import urllib3

_API_VERSION = re.compile(r"(?:[a-z0-9](?:[-a-z0-9.]*[a-z0-9])?/)?[a-z][-a-z0-9]*")
_METADATA = JSON + ";as=PartialObjectMetadata{};g=meta.k8s.io;v=v1," + JSON
_PAGE = 500
# A page may average this many bytes for each object that was asked for. A longer one is asked for again in parts.
_BYTES_PER_OBJECT = 16 * 1024
# Metadata is short, so a page of the same length in bytes holds this many times as many objects.
_METADATA_PER_OBJECT = 4
_LIST_RESTARTS = 3
_VERSION_LIFE = 30.0

_ALL_KINDS = ",".join(
    [
        *(f"application/json;g=apidiscovery.k8s.io;v={v};as=APIGroupDiscoveryList" for v in ("v2", "v2beta1")),
        "application/json",
    ]
)

Items = list[Obj]


class Resource(NamedTuple):
    """A kind as the server serves it."""

    plural: str
    namespaced: bool
    verbs: frozenset[str]
    scales: bool
    # Its CRD has the category `watchbill`, which says that its controller is built on the `reconcile` role.
    is_watchbill: bool = False


class Cluster:
    """One identity's view of a cluster. Cheap to make: connections and discovery are kept per process."""

    def __init__(self, options: Obj, *, user: str | None = None) -> None:
        self.options = options
        self.transport = Transport(options, user)
        # Discovery is shared by all identities, so it is never done as a tenant.
        self._discovery = Transport(options, None)

    def acting_as(self, user: str | None) -> Cluster:
        return Cluster(self.options, user=user)

    def resource(self, api_version: str, kind: str, *, fresh: bool = False) -> Resource | None:
        """None only when the server says that it has no such kind. A broken aggregated API raises."""
        if not _API_VERSION.fullmatch(api_version):
            return None
        learnt = self._discovery.connection.learnt
        if fresh or kind not in learnt.get(api_version, ()):
            learnt[api_version] = self._discover(api_version)
        found: Resource | None = learnt[api_version].get(kind)
        return found

    def served_version(self, group: str, kind: str) -> str | None:
        """An apiVersion in which the group serves the kind now."""
        if not group:
            return "v1" if self.resource("v1", kind) else None
        described = self._describe(f"/apis/{quote(group, safe='')}", group)
        versions = (version["groupVersion"] for version in dig(described, "versions", default=[]))
        return next((version for version in versions if self.resource(version, kind, fresh=True)), None)

    def all_resources(self) -> Iterator[tuple[Scope, Resource]]:
        """Every kind that is served, each in one version. A broken aggregated API raises."""
        groups = dig(self._describe("/apis", "the API groups"), "groups", default=[])
        for versions in (["v1"], *([each["groupVersion"] for each in group["versions"]] for group in groups)):
            # The preferred version comes first, and need not have every kind of its group.
            found = {kind: (v, served) for v in reversed(versions) for kind, served in self._discover(v).items()}
            yield from ((Scope(version, kind), served) for kind, (version, served) in found.items())

    def watchbill_kinds(self) -> Iterator[tuple[Scope, Obj]]:
        """Each kind in the category `watchbill`, with its scope and its names as a CRD's spec has them."""
        for group in dig(
            self._discovery.request("GET", "/apis", "discover kinds", accept=_ALL_KINDS), "items", default=[]
        ):
            served = (
                (version["version"], each) for version in group["versions"] for each in version.get("resources", ())
            )
            # The preferred version comes first.
            for version, each in {pair[1]["resource"]: pair for pair in reversed(list(served))}.values():
                if CATEGORY in each.get("categories", ()):
                    names = {"plural": each["resource"], "shortNames": each.get("shortNames")}
                    scope = Scope(f"{group['metadata']['name']}/{version}", each["responseKind"]["kind"])
                    yield scope, {"scope": each["scope"], "names": names}

    def version(self) -> str:
        learnt = self._discovery.connection.learnt
        read_at, version = learnt.get("/version", (-_VERSION_LIFE, ""))
        if time.monotonic() - read_at >= _VERSION_LIFE:
            version = self._discovery.request("GET", "/version", "read the server's version")["gitVersion"]
            learnt["/version"] = (time.monotonic(), version)
        return str(version)

    def may(self, verb: str, scope: Scope) -> bool:
        """Whether RBAC lets this identity use the verb. Only a yes is remembered."""
        learnt = self.transport.connection.learnt
        if not learnt.get((verb, scope)):
            attributes = {"verb": verb, "group": scope.group, "resource": self._served(scope).plural}
            learnt[verb, scope] = self.transport.may(attributes | {"namespace": scope.namespace}, "check permissions")
        return bool(learnt[verb, scope])

    def get(self, ref: Ref) -> Obj | None:
        try:
            return self.transport.request("GET", self._path(ref.scope, ref.name), f"read {ref}")
        except ApiError as error:
            if error.code != 404:
                raise
            if not error.says_absent(ref.name):
                self._served(ref.scope, fresh=True)
                raise
            return None

    def list(self, scope: Scope, *, selector: str = "", metadata_only: bool = False) -> list[Obj]:
        restarts = 0
        while True:
            try:
                pages = self.pages(scope, selector=selector, metadata_only=metadata_only)
                return [item for items, _ in pages for item in items]
            except ApiError as error:
                if error.code != 410:
                    raise
                # The token for the next page has expired, so the pages so far are out of date too.
                if (restarts := restarts + 1) > _LIST_RESTARTS:
                    raise Retry("ApiError", error.problem.message) from error

    def pages(
        self, scope: Scope, *, selector: str = "", metadata_only: bool = False, page_size: int = _PAGE
    ) -> Iterator[tuple[Items, str]]:
        """Each page's objects, with the list's resourceVersion. Pages are shorter where objects are large."""
        limit = page_size * _METADATA_PER_OBJECT if metadata_only else page_size
        query: Obj = {"limit": limit, "labelSelector": selector or None}
        accept = _METADATA.format("List") if metadata_only else JSON
        while True:
            most_bytes = page_size * _BYTES_PER_OBJECT if query["limit"] > 1 else None
            try:
                page = self.transport.request(
                    "GET", self._path(scope), f"list {scope}", query=query, accept=accept, most_bytes=most_bytes
                )
            except ReplyTooLarge:
                query["limit"] = max(1, query["limit"] // 8)
                continue
            except ApiError as error:
                if error.code == 404:
                    self._served(scope, fresh=True)
                raise
            if "items" not in page:
                raise ApiError(0, "the reply is not a list", f"list {scope}")
            kind = {"apiVersion": scope.api_version, "kind": scope.kind}
            yield (
                [item | kind for item in page["items"] or []],
                dig(page, "metadata", "resourceVersion", default=""),
            )
            query["continue"] = dig(page, "metadata", "continue")
            if not query["continue"]:
                return

    def watch(self, scope: Scope, since: str, *, seconds: int, selector: str, metadata_only: bool) -> Stream:
        query = {
            "watch": "true",
            "resourceVersion": since,
            "allowWatchBookmarks": "true",
            "timeoutSeconds": seconds,
            "labelSelector": selector or None,
        }
        accept = _METADATA.format("") if metadata_only else JSON
        # The server ends the watch after `seconds`, so a longer silence is a stalled connection.
        response = self.transport.open(
            "GET",
            self._path(scope),
            f"watch {scope}",
            query=query,
            accept=accept,
            timeout=seconds + 5,
            stream=True,
        )
        return Stream(response, f"watch {scope}")

    def create(self, obj: Obj, *, dry_run: bool = False) -> Obj:
        ref = Ref.of(obj)
        query = {"fieldManager": BOOKKEEPER, "dryRun": "All" if dry_run else None}
        return self.transport.request("POST", self._path(ref.scope), f"create {ref}", query=query, body=obj)

    def apply(self, obj: Obj, *, dry_run: bool = False, manager: str = FIELD_MANAGER, subresource: str = "") -> Obj:
        ref = Ref.of(obj)
        query = {"fieldManager": manager, "force": "true", "dryRun": "All" if dry_run else None}

        def send(timeout: str | None) -> Obj:
            return self.transport.request(
                "PATCH",
                self._path(ref.scope, ref.name) + (f"/{subresource}" if subresource else ""),
                f"apply the {subresource} of {ref}" if subresource else f"apply {ref}",
                query=query | {"timeout": timeout},
                body=obj,
                content_type="application/apply-patch+yaml",
            )

        return hung_webhooks.dry_run(self.transport.connection.route.server, ref, send) if dry_run else send(None)

    def patch(self, ref: Ref, patch: Obj | Items, *, subresource: str = "", dry_run: bool = False) -> Obj:
        """A map is a merge patch, and a list is a JSON patch."""
        return self.transport.request(
            "PATCH",
            self._path(ref.scope, ref.name) + (f"/{subresource}" if subresource else ""),
            f"update the {subresource} of {ref}" if subresource else f"update {ref}",
            query={"fieldManager": BOOKKEEPER, "dryRun": "All" if dry_run else None},
            body=patch,
            content_type=f"application/{'merge' if isinstance(patch, dict) else 'json'}-patch+json",
        )

    def patch_metadata(self, obj: Obj, fields: Obj) -> Obj:
        """Changes metadata only if the object is still as it was read."""
        guard = {key: obj["metadata"][key] for key in ("uid", "resourceVersion")}
        return self.patch(Ref.of(obj), {"metadata": fields | guard})

    def delete(self, ref: Ref, uid: str | None, *, propagation: str = "Background", version: str | None = None) -> bool:
        """False when that very object is already gone. With `version`, a changed object is a conflict."""
        options = {
            "propagationPolicy": propagation,
            "preconditions": compact({"uid": uid, "resourceVersion": version}),
        }
        try:
            self.transport.request("DELETE", self._path(ref.scope, ref.name), f"delete {ref}", body=options)
        except ApiError as error:
            if error.code == 404 and not error.says_absent(ref.name):
                if self.resource(ref.api_version, ref.kind, fresh=True):
                    raise
                return False
            if error.code == 404 or (error.code == 409 and "UID in" in error.detail):
                return False
            raise
        return True

    def _served(self, scope: Scope, *, fresh: bool = False) -> Resource:
        resource = self.resource(scope.api_version, scope.kind, fresh=fresh)
        if resource is None:
            raise NotServed(scope)
        return resource

    def _path(self, scope: Scope, name: str | None = None) -> str:
        resource = self._served(scope)
        parts = ["namespaces", scope.namespace] if resource.namespaced and scope.namespace else []
        parts += [resource.plural] if name is None else [resource.plural, name]
        for part in parts:
            if part in ("", ".", "..") or "/" in part or "%" in part:
                raise Terminal("InvalidName", f"{part!r} cannot be the name or namespace of a {scope.kind}")
        return "/".join([_root(scope.api_version), *(quote(part, safe=":") for part in parts)])

    def _discover(self, api_version: str) -> dict[str, Resource]:
        described = self._describe(_root(api_version), api_version)
        entries = dig(described, "resources", default=[])
        names = {entry["name"] for entry in entries}
        return {
            entry["kind"]: Resource(
                entry["name"],
                entry["namespaced"],
                frozenset(entry.get("verbs") or ()),
                f"{entry['name']}/scale" in names,
                CATEGORY in (entry.get("categories") or ()),
            )
            for entry in entries
            if "/" not in entry["name"]
        }

    def _describe(self, path: str, subject: str) -> Obj | None:
        with suppress_codes(404):
            return self._discovery.request("GET", path, f"discover {subject}")
        # A proxy with no route answers 404 in the same words, but then it does so for this path too.
        self._discovery.request("GET", "/api", f"discover {subject}")
        return None


class Stream:
    """The events of one watch request. `stop` may be called from any thread."""

    def __init__(self, response: urllib3.BaseHTTPResponse, doing: str) -> None:
        self._response: Any = response
        self._doing = doing

    def __iter__(self) -> Iterator[tuple[str, Obj]]:
        try:
            for line in self._response:
                event = json.loads(line)
                if event["type"] == "ERROR":
                    raise ApiError(event["object"].get("code", 0), event["object"].get("message", ""), self._doing)
                yield event["type"], event["object"]
        except ReconcileError:
            raise
        except Exception as failure:
            raise ApiError(0, f"the stream broke ({type(failure).__name__})", self._doing) from failure
        finally:
            self._response.close()
            self._response.release_conn()

    def stop(self) -> None:
        try:
            self._response.shutdown()
        except (OSError, RuntimeError, ValueError):
            return  # The stream had ended already.


def _root(api_version: str) -> str:
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
