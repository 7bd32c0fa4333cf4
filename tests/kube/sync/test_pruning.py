"""Pruning ends, whatever the garbage collector or a long list does."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.commit import pruning
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError, Outcome, Retry
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Scope, owner_reference
from tests.support.kube import config_map, open_crd


def test_a_custom_resource_that_stays_in_foreground_deletion_is_deleted_in_the_background(kube, widget, monkeypatch):
    kube.install_crd(open_crd("bundle.tests.watchbill.dev", "Gadget"), keep=True)
    widget.converge({"apiVersion": "bundle.tests.watchbill.dev/v1", "kind": "Gadget", "metadata": {"name": "g"}})
    # It holds the garbage collector up, as a version that is no longer served does.
    owners = [owner_reference(kube.get("Gadget/g"), controller=False)]
    kube.apply(config_map("dependent", ownerReferences=owners, finalizers=["example.com/hold"]))
    kube.delete("Gadget/g", "Foreground")
    widget.run_empty()
    assert kube.get("Gadget/g")["metadata"]["finalizers"] == ["foregroundDeletion"]
    assert "recheckAt" in widget.status
    monkeypatch.setattr(pruning, "FOREGROUND_PATIENCE", 0)
    widget.run()
    assert kube.get("Gadget/g") is None
    kube.patch("ConfigMap/dependent", {"metadata": {"finalizers": None}})


@pytest.mark.parametrize("expiries", [1, 100])
def test_a_list_whose_token_expires_is_started_again_or_else_retried_later(kube, monkeypatch, expiries):
    kube.apply(config_map("stays", labels={"listed": "yes"}))
    real_pages, failures = kube.cluster.pages, iter(range(expiries))

    def pages(*arguments, **options):
        if next(failures, None) is not None:
            yield [config_map("deleted-meanwhile")], "1"
            raise ApiError(410, "The provided continue parameter is too old", "list")
        yield from real_pages(*arguments, **options)

    monkeypatch.setattr(kube.cluster, "pages", pages)
    try:
        listed = kube.cluster.list(Scope("v1", "ConfigMap", kube.namespace), selector="listed")
        result = [each["metadata"]["name"] for each in listed]
    except Retry as error:
        result = error.problem.outcome
    assert result == (["stays"] if expiries == 1 else Outcome.RETRY)
