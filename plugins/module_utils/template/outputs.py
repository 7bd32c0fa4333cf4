"""Turns rendered documents into the outputs that `sync` takes."""

from __future__ import annotations

from ..kube.errors import Terminal
from ..kube.objects import Obj, dig
from ..kube.rules import preflight
from ..kube.run import Output
from . import limits
from .errors import TEMPLATE_ERROR

# package-operator finds outputs by this label, so a rollback to it needs the label.
CACHE_LABEL = {"package-operator.run/cache": "True"}


def outputs_of(documents: list[Obj]) -> list[Output]:
    manifests = [manifest for document in documents for manifest in preflight.flatten(document)]
    if len(manifests) > limits.OUTPUTS:
        raise Terminal(TEMPLATE_ERROR, f"the template rendered more than {limits.OUTPUTS} objects: split it")
    return [_output(manifest) for manifest in manifests]


def _output(manifest: Obj) -> Output:
    metadata = dig(manifest, "metadata")
    if not isinstance(metadata, dict) or not isinstance(labels := dig(metadata, "labels", default={}), dict):
        return Output(manifest)  # Preflight says what is wrong with it.
    output = Output(manifest | {"metadata": metadata | {"labels": labels | CACHE_LABEL}}, skip_if_terminating=True)
    if metadata.get("ownerReferences"):
        message = "the template is the owner of its outputs: remove metadata.ownerReferences"
        output.problem = Terminal(preflight.REASON, f"{manifest.get('kind')} {metadata.get('name')}: {message}").problem
    return output
