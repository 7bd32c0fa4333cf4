"""Turns rendered documents into the outputs that `sync` takes."""

from __future__ import annotations

from ..kube.errors import Terminal
from ..kube.names import CACHE_LABEL, TEMPLATE_GROUPS
from ..kube.objects import Obj, dig
from ..kube.rules import preflight
from ..kube.run import Output, Run
from . import limits
from .errors import TEMPLATE_ERROR


def outputs_of(documents: list[Obj], run: Run) -> list[Output]:
    manifests = [manifest for document in documents for manifest in preflight.flatten(document)]
    if len(manifests) > limits.OUTPUTS:
        raise Terminal(TEMPLATE_ERROR, f"the template rendered more than {limits.OUTPUTS} objects: split it")
    # A rollback to package-operator needs the label. One that runs beside us would wake at each change to the output.
    added = {CACHE_LABEL: "True"} if run.ref.group == TEMPLATE_GROUPS[0] else {}
    return [_output(manifest, added) for manifest in manifests]


def _output(manifest: Obj, added: Obj) -> Output:
    metadata = dig(manifest, "metadata")
    if not isinstance(metadata, dict) or not isinstance(labels := dig(metadata, "labels", default={}), dict):
        return Output(manifest)  # Preflight says what is wrong with it.
    output = Output(manifest | {"metadata": metadata | {"labels": labels | added}}, skip_if_terminating=True)
    if metadata.get("ownerReferences"):
        message = "the template is the owner of its outputs: remove metadata.ownerReferences"
        output.problem = Terminal(preflight.REASON, f"{manifest.get('kind')} {metadata.get('name')}: {message}").problem
    return output
