"""The tests of `make test-spinnaker`, in which Spinnaker's own services judge what Watchbill generates.

WATCHBILL_TEST_CONTEXT names a cluster that can pull the published images. Otherwise WATCHBILL_TEST_SPINNAKER_DIST names
the folders of which images are made for the sandbox's real node. With WATCHBILL_TEST_SANDBOX as well, that sandbox is
used, and the install is left running for the next time.

A JVM takes half a minute of processor time to start, so all tests share one install. Each changes what it needs.
"""

import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.pod.pods", "tests.real_spinnaker.gate", "tests.real_spinnaker.install")

from tests.pod.clusters import users_cluster  # noqa: E402
from tests.pod.installation import crd_names  # noqa: E402
from tests.pod.pods import kubectl  # noqa: E402
from tests.real_spinnaker.identities import serve_ldap  # noqa: E402
from tests.real_spinnaker.install import NAMESPACE, VERSION, Spinnaker  # noqa: E402
from tests.support.kube import Kube  # noqa: E402
from tests.support.operator import Operator  # noqa: E402
from tools.images import servers  # noqa: E402
from tools.images import spinnaker as services  # noqa: E402
from watchbill.errors import UserError  # noqa: E402
from watchbill.install import installer  # noqa: E402
from watchbill.sandbox import control  # noqa: E402
from watchbill.sandbox.real_node.image_archive import write_archive  # noqa: E402
from watchbill.target import find_cluster  # noqa: E402

CONTEXT, DIST, KEPT = (os.environ.get(f"WATCHBILL_TEST_{name}") for name in ("CONTEXT", "SPINNAKER_DIST", "SANDBOX"))
# The order that restarts the fewest services.
ORDER = ("test_first_example.py", "test_login.py", "test_databases.py", "test_production.py")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: ORDER.index(item.path.name) if item.path.name in ORDER else len(ORDER))
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.timeout(2400))


@pytest.fixture(scope="session")
def sandbox(tmp_path_factory):
    if bool(CONTEXT) == bool(DIST):
        usage = "give either CONTEXT=name, or SPINNAKER_DIST=DIR with one folder for each service"
        pytest.exit(f"{usage}.\n{services.how_to_copy(VERSION, 'DIR')}", 2)
    with ExitStack() as stack:
        try:
            cluster = own_cluster(stack, tmp_path_factory.mktemp("cluster")) if CONTEXT else real_node(stack)
        except UserError as error:
            pytest.exit(str(error), 2)
        installer.apply_crds(find_cluster(str(cluster.kubeconfig), None), installer.crds())
        yield cluster


def own_cluster(stack, directory):
    cluster = users_cluster(CONTEXT, directory)
    if kubectl(cluster, "get", f"namespace/{NAMESPACE}", "--ignore-not-found"):
        raise UserError(f"these tests make and delete the namespace {NAMESPACE}, but {CONTEXT} already has it")
    stack.callback(kubectl, cluster, "delete", "crds", *crd_names(), "--ignore-not-found")
    return cluster


def real_node(stack):
    services.check(Path(DIST), VERSION)
    if KEPT:
        node = control.Sandbox.at(Path(KEPT))
        node.up(node="real")
    else:
        node = stack.enter_context(control.temporary(node="real"))
    if not kubectl(node, "get", f"namespace/{NAMESPACE}", "--ignore-not-found"):
        names = (servers.MARIADB, servers.MYSQL, servers.POSTGRES, servers.PYTHON, servers.REDIS)
        with tempfile.TemporaryDirectory() as scratch:
            images = [*map(servers.image, names), *services.images(Path(DIST), VERSION, node.kubectl, Path(scratch))]
            node.load_image(write_archive(Path(scratch, "images.tar"), images))
    return node


@pytest.fixture(scope="session")
def spinnaker(sandbox, tmp_path_factory):
    """The first example's namespace, with `watchbill run` watching it."""
    kube = Kube(sandbox, NAMESPACE)
    operator = Operator(
        sandbox, tmp_path_factory.mktemp("operator"), ["--max-concurrent-reconciles=1"], {"WATCH_NAMESPACE": NAMESPACE}
    )
    with ExitStack() as stack:
        stack.callback(operator.start().stop)
        if CONTEXT:
            stack.callback(kubectl, sandbox, "delete", f"namespace/{NAMESPACE}", "--timeout=10m")
        made = Spinnaker(kube)
        stack.callback(made.close)
        yield made


@pytest.fixture(scope="session")
def ldap(spinnaker):
    serve_ldap(spinnaker)


@pytest.fixture(scope="session")
def application(spinnaker):
    """An application with a pipeline, saved in the first example as it is."""
    assert "warnings" not in spinnaker.deploy()["status"]
    gate = spinnaker.gate()
    name = gate.save_application()
    gate.save_pipeline(name)
    return name
