"""What a previewed run would apply, as text."""

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.yaml_dialect import dump
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import ORIGIN
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import CONTROLLER, Obj, owners_of, uid_of
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.diffs import without_marks
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.masking import (
    masked_pair,
    scrubbed_pair,
    scrubber_for,
)
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api import wire
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.controller.state import CheckState
from ansible_collections.watchbill.operator.plugins.module_utils.template.fleet import marks
from watchbill.inspection import members
from watchbill.preview.chain import Preview
from watchbill.preview.stand_ins.values import MARK


def manifests(preview: Preview, *, masked: bool) -> list[Obj]:
    """Without the owner references and the annotations that tie an object to its resource in one cluster."""
    run = preview.run
    invented = {uid_of(run.resource), *(uid_of(run.live(output) or {}) for output in run.outputs)}
    scrubber, found = preview.scrubber(), []
    for manifest in (output.manifest for output in run.outputs if output.ref):
        metadata = {key: value for key, value in manifest["metadata"].items() if key != "ownerReferences"}
        if owners := [owner for owner in owners_of(manifest) if owner.get("uid") not in invented]:
            metadata["ownerReferences"] = owners
        manifest = without_marks(manifest | {"metadata": metadata}, CONTROLLER, ORIGIN)
        found.append(scrubbed_pair(*masked_pair(None, manifest), scrubber)[1] if masked else manifest)
    return found


def _for_member(manifest: Obj, preview: Preview) -> str:
    is_fleet = members.is_fleet(preview.resource)
    member = marks.member_ref(marks.member_key(manifest), preview.resource) if is_fleet else None
    return f" for {member}" if member else ""


def as_yaml(preview: Preview, *, masked: bool) -> str:
    """A Pingdom check is no manifest, so it is shown as a comment."""
    note = (
        f", with stand-ins ({MARK}...) for what is not in the files"
        if preview.stand_ins and preview.stand_ins.unknowns
        else ""
    )
    text = "".join(
        f"---\n# From {preview.ref}{_for_member(manifest, preview)}{note}\n{dump(manifest)}"
        for manifest in manifests(preview, masked=masked)
    )
    state = preview.run.state(CheckState)
    if wanted := state.wanted:
        settings = scrubber_for(preview.run).data(wire.masked(wanted.settings)) if masked else wanted.settings
        lines = dump({"type": wanted.type} | settings | wanted.names).splitlines()
        text += f"# The Pingdom check of {preview.ref}{note}:\n" + "".join(f"#   {line}\n" for line in lines)
    return text
