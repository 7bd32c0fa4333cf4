"""How the imported objects belong together: who serves a webhook, and what each account may do."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ansible_collections.watchbill.operator.plugins.module_utils.bundle.shapes import maps_at, text_at
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.selectors import Selector
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig
from watchbill.importing.manifests.items import Item

WEBHOOK_KINDS = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
_EVERYTHING = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}


class Software:
    def __init__(self, items: list[Item]) -> None:
        self.items = items
        self.workloads = [item for item in items if item.pod is not None]
        self._by_kind: dict[str, dict[tuple[str, str], Item]] = defaultdict(dict)
        for item in items:
            self._by_kind[item.kind][item.ref[2:]] = item
        self._bindings = {each.account: list(self._bindings_of(*each.account)) for each in self.workloads}
        self._rules = {
            account: [rule for binding in bindings for rule in self._rules_of(binding)]
            for account, bindings in self._bindings.items()
        }

    def of_kind(self, *kinds: str) -> list[Item]:
        return [item for kind in kinds for item in self._by_kind[kind].values()]

    def find(self, kind: str, namespace: str, name: str) -> list[Item]:
        """That built-in object, or nothing."""
        return [found] if (found := self._by_kind[kind].get((namespace, name))) else []

    def bindings(self, workload: Item) -> list[Item]:
        return self._bindings[workload.account]

    def role(self, binding: Item) -> list[Item]:
        kind = text_at(binding.manifest, "roleRef", "kind")
        namespace = binding.ref.namespace if kind == "Role" else ""
        return self.find(kind, namespace, text_at(binding.manifest, "roleRef", "name")) if kind else []

    def may(self, workload: Item, verbs: tuple[str, ...], group: str, plural: str, name: str = "") -> bool:
        """Whether the imported roles give its account one of these verbs."""
        return any(
            has_any(rule, "verbs", *verbs)
            and has_any(rule, "apiGroups", group)
            and has_any(rule, "resources", plural)
            and (not name or not rule.get("resourceNames") or has_any(rule, "resourceNames", name))
            for rule in self._rules[workload.account]
        )

    def writers(self, item: Item) -> list[Item]:
        """The workloads that may change the object."""
        what = (item.ref.group, item.plural, item.ref.name)
        return [each for each in self.workloads if self.may(each, ("update", "patch"), *what)]

    def services(self, item: Item) -> list[Item]:
        """Those that the API server calls for a webhook configuration, an APIService or a CRD."""
        holders = [dig(hook, "clientConfig") for hook in maps_at(item.manifest, "webhooks")]
        holders += [dig(item.manifest, "spec"), dig(item.manifest, "spec", "conversion", "webhook", "clientConfig")]
        names = dict.fromkeys(tuple(text_at(each, "service", key) for key in ("namespace", "name")) for each in holders)
        return [service for namespace, name in names for service in self.find("Service", namespace, name)]

    def behind(self, services: list[Item]) -> list[Item]:
        """The workloads that answer there."""
        return [
            each
            for service in services
            for each in self.of_kind("Deployment", "StatefulSet", "DaemonSet")
            if each.pod is not None
            and each.ref.namespace == service.ref.namespace
            and (labels := dig(service.manifest, "spec", "selector"))
            and _selects({"matchLabels": labels}, dig(each.manifest, "spec", "template"))
        ]

    def _bindings_of(self, namespace: str, name: str) -> Iterator[Item]:
        groups = ("system:serviceaccounts", f"system:serviceaccounts:{namespace}")
        for binding in self.of_kind("RoleBinding", "ClusterRoleBinding"):
            for each in maps_at(binding.manifest, "subjects"):
                subject = (each.get("kind"), each.get("namespace") or binding.ref.namespace, each.get("name"))
                if subject == ("ServiceAccount", namespace, name) or subject[2] in groups:
                    yield binding

    def _rules_of(self, binding: Item) -> Iterator[Obj]:
        if text_at(binding.manifest, "roleRef", "name") == "cluster-admin":
            yield _EVERYTHING
        for role in self.role(binding):
            selectors = maps_at(role.manifest, "aggregationRule", "clusterRoleSelectors")
            parts = [each for each in self.of_kind("ClusterRole") for by in selectors if _selects(by, each.manifest)]
            yield from (rule for each in (role, *parts) for rule in maps_at(each.manifest, "rules"))


def has_any(rule: Obj, field: str, *wanted: str) -> bool:
    """For a rule of a role or of a webhook."""
    listed = rule.get(field)
    return isinstance(listed, list) and any(each in listed for each in ("*", "*/*", *wanted))


def _selects(selector: Obj, obj: Any) -> bool:
    with suppress(ValueError):
        return Selector(selector).matches(dig(obj, "metadata", "labels"))
    return False
