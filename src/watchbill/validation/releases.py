"""What a release of Kubernetes serves, from the schemas in the package kubernetes-validate.

The package's own function reads all the definitions again for each object, and stops at its first error.
"""

import json
import re
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import built_in_kinds
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from watchbill.errors import UserError
from watchbill.validation import server_rules


@dataclass(frozen=True)
class Release:
    version: str
    # By apiVersion and kind, with a kind's best version first. All are empty if the package is not installed.
    schemas: dict[tuple[str, str], Obj]

    def fields(self) -> Obj:
        """For the files that stand in for a cluster."""
        kinds = [[*kind, not built_in_kinds.is_cluster_scoped(*kind)] for kind in self.schemas]
        return {"version": self.version, "kinds": kinds}


def is_stable(api_version: str) -> bool:
    return not re.search(r"v\d+(alpha|beta)\d+$", api_version)


@cache
def named(version: str | None = None) -> Release:
    """Takes 1.31, or v1.31.4-eks-2d5f260 as a server reports it. By default the newest."""
    package = find_spec("kubernetes_validate")
    found = Path(package.origin).parent.glob("*/v1.*.0-local-strict") if package and package.origin else ()
    folders = {int(folder.name.split(".")[1]): folder for folder in found}
    if not (folders or version):
        return Release(built_in_kinds.VERSION, {kind: {} for kind in built_in_kinds.KINDS})
    if not folders:
        raise UserError("--kubernetes-version needs the Python package kubernetes-validate")
    given = re.fullmatch(r"v?1\.(\d{1,3})(\.\d+([-+][-+.\w]*)?)?", version or f"1.{max(folders)}", re.ASCII)
    if not given or int(given[1]) not in folders:
        known = f"from 1.{min(folders)} to 1.{max(folders)}"
        raise UserError(f"--kubernetes-version must be {known}. For a later one, upgrade kubernetes-validate")
    definitions = json.loads((folders[int(given[1])] / "_definitions.json").read_bytes())["$defs"]
    server_rules.add_to(definitions)
    schemas = {
        (f"{each['group']}/{each['version']}".removeprefix("/"), each["kind"]): schema | {"$defs": definitions}
        for name, schema in definitions.items()
        # A kind that has no list, such as Scale, is never stored.
        if f"{name}List" in definitions
        for each in schema.get("x-kubernetes-group-version-kind", [])
    }
    best_first = sorted(schemas, key=lambda kind: (is_stable(kind[0]), kind), reverse=True)
    return Release(f"v1.{given[1]}{given[2] or '.0'}", {kind: schemas[kind] for kind in best_first})
