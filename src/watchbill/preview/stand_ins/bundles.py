"""Stand-ins for what a Bundle reads.

An object that is not in the files gets a stand-in. A reference to a value that only a cluster has is pointed at one
more entry, which holds the stand-in values.
"""

from collections.abc import Mapping

from ansible_collections.watchbill.operator.plugins.module_utils.bundle.names import BINDING, CATALOG_VERSION, INSTANCE
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.file_cluster import as_stored
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig, kind_of
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from watchbill.preview.stand_ins import objects, values
from watchbill.preview.stand_ins.values import HOLDER, StandIns
from watchbill.validation.fields import items_at

_TESTS = ("readyWhen", "failedWhen")
# The ways in which a ServiceInstance names its class or plan, and the field of that object which each one matches.
_CHOSEN_BY = {
    "Name": ("metadata", "name"),
    "ExternalID": ("spec", "externalID"),
    "ExternalName": ("spec", "externalName"),
}


class Rewriter:
    def __init__(self, stand_ins: StandIns, known: Mapping[Ref, Obj], last_run: Run) -> None:
        """`last_run` is a run of the Bundle as it is written."""
        self._stand_ins, self._known = stand_ins, known
        self._namespace = Ref.of(stand_ins.resource).namespace
        self._entries: list[Obj] = stand_ins.resource["spec"].get("resources", [])
        self._problems = {problem.subject: problem for problem in last_run.all_problems}
        # Each entry's object as far as the files tell. None for one that is not in the files.
        self._objects: dict[str, Obj | None] = {}

    def add_stand_ins(self) -> None:
        for index, entry in enumerate(self._entries):
            if "reference" in entry["spec"]:
                self._objects[entry["name"]] = self._read_only(entry, index)
            elif manifest := entry["spec"].get("object"):
                metadata = {"name": entry["name"]} | manifest["metadata"]
                metadata["namespace"] = self._namespace or metadata.get("namespace")
                self._objects[entry["name"]] = as_stored(manifest | {"metadata": metadata})
                if kind_of(manifest) == INSTANCE and isinstance(manifest.get("spec"), dict):
                    self._offer_plan(manifest["spec"], index)
        redirected = [self._redirect_references(entry, index) for index, entry in enumerate(self._entries)]
        if any(redirected):
            self._entries.append({"name": HOLDER, "spec": {"reference": self._stand_ins.holder.fields()}})

    def _note(self, index: int, message: str) -> None:
        self._stand_ins.unknowns.append((("spec", "resources", index), message))

    def _read_only(self, entry: Obj, index: int) -> Obj | None:
        """Makes an entry that is only read count as ready, as the Bundle's own objects do in a preview."""
        target = entry["spec"]["reference"]
        ref = Ref(target["apiVersion"], target["kind"], self._namespace or target.get("namespace", ""), target["name"])
        found = self._known.get(ref)
        if found is None:
            self._stand_ins.objects.append(objects.stand_in(ref, self._entries, self._reshaped_keys(entry["name"])))
            self._note(index, f"{ref.kind} {ref.name} is not in the files")
        elif dig(found, "status", "observedGeneration") == -1:
            # That default of the CRD says that no controller has seen it, and then no readiness test is tried.
            self._stand_ins.replacements.append(found | {"status": {}})
        is_ready_anyway = ref.kind in ("ConfigMap", "Secret") and not any(test in entry for test in _TESTS)
        problem = self._problems.get(entry["name"])
        if not (is_ready_anyway or (problem and problem.reason == "InvalidExpression")):
            entry.pop("failedWhen", None)
            entry["readyWhen"] = "true"
        return found

    def _reshaped_keys(self, name: str) -> tuple[str, ...]:
        """The keys that the plugin reshape-secret takes from that entry."""
        sources = (each for entry in self._entries for _, each in items_at(entry, "spec", "plugin", "spec", "sources"))
        wanted = (dig(source, "keys") for source in sources if dig(source, "resource") == name)
        return tuple(str(key) for keys in wanted if isinstance(keys, dict) for key in keys.values())

    def _redirect_references(self, entry: Obj, index: int) -> bool:
        references = entry.get("references", [])
        redirected = []
        for reference in (each for each in references if each.get("name") and each.get("path")):
            if self._is_unknown(reference, index):
                kind = "" if reference.get("modifier") else self._kind_name(reference["resource"])
                encoded = values.is_encoded(kind, reference["path"])
                path = self._stand_ins.hold(values.value_for(reference["name"], reference["path"], encoded=encoded))
                redirected.append({"name": reference["name"], "resource": HOLDER, "path": path})
                # Without a name, it still orders the two entries.
                for key in reference.keys() - {"resource"}:
                    del reference[key]
        references += redirected
        return bool(redirected)

    def _kind_name(self, name: str) -> str:
        spec = next(entry["spec"] for entry in self._entries if entry["name"] == name)
        return str(dig(spec, "reference", "kind") or dig(spec, "object", "kind", default=""))

    def _is_unknown(self, reference: Obj, index: int) -> bool:
        name, path = reference["resource"], reference["path"]
        if name not in self._objects:
            return False  # A plugin makes it, or the name is wrong.
        if (obj := self._objects[name]) is None:
            return True
        if reference.get("modifier"):
            secret = Ref("v1", "Secret", self._namespace, str(dig(obj, "spec", "secretName") or Ref.of(obj).name))
            if kind_of(obj) != BINDING or secret in self._known:
                return False
            self._note(index, f"Secret {secret.name}, which Service Catalog makes, is not in the files")
            return True
        # The server moves a Secret's stringData into data.
        is_absent = values.lacks(obj, path) and values.lacks({"data": obj.get("stringData", {})}, path)
        if not (is_absent and (reference.get("wait") or values.is_set_in_cluster(path))):
            return False
        self._note(index, f"{obj['kind']} {Ref.of(obj).name} has no {path} in the files")
        return True

    def _offer_plan(self, instance: Obj, index: int) -> None:
        """Service Catalog's classes and plans come from a broker, so they are seldom in anyone's files."""
        problem = self._problems.get(self._entries[index]["name"])
        if not (problem and problem.missing and problem.missing.kind in ("ClusterServiceClass", "ClusterServicePlan")):
            return
        service = self._offer("Class", instance, {}, index) if instance.get("clusterServicePlanExternalName") else None
        self._offer("Plan", instance, {"clusterServiceClassRef": {"name": service}} if service else {}, index)

    def _offer(self, noun: str, instance: Obj, spec: Obj, index: int) -> str | None:
        """Adds a stand-in for the class or plan that the instance names, unless it is known. Returns its name."""
        kind = f"ClusterService{noun}"
        ways = [
            (path, instance[field])
            for way, path in _CHOSEN_BY.items()
            if (field := f"clusterService{noun}{way}") in instance
        ]
        if len(ways) != 1 or not isinstance(ways[0][1], str):
            return None
        [(path, wanted)] = ways
        for obj in (*self._known.values(), *self._stand_ins.objects):
            if (
                obj["kind"] == kind
                and dig(obj, *path) == wanted
                and all(dig(obj, "spec", key) == spec[key] for key in spec)
            ):
                return Ref.of(obj).name
        name = wanted if path[0] == "metadata" else values.text_for(str(len(self._stand_ins.objects)))
        fields = {"spec": spec | ({path[1]: wanted} if path[0] == "spec" else {})}
        self._stand_ins.objects.append(values.stand_in_object(Ref(CATALOG_VERSION, kind, "", name), fields))
        self._note(index, f'the {kind} "{wanted}" is not in the files')
        return name
