from __future__ import annotations

DOCUMENTATION = r"""
module: spinnaker_account
short_description: Validate a SpinnakerAccount
version_added: 0.1.0
description:
  - Checks the account's structure, and that the Secrets it names exist. It never connects to the account's cluster.
  - With O(run), it works out the account's status. The namespace's SpinnakerService gives it to Clouddriver.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.namespace
  - watchbill.operator.stage.run
options:
  definition:
    description: A SpinnakerAccount. Required without O(run).
    type: dict
"""

EXAMPLES = r"""
- name: Check an account before applying it
  watchbill.operator.spinnaker_account:
    definition: "{{ lookup('ansible.builtin.file', 'account.yaml') | from_yaml }}"
"""

RETURN = r"""
config_warnings:
  description: What is accepted but looks wrong, such as an unknown key.
  returned: without O(run)
  type: list
  elements: str
  sample: ["spec.settings.namespace is not known: did you mean namespaces?"]
"""

import time

from ..module_utils.kube.objects import Obj
from ..module_utils.kube.stage import NAMESPACE_OPTION, Module, Stage
from ..module_utils.spinnaker import pipeline
from ..module_utils.spinnaker.spec import accounts
from ..module_utils.spinnaker.spec.findings import Findings, WarnedFields
from ..module_utils.spinnaker.spec.user_secrets import UserSecrets


def execute(stage: Stage) -> Obj:
    run, findings = stage.run, Findings(warned=stage.run.state(WarnedFields))
    if not stage.in_pipeline:
        pipeline.take_definition(stage)
    accounts.entry_for(run.resource, "spec", UserSecrets(stage.reader, run.namespace, findings), findings)
    if stage.in_pipeline:
        accounts.report(run, findings, time.time())
    findings.raise_faults("SpinnakerAccount")
    return {} if stage.in_pipeline else {"config_warnings": findings.warnings}


MODULE = Module(execute, NAMESPACE_OPTION, documentation=DOCUMENTATION, alone_needs=["definition"])

if __name__ == "__main__":
    MODULE.main()
