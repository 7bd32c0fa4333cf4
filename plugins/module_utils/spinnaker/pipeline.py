"""The steps that the modules take, in the order of the spinnaker_service role."""

from __future__ import annotations

from ..kube.errors import Terminal
from ..kube.objects import Obj, Scope, dig
from ..kube.run import Run
from ..kube.stage import Stage
from . import checks, transformers
from .generate import generation
from .generate.templating import Templates
from .rollout import detectors, up_to_date
from .rollout.state import DeployedStatus, SpinnakerState
from .spec import exposure, inputs, upgrades
from .spec.catalog import LABELS
from .spec.findings import Findings, WarnedFields, capped
from .spec.model import Install
from .spec.services import unmanaged
from .transformers import assembly


def take_definition(stage: Stage) -> None:
    """Lets a module that is used alone treat its `definition` as the run's resource."""
    given = stage.params["definition"]
    if not (isinstance(dig(given, "metadata", "name"), str) and isinstance(given.get("spec"), dict)):
        raise Terminal("InvalidOption", "definition needs metadata.name and spec")
    stage.run.resource = given | {"metadata": {"namespace": stage.params["namespace"] or "default"} | given["metadata"]}


def read_inputs(stage: Stage) -> None:
    run, findings = stage.run, Findings(warned=stage.run.state(WarnedFields))
    state = run.state(SpinnakerState)
    install, images = inputs.gather(run.resource, stage.reader, stage.params["image_registry"], findings)
    previous = upgrades.upgraded_from(run.resource, install)
    upgrades.check(previous, install, findings)
    state.warnings = findings.warnings
    findings.raise_faults()
    state.install = install
    state.deployed_status = DeployedStatus(
        version=install.version,
        images=images,
        apiUrl=exposure.public_url("gate", install),
        uiUrl=exposure.public_url("deck", install),
        accountCount=len(install.accounts) or None,
        upgradedFrom=previous,
    )
    # Not a change to deploy, so it is stored at once.
    run.status["defaultsRevision"] = install.defaults_revision


def install_of(run: Run) -> Install:
    install = run.state(SpinnakerState).install
    if install is None:
        raise Terminal("InvalidOption", "run must come from spinnaker_inputs, before the manifests are transformed")
    return install


def detect_changes(run: Run) -> dict[str, str]:
    state, install = run.state(SpinnakerState), install_of(run)
    state.hashes = detectors.hashes(run.spec, install)
    state.changes = detectors.detect(state.hashes, install, run.last_status)
    return state.changes


def skip_if_up_to_date(stage: Stage, templates: str | None) -> bool:
    """Whether the run can go straight on to its status."""
    state, install = stage.run.state(SpinnakerState), install_of(stage.run)
    state.inputs_digest = up_to_date.inputs_digest(stage.run, install, templates)
    stage.run.plan.labels = LABELS
    if state.changes or not up_to_date.take_live_outputs(stage):
        return False
    state.unmanaged = unmanaged(install)
    state.install = state.warnings = None
    return True


def transform_config(run: Run) -> None:
    # Armory's operator kept no inventory, and left services running after they had been turned off.
    run.ledger.search([Scope("apps/v1", "Deployment", run.namespace), Scope("v1", "Service", run.namespace)])
    install = install_of(run)
    install.is_as_deployed = detectors.is_as_deployed(run.spec, install, run.last_status)
    transformers.transform_config(install)


def generate(run: Run, templates: str | None) -> None:
    run.state(SpinnakerState).workloads = generation.generate(install_of(run), Templates(templates))


def transform_manifests(run: Run) -> None:
    state, install = run.state(SpinnakerState), install_of(run)
    findings = Findings(warnings=state.warnings or [], warned=run.state(WarnedFields))
    workloads, state.workloads, state.install = state.workloads, [], None
    state.warnings = findings.warnings
    transformers.transform_manifests(workloads, install, findings)
    findings.raise_faults()
    checks.check(workloads, install, findings)
    findings.raise_faults()
    manifests = assembly.assemble(workloads, install, findings)
    findings.raise_faults()
    state.manifests = manifests
    state.unmanaged = unmanaged(install)


def render(stage: Stage, templates: str | None) -> list[Obj]:
    """All the steps at once, for a module that is used alone."""
    read_inputs(stage)
    transform_config(stage.run)
    generate(stage.run, templates)
    transform_manifests(stage.run)
    return stage.run.state(SpinnakerState).manifests


def warnings_of(run: Run) -> list[str]:
    return capped(run.state(SpinnakerState).warnings or [])
