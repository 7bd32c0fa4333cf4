import pytest

from tests.bundle.support import bundle, entry, map_entry
from tests.pingdom.conftest import pingdom as pingdom
from tests.pingdom.support import checks
from tests.spinnaker.support import account, install, only
from tests.support.kube import config_map, deployment
from tests.support.templates import object_template


@pytest.fixture
def one_of_each(pingdom):
    """Makes a small resource of each kind. Another edition changes something in every one that has outputs."""

    def make(edition="first"):
        return [
            object_template("app", [config_map("rendered", {"edition": edition}), deployment("rendered")]),
            bundle(map_entry("settings", data={"edition": edition}), entry(deployment("bundled"), "settings")),
            checks("app", hostname=f"{edition}.example.com"),
            install(profiles={"gate.edition": edition}, settings=only("gate", "redis"), name="app"),
            account("app"),
        ]

    return make
