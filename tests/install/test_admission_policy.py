"""Nobody borrows rights: the API server refuses a spec whose author lacks those that it would run with."""

import json
import uuid

import pytest

from tests.cli.samples import bundle, entry, resource
from tests.pingdom.support import checks
from tests.support import shipped
from tests.support.kube import config_map, eventually
from tests.support.templates import making
from watchbill.scaffold import writing

RBAC = "rbac.authorization.k8s.io"
AS_OPERATOR = making("plain", config_map("made"))


def as_account(name):
    return making(f"as-{name}", config_map("made"), serviceAccountName=name)


def grant(kube, user, *roles, rules=(), everywhere=False):
    kind = "ClusterRole" if everywhere else "Role"
    references = [("ClusterRole", role) for role in roles] + [(kind, user)]
    kube.apply({"apiVersion": f"{RBAC}/v1", "kind": kind, "metadata": {"name": user}, "rules": list(rules)})
    for role_kind, role in references:
        binding = {"apiVersion": f"{RBAC}/v1", "kind": f"{kind}Binding", "metadata": {"name": f"{user}-{role}"}}
        kube.apply(
            binding | {"roleRef": {"kind": role_kind, "name": role}, "subjects": [{"kind": "User", "name": user}]}
        )


def answer(kube, user, manifest):
    """Empty if the user may apply the manifest."""
    arguments = ("apply", "--server-side", "--force-conflicts", "--dry-run=server", "--validate=false", "--filename=-")
    return kube.kubectl(*arguments, f"--as={user}", stdin=json.dumps(manifest), check=False).stderr


@pytest.fixture
def enforce(kube, sandbox, as_shipped):
    """Installs the policy for the test's namespace, and returns a user who has only watchbill-author there."""

    def install(**settings):
        settings = {"WATCH_NAMESPACE": kube.namespace} | settings
        for obj in shipped.manifests(sandbox, namespace=kube.namespace, settings=settings):
            if "Admission" in obj["kind"]:
                kube.apply(obj)
        grant(kube, "author", "watchbill-author")
        eventually(lambda: "which you may not use" in answer(kube, "author", as_account("probe")))
        return "author"

    return install


def allowed(kube, user, manifest):
    """Waits, since new rights take a moment to count."""
    return eventually(lambda: answer(kube, user, manifest) == "", timeout=10)


def test_running_as_the_operator_needs_the_operators_rights(kube, enforce):
    author = enforce()
    spinnaker = [resource("spinnaker.io/v1alpha2", kind, "a", {}) for kind in ("SpinnakerAccount", "SpinnakerService")]
    spinnaker[0]["spec"] = {"type": "Kubernetes", "enabled": True}
    spinnaker[1]["spec"] = {"spinnakerConfig": {"config": {"version": "2026.1.0"}}}
    for manifest in (AS_OPERATOR, bundle("a", entry("a", config_map("a"))), checks(), *spinnaker):
        assert "could read Secrets or ConfigMaps that you may not" in answer(kube, author, manifest)

    reads = {"apiGroups": [""], "resources": ["secrets", "configmaps"], "verbs": ["get"]}
    grant(kube, "reader", "watchbill-author", rules=[reads])
    assert allowed(kube, "reader", checks())
    assert "could make objects that you may not" in answer(kube, "reader", AS_OPERATOR)

    grant(kube, "editor", "watchbill-author", "edit")
    for user in ("editor", "system:serviceaccount:watchbill-system:watchbill"):
        assert allowed(kube, user, AS_OPERATOR) and allowed(kube, user, as_account("any"))


def test_each_kind_that_the_operator_can_make_counts(kube, enforce):
    enforce()
    role = kube.get("ClusterRole/watchbill-workloads")
    made = [
        (rule["apiGroups"][0], kind)
        for rule in role["rules"]
        if "create" in rule["verbs"]
        for kind in rule["resources"]
    ]
    # The ClusterRole edit lacks Service Catalog's kinds.
    made = [(group, kind) for group, kind in made if group != "servicecatalog.k8s.io"]
    for _, withheld in made:
        rules = [
            {"apiGroups": [group], "resources": [kind], "verbs": ["get"] if kind == withheld else ["*"]}
            for group, kind in made
        ]
        grant(kube, withheld, "watchbill-author", rules=rules)
    for _, withheld in made:
        eventually(lambda user=withheld: "could make objects" in answer(kube, user, AS_OPERATOR), timeout=10)


def test_running_as_an_account_needs_the_right_to_use_it(kube, enforce):
    author = enforce(WATCHBILL_DEFAULT_SERVICE_ACCOUNT="deployer")
    assert "the service account deployer, which you may not use" in answer(kube, author, AS_OPERATOR)
    uses = {
        "apiGroups": [""],
        "resources": ["serviceaccounts"],
        "resourceNames": ["deployer"],
        "verbs": ["impersonate"],
    }
    grant(kube, author, rules=[uses])
    assert allowed(kube, author, AS_OPERATOR) and allowed(kube, author, as_account("deployer"))
    assert "the service account admin, which you may not use" in answer(kube, author, as_account("admin"))


def test_a_spinnaker_accounts_author_must_read_secrets_whichever_account_it_names(kube, enforce):
    """The SpinnakerService that includes it reads them with its own rights."""
    author, spec = enforce(), {"type": "Kubernetes", "enabled": True, "serviceAccountName": "weak"}
    account = resource("spinnaker.io/v1alpha2", "SpinnakerAccount", "a", spec)
    grant(kube, author, rules=[{"apiGroups": [""], "resources": ["serviceaccounts"], "verbs": ["impersonate"]}])
    assert allowed(kube, author, as_account("weak"))
    assert "could read Secrets" in answer(kube, author, account)
    grant(kube, author, "edit")
    assert allowed(kube, author, account)


def test_a_kind_that_init_writes_has_the_same_policy(kube, as_shipped, tmp_path):
    """Its plural is that of a kind that only reads."""
    group = f"{kube.namespace}.example.com"
    files = writing.contents(tmp_path, writing.names_for(f"{group}/v1", "Check"))
    for path, text in files.items():
        if path.parts[:2] in (("config", "crd"), ("config", "admission")):
            kube.kubectl("apply", "--filename=-", stdin=text)
    rules = [{"apiGroups": [group], "resources": ["*"], "verbs": ["*"]}]
    rules += [{"apiGroups": [""], "resources": ["secrets", "configmaps"], "verbs": ["get"]}]
    grant(kube, "author", rules=rules)
    plain, named = (resource(f"{group}/v1", "Check", "a", {"image": "a", "serviceAccountName": n}) for n in ("", "b"))
    eventually(lambda: "could make objects" in answer(kube, "author", plain), timeout=15)
    assert "which you may not use" in answer(kube, "author", named)
    grant(kube, "author", "edit", rules=rules)
    assert allowed(kube, "author", plain) and allowed(kube, "author", named)
    kube.kubectl("delete", f"crd/checks.{group}")


def test_a_cluster_template_needs_those_rights_in_every_namespace(kube, enforce):
    enforce()
    user, template = uuid.uuid4().hex, making(kube.namespace, kind="ClusterObjectTemplate")
    writes = {"apiGroups": ["package-operator.run"], "resources": ["clusterobjecttemplates"], "verbs": ["*"]}
    grant(kube, user, rules=[writes], everywhere=True)
    grant(kube, user, "edit")
    eventually(lambda: "it would run as the operator" in answer(kube, user, template))
    grant(kube, user, "edit", rules=[writes], everywhere=True)
    assert allowed(kube, user, template)


@pytest.mark.parametrize("kind", ["ClusterBundle", "ClusterObjectTemplate"])
def test_a_cluster_scoped_resource_needs_the_right_to_use_its_account(kube, enforce, kind):
    def running_as(**spec):
        if kind == "ClusterBundle":
            return resource("watchbill.dev/v1alpha1", kind, kube.namespace, {"resources": []} | spec)
        return making(kube.namespace, kind=kind, **spec)

    enforce()
    user, account = uuid.uuid4().hex, {"namespace": kube.namespace, "name": "deployer"}
    writes = {"apiGroups": ["*"], "resources": [f"{kind.lower()}s"], "verbs": ["*"]}
    grant(kube, user, rules=[writes], everywhere=True)
    grant(kube, user, rules=[{"apiGroups": [""], "resources": ["serviceaccounts"], "verbs": ["impersonate"]}])
    assert allowed(kube, user, running_as(serviceAccount=account))
    assert "which you may not use" in answer(kube, user, running_as(serviceAccount=account | {"namespace": "default"}))
    assert "set spec.serviceAccount to" in answer(kube, user, running_as())


def test_existing_and_nested_resources_and_changes_to_metadata_keep_working(kube, enforce, operator):
    kube.wait_ready(kube.apply(AS_OPERATOR))
    author = enforce()
    assert allowed(kube, author, AS_OPERATOR | {"metadata": {"name": "plain", "labels": {"a": "b"}}})
    assert "would run as the operator" in answer(kube, author, making("plain", config_map("other")))

    kinds = {"apiGroups": ["", "package-operator.run"], "resources": ["configmaps", "objecttemplates"], "verbs": ["*"]}
    kube.service_account("deployer", [kinds])
    parents = [bundle(name, entry("child", making(name, config_map(name)))) for name in ("by-operator", "by-account")]
    parents[1]["spec"]["serviceAccountName"] = "deployer"
    for parent in [kube.apply(each) for each in parents]:
        kube.wait_ready(parent)
    kube.kubectl("delete", "ot/plain", f"--as={author}")
    kube.wait_gone("ConfigMap/made")
