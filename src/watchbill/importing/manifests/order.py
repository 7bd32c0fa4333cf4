"""Works out what each object comes after.

A wait for readiness can deadlock what kubectl would install, since a pod may need any object. So a dependency has to be
ready only where that is the point, and otherwise only applied.
"""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, pairwise

from ansible_collections.watchbill.operator.plugins.module_utils.bundle.shapes import maps_at, text_at
from ansible_collections.watchbill.operator.plugins.module_utils.bundle.workloads import sources_of_pod
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig
from watchbill.importing.manifests.items import AFTER, BEFORE, MAIN, Item, Turn
from watchbill.importing.manifests.software import WEBHOOK_KINDS, Software, has_any

_DEFINITION = "CustomResourceDefinition"
# Nothing that needs one of these can be created, or run, without it.
_ESSENTIAL = ("Namespace", _DEFINITION, "ServiceAccount")
# These become ready only after the pods that use them.
_AFTER_PODS = ("PersistentVolumeClaim", "HorizontalPodAutoscaler")
_Edge = tuple[Item, bool]


class Order:
    def __init__(self, software: Software) -> None:
        self._all = software
        self._definitions = {
            (text_at(each.manifest, "spec", "group"), text_at(each.manifest, "spec", "names", "kind")): each
            for each in software.of_kind(_DEFINITION)
        }
        self._servers = {
            each: software.behind(software.services(each))
            for each in software.of_kind(*WEBHOOK_KINDS, "APIService", _DEFINITION)
        }
        self._writers = {each: software.writers(each) for each in self._servers}

    def arrange(self, notes: list[str]) -> None:
        """Sets each item's `after`, and its final turn."""
        items = self._all.items
        needs = {item: list(self._needs(item)) for item in items}
        self._wait_for_certificates()
        self._bring_forward(needs, notes)
        for edges in (needs, {item: self._helps(item) for item in items}):
            for item in items:
                for other, ready in edges[item]:
                    if other.turn <= item.turn and not _follows(other, item):
                        item.after[other] = ready or item.after.get(other, False)
        turns = [list(same) for _, same in groupby(sorted(items, key=lambda i: i.turn), lambda i: i.turn)]
        for earlier, later in pairwise(turns):
            self._join(earlier, later)

    def _needs(self, item: Item) -> Iterator[_Edge]:
        """What the object cannot do without."""
        find, namespace = self._all.find, item.ref.namespace
        needed = [*find("Namespace", "", namespace), *self._definition_of(item), *self._api_of(item)]
        if item.kind in ("RoleBinding", "ClusterRoleBinding"):
            needed += self._all.role(item)
        elif item.kind == "Secret":
            account = text_at(item.manifest, "metadata", "annotations", "kubernetes.io/service-account.name")
            needed += find("ServiceAccount", namespace, account)
        elif item.kind == "PersistentVolumeClaim":
            needed += find("StorageClass", "", text_at(item.manifest, "spec", "storageClassName"))
        elif (pod := item.pod) is not None:
            needed += [*find("ServiceAccount", *item.account), *self._all.bindings(item), *self._sources(item)]
            needed += find("PriorityClass", "", text_at(pod, "priorityClassName"))
            needed += find("RuntimeClass", "", text_at(pod, "runtimeClassName"))
            for secret in maps_at(pod, "imagePullSecrets"):
                needed += find("Secret", namespace, text_at(secret, "name"))
            for volume in maps_at(pod, "volumes"):
                needed += find(
                    "PersistentVolumeClaim", namespace, text_at(volume, "persistentVolumeClaim", "claimName")
                )
            # Helm would not run this hook at an install. A Bundle does, so the database that it migrates must be there.
            if "pre-upgrade" in item.events and "pre-install" not in item.events:
                services = self._services_called_by(item)
                needed += [*services, *self._all.behind(services)]
        return ((other, other.kind not in _AFTER_PODS) for other in needed)

    def _helps(self, item: Item) -> Iterator[_Edge]:
        """What should come first, unless a hook, a wave or a need says otherwise."""
        if item.kind in (*WEBHOOK_KINDS, "APIService"):
            yield from ((service, True) for service in self._all.services(item))
            # A server that puts its own certificate into the object does not start without it.
            yield from ((server, server not in self._writers[item]) for server in self._servers[item])
        if item.pod is not None:
            yield from ((each, False) for each in self._definitions.values() if self._controls(item, each))
        for definition in self._definition_of(item):
            yield from ((server, True) for server in self._servers[definition])
            # At a deletion, its controller then stays to remove its finalizer.
            controllers = (each for each in self._all.workloads if each.kind != "Job")
            yield from ((each, False) for each in controllers if self._controls(each, definition))
        for configuration in self._judges(item):
            if not _follows(configuration, item):
                yield from ((each, True) for each in (configuration, *self._servers[configuration]))

    def _definition_of(self, item: Item) -> list[Item]:
        return [found] if (found := self._definitions.get(item.ref.identity[:2])) else []

    def _api_of(self, item: Item) -> list[Item]:
        group, _, version = item.ref.api_version.rpartition("/")
        return self._all.find("APIService", "", f"{version}.{group}")

    def _sources(self, workload: Item) -> list[Item]:
        named = sources_of_pod(workload.pod)
        return [found for each in named for found in self._all.find(each.kind, workload.ref.namespace, each.name)]

    def _controls(self, workload: Item, definition: Item) -> bool:
        plural, _, group = definition.ref.name.partition(".")
        return self._all.may(workload, ("list", "watch"), group, plural)

    def _judges(self, item: Item) -> Iterator[Item]:
        for configuration in self._all.of_kind(*WEBHOOK_KINDS) if item.kind not in WEBHOOK_KINDS else ():
            servers = self._servers[configuration]
            rules = [rule for hook in maps_at(configuration.manifest, "webhooks") for rule in maps_at(hook, "rules")]
            # A server may read what is beside it, or cluster-scoped, before it can answer.
            if item.ref.namespace in ("", *(each.ref.namespace for each in servers)):
                rules = [rule for rule in rules if "*" not in f"{rule.get('apiGroups')}"]
                if item.kind and any(each in self._writers[configuration] for each in servers):
                    continue
            elif item.pod is not None and any(_matches(rule, "", "pods") for rule in rules):
                yield configuration
            if any(_matches(rule, item.ref.group, item.plural) for rule in rules):
                yield configuration

    def _services_called_by(self, job: Item) -> list[Item]:
        containers = [*maps_at(job.pod, "initContainers"), *maps_at(job.pod, "containers")]
        values = [text_at(variable, "value") for each in containers for variable in maps_at(each, "env")]
        values += [value for source in self._sources(job) for value in _values_of(source)]
        text = " ".join([*values, *(f"{each.get('command')} {each.get('args')}" for each in containers)])
        hosts = {
            *values,
            *re.findall(r"(?://|@|-h |host[= ])([-\w]+)", text),
            *re.findall(r"([-\w]+)(?::\d|\.\w)", text),
        }
        return [each for each in self._all.of_kind("Service") if each.ref.name in hosts]

    def _wait_for_certificates(self) -> None:
        """A webhook that gets its certificate from a late hook cannot judge anything before that has run."""
        for item in self._all.items:
            for configuration in self._judges(item) if item.pod is None else ():
                late = [each.turn for each in self._writers[configuration] if each.turn.phase == AFTER]
                item.turn = max([item.turn, *(Turn(AFTER, turn.wave, 2) for turn in late)])

    def _bring_forward(self, needs: dict[Item, list[_Edge]], notes: list[str]) -> None:
        pending = sorted(needs, key=lambda item: item.turn, reverse=True)
        while pending:
            item = pending.pop()
            for other, _ in needs[item]:
                if other.turn > item.turn and (other.kind in _ESSENTIAL or other.turn.phase != item.turn.phase):
                    other.turn = item.turn
                    pending.append(other)
                    if other.pod is not None and item.turn.phase == BEFORE:
                        notes.append(f"{other.ref} comes before the hook {item.ref}, which calls it")

    def _join(self, earlier: list[Item], later: list[Item]) -> None:
        """Makes all of one turn wait for all of the one before, with no reference that others imply."""
        wanted = {other: self._must_be_ready(other, later) for other in earlier}
        for other, ready in (edge for item in earlier for edge in item.after.items()):
            if ready or not wanted.get(other):
                wanted.pop(other, None)
        for item in later:
            if all(other.turn != item.turn for other in item.after):
                item.after |= {other: ready or item.after.get(other, False) for other, ready in wanted.items()}

    def _must_be_ready(self, other: Item, later: list[Item]) -> bool:
        if other.pod is None:
            return other.turn.phase == later[0].turn.phase == MAIN and other.kind not in _AFTER_PODS
        # Its pods may be waiting for a Secret that a late hook makes.
        lacking = {s.kind for s in sources_of_pod(other.pod) if not self._all.find(s.kind, other.ref.namespace, s.name)}
        late = [each for each in self._all.workloads if each.turn.phase == AFTER and other.turn.phase == MAIN]
        return not any(self._all.may(job, ("create",), "", f"{kind.lower()}s") for job in late for kind in lacking)


def _matches(rule: dict[str, object], group: str, plural: str) -> bool:
    is_write = has_any(rule, "operations", "CREATE", "UPDATE")
    return is_write and has_any(rule, "apiGroups", group) and has_any(rule, "resources", plural)


def _values_of(source: Item) -> Iterator[str]:
    for section in ("data", "stringData"):
        content = dig(source.manifest, section)
        for value in map(str, content.values() if isinstance(content, dict) else ()):
            with suppress(ValueError):
                yield base64.b64decode(value).decode() if (source.kind, section) == ("Secret", "data") else value


def _follows(item: Item, other: Item) -> bool:
    """Whether it is the other, or comes after it, directly or not."""
    seen, pending = {item}, [item]
    while pending:
        fresh = pending.pop().after.keys() - seen
        seen |= fresh
        pending += fresh
    return other in seen
