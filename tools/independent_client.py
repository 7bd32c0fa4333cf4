"""A Kubernetes client for the tests and the demo, on `openshift.dynamic`.

It shares no request code with Watchbill's cluster adapter, so a fault in the adapter cannot hide itself. It borrows
only the names of objects (`Ref`, `Scope`) and the exception types.
"""

from __future__ import annotations

import json
import re
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from kubernetes import config
from kubernetes.dynamic.exceptions import DynamicApiError, NotFoundError
from kubernetes.dynamic.resource import Resource, ResourceList
from openshift.dynamic import DynamicClient
from urllib3.exceptions import HTTPError

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, Scope
from watchbill.waiting import wait_for

MANAGER = "test"
_TIMEOUT = 60


class Client:
    """Takes and returns plain dicts. Raises ApiError: code 404 for a kind that is not served, and 0 for no answer."""

    def __init__(self, kubeconfig: str | Path, context: str | None = None) -> None:
        # The library's default cache is shared by every cluster that has ever had this address.
        self._scratch = tempfile.TemporaryDirectory(prefix="watchbill-discovery-")
        api = config.new_client_from_config(str(kubeconfig), context, persist_config=False)
        self._dynamic = DynamicClient(api, cache_file=f"{self._scratch.name}/cache.json")
        self._resources: dict[str, dict[str, Resource]] = {}

    def version(self) -> str:
        return str(self._dynamic.version["kubernetes"]["gitVersion"])

    def resource(self, api_version: str, kind: str, *, fresh: bool = False) -> Resource | None:
        """How a kind is served, or None if it is not."""
        if fresh or kind not in self._resources.get(api_version, ()):
            group, _, version = api_version.rpartition("/")
            # A search would discover every group again at each miss.
            discover = self._dynamic.resources.get_resources_for_api_version
            try:
                found = discover("apis" if group else "api", group, version, False)
            except NotFoundError:
                found = {}
            self._resources[api_version] = {
                each.kind: each for listed in found.values() for each in listed if not isinstance(each, ResourceList)
            }
        return self._resources[api_version].get(kind)

    def get(self, ref: Ref) -> Obj | None:
        try:
            return self._request("GET", self._path(ref))
        except ApiError as error:
            if error.code != 404:
                raise
            return None

    def list(self, scope: Scope, *, selector: str = "") -> list[Obj]:
        listed = self._request("GET", self._path(scope.named("")), label_selector=selector or None)
        return [item | {"apiVersion": scope.api_version, "kind": scope.kind} for item in listed["items"] or []]

    def create(self, obj: Obj, *, manager: str = MANAGER) -> Obj:
        return self._request("POST", self._path(Ref.of(obj)._replace(name="")), body=obj, field_manager=manager)

    def create_subresource(self, ref: Ref, subresource: str, body: Obj) -> Obj:
        return self._request("POST", self._path(ref, subresource), body=body)

    def apply(self, obj: Obj, *, manager: str = MANAGER) -> Obj:
        """A forced server-side apply."""
        # The server reads the body as YAML, which does not accept JSON's surrogate pairs.
        body = re.sub(r"[^ -~]", lambda found: f"\\U{ord(found[0]):08x}", json.dumps(obj, ensure_ascii=False))
        options = {"content_type": "application/apply-patch+yaml", "field_manager": manager, "force_conflicts": True}
        return self._request("PATCH", self._path(Ref.of(obj)), body=body, **options)

    def patch(self, ref: Ref, patch: Obj | Sequence[Obj], *, subresource: str = "", manager: str = MANAGER) -> Obj:
        """A dict is a merge patch, and a list is a JSON patch."""
        content_type = f"application/{'merge' if isinstance(patch, dict) else 'json'}-patch+json"
        path = self._path(ref, subresource)
        return self._request("PATCH", path, body=patch, content_type=content_type, field_manager=manager)

    def delete(self, ref: Ref, uid: str | None = None, *, propagation: str = "Background") -> bool:
        """False if the object was already gone."""
        options = {"propagationPolicy": propagation} | ({"preconditions": {"uid": uid}} if uid else {})
        try:
            self._request("DELETE", self._path(ref), body=options)
        except ApiError as error:
            if error.code != 404:
                raise
            return False
        return True

    def install_crd(self, crd: Obj, *, manager: str = MANAGER) -> Ref:
        """Returns once its kind is served."""
        spec = self.apply(crd, manager=manager)["spec"]
        api_version, kind = f"{spec['group']}/{spec['versions'][0]['name']}", spec["names"]["kind"]
        wait_for(lambda: self.resource(api_version, kind, fresh=True), f"{kind} to be served", _TIMEOUT, 0.05)
        return Ref.of(crd)

    def _path(self, ref: Ref, subresource: str = "") -> str:
        resource = self.resource(ref.api_version, ref.kind)
        if resource is None:
            raise ApiError(404, f"{ref.api_version} has no such kind", f"find {ref.kind}")
        return resource.path(name=ref.name, namespace=ref.namespace) + (f"/{subresource}" if subresource else "")

    def _request(self, method: str, path: str, **options: Any) -> Obj:
        try:
            reply = self._dynamic.request(method, path, serialize=False, _request_timeout=_TIMEOUT, **options)
            return dict(json.loads(reply.data))
        except DynamicApiError as error:
            raise ApiError(error.status, str(error.summary()), f"{method} {path}") from None
        except HTTPError as error:
            raise ApiError(0, str(error), f"{method} {path}") from None


@cache
def shared(kubeconfig: Path, server: str) -> Client:
    """One client for each cluster, so that connections and discovery last for the whole process."""
    return Client(kubeconfig)
