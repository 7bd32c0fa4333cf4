import pytest

from tests.bundle.support import manifest
from tests.support.kube import open_crd


@pytest.fixture
def gadget(kube):
    """Makes manifests of a custom kind that has no readiness annotations."""
    kube.install_crd(open_crd("bundle.tests.watchbill.dev", "Gadget"), keep=True)
    return lambda name="gadget", **spec: manifest("bundle.tests.watchbill.dev/v1", "Gadget", name, spec=spec)
