from tests.kube.sync.conftest import new_widget, widget  # noqa: F401
