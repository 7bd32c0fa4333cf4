"""What `watchbill import manifests` prints. No cluster is needed."""

import json

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.bundle import placeholders
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.deletion_order import needed_by
from tests.bundle.support import manifest
from tests.importing.support import ADD_ON, add_on, hook, imported, job, of_kind
from tests.support.kube import config_map, deployment, open_crd, secret
from watchbill.errors import UserError

RBAC, WAVE = "rbac.authorization.k8s.io/v1", "argocd.argoproj.io/sync-wave"
WEBHOOK, SERVER = "validatingwebhookconfiguration-greeter", "deployment-greeter"


def entries(objects, **choices):
    bundles = (each for each in imported(objects, **choices).manifests if each["kind"].endswith("Bundle"))
    return {entry["name"]: entry for each in bundles for entry in each["spec"]["resources"]}


def before(listed, name):
    return needed_by({key: [r["resource"] for r in each.get("references", [])] for key, each in listed.items()}, [name])


def rule(group, plural, *verbs):
    return {"apiGroups": [group], "resources": [plural], "verbs": list(verbs)}


def test_the_output_passes_validation_and_says_what_was_left_out(offline):
    done = offline("import", "manifests", "--name=greeter", "--service-account", "-", stdin=ADD_ON.read_text())
    assert "left out Job greeter/wipe, which is a pre-delete hook" in done.stderr
    assert "values of these Secrets" in done.stderr
    assert " 0 errors, 0 warnings" in offline("validate", "--strict", "-", stdin=done.stdout).output

    plain = offline("import", "manifests", "--name=greeter", ADD_ON.parent).stdout
    assert [each["kind"] for each in yaml.safe_load_all(plain)] == ["ClusterBundle"]
    assert "set spec.serviceAccount, or" in offline("validate", "-", stdin=plain).output


@pytest.mark.parametrize(
    ("objects", "choices", "kind", "namespace"),
    [
        ([config_map("a")], {}, "Bundle", None),
        ([config_map("a")], {"namespace": "x"}, "Bundle", "x"),
        ([config_map("a"), config_map("b", namespace="x")], {}, "Bundle", "x"),
        ([config_map("a"), config_map("b", namespace="x")], {"namespace": "y"}, "ClusterBundle", None),
        ([manifest(RBAC, "ClusterRole", "a")], {}, "ClusterBundle", None),
        ([config_map("a")], {"cluster_scoped": True}, "ClusterBundle", None),
    ],
)
def test_it_is_a_bundle_where_that_will_do(objects, choices, kind, namespace):
    [made] = imported(objects, **choices).manifests
    assert (made["kind"], made["metadata"].get("namespace")) == (kind, namespace)


def test_a_set_that_becomes_a_cluster_bundle_leaves_its_earlier_account_its_binding():
    def bindings(**choices):
        made = imported([config_map("a")], namespace="x", with_account=True, **choices).manifests
        return {each["metadata"]["name"] for each in made if each["kind"] == "RoleBinding"}

    assert len(bindings() | bindings(cluster_scoped=True)) == 2


def test_objects_without_a_namespace_go_where_their_bindings_expect_them():
    subjects = [{"kind": "ServiceAccount", "name": "a", "namespace": "expected"}]
    listed = entries(
        [manifest("v1", "ServiceAccount", "a"), manifest(RBAC, "ClusterRoleBinding", "a", subjects=subjects)]
    )
    assert listed["serviceaccount-a"]["spec"]["object"]["metadata"]["namespace"] == "expected"


@pytest.mark.parametrize(
    ("objects", "complaint"),
    [
        ([config_map("a", {"k": "1"}), config_map("a", {"k": "2"})], "they differ: keep one"),
        ([config_map("a"), config_map("b", namespace="x"), config_map("c", namespace="y")], "give --namespace"),
        ([job("only", hook("test"))], "there is no object to import; left out Job only"),
        ([config_map("a", annotations={WAVE: "soon"})], "must be a whole number"),
        ([{"apiVersion": "v1", "kind": "ConfigMap"}], "given:1: metadata.name is missing"),
        ([config_map("huge", {"k": "<" * 260_000})], "configmap-huge has 1,560,"),
    ],
)
def test_bad_input_is_refused_with_its_cause(objects, complaint):
    with pytest.raises(UserError, match=complaint):
        imported(objects)


def test_names_are_readable_and_stay_from_release_to_release():
    def release(content_hash, version):
        twins = [config_map("twin", namespace=each) for each in ("x", "y")]
        odd = [manifest(RBAC, "ClusterRole", name) for name in ("system:Odd", "a:b", "a-b")]
        return [config_map(f"settings-{content_hash}"), job(f"migrate-{version}"), *twins, *twins, *odd]

    first, second = (
        entries(release("7h5k9m2b4t", "1-2-3"), namespace="x"),
        entries(release("g2c8d6f5kk", "1-3-0")[::-1], namespace="x"),
    )
    assert list(first) == list(second) and len(first) == 7
    assert {"configmap-settings", "job-migrate", "configmap-twin-y", "clusterrole-system-odd"} < first.keys()


def test_each_object_follows_what_it_needs():
    listed = entries(add_on())
    rights = {"serviceaccount-greeter", "clusterrolebinding-greeter", "clusterrole-greeter"}
    assert before(listed, SERVER) >= {*rights, "namespace-greeter", "job-migrate", "secret-greeter-tls"}
    assert listed[WEBHOOK]["references"] == [{"resource": SERVER}, {"resource": "service-greeter"}]
    assert before(listed, "greeting-built-in") >= {"crd-greetings.greeter.example.com", WEBHOOK}
    assert before(listed, "job-migrate") == {"namespace-greeter"}


def test_a_server_that_fills_in_its_own_webhook_is_not_waited_for():
    objects = add_on()
    of_kind(objects, "ClusterRole")["rules"] += [rule("admissionregistration.k8s.io", "*", "update")]
    of_kind(objects, "ValidatingWebhookConfiguration")["webhooks"][0]["failurePolicy"] = "Ignore"
    listed = entries(objects)
    assert {"resource": SERVER, "ready": False} in listed[WEBHOOK]["references"]
    assert {"resource": SERVER} in listed["greeting-built-in"]["references"]
    shared = listed[WEBHOOK]["spec"]["object"]["metadata"]["annotations"]["watchbill.dev/shared-fields"]
    assert shared == "webhooks[greetings.greeter.example.com].failurePolicy"


def test_a_webhook_for_everything_holds_back_nothing_that_its_server_may_need():
    objects = [*add_on(), config_map("beside", namespace="greeter"), config_map("far", namespace="other")]
    everything = {"apiGroups": ["*"], "resources": ["*"], "operations": ["*"]}
    of_kind(objects, "ValidatingWebhookConfiguration")["webhooks"][0]["rules"] = [everything]
    listed = entries(objects)
    assert [name for name in listed if WEBHOOK in before(listed, name)] == ["configmap-far"]


def test_an_aggregated_api_follows_its_server_and_comes_before_its_objects():
    api = manifest("apiregistration.k8s.io/v1", "APIService", "v1.served.example.com")
    api["spec"] = {"service": {"namespace": "greeter", "name": "greeter"}}
    listed = entries([*add_on(), api, manifest("served.example.com/v1", "Thing", "a")])
    assert before(listed, "thing-a") >= {"apiservice-v1.served.example.com", SERVER}


def test_objects_wait_for_the_server_that_converts_them():
    objects = [each for each in add_on() if "Webhook" not in each["kind"] and "Role" not in each["kind"]]
    assert SERVER not in before(entries(objects), "greeting-built-in")
    config = {"clientConfig": {"service": {"namespace": "greeter", "name": "greeter"}}}
    of_kind(objects, "CustomResourceDefinition")["spec"]["conversion"] = {"strategy": "Webhook", "webhook": config}
    assert SERVER in before(entries(objects), "greeting-built-in")


def test_hooks_and_waves_go_in_turn():
    pod = manifest("v1", "Pod", "", spec=job("")["spec"]["template"]["spec"])
    pod["metadata"] = {"generateName": "check-", "annotations": {"argocd.argoproj.io/hook": "PostSync", WAVE: "3"}}
    in_turn = {
        "secret-early": secret("early", {}, annotations=hook("pre-install", -10)),
        "job-z": job("z", hook("pre-install, pre-delete", -2)),
        "job-a": job("a", hook("pre-upgrade")),
        "job-b": job("b", hook("pre-install")),
        "configmap-first": config_map("first", annotations={WAVE: "-1"}),
        "deployment-web": deployment("web"),
        "configmap-last": config_map("last", annotations={WAVE: "2"}),
        "job-after": job("after", hook("post-install")),
        "job-check": pod,
    }
    listed, names = entries(list(in_turn.values())[::-1]), list(in_turn)
    assert [before(listed, name) for name in names] == [set(names[:position]) for position in range(len(names))]


def test_what_an_early_hook_needs_comes_before_it():
    container = {"name": "job", "image": "job", "envFrom": [{"secretRef": {"name": "url"}}]}
    migration = job("migrate", hook("post-install,pre-upgrade"), serviceAccountName="app", containers=[container])
    service = manifest("v1", "Service", "db", spec={"selector": {"app": "db"}})
    needed = [manifest("v1", "ServiceAccount", "app"), secret("url", {"URL": "postgres://db:5432"}), service]
    listed = entries([migration, *needed, deployment("db"), deployment("web")])
    assert before(listed, "job-migrate") == {"serviceaccount-app", "secret-url", "service-db", "deployment-db"}
    assert "job-migrate" in before(listed, "deployment-web")


def test_a_late_hook_that_makes_a_workloads_secret_does_not_wait_for_that_workload():
    objects = [*add_on(), job("token", hook("post-install"), serviceAccountName="greeter")]
    objects = [each for each in objects if each["kind"] not in ("Greeting", "ValidatingWebhookConfiguration")]
    assert {"resource": SERVER} in entries(objects)["job-token"]["references"]
    of_kind(objects, "ClusterRole")["rules"] += [rule("", "secrets", "create")]
    assert {"resource": SERVER, "ready": False} in entries(objects)["job-token"]["references"]


def test_what_a_webhook_judges_follows_the_late_hook_that_gives_it_a_certificate():
    subjects = [{"kind": "ServiceAccount", "namespace": "greeter", "name": "patcher"}]
    binding = manifest(RBAC, "ClusterRoleBinding", "patcher", subjects=subjects, roleRef={"name": "cluster-admin"})
    listed = entries([*add_on(), binding, job("patch", hook("post-install"), serviceAccountName="patcher")])
    assert "job-patch" in before(listed, "greeting-built-in")


@pytest.mark.parametrize("text", ["!{x}", "!!{x}", "!{=x}", "!{a}\n!{b}", "a !{x}", "!{}", "{{ x }}"])
def test_text_stays_text(text):
    made = entries([config_map("a", {"k": text})])["configmap-a"]["spec"]["object"]
    assert placeholders.substitute(made, {})["data"] == {"k": text}


@pytest.mark.parametrize("count", [3, 1500])
def test_a_large_set_is_split_into_parts_that_the_server_can_store(count):
    crds = [open_crd("large.example.com", f"Kind{n}", annotations={"a": "x" * 1_000_000}) for n in range(2)]
    *parts, whole = imported([*crds, *(config_map(f"c{n}") for n in range(count))]).manifests
    assert whole["spec"]["parts"] == [part["metadata"]["name"] for part in parts]
    assert sum(len(each["spec"]["resources"]) for each in (*parts, whole)) == count + 2
    for each in (*parts, whole):
        assert len(json.dumps(each)) < 1_300_000 and len(each["spec"]["resources"]) <= 1000
        assert each["spec"]["revision"] == whole["spec"]["revision"]
