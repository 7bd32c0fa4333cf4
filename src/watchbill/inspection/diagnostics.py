"""The checks of `watchbill check`. They change nothing."""

import json
import os
import re
from collections.abc import Callable, Iterator
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, Scope, dig
from ansible_collections.watchbill.operator.plugins.module_utils.kube.readiness import judging
from watchbill.inspection import operators, orphaned_checks
from watchbill.inspection.live import ResourceFinder
from watchbill.kinds import ARMORY_ADVICE, ARMORY_GROUP, Kind

OK, WARNING, FAILED = "OK", "Warning", "Failed"
_WEBHOOK = Ref("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "", "spinnakervalidatingwebhook")
# The replaced controllers, by the last part of their images' names, with a kind that each one acts on.
_REPLACED = {
    "armory-operator": "SpinnakerService",
    "package-operator-manager": "ObjectTemplate",
    "pingdom-operator": "Checks",
    "smith": "Bundle",
    "spinnaker-operator": "SpinnakerService",
}
Outcomes = Iterator[tuple[str, str]]


class Result(NamedTuple):
    topic: str
    state: str
    message: str


def run_checks(finder: ResourceFinder) -> Iterator[Result]:
    yield from _results("Collections", _collections)
    try:
        server = finder.cluster.version()
    except ReconcileError as error:
        yield Result("Cluster", FAILED, str(error))
        return
    yield Result("Cluster", OK, f"Kubernetes {server}, context {finder.cluster.options.get('context', 'of this pod')}")
    checks = _Checks(finder)
    yield from _results("CRDs", checks.crds)
    yield from _results("Operator", checks.operator)
    yield from _results("Permissions", checks.permissions)
    yield from _results("Replaced controllers", checks.replaced)
    yield from _results("Webhook", checks.webhook)
    yield from _results("Pingdom", checks.pingdom)


def _results(topic: str, check: Callable[[], Outcomes]) -> Iterator[Result]:
    try:
        yield from (Result(topic, *outcome) for outcome in check())
    except ReconcileError as error:
        yield Result(topic, WARNING, f"not checked: {error}")


def _collections() -> Outcomes:
    try:
        spec = find_spec("ansible_collections.kubernetes.core")
    except ModuleNotFoundError:
        spec = None
    if spec is None or not spec.submodule_search_locations:
        yield FAILED, "kubernetes.core is not installed beside Watchbill: pip install ansible"
        return
    manifest = Path(next(iter(spec.submodule_search_locations)), "MANIFEST.json")
    core = json.loads(manifest.read_bytes())["collection_info"]["version"] if manifest.is_file() else "from source"
    yield (
        OK,
        f"watchbill.operator {version('watchbill')}, kubernetes.core {core}, ansible-core {version('ansible-core')}",
    )


def _missing_fields(ours: Obj, theirs: Obj | None, path: str = "") -> Iterator[str]:
    """The fields of our schema that the installed one would drop."""
    for name, field in ours.get("properties", {}).items():
        installed = dig(theirs, "properties", name)
        yield from [f"{path}{name}"] if installed is None else _missing_fields(field, installed, f"{path}{name}.")
    if "items" in ours:
        yield from _missing_fields(ours["items"], dig(theirs, "items"), path)


class _Checks:
    def __init__(self, finder: ResourceFinder) -> None:
        self._finder, self._cluster = finder, finder.cluster

    def _settings(self) -> dict[str, str]:
        return operators.settings(self._cluster) | dict(os.environ)

    def _kinds(self) -> list[Kind]:
        disabled = re.split(r"\s*,\s*", self._settings().get("WATCHBILL_DISABLED_KINDS", ""))
        return [kind for kind in self._finder.known_kinds if kind.name not in disabled]

    def _served(self) -> list[Kind]:
        return [kind for kind in self._kinds() if self._cluster.resource(kind.api_version, kind.name)]

    def crds(self) -> Outcomes:
        problems = [problem for kind in self._kinds() if (problem := self._problem_with(kind))]
        yield from ((FAILED, f"{problem}: run `watchbill install --crds-only`") for problem in problems)
        if not problems:
            yield OK, f"all {len(self._kinds())} are installed and current"

    def _problem_with(self, kind: Kind) -> str | None:
        ref = Ref.of(kind.crd)
        if (crd := self._cluster.get(ref)) is None or not self._cluster.resource(kind.api_version, kind.name):
            return f"{ref.name} is not installed" if crd is None else f"{ref.name} does not serve {kind.api_version}"
        served = next(each for each in crd["spec"]["versions"] if kind.api_version.endswith(f"/{each['name']}"))
        missing = next(_missing_fields(kind.schema, dig(served, "schema", "openAPIV3Schema")), None)
        return missing and f"{ref.name} is another controller's, or an older release's: it has no {missing}"

    def operator(self) -> Outcomes:
        if not (found := operators.deployments(self._cluster)):
            yield WARNING, "no Deployment of it can be seen: use `watchbill install`, unless `watchbill run` is running"
        for deployment in found:
            judged, ref = judging.judge(deployment), Ref.of(deployment)
            if not deployment["spec"].get("replicas"):
                yield FAILED, f"{ref} is scaled to zero"
            else:
                yield (OK, f"{ref} is ready") if judged == judging.READY else (FAILED, f"{ref}: {judged.message}")

    def permissions(self) -> Outcomes:
        """Checks the operator's rights if it is installed. Otherwise the user's, which `watchbill run` would have."""
        subjects: dict[str, str] = {}
        for deployment in operators.deployments(self._cluster):
            account = dig(deployment, "spec", "template", "spec", "serviceAccountName", default="default")
            confined = operators.variables(deployment, self._cluster).get("WATCH_NAMESPACE", "")
            subjects[f"system:serviceaccount:{Ref.of(deployment).namespace}:{account}"] = confined
        for user, confined in (subjects or {"": self._finder.given_namespace or ""}).items():
            namespaces = [name.strip() for name in confined.split(",")]
            denied = [text for name in namespaces for text, rule in self._needs(name) if not self._allows(user, rule)]
            if denied:
                yield FAILED, f"{user or 'you'} may not {', '.join(denied)}"
            else:
                yield OK, f"{user or 'you'} may run every controller" + (f" in {confined}" if confined else "")

    def _needs(self, namespace: str) -> Iterator[tuple[str, Obj]]:
        needs = [("create", "", "events")]
        for kind in (kind for kind in self._kinds() if kind.namespaced or not namespace):
            plural = kind.crd["spec"]["names"]["plural"]
            needs += [(verb, kind.group, plural) for verb in ("get", "list", "watch", "patch")]
            needs.append(("patch", kind.group, f"{plural}/status"))
        for verb, group, name in needs:
            resource, _, subresource = name.partition("/")
            rule = {"verb": verb, "group": group, "resource": resource, "subresource": subresource}
            yield f"{verb} {name}" + (f" in {namespace}" if namespace else ""), rule | {"namespace": namespace}

    def _allows(self, user: str, rule: Obj) -> bool:
        subject = None
        if user:
            groups = ["system:authenticated", "system:serviceaccounts", f"system:serviceaccounts:{user.split(':')[2]}"]
            subject = {"user": user, "groups": groups}
        return self._cluster.transport.may(rule, "check permissions", subject)

    def replaced(self) -> Outcomes:
        # With the template kinds under our own group, package-operator is meant to stay.
        ours = {kind.name for kind in self._kinds() if kind.group != "watchbill.dev"}
        running = {}
        for deployment in self._cluster.list(Scope("apps/v1", "Deployment")):
            if deployment["spec"].get("replicas") or dig(deployment, "status", "replicas"):
                for container in deployment["spec"]["template"]["spec"]["containers"]:
                    image = re.split("[:@]", container.get("image", "").rpartition("/")[2])[0]
                    if _REPLACED.get(image) in ours:
                        running[Ref.of(deployment)] = image
        for ref, image in running.items():
            command = f"kubectl scale deployment {ref.name} --namespace {ref.namespace} --replicas 0"
            yield FAILED, f"{ref} runs {image}, which acts on the same resources: stop it with `{command}`"
        if not running:
            yield OK, "no Deployment runs one"
        if api_version := self._cluster.served_version(ARMORY_GROUP, "SpinnakerService"):
            for ref in map(Ref.of, self._cluster.list(Scope(api_version, "SpinnakerService"), metadata_only=True)):
                yield WARNING, f"{ref} is in the group {ARMORY_GROUP}, which Watchbill does not serve: {ARMORY_ADVICE}"

    def webhook(self) -> Outcomes:
        if self._cluster.get(_WEBHOOK) is None:
            yield OK, f"there is no {_WEBHOOK.name}"
        elif any(kind.name == "SpinnakerService" for kind in self._kinds()):
            cause = "blocks every change to a SpinnakerService once spinnaker-operator has stopped"
            yield FAILED, f"{_WEBHOOK.name} {cause}: `kubectl delete validatingwebhookconfiguration {_WEBHOOK.name}`"

    def pingdom(self) -> Outcomes:
        for kind in (kind for kind in self._served() if kind.name == "Checks"):
            search = orphaned_checks.search(self._cluster, kind.within(""), self._settings())
            yield from ((WARNING, line) for line in [*search.orphans, *search.skipped])
            if not search.accounts and not search.skipped:
                yield OK, "there is no token, so no account was searched"
            elif not search.orphans and search.accounts:
                yield OK, f"every check with this cluster's tag has a resource (accounts searched: {search.accounts})"
