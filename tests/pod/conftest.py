"""The tests of `make test-pod`, in which containers really run.

By default they use a sandbox with a real node, and images that are built here. WATCHBILL_TEST_CONTEXT and
WATCHBILL_TEST_IMAGE name a cluster and an image of your own. With WATCHBILL_TEST_PREVIOUS_IMAGE as well, the operator
is installed from that image and upgraded to the other.
"""

import os
from functools import cache
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.pod.installation", "tests.pod.pods")

from tests.pod.clusters import users_cluster  # noqa: E402
from tests.pod.installation import Images, crd_names  # noqa: E402
from tests.pod.pods import kubectl  # noqa: E402
from tools.images import operator  # noqa: E402
from watchbill.errors import UserError  # noqa: E402
from watchbill.sandbox import control  # noqa: E402

CONTEXT, IMAGE, PREVIOUS_IMAGE = (
    os.environ.get(f"WATCHBILL_TEST_{name}") for name in ("CONTEXT", "IMAGE", "PREVIOUS_IMAGE")
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker("real_pod")
            # The first test also waits for the images to be built.
            item.add_marker(pytest.mark.timeout(2400))
            if CONTEXT and "real_node" in item.fixturenames:
                item.add_marker(pytest.mark.skip(reason="needs the sandbox's real node, and CONTEXT names a cluster"))


@pytest.fixture(scope="session")
def sandbox(tmp_path_factory):
    """The cluster under test. It starts without Watchbill's CRDs."""
    if bool(CONTEXT) != bool(IMAGE):
        pytest.exit("give both CONTEXT=name and IMAGE=name, or neither", 2)
    if CONTEXT:
        yield users_cluster(CONTEXT, tmp_path_factory.mktemp("cluster"))
        return
    try:
        with control.temporary(node="real") as started:
            kubectl(started, "delete", "crds", *crd_names())
            yield started
    except UserError as error:
        pytest.exit(f"{error}\nTo test in a cluster of your own: make test-pod CONTEXT=name IMAGE=name", 2)


@pytest.fixture(scope="session")
def real_node(sandbox):
    """The sandbox, for a test that cannot run in a cluster of the user's."""
    return sandbox


@pytest.fixture(scope="session")
def images_for(sandbox):
    """Gives a runtime's images, or None if there are none."""

    @cache
    def find(runtime):
        if CONTEXT:
            usable = runtime == "run" or has_ansible_operator(sandbox)
            return Images(PREVIOUS_IMAGE or IMAGE, IMAGE) if usable else None
        if runtime not in operator.runtimes():
            return None
        name, archive = operator.build(runtime)
        assert sandbox.load_image(archive) == [name]
        return Images(name, name)

    return find


def has_ansible_operator(cluster):
    pod = f"watchbill-image-{os.getpid()}"
    run = ("run", pod, "--namespace=default", f"--image={IMAGE}", "--restart=Never", "--command", "--")
    kubectl(cluster, *run, "sh", "-c", "command -v ansible-operator || true")
    try:
        kubectl(cluster, "wait", f"pod/{pod}", "-n=default", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=5m")
        return "ansible-operator" in kubectl(cluster, "logs", pod, "--namespace=default")
    finally:
        kubectl(cluster, "delete", "pod", pod, "--namespace=default")
