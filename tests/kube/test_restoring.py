"""Only a person ends the wait for data that a restore has not brought."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Waiting
from ansible_collections.watchbill.operator.plugins.module_utils.kube.ledger.model import Entry
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import RECONCILE_AT
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules import restoring
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run


def test_no_empty_claim_is_made_however_late_the_data_is():
    metadata = {"name": "shop", "namespace": "a", "uid": "1", "creationTimestamp": "2020-01-01T00:00:00Z"}
    resource = {"apiVersion": "a.io/v1", "kind": "Bundle", "metadata": metadata, "status": {"outcome": "waiting"}}
    claim, entry = Ref("v1", "PersistentVolumeClaim", "a", "data"), Entry(is_data=True, is_restored=True)
    with pytest.raises(Waiting, match="restored from a backup"):
        restoring.check_creation(claim, entry, Run(resource, {}))
    metadata["annotations"] = {RECONCILE_AT: "now"}
    restoring.check_creation(claim, entry, Run(resource, {}))
