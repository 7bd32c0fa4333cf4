"""Where the installed collection keeps its files."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube import names, settings
from watchbill.errors import UserError


def root() -> Path:
    spec = find_spec("ansible_collections.watchbill.operator")
    if spec is None or not spec.submodule_search_locations:
        raise UserError("the collection watchbill.operator is not installed beside this package")
    return Path(next(iter(spec.submodule_search_locations)))


def watches_file() -> Path:
    return root() / "watches.yaml"


def crds(template_group: str | None = None) -> list[dict[str, Any]]:
    """The CRDs, with the template kinds in the given group, or else in that of WATCHBILL_TEMPLATE_GROUP."""
    group, usual = template_group or settings.template_group(), names.TEMPLATE_GROUPS[0]
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    found = [yaml.load(path.read_text(), loader) for path in crd_files()]
    for crd in found:
        if crd["spec"]["group"] == usual != group:
            crd["spec"]["group"], crd["metadata"]["name"] = group, f"{crd['spec']['names']['plural']}.{group}"
            # The short names stay with package-operator's own kinds.
            crd["spec"]["names"].pop("shortNames", None)
    return found


def crd_files() -> list[Path]:
    return sorted((root() / "config/crd/bases").glob("*.yaml"))
