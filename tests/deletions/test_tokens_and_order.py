"""What an object needs for its own deletion, and fleets that must settle."""

import pytest

from tests.bundle.support import BUNDLE, bundle, converge, entry, map_entry
from tests.deletions.support import ORPHAN, claim, late_binding, uid_at
from tests.kube.sync.support import job, workload
from tests.object_template.fleets import TEAMS, team
from tests.pingdom import conftest
from tests.pingdom.support import checks, settled
from tests.support import shipped
from tests.support.kube import config_map, eventually, open_crd
from tests.support.templates import making

pytestmark = pytest.mark.usefixtures("operator")
pingdom = conftest.pingdom
TOKEN = "Secret/pingdom"


@pytest.mark.parametrize("token_first", [False, True])
def test_a_check_is_removed_although_its_token_is_deleted_with_it(kube, pingdom, token_first):
    settled(kube, checks())
    for target in (TOKEN, checks()) if token_first else (checks(), TOKEN):
        kube.delete(target)
    for target in (TOKEN, checks()):
        kube.wait_gone(target, 25)
    assert pingdom.checks() == {}


@pytest.mark.parametrize("cascade", ["Background", "Foreground"])
def test_a_bundle_of_a_check_and_its_token_removes_the_check(kube, pingdom, cascade):
    kube.delete(TOKEN)
    converge(kube, entry(pingdom.token_secret()), entry(checks()))
    kube.delete(BUNDLE, cascade)
    for target in (BUNDLE, TOKEN, checks()):
        kube.wait_gone(target, 25)
    assert pingdom.checks() == {}


def test_a_token_can_be_deleted_while_its_check_is_only_observed(kube, pingdom):
    settled(kube, checks())
    kube.patch(checks(), {"metadata": {"annotations": {"watchbill.dev/observe-only": "true"}}})
    kube.delete(TOKEN)
    kube.wait_gone(TOKEN, 20)


def test_a_controller_goes_after_its_custom_resource_although_the_crd_is_kept(kube):
    group, home = f"{kube.namespace}.example", {"namespace": kube.namespace}
    crd, controller = open_crd(group, "Gadget", annotations=ORPHAN), workload()
    controller["metadata"] |= home
    metadata = {"name": "g", "finalizers": ["example.com/cleanup"]} | home
    gadget = {"apiVersion": f"{group}/v1", "kind": "Gadget", "metadata": metadata}
    template = kube.wait_ready(
        kube.apply(making(kube.namespace, crd, controller, gadget, kind="ClusterObjectTemplate"))
    )
    kube.install_crd(crd)
    kube.delete(template)
    kube.wait(gadget, lambda obj: "deletionTimestamp" in obj["metadata"])
    kube.wait_unready(template, "Deleting")
    assert uid_at(kube, controller)
    kube.remove(gadget)
    kube.wait_gone(controller)
    kube.wait_gone(template)
    assert uid_at(kube, crd)


def test_a_namespace_goes_with_its_template_although_a_nested_bundle_has_a_claim_there(kube):
    late_binding(kube)
    name = f"{kube.namespace}-made"
    space, nested = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}, bundle(entry(claim()))
    nested["metadata"]["namespace"] = name
    role = shipped.grant(kube.client, "lists-all", [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["list"]}])
    try:
        template = kube.wait_ready(kube.apply(making(name, space, nested, kind="ClusterObjectTemplate")))
        kube.delete(template)
        kube.wait_gone(template)
        kube.wait_gone(nested)
        assert uid_at(kube, space) is None
    finally:
        kube.delete(role)


def test_a_fleet_that_selects_itself_settles(kube, operator):
    templates = {"apiVersion": "package-operator.run/v1alpha1", "kind": "ObjectTemplate"}
    template = kube.apply(making("index", config_map("about-{{ .item.metadata.name }}"), forEach=templates))
    kube.wait_ready(template)
    operator.settle()
    before = kube.get(template)
    operator.settle()
    assert kube.get(template) == before


def test_a_member_that_is_made_again_runs_its_own_job_once(kube):
    def runs():
        return sum(
            each["responseStatus"]["code"] == 201 and "dryRun" not in each["requestURI"]
            for each in kube.requests()
            if "/jobs/" in each["requestURI"]
        )

    kube.apply(team("a"))
    template = kube.wait_ready(kube.apply(making("t", job(ttlSecondsAfterFinished=0), forEach=TEAMS)))
    kube.wait_gone("Job/migrate")
    kube.delete("ConfigMap/a")
    kube.apply(team("a"))
    eventually(lambda: runs() == 2)
    kube.wait_gone("Job/migrate")
    kube.reconcile(template)
    assert runs() == 2


def test_a_suspended_bundle_that_orphans_keeps_its_objects_in_a_foreground_deletion(kube):
    converge(kube, map_entry("data"))
    kube.patch(BUNDLE, {"metadata": {"annotations": {"watchbill.dev/suspend": "true"}}})
    kube.patch(BUNDLE, {"spec": {"deletionPolicy": "Orphan"}})
    kube.wait("ConfigMap/data", lambda obj: "ownerReferences" not in obj["metadata"])
    kube.delete(BUNDLE, "Foreground")
    kube.wait_gone(BUNDLE)
    assert uid_at(kube, "ConfigMap/data")
