"""The steps that the modules take, on what the run carries between them."""

from __future__ import annotations

from pathlib import Path

from ..kube.errors import Terminal
from ..kube.objects import Obj, Scope, dig
from ..kube.run import Run
from ..kube.stage import Stage
from . import detectors, exposure, generation, inputs, sealing, transformers
from .findings import Findings
from .model import Install, Workload
from .services import unmanaged
from .templating import Templates

INPUT_OPTIONS: dict[str, Obj] = {"definition": {"type": "dict"}, "image_registry": {"type": "str", "default": ""}}
_OWN_TEMPLATES = Path(__file__).parents[3] / "roles/spinnaker_service/templates"


def take_definition(stage: Stage) -> None:
    """Lets a module that is used alone treat its `definition` as the run's resource."""
    given = stage.params["definition"]
    if not (isinstance(dig(given, "metadata", "name"), str) and isinstance(given.get("spec"), dict)):
        raise Terminal("InvalidOption", "definition needs metadata.name and spec")
    stage.run.resource = given | {"metadata": {"namespace": "default"} | given["metadata"]}


def read_inputs(stage: Stage) -> None:
    run, findings = stage.run, Findings()
    install, images = inputs.gather(run.resource, stage.reader, stage.params["image_registry"], findings)
    run.data["warnings"] = findings.reported_warnings
    findings.raise_faults()
    run.data["install"] = vars(install)
    urls = {field: exposure.public_url(name, install) for name, field in detectors.URL_FIELDS.items()}
    # What status will say once the deploy has succeeded.
    run.data["facts"] = urls | {
        "version": install.version,
        "images": images,
        "accountCount": len(install.accounts) or None,
    }
    # Upstream kept no inventory, and left the services that had been turned off running.
    run.sweep = [Scope("apps/v1", "Deployment", run.namespace), Scope("v1", "Service", run.namespace)]


def detect_changes(run: Run) -> None:
    install = Install(**run.data["install"])
    run.data["hashes"] = detectors.hashes(run.spec, install)
    run.data["changes"] = detectors.detect(run.data["hashes"], install, run.last_status)


def transform_config(run: Run) -> None:
    install = Install(**run.data["install"])
    transformers.transform_config(install)
    run.data["install"] = vars(install)


def generate(run: Run, templates: str | None) -> None:
    workloads = generation.generate(Install(**run.data["install"]), Templates(templates or str(_OWN_TEMPLATES)))
    run.data["workloads"] = [vars(workload) for workload in workloads]


def transform_manifests(run: Run) -> None:
    install, findings = Install(**run.data.pop("install")), Findings()
    workloads = [Workload(**fields) for fields in run.data.pop("workloads")]
    transformers.transform_manifests(workloads, install, findings)
    findings.raise_faults()
    manifests = sealing.seal(workloads, install, findings)
    findings.raise_faults()
    run.data["manifests"] = manifests
    run.data["unmanaged"] = [f"spin-{name}" for name in unmanaged(install)]


def render(stage: Stage, templates: str | None) -> list[Obj]:
    """All the steps at once, for a module that is used alone."""
    read_inputs(stage)
    transform_config(stage.run)
    generate(stage.run, templates)
    transform_manifests(stage.run)
    return list(stage.run.data["manifests"])
