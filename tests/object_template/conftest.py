import pytest

from tests.support.kube import open_crd


@pytest.fixture
def group(kube):
    """An API group that no other test uses."""
    return f"{kube.namespace}.example.test"


@pytest.fixture
def gadgets(kube, group):
    """The API version of Gadget, a kind whose status only the test writes."""
    kube.install_crd(open_crd(group, "Gadget"))
    return f"{group}/v1"
