import pytest

pytest.register_assert_rewrite("tests.kube.sync.support")

from tests.kube.sync.support import Widget  # noqa: E402
from tests.support.kube import open_crd  # noqa: E402


@pytest.fixture
def new_widget(kube):
    kube.install_crd(open_crd("tests.watchbill.dev", "Widget"), keep=True)
    return lambda name="w", **spec: Widget(kube, name, spec)


@pytest.fixture
def widget(new_widget):
    return new_widget()
