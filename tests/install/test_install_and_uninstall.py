"""Installing and uninstalling, with the real garbage collector. The operator is a process here, not a pod."""

import uuid
from contextlib import contextmanager

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import BOOKKEEPER
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, Scope, owners_of, uid_of
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules import keeping
from tests.bundle.support import controller
from tests.install.support import CHART, CRDS_CHART, helm
from tests.support import fleet, shipped
from tests.support.kube import Kube, condition, config_map, eventually
from tests.support.operator import Operator
from tests.support.shipped import IMAGE, watchbill
from tests.support.templates import object_template
from watchbill.errors import UserError
from watchbill.install import installed, installer
from watchbill.install.uninstaller import Uninstaller
from watchbill.sandbox import control

DEFINITIONS = Scope("apiextensions.k8s.io/v1", "CustomResourceDefinition")
MADE = ("ConfigMap", "Deployment", "Pod", "Secret", "Service")


@pytest.fixture(scope="module")
def sandbox():
    """A separate sandbox, since these tests remove the CRDs and ClusterRoles that other tests share."""
    with control.temporary() as own:
        yield own


@pytest.fixture
def kube(sandbox):
    installer.apply_crds(shipped.admin(sandbox), installer.crds())
    return Kube(sandbox, f"test-{uuid.uuid4().hex[:10]}")


@pytest.fixture
def home(sandbox, kube):
    """The operator's namespace, which admits only pods that meet the restricted security standard."""
    own = Kube(sandbox, f"{kube.namespace}-operator")
    own.patch(
        f"Namespace/{own.namespace}", {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}}
    )
    return own


@contextmanager
def operating(kube, home, directory):
    kubeconfig = shipped.account_kubeconfig(kube.sandbox, directory, home.namespace)
    operator = Operator(kube.sandbox, directory, env={"KUBECONFIG": str(kubeconfig), "WATCH_NAMESPACE": kube.namespace})
    try:
        yield operator.start()
    finally:
        operator.stop()


def made(kube):
    objects = (obj for kind in MADE for obj in kube.list(kind))
    return {Ref.of(obj): uid_of(obj) for obj in objects if "deletionTimestamp" not in obj["metadata"]}


def wait_for_garbage_collector(kube):
    owner = kube.apply(config_map("owner"))
    owned = kube.apply(config_map("owned", ownerReferences=[controller(owner)]))
    kube.delete(owner)
    kube.wait_gone(owned)


def assert_no_cluster_role_returns(kube):
    """Kubernetes' aggregation controller can create a deleted role again, so first wait for it to catch up."""
    label, rules = (
        {"example.com/part-of": uuid.uuid4().hex},
        [{"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}],
    )
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole"}
    kube.apply(role | {"metadata": {"name": "part", "labels": label}, "rules": rules})
    kube.apply(
        role | {"metadata": {"name": "sum"}, "aggregationRule": {"clusterRoleSelectors": [{"matchLabels": label}]}}
    )
    kube.wait("ClusterRole/sum", lambda obj: obj.get("rules"))
    for name in ("sum", "part"):
        kube.delete(f"ClusterRole/{name}")
    assert "watchbill" not in kube.kubectl("get", "clusterroles", "--output=name").stdout


def test_uninstalling_never_leaves_the_aggregated_cluster_role(sandbox, kube, home):
    """Repeated, since a wrong order of deletions is a race that is sometimes won."""
    rbac = [obj for obj in shipped.manifests(sandbox, namespace=home.namespace) if "Cluster" in obj["kind"]]
    cluster = shipped.admin(sandbox)
    for _ in range(5):
        for obj in rbac:
            kube.apply(obj)
        kube.wait("ClusterRole/watchbill-operator", lambda role: role.get("rules"))
        steps = []
        for step in Uninstaller(cluster, home.namespace, with_crds=False, warn=pytest.fail).steps():
            step.take()
            steps.append(step.target)
        assert next(ref.name for ref in steps if ref.kind == "ClusterRole") == "watchbill-operator"
        assert_no_cluster_role_returns(kube)


def test_a_cluster_role_that_the_aggregation_controller_created_again_is_removed(sandbox, kube):
    role = {
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "ClusterRole",
        "metadata": {"name": "watchbill-operator"},
    }
    role["rules"] = [{"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}]
    kube.apply(role, manager="someone-else")
    assert "nothing to remove" in watchbill(sandbox, "uninstall")
    kube.delete(role)
    kube.apply(role, manager="clusterrole-aggregation-controller")
    assert "delete ClusterRole watchbill-operator" in watchbill(sandbox, "uninstall")
    assert kube.get(role) is None


def test_uninstalling_trusts_neither_a_resources_status_nor_an_objects_name(sandbox, kube, home):
    resource = kube.apply(object_template("edited", config_map("edited")))
    namesake = kube.apply(config_map(f"checks-{uid_of(resource)}"))
    spec = {"group": "broken.example.com", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1}
    spec["service"] = {"namespace": kube.namespace, "name": "absent"}
    api = {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "spec": spec}
    api = kube.apply(api | {"metadata": {"name": "v1.broken.example.com"}})
    eventually(lambda: "broken.example.com" in kube.kubectl("get", "--raw=/apis").stdout)
    warnings = []

    def plan(namespace_of_output):
        output = {"apiVersion": "broken.example.com/v1", "kind": "Thing", "namespace": namespace_of_output}
        kube.set_status(resource, {"inventory": [output]})
        return list(Uninstaller(shipped.admin(sandbox), home.namespace, with_crds=True, warn=warnings.append).steps())

    try:
        with pytest.raises(UserError, match=f"ObjectTemplate {kube.namespace}/edited lists outputs"):
            plan(kube.namespace)
        [deletion] = (step for step in plan("kube-system") if step.target == Ref.of(resource))
    finally:
        kube.delete(api)
    assert "broken.example.com/v1 is unavailable" in warnings[0]
    deletion.take()
    assert (kube.get(resource), kube.get(namesake)) == (None, namesake)


def test_a_kept_output_needs_no_warning_and_loses_its_controller_annotation_with_the_crds(sandbox, kube, home):
    resource = object_template("keeper", config_map("kept"))
    resource = kube.apply(resource | {"spec": resource["spec"] | {"deletionPolicy": "Orphan"}}, manager=BOOKKEEPER)
    output = {"apiVersion": "v1", "kind": "ConfigMap", "names": ["kept"], "namespace": kube.namespace}
    kube.set_status(resource, {"inventory": [output]})

    def plan(**options):
        warnings = []
        steps = Uninstaller(shipped.admin(sandbox), home.namespace, warn=warnings.append, **options).steps()
        return [step for step in steps if step.target.namespace == kube.namespace], warnings

    kube.apply(config_map("kept", ownerReferences=[controller(resource)]))
    assert any("--cascade=orphan" in warning for warning in plan(with_crds=False)[1])
    kept = kube.apply(keeping.detached(config_map("kept", annotations={"other": "stays"}), resource, ()))
    assert plan(with_crds=False) == ([], [])
    for step in plan(with_crds=True)[0]:
        step.take()
    assert kube.get(resource) is None
    assert kube.get(kept)["metadata"]["annotations"] == {"other": "stays"}


def test_helm_installs_upgrades_and_leaves_the_crds(sandbox, kube, home, tmp_path):
    def run(*arguments, **options):
        return helm(tmp_path, *arguments, f"--namespace={home.namespace}", sandbox=sandbox, **options)

    run("install", "crds", CRDS_CHART, "--take-ownership", "--force-conflicts")
    run("install", "watchbill", CHART, values={"image": IMAGE})
    home.kubectl("rollout", "status", "deployment/watchbill", "--timeout=60s")
    nodes = {"apiGroups": [""], "resources": ["nodes"], "verbs": ["list"]}
    run("upgrade", "watchbill", CHART, values={"image": IMAGE, "runtime": "run", "rbac": {"extraRules": [nodes]}})
    assert len(home.get("Deployment/watchbill")["spec"]["template"]["spec"]["containers"]) == 1
    account = f"--as=system:serviceaccount:{home.namespace}:watchbill"
    eventually(lambda: home.kubectl("get", "nodes", account, check=False).returncode == 0)

    for command in (["uninstall"], ["install", f"--image={IMAGE}"]):
        assert "managed by Helm" in watchbill(sandbox, *command, "-n", home.namespace, status=2)
    template = kube.apply(object_template("kept", config_map("kept")))
    run("uninstall", "watchbill", "crds", "--wait", "--timeout=60s")
    assert_no_cluster_role_returns(kube)
    assert "deletionTimestamp" not in kube.get(template)["metadata"]
    assert len(kube.client.list(DEFINITIONS)) == len(installer.crds())
    assert installed.objects_in(kube.cluster, home.namespace) == []


def test_an_upgrade_keeps_all_that_it_is_not_told_to_change(sandbox, kube, home):
    def install(*options):
        return watchbill(sandbox, "install", "-n", home.namespace, *options).splitlines()

    def state():
        deployments = {obj["metadata"]["name"]: obj["spec"] for obj in home.list("Deployment")}
        pods = {name: spec["template"]["spec"]["containers"] for name, spec in deployments.items()}
        return {
            "replicas": {name: spec["replicas"] for name, spec in deployments.items()},
            "containers": {(each["image"], each["command"][-1]) for pod in pods.values() for each in pod},
            "settings": home.get("ConfigMap/watchbill-settings")["data"],
        }

    settings = {"WATCHBILL_DEFAULT_SERVICE_ACCOUNT": "deployer", "WATCHBILL_DISABLED_KINDS": "Checks"}
    choices = {"runtime": "run", "replicas": 2, "shards": ("a",), "single_namespace": True, "settings": settings}
    # As release 0.2.0 left it, and then as someone changed it in an emergency.
    for obj in shipped.manifests(sandbox, namespace=home.namespace, **choices):
        if "Admission" not in obj["kind"]:
            kube.client.apply(obj, manager=installer.MANAGER)
    home.patch("ConfigMap/watchbill-settings", {"data": {"WATCHBILL_OBSERVE_ONLY": "true"}})
    home.patch("Deployment/watchbill-a", {"spec": {"replicas": 0}})
    before, new = state(), "example.invalid/watchbill:2"

    assert f"installed in {home.namespace}: name that" in watchbill(sandbox, "install", f"--image={new}", status=2)
    planned = install(f"--image={new}", "--dry-run")
    assert [line for line in planned if " -> " in line] == [f"image: {IMAGE} -> {new}"]
    assert f"ValidatingAdmissionPolicy authors.{home.namespace}.watchbill.dev would be created" in planned
    assert state() == before
    assert install(f"--image={new}")[:-1] == [line.replace("would be ", "") for line in planned]
    assert state() == before | {"containers": {(new, "run")}}
    assert install() == ["There is nothing to change"]

    said = install("--unset=WATCHBILL_OBSERVE_ONLY", "--enable=Checks", "--remove-shard=a", "--no-single-namespace")
    assert "WATCHBILL_OBSERVE_ONLY: true -> (not set)" in said
    assert state()["replicas"] == {"watchbill": 2}
    assert state()["settings"].keys() == {"PINGDOM_API_TOKEN_FILE", "WATCHBILL_DEFAULT_SERVICE_ACCOUNT"}
    assert "--unset WATCHBILL_TYPO changes nothing" in install("--unset=WATCHBILL_TYPO")[-1]
    watchbill(sandbox, "uninstall", "-n", home.namespace)
    assert (
        "watchbill" not in kube.kubectl("get", "validatingadmissionpolicies,validatingadmissionpolicybindings").stdout
    )


def test_uninstalling_removes_our_conditions_and_no_others(sandbox, kube, home):
    def with_conditions(obj, outcome, *conditions):
        obj = kube.apply(obj, manager=BOOKKEEPER)
        kube.set_status(obj, {"outcome": outcome, "conditions": [each | stamp for each in conditions]})
        return obj

    stamp = {"status": "True", "reason": "Some", "message": "", "lastTransitionTime": "2030-01-01T00:00:00Z"}
    ours, theirs = {"type": "Ready", "observedGeneration": 1}, {"type": "Available"}
    template = object_template("fleet", config_map("made"))
    template["spec"]["forEach"] = {"apiVersion": "v1", "kind": "Service", "reportStatus": True}
    template = with_conditions(template, "terminal", ours, {"type": "Stalled"})
    observed = with_conditions(object_template("seen", config_map("a")), "observing", theirs, {"type": "ObserveOnly"})
    services = [{"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}} for name in ("member", "other")]
    for service, manager in zip(services, ("watchbill-status/ObjectTemplate/fleet", "someone"), strict=True):
        service["metadata"]["namespace"] = kube.namespace
        kube.apply(service | {"spec": {"type": "ExternalName", "externalName": "example.com"}})
        status = {"conditions": [ours | stamp, theirs | stamp]}
        kube.cluster.apply(service | {"status": status}, manager=manager, subresource="status")

    watchbill(sandbox, "uninstall", "-n", home.namespace)
    statuses = [kube.get(obj)["status"] for obj in (template, observed, *services)]
    left = [[each["type"] for each in status.get("conditions", [])] for status in statuses]
    assert left == [[], ["Available"], ["Available"], ["Ready", "Available"]]
    assert "nothing to remove" in watchbill(sandbox, "uninstall", "-n", home.namespace)


def test_a_reset_install_replaces_the_first_and_leaves_others_alone(sandbox, kube, home):
    here, there = ("-n", home.namespace), ("-n", kube.namespace)
    assert "Prometheus Operator" in watchbill(sandbox, "install", f"--image={IMAGE}", "--monitoring", *here, status=2)
    watchbill(sandbox, "install", f"--image={IMAGE}", "--shard=a", *here)
    for name in ("watchbill", "watchbill-a"):
        home.kubectl("rollout", "status", f"deployment/{name}", "--timeout=60s")
    home.apply(config_map("watchbill-plugins", labels={"app.kubernetes.io/name": "watchbill"}))

    watchbill(sandbox, "install", f"--image={IMAGE}", "--reset", "--single-namespace", "--runtime=run", *here)
    assert home.names("Deployment") == {"watchbill"}
    assert installed.installs(kube.cluster) == {home.namespace: False}
    assert f"installed in {home.namespace}: name that" in watchbill(sandbox, "uninstall", status=2)

    watchbill(sandbox, "install", f"--image={IMAGE}", "--single-namespace", *there)
    served = kube.apply(object_template("served", config_map("served")))
    # Through our own adapter, since uninstall knows a resource that it served by that field manager.
    kube.cluster.patch(kube.ref(served), {"metadata": {"finalizers": ["package-operator.run/cached"]}})
    assert "uninstall it there" in watchbill(sandbox, "uninstall", "--crds", "--yes", *here, status=2)
    watchbill(sandbox, "uninstall", *here)
    assert (home.names("ConfigMap"), home.names("Pod")) == ({"watchbill-plugins"}, set())
    assert kube.get("ClusterRole/watchbill-operator")
    assert kube.get(served)["metadata"]["finalizers"]
    watchbill(sandbox, "uninstall", *there)
    assert_no_cluster_role_returns(kube)
    assert "finalizers" not in kube.get(served)["metadata"]


def test_uninstalling_keeps_every_workload_and_check(sandbox, kube, home, tmp_path):
    here = ("-n", home.namespace)
    watchbill(sandbox, "install", f"--image={IMAGE}", "--runtime=run", *here)
    pingdom, resources = fleet.pingdom_account(kube), list(fleet.resources(kube).values())
    leaving = object_template("leaving", config_map("spared"))
    leaving["spec"]["deletionPolicy"] = "Orphan"
    with operating(kube, home, tmp_path):
        for manifest in [kube.apply(each) for each in (*resources, leaving)]:
            kube.wait_ready(manifest, timeout=120)
    untouched = object_template("upstreams", config_map("upstreams"))
    untouched["metadata"]["finalizers"] = ["package-operator.run/cached"]
    untouched["spec"]["suspend"] = True
    kube.apply(untouched, manager="package-operator-manager")
    kube.delete(leaving)
    before, check = made(kube), pingdom.only_check()

    watchbill(sandbox, "uninstall", *here)
    kube.wait_gone(leaving)
    wait_for_garbage_collector(kube)
    assert installed.objects_in(kube.cluster, home.namespace) == []
    assert [kube.get(manifest)["metadata"].get("finalizers") for manifest in resources] == [None] * len(resources)
    assert [condition(kube.get(manifest)) for manifest in resources] == [{}] * len(resources)
    assert kube.get(untouched)["metadata"]["finalizers"]
    assert made(kube) == before
    assert "nothing to remove" in watchbill(sandbox, "uninstall", *here)

    watchbill(sandbox, "install", f"--image={IMAGE}", "--runtime=run", *here)
    with operating(kube, home, tmp_path):
        for manifest in resources:
            assert kube.reconcile(manifest)["metadata"]["finalizers"]
            kube.wait_ready(manifest)
    assert made(kube) == before

    # No inventory names this one, as with an object that an upstream controller made.
    kube.apply(config_map("inherited", ownerReferences=[controller(kube.get("Bundle/app"))]))
    before = made(kube)
    plan = watchbill(sandbox, "uninstall", "--crds", *here, stdin="n\n", status=1)
    assert f"release Deployment {kube.namespace}/web" in plan
    assert "delete CustomResourceDefinition bundles.smith.atlassian.com" in plan
    assert home.get("Deployment/watchbill")
    assert owners_of(kube.get("Deployment/web"))

    watchbill(sandbox, "uninstall", "--crds", *here, stdin="y\n")
    wait_for_garbage_collector(kube)
    assert kube.client.list(DEFINITIONS) == []
    assert made(kube) == {ref: uid for ref, uid in before.items() if not ref.name.startswith("checks-")}
    assert [ref for ref in made(kube) if ref.kind != "Pod" and owners_of(kube.get(ref))] == []
    assert (pingdom.only_check(), len(pingdom.writes())) == (check, 1)
