"""One control plane and one operator for the whole run, and a namespace for each test.

With WATCHBILL_TEST_SANDBOX set to the directory of a sandbox that is up, tests use that one and start sooner.
"""

import os
import uuid
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

from tests.support.kube import Kube  # noqa: E402
from tests.support.operator import Operator  # noqa: E402
from watchbill import install  # noqa: E402
from watchbill.sandbox import control  # noqa: E402
from watchbill.target import find_cluster  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Tests that stop the shared operator come last, so that it is started only once."""
    items.sort(key=lambda item: "no_operator" in item.fixturenames)


@pytest.fixture(scope="session")
def sandbox():
    if directory := os.environ.get("WATCHBILL_TEST_SANDBOX"):
        running = control.Sandbox.at(Path(directory))
        running.up()
        install.apply_crds(find_cluster(str(running.kubeconfig), None), install.crds())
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
def shared_operator(sandbox, tmp_path_factory):
    shared = Operator(sandbox, tmp_path_factory.mktemp("operator"), ["--max-concurrent-reconciles=2"])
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
def start_operator(no_operator, sandbox, kube, tmp_path_factory):
    """Starts an operator of the test's own, confined to its namespace. Each costs seconds."""
    started = []

    def start(*arguments, env=None):
        own = Operator(
            sandbox, tmp_path_factory.mktemp("operator"), arguments, {"WATCH_NAMESPACE": kube.namespace} | (env or {})
        )
        started.append(own)
        return own.start()

    yield start
    for own in started:
        own.stop()
