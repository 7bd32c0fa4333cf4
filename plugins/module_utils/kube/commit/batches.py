"""Options that the modules of `sync` share, for manifests that come from a playbook and not from a stage."""

from __future__ import annotations

from ..errors import Retry
from ..names import FAILED_MANIFESTS
from ..objects import Obj
from ..plan import Output
from ..report.derived_secrets import SecretExposure
from ..rules.preflight import check_batch
from ..stage import NAMESPACE_OPTION, Stage

LIVE_OBJECT = ("apiVersion", "kind", "metadata.name", "metadata.uid")
OPTIONS: dict[str, Obj] = NAMESPACE_OPTION | {
    "definitions": {"type": "list", "elements": "dict"},
    "owner": {"type": "dict"},
}


def check_given(stage: Stage) -> None:
    """Starts a batch of the `definitions` option, if it is set, and runs preflight on it."""
    if not stage.in_pipeline:
        stage.require("owner", *LIVE_OBJECT)
        stage.run.resource = stage.params["owner"] or {}
        # The rights in use are the playbook's own, so there is nothing to hand on.
        stage.run.policy.allow_rbac = True
    if stage.params["definitions"] is not None:
        for failure in (each for each in stage.params["definitions"] if FAILED_MANIFESTS in each):
            exposure = stage.run.state(SecretExposure)
            exposure.inherited, exposure.role_text = True, list(map(str, failure.get("role_text", ())))
            # A lookup may have failed for a while only.
            raise Retry("TemplateError", str(failure[FAILED_MANIFESTS]), slow=True)
        stage.run.start_batch([Output(manifest) for manifest in stage.params["definitions"]])
        check_batch(stage.run, stage.reader)


def describe(output: Output) -> Obj:
    ref = output.ref
    return (ref.fields() if ref else {}) | {"action": output.action and output.action.value}
