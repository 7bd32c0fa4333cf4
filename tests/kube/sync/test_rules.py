"""What holds for every kind, shown with ObjectTemplates under the operator."""

import json

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import SUSPEND
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig, owners_of, uid_of
from tests.support.kube import condition, config_map, deployment, eventually, open_crd, secret
from tests.support.templates import making, source

pytestmark = pytest.mark.usefixtures("operator")

CONFIG_MAPS = {"apiGroups": [""], "resources": ["configmaps"], "verbs": ["*"]}
ROLE = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role", "metadata": {"name": "r"}, "rules": [CONFIG_MAPS]}


def converged(kube, *manifests, **spec):
    return kube.wait_ready(kube.apply(making("t", *manifests, **spec)))


def test_kubectl_can_wait_for_ready_and_shows_why_not(kube):
    resource = kube.apply(making("t", config_map("out", {"a b": ""})))
    assert resource["status"] == {"observedGeneration": -1}
    kube.wait_unready(resource, "Rejected")
    assert "a valid config key" in kube.kubectl("get", "objecttemplate", "t").stdout
    eventually(lambda: [e for e in kube.events(resource) if (e["type"], e["reason"]) == ("Warning", "Rejected")])
    kube.apply(making("t", config_map("out")))
    kube.kubectl("wait", "--for=condition=Ready", "objecttemplate/t", "--timeout=60s")


def test_a_failure_alters_and_prunes_nothing(kube):
    converged(kube, config_map("a", {"v": "1"}), config_map("b"))
    kube.wait_unready(kube.apply(making("t", config_map("a", {"v": "2"}), config_map("c", {"a b": ""}))), "Rejected")
    assert kube.names("ConfigMap") == {"a", "b"}
    assert kube.get("ConfigMap/a")["data"] == {"v": "1"}


def test_a_quota_is_retried_slowly(kube):
    quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "q"}, "spec": {"hard": {"secrets": "0"}}}
    kube.wait(kube.apply(quota), lambda obj: dig(obj, "status", "used"))
    refused = kube.wait_condition(kube.apply(making("t", secret("s", {}))), "Ready", "False", "Forbidden")
    assert "quota" in condition(refused)["message"]
    assert refused["status"]["outcome"] == "retry" and refused["status"]["recheckAt"]


def test_own_fields_are_restored_dropped_ones_go_and_others_survive(kube):
    converged(kube, config_map("out", {"kept": "1", "dropped": "2"}))
    kube.patch("ConfigMap/out", {"data": {"kept": "tampered", "theirs": "3"}})
    kube.wait("ConfigMap/out", lambda obj: obj["data"]["kept"] == "1")
    converged(kube, config_map("out", {"kept": "1"}))
    assert kube.get("ConfigMap/out")["data"] == {"kept": "1", "theirs": "3"}


def test_a_forced_run_is_acknowledged_and_writes_nothing_else(kube):
    folded = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "stringData": {"a": "value"}}
    resource = converged(kube, folded)
    version = kube.get(folded)["metadata"]["resourceVersion"]
    kube.reconcile(resource)
    assert kube.get(folded)["metadata"]["resourceVersion"] == version
    assert kube.writes().count("patch secrets/s") == 1


def test_the_inventory_is_stored_before_the_first_write(kube):
    converged(kube, config_map("out"))
    writes = eventually(lambda: "patch configmaps/out" in kube.writes() and kube.writes())
    assert writes.index("patch objecttemplates/t/status") < writes.index("patch configmaps/out")


def test_replicas_that_are_left_to_others_keep_their_count(kube):
    converged(kube, deployment("web", replicas=2))
    converged(kube, deployment("web"))
    assert kube.get("Deployment/web")["spec"]["replicas"] == 2
    kube.kubectl("scale", "deployment/web", "--replicas=0")
    converged(kube, deployment("web", "example.invalid/app:2"))
    assert kube.get("Deployment/web")["spec"]["replicas"] == 0


def test_an_object_of_someone_elses_is_neither_written_nor_pruned(kube):
    converged(kube, config_map("given-away"))
    theirs = kube.apply(config_map("theirs", {"by": "them"}))
    assert "has no controller" in kube.wait_unready(kube.apply(making("t", config_map("theirs"))), "NotOwned")
    kube.patch("ConfigMap/given-away", {"metadata": {"ownerReferences": None}})
    converged(kube, config_map("other"))
    assert kube.get(theirs) == theirs
    assert kube.names("ConfigMap") == {"given-away", "theirs", "other"}


@pytest.mark.parametrize(
    "switch",
    [lambda on: {"spec": {"suspend": on}}, lambda on: {"metadata": {"annotations": {SUSPEND: str(on).lower()}}}],
    ids=["field", "annotation"],
)
def test_suspension_stops_writes_but_not_deletion(kube, switch):
    resource = converged(kube, config_map("out", {"a": "1"}))
    for resumed in (True, False):
        kube.patch(resource, switch(True))
        kube.wait(resource, lambda obj: condition(obj, "Suspended"))
        kube.patch("ConfigMap/out", {"data": {"a": "by hand"}})
        kube.reconcile(resource)
        assert kube.get("ConfigMap/out")["data"] == {"a": "by hand"}
        if resumed:
            kube.patch(resource, switch(False))
            kube.wait("ConfigMap/out", lambda obj: obj["data"] == {"a": "1"})
            kube.wait(resource, lambda obj: not condition(obj, "Suspended"))
    kube.delete(resource)
    kube.wait_gone(resource)
    kube.wait_gone("ConfigMap/out")


@pytest.mark.parametrize(("policy", "cascade"), [("Orphan", "Background"), ("Delete", "Orphan")])
def test_orphaned_outputs_stay_with_no_reference_of_ours(kube, policy, cascade):
    resource = converged(kube, config_map("out"), deletionPolicy=policy)
    made = kube.get("ConfigMap/out")
    kube.delete(resource, cascade)
    kube.wait_gone(resource)
    left = kube.get(made)
    assert (uid_of(left), owners_of(left)) == (uid_of(made), [])


def test_text_stays_text(kube):
    data = {"a": "yes", "b": "010", "c": "[1]", "d": "1e3", "e": "{% raw %}", "f": "True", "__ansible_unsafe": "x"}
    converged(
        kube,
        config_map("odd", data),
        config_map("emoji", {"a": "\U0001f6a2 \u00e9"}),
        config_map("plain", data | {"__ansible_unsafe": None}),
    )
    assert kube.get("ConfigMap/odd")["data"] == data
    assert kube.get("ConfigMap/emoji")["data"] == {"a": "\U0001f6a2 \u00e9"}


def test_a_crd_and_its_resource_go_in_one_batch_even_if_the_kind_ends_in_list(kube):
    crd = open_crd(f"{kube.namespace}.example.com", "AllowList")
    allowed = {
        "apiVersion": f"{kube.namespace}.example.com/v1",
        "kind": "AllowList",
        "metadata": {"name": "crew", "namespace": kube.namespace},
        "spec": {"names": ["Bonden"]},
    }
    kube.wait_ready(kube.apply(making(kube.namespace, allowed, crd, kind="ClusterObjectTemplate")))
    assert kube.get(allowed)["spec"] == allowed["spec"]
    with_items = allowed | {"items": [config_map("carried", namespace=kube.namespace)]}
    resource = kube.apply(making(kube.namespace, with_items, crd, kind="ClusterObjectTemplate"))
    kube.wait(resource, lambda obj: obj["status"]["observedGeneration"] == resource["metadata"]["generation"])
    assert kube.names("ConfigMap") == set()
    kube.wait_ready(kube.apply(making(kube.namespace, crd, kind="ClusterObjectTemplate")))
    assert kube.get(allowed) is None


def test_no_secret_reaches_status_events_or_the_log(kube, operator):
    kube.apply(secret("login", {"value": "open sesame!"}))
    rejected = config_map("out", labels={"a": "{{ b64dec .config.value }}", "b": "{{ .config.value }}!"})
    resource = kube.apply(making("t", rejected, sources=[source("login", kind="Secret")]))
    assert "***" in kube.wait_unready(resource, "Rejected")
    told = json.dumps([kube.get(resource)["status"], eventually(lambda: kube.events(resource)), operator.log()])
    assert "sesame" not in told and "b3BlbiBzZXNhbWUh" not in told


def test_an_account_bounds_what_is_read_and_written(kube):
    kube.service_account("deckhand", [CONFIG_MAPS])
    kube.apply(secret("login", {"value": "hunter2"}))
    account = {"serviceAccountName": "deckhand"}
    reader = kube.apply(making("reader", config_map("copy"), sources=[source("login", kind="Secret")], **account))
    writer = kube.apply(making("writer", secret("made", {}), **account))
    converged(kube, config_map("allowed"), **account)
    for refused in (reader, writer):
        assert f"system:serviceaccount:{kube.namespace}:deckhand" in kube.wait_unready(refused, "Forbidden")
    assert (kube.names("ConfigMap"), kube.names("Secret")) == ({"allowed"}, {"login"})

    def users():
        return [
            dig(r, "impersonatedUser", "username")
            for r in kube.requests()
            if r["objectRef"].get("name") == "allowed" and r["verb"] == "patch"
        ]

    assert set(eventually(users)) == {f"system:serviceaccount:{kube.namespace}:deckhand"}


def test_a_resource_made_by_another_carries_its_account(kube):
    kube.service_account("mate", [CONFIG_MAPS | {"apiGroups": ["", "package-operator.run"], "resources": ["*"]}])
    converged(kube, making("child", config_map("leaf")), serviceAccountName="mate")
    assert kube.get("ObjectTemplate/child")["spec"]["serviceAccountName"] == "mate"
    promoted = making("t", making("child", config_map("leaf"), serviceAccountName="captain"), serviceAccountName="mate")
    assert "runs as its parent's account" in kube.wait_unready(kube.apply(promoted), "PreflightFailed")


def test_rbac_objects_need_an_account(kube):
    assert "set spec.serviceAccountName" in kube.wait_unready(kube.apply(making("t", ROLE)), "PreflightFailed")
    assert kube.get(ROLE) is None
    kube.service_account(
        "bosun", [CONFIG_MAPS, {"apiGroups": ["rbac.authorization.k8s.io"], "resources": ["roles"], "verbs": ["*"]}]
    )
    converged(kube, ROLE, serviceAccountName="bosun")
    assert kube.get(ROLE)["rules"] == ROLE["rules"]


@pytest.mark.parametrize(
    "outside",
    [
        config_map("c", namespace="kube-public"),
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "annex"}},
    ],
)
def test_a_namespaced_resource_stays_in_its_namespace(kube, outside):
    hidden = {"apiVersion": "v1", "kind": "List", "items": [outside]}
    assert "may only use" in kube.wait_unready(kube.apply(making("t", hidden)), "PreflightFailed")
    assert kube.get(outside) is None
