"""Skips outputs whose namespace is being deleted. Nothing can be created there, and all that is there will go."""

from __future__ import annotations

from contextlib import suppress

from ..errors import ApiError
from ..objects import Ref, is_deleting
from ..plan import Output
from ..stage import Stage


def skip_outputs(stage: Stage) -> None:
    """Takes them out of the plan. A namespace is read only if one of its outputs has failed in a way that fits."""
    plan = stage.run.plan
    plan.outputs = [output for output in plan.outputs if not _is_in_terminating_namespace(output, stage)]


def _is_in_terminating_namespace(output: Output, stage: Stage) -> bool:
    problem, ref = output.problem, output.ref
    if not (output.skip_if_terminating and problem and ref and ref.namespace):
        return False
    if problem.reason == "Terminating" or "because it is being terminated" in problem.message:
        with suppress(ApiError):
            # The read is recorded, so a new namespace of that name gets the output. A tenant's account cannot make it.
            namespace = stage.reader.acting_as(None).follow(Ref("v1", "Namespace", "", ref.namespace))
            if namespace and is_deleting(namespace):
                stage.reader.forget_output(ref)
                stage.run.plan.groups[output.group].retry = True
                return True
    return False
