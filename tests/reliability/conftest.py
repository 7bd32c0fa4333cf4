import pytest

pytest.register_assert_rewrite("tests.reliability.lanes")

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster  # noqa: E402
from tests.reliability.lanes import SHORT_WAITS, Lane  # noqa: E402
from tests.reliability.proxy import Proxy  # noqa: E402
from tests.support.operator import Operator  # noqa: E402

_tallies = []


def pytest_terminal_summary(terminalreporter):
    for line in _tallies:
        terminalreporter.write_line(line)


@pytest.fixture
def tally():
    """Takes a line for the end of pytest's report."""
    return _tallies.append


@pytest.fixture(scope="module")
def module_proxy(sandbox, tmp_path_factory):
    with Proxy(sandbox, tmp_path_factory.mktemp("proxy")) as started:
        yield started


@pytest.fixture
def proxy(module_proxy):
    yield module_proxy
    module_proxy.rules.clear()


@pytest.fixture
def cluster(proxy):
    return Cluster({"kubeconfig": str(proxy.kubeconfig)})


@pytest.fixture(scope="module")
def module_operator(sandbox, module_proxy, tmp_path_factory):
    environment = module_proxy.environment() | SHORT_WAITS
    own = Operator(sandbox, tmp_path_factory.mktemp("operator"), ["--max-concurrent-reconciles=2"], environment)
    yield own
    own.stop()


@pytest.fixture
def proxied(no_operator, module_operator, proxy):
    """An operator whose every request passes the proxy."""
    return module_operator if module_operator.running else module_operator.start()


@pytest.fixture
def new_lane(sandbox):
    lanes = []

    def make():
        lanes.append(Lane(sandbox))
        return lanes[-1]

    yield make
    for lane in lanes:
        lane.clean_up()


@pytest.fixture
def lane(new_lane):
    return new_lane()
