"""The three kinds of patch in `spec.kustomize`."""

from __future__ import annotations

import copy
import json
from collections.abc import Callable, Iterator
from typing import Any

import jsonpatch
import jsonpointer

from ...kube.formats.yaml_dialect import YamlError, load_all
from ...kube.objects import Obj, dig
from ..spec import schema
from ..spec.findings import Findings
from ..spec.model import Install, Workload
from ..spec.shapes import conform
from . import strategic

REASON = "PatchFailed"
_NEEDS = {"add": "value", "copy": "from", "move": "from", "remove": "path", "replace": "value", "test": "value"}
# A copy can double the object. The API server would store nothing as large as this.
_MAX_BYTES = 3 * 2**20


def apply_patches(workload: Workload, install: Install, findings: Findings) -> None:
    path = f"spec.kustomize.{workload.name}"
    deployment, service = (dig(install.kustomize, workload.name, key, default={}) for key in ("deployment", "service"))
    workload.deployment = apply_all(workload.deployment, deployment, f"{path}.deployment", findings)
    workload.services[0] = apply_all(workload.services[0], service, f"{path}.service", findings)


def apply_all(manifest: Obj, patches: Obj, path: str, findings: Findings) -> Obj:
    """A patch that fails is reported and left out, so that the faults of those after it are found too."""
    for field, text, apply in _in_order(patches, path):
        try:
            for patch in load_all(text):
                manifest = _checked(apply(manifest, patch), manifest)
        except YamlError as error:
            findings.fault(field, f"is not YAML: {error}", REASON)
        except ValueError as error:
            findings.fault(field, f"cannot be applied: {error}", REASON)
    return manifest


def _in_order(patches: Obj, path: str) -> Iterator[tuple[str, str, Callable[[Obj, Any], Any]]]:
    for index, text in enumerate(patches.get("patches", [])):
        yield f"{path}.patches[{index}]", text, lambda target, patch: merge_patch(target, _as_map(patch))
    if text := patches.get("patchesJson6902"):
        yield f"{path}.patchesJson6902", text, json_patch
    for index, text in enumerate(patches.get("patchesStrategicMerge", [])):
        yield (
            f"{path}.patchesStrategicMerge[{index}]",
            text,
            lambda target, patch: strategic.merge(target, _as_map(patch)),
        )


def _as_map(patch: Any) -> Obj:
    if not isinstance(patch, dict):
        raise ValueError("it must be a map of the fields to change; operations belong in patchesJson6902")
    return patch


def merge_patch(target: Any, patch: Any) -> Any:
    """RFC 7386."""
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merge_patch(result.get(key), value)
    return result


def json_patch(target: Obj, operations: Any) -> Any:
    """RFC 6902, except that `replace` sets a map's missing key, as it does with kubectl."""
    if not isinstance(operations, list):
        raise ValueError("it must be a list of operations")
    result = copy.deepcopy(target)
    for number, operation in enumerate(operations, 1):
        verb, path = dig(operation, "op"), dig(operation, "path")
        if not (isinstance(verb, str) and verb in _NEEDS and isinstance(path, str) and _NEEDS[verb] in operation):
            raise ValueError(f"operation {number} needs an op ({', '.join(_NEEDS)}), a path, and its value or from")
        try:
            if verb == "replace" and isinstance(jsonpointer.resolve_pointer(result, path.rpartition("/")[0]), dict):
                operation = operation | {"op": "add"}
            result = jsonpatch.apply_patch(result, [copy.deepcopy(operation)], in_place=True)
        except jsonpatch.JsonPatchTestFailed:
            raise ValueError(f"operation {number} (test {path}) finds another value") from None
        except (jsonpatch.JsonPatchException, jsonpointer.JsonPointerException, LookupError, TypeError, AttributeError):
            # Not the library's own message, which quotes the whole object.
            raise ValueError(
                f"operation {number} ({verb} {path}) names a place that the object does not have"
            ) from None
        if verb == "copy" and len(json.dumps(result)) > _MAX_BYTES:
            raise ValueError(f"operation {number} makes the object too large to store")
    return result


def _checked(patched: Any, before: Obj) -> Obj:
    problems = Findings()
    result: Obj = conform(patched, schema.PATCHED, before["kind"], problems)
    if problems.faults:
        raise ValueError(", and ".join(problems.faults))
    for path in ("kind", "metadata.name", "metadata.namespace"):
        if dig(result, *path.split(".")) != (fixed := dig(before, *path.split("."))):
            raise ValueError(f"{path} must stay {fixed}")
    for path in ("spec.template.spec.containers", "spec.template.metadata.labels", "spec"):
        if dig(before, *path.split(".")) and not dig(result, *path.split(".")):
            raise ValueError(f"it removes all of {path}")
    # Patches written for older clusters name extensions/v1beta1.
    return result | {"apiVersion": before["apiVersion"]}
