"""Writes the files that follow from others: CRDs, watches.yaml, meta/runtime.yml, the charts' files and an example.

Each file in config/crd/schemas describes kinds, one in each YAML document, or a list of those that share anchors:

    group, version, scope, names    as in a CRD
    role, finalizer                 for watches.yaml
    description
    spec, status                    their schemas, to which _shared.yaml is added
    required, columns               optional: required top-level fields, and printer columns
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from watchbill.scaffold import writing

ROOT = Path(__file__).resolve().parent.parent
SCHEMAS = ROOT / "config/crd/schemas"

# The roles own status and read their resource themselves, so everything that a host would do to it is off.
HOST_SETTINGS = {
    "reconcilePeriod": "10m",
    "manageStatus": False,
    "markUnsafe": True,
    "snakeCaseParameters": False,
    "watchAnnotationsChanges": True,
    "watchDependentResources": False,
}

# Deleting a CRD deletes its resources and all that they own, so no tool may do it in passing.
NEVER_PRUNED = {
    "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
    "helm.sh/resource-policy": "keep",
    "kustomize.toolkit.fluxcd.io/prune": "disabled",
}


class Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def as_yaml(content: Any, source: str) -> str:
    body = yaml.dump(content, Dumper=Dumper, sort_keys=False, width=100, allow_unicode=True)
    return f"---\n# Written by `make generate` from {source}.\n{body}"


def with_properties(schema: dict[str, Any], shared: dict[str, Any]) -> dict[str, Any]:
    own = schema.get("properties", {})
    return {"type": "object"} | schema | {"properties": own | {k: v for k, v in shared.items() if k not in own}}


def crd(kind: dict[str, Any], shared: dict[str, Any]) -> dict[str, Any]:
    spec = shared["spec"] | shared["namespacedSpec" if kind["scope"] == "Namespaced" else "clusterSpec"]
    schema = {
        "description": kind["description"],
        "type": "object",
        **({"required": kind["required"]} if "required" in kind else {}),
        "properties": {
            "apiVersion": {"description": "The group and version of this resource's API.", "type": "string"},
            "kind": {"description": "The kind of this resource.", "type": "string"},
            "metadata": {"type": "object"},
            "spec": with_properties(kind["spec"], spec),
            "status": with_properties(kind["status"], shared["status"]) | {"default": {"observedGeneration": -1}},
        },
    }
    version = {
        "name": kind["version"],
        "served": True,
        "storage": True,
        "subresources": {"status": {}},
        "additionalPrinterColumns": kind.get("columns", []) + shared["columns"],
        "schema": {"openAPIV3Schema": schema},
    }
    names = kind["names"] | {"categories": ["watchbill"]}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{names['plural']}.{kind['group']}", "annotations": NEVER_PRUNED},
        "spec": {"group": kind["group"], "scope": kind["scope"], "names": names, "versions": [version]},
    }


def watch(kind: dict[str, Any]) -> dict[str, Any]:
    role = f"watchbill.operator.{kind['role']}"
    return {
        "group": kind["group"],
        "version": kind["version"],
        "kind": kind["names"]["kind"],
        "role": role,
        "finalizer": {"name": kind["finalizer"], "role": role},
    } | HOST_SETTINGS


def runtime() -> dict[str, Any]:
    modules = sorted(path.stem for path in (ROOT / "plugins/modules").glob("[a-z]*.py"))
    connecting = [name for name in modules if "stage.connection" in (ROOT / f"plugins/modules/{name}.py").read_text()]
    # A module with an action plugin of its own name needs no routing.
    routed = [name for name in modules if not (ROOT / f"plugins/action/{name}.py").exists()]
    return {
        "requires_ansible": ">=2.18.0",
        "action_groups": {"k8s": [*connecting, "kubernetes.core.k8s"]},
        "plugin_routing": {"modules": {name: {"action_plugin": "watchbill.operator.in_process"} for name in routed}},
    }


def chart_files(bases: dict[str, dict[str, Any]]) -> dict[Path, str]:
    """Copies, since Flux drops a chart's links to files outside it."""

    def documents(*names: str) -> list[Any]:
        return [each for name in names for each in yaml.safe_load_all((ROOT / "config" / name).read_text())]

    contents = {f"watchbill-crds/files/{Path(name).stem}": base for name, base in bases.items()} | {
        "watchbill/files/cluster-roles": {"items": documents("rbac/role.yaml", "rbac/user_roles.yaml")},
        "watchbill/files/admission-policy": documents("admission/policy.yaml")[0]["spec"],
        "watchbill/files/alerts": documents("prometheus/alerts.yaml")[0]["spec"],
    }
    return {ROOT / f"charts/{name}.json": json.dumps(content) + "\n" for name, content in contents.items()}


def example_controller() -> dict[Path, str]:
    """What `watchbill init` writes into an empty folder."""
    with TemporaryDirectory() as empty:
        written = writing.contents(Path(empty), writing.names_for("example.com/v1", "WebApp", sample="shop"))
    return {ROOT / "examples/own-controller" / path: text for path, text in written.items()}


def generated() -> dict[Path, str]:
    shared = yaml.safe_load((SCHEMAS / "_shared.yaml").read_text())
    documents = [each for path in sorted(SCHEMAS.glob("[a-z]*.yaml")) for each in yaml.safe_load_all(path.read_text())]
    kinds = [kind for each in documents for kind in (each if isinstance(each, list) else [each])]
    bases = {f"bases/{kind['group']}_{kind['names']['plural']}.yaml": crd(kind, shared) for kind in kinds}
    kustomization = {
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
        "resources": sorted(bases),
    }
    files = {ROOT / "config/crd" / name: as_yaml(base, "config/crd/schemas") for name, base in bases.items()}
    files |= chart_files(bases) | example_controller()
    return files | {
        ROOT / "config/crd/kustomization.yaml": as_yaml(kustomization, "config/crd/schemas"),
        ROOT / "watches.yaml": as_yaml([watch(kind) for kind in kinds], "config/crd/schemas"),
        ROOT / "meta/runtime.yml": as_yaml(runtime(), "plugins/modules"),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
