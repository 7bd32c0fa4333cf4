"""One control plane and one operator for the whole run, and a namespace for each test.

With WATCHBILL_TEST_SANDBOX set to the directory of a sandbox that is up, tests use that one and start sooner.
"""

import os
import uuid
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support", "tests.kube.sync.support")

from tests.support import shipped  # noqa: E402
from tests.support.kube import Kube, client_of  # noqa: E402
from tests.support.operator import Operator  # noqa: E402
from tests.support.stock import Sidecar, StockRuntime  # noqa: E402
from watchbill.install import installer  # noqa: E402
from watchbill.sandbox import control  # noqa: E402
from watchbill.target import find_cluster  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# What tests use beyond the kinds that the shipped RBAC grants.
CUSTOM_KINDS = "allowlist gadget local opted other probe sleeper widget"
KINDS_OF_TESTS = [
    # Their groups are made up for each test.
    {
        "apiGroups": ["*"],
        "resources": [f"{kind}s{part}" for kind in CUSTOM_KINDS.split() for part in ("", "/status")],
        "verbs": ["*"],
    },
    {"apiGroups": [""], "resources": ["namespaces", "resourcequotas"], "verbs": ["*"]},
    {"apiGroups": ["apiextensions.k8s.io"], "resources": ["customresourcedefinitions"], "verbs": ["*"]},
    {"apiGroups": ["scheduling.k8s.io"], "resources": ["priorityclasses"], "verbs": ["*"]},
]

# `make unit` leaves out what starts Ansible or other programs, waits for a timeout, or runs into a limit.
SLOW_FIXTURES = {"executor", "image", "manuals", "offline"}
SLOW_TESTS = (
    "tests/bundle/test_cel.py::test_an_expression_that_cannot",
    "tests/kube/formats/test_jsonpath.py::test_a_path_that_multiplies",
    "tests/kube/formats/test_jsonpath.py::test_what_kubectl_refuses",
    "tests/object_template/test_go_engine.py::test_what_helm_refuses",
    "tests/object_template/test_renderer.py::test_a_runaway",
    "tests/own_controller/",
    "tests/pingdom/test_import.py::test_it_waits",
    "tests/pingdom/test_slow_pingdom.py",
    "tests/runtime/test_configuration.py::test_a_mistake",
    "tests/sandbox/test_command.py",
)
# Scenarios that take half a minute or more each. They are in `make test-long`, to keep `make test` under 15 minutes.
LONG_TESTS = (
    "tests/executor/test_both_executors_agree.py::test_the_same_resources",
    "tests/install/test_install_and_uninstall.py::test_uninstalling_keeps_every_workload",
    "tests/migration/test_new_version.py",
    "tests/own_controller/test_init.py::test_a_project_of_two_kinds",
    "tests/own_controller/test_mistakes.py::test_a_mistake_in_a_list_of_manifests_is_told_too[ansibles]",
    "tests/own_controller/test_mistakes.py::test_a_mistake_in_a_list_of_manifests_is_told_too[secret-text]",
    "tests/pingdom/test_drift_at_scale.py::test_settled_checks_cost",
    "tests/reliability/test_bad_network.py",
    "tests/reliability/test_crash_points.py",
    "tests/reliability/test_every_field.py",
    "tests/reliability/test_fleet_crash_points.py",
    "tests/reliability/test_races.py::test_a_period_shorter",
    "tests/sandbox/test_demo.py::test_it_keeps_to_its_own_namespace",
    "tests/spinnaker/rollout/test_install.py::test_the_production_example",
    "tests/tenancy/test_boundaries.py::test_no_resource_gets_past_its_namespace_or_account[playbook]",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that stop the shared operator come last, so that it is started only once."""
    items.sort(key=lambda item: "no_operator" in item.fixturenames)
    for item in items:
        for fixture, marker in (("sandbox", "cluster"), ("no_operator", "alone")):
            if fixture in item.fixturenames:
                item.add_marker(marker)
        is_property_test = item.get_closest_marker("hypothesis") is not None
        if is_property_test or SLOW_FIXTURES & set(item.fixturenames) or item.nodeid.startswith(SLOW_TESTS):
            item.add_marker("slow")
        if item.nodeid.startswith(LONG_TESTS):
            item.add_marker("long")


@pytest.fixture(scope="session")
def sandbox():
    if directory := os.environ.get("WATCHBILL_TEST_SANDBOX"):
        running = control.Sandbox.at(Path(directory))
        running.up()
        installer.apply_crds(find_cluster(str(running.kubeconfig), None), installer.crds())
        yield running
    else:
        with control.temporary() as started:
            yield started


@pytest.fixture
def kube(sandbox):
    made = Kube(sandbox, f"test-{uuid.uuid4().hex[:10]}")
    yield made
    made.clean_up()


@pytest.fixture(scope="session")
def as_shipped(sandbox, tmp_path_factory):
    """The environment that gives a process the shipped service account's token, and no administrator's."""
    kubeconfig = shipped.install_account(sandbox, tmp_path_factory.mktemp("account"))
    shipped.grant(client_of(sandbox), "kinds-of-tests", KINDS_OF_TESTS)
    return {"KUBECONFIG": str(kubeconfig)}


@pytest.fixture(scope="session")
def shared_operator(sandbox, as_shipped, tmp_path_factory):
    shared = Operator(sandbox, tmp_path_factory.mktemp("operator"), ["--max-concurrent-reconciles=2"], as_shipped)
    yield shared
    shared.stop()


@pytest.fixture
def operator(shared_operator):
    """`watchbill run` with default settings, for all namespaces."""
    return shared_operator if shared_operator.running else shared_operator.start()


@pytest.fixture
def no_operator(shared_operator):
    """For a test that must be the only one to act on its resources."""
    shared_operator.stop()


@pytest.fixture
def own_process(no_operator, as_shipped, sandbox, kube, tmp_path_factory):
    """Starts a host of the test's own, confined to its namespace, and stops it afterwards. Each costs seconds."""
    started = []

    def start(host, env=None, **options):
        confined = as_shipped | {"WATCH_NAMESPACE": kube.namespace} | (env or {})
        started.append(host(sandbox, tmp_path_factory.mktemp("operator"), env=confined, **options))
        return started[-1].start()

    yield start
    for own in started:
        own.stop()


@pytest.fixture
def start_operator(own_process):
    """`watchbill run` with one worker, unless the arguments ask for more. Each worker takes seconds to start."""
    one_worker = "--max-concurrent-reconciles=1"
    return lambda *arguments, env=None: own_process(Operator, env, arguments=[one_worker, *arguments])


@pytest.fixture
def start_stock(own_process):
    """Starts ansible-operator as the shipped Deployment does, and returns it with its sidecar."""

    def start(*arguments, env=None, sidecar=True):
        runtime = own_process(StockRuntime, env, arguments=arguments)
        return runtime, own_process(Sidecar, env) if sidecar else None

    return start
