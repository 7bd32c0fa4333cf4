import pytest

from tests.kube.sync.support import Widget
from tests.support.kube import open_crd


@pytest.fixture
def new_widget(kube):
    kube.install_crd(open_crd("tests.watchbill.dev", "Widget"), keep=True)
    return lambda name="w", **spec: Widget(kube, name, spec)


@pytest.fixture
def widget(new_widget):
    return new_widget()
