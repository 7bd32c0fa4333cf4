"""One small resource of each controller, for tests of a host, an install or a package."""

from tests.bundle.support import bundle, entry, map_entry, value
from tests.pingdom.support import Pingdom, checks
from tests.spinnaker.support import account, install
from tests.support.kube import config_map, deployment
from tests.support.templates import copier, source

# ansible-core 2.18 would retype the first, and evaluate the second if it could.
AWKWARD_TEXT = "[010, True] {{ 7*7 }}"


def pingdom_account(kube):
    """An account of the stand-in, whose token is in the Secret `pingdom`."""
    own = Pingdom(kube.sandbox.environment()["PINGDOM_BASE_URL"])
    kube.apply(own.token_secret())
    return own


def resources(kube):
    """By kind. What they read is applied, and they are not."""
    kube.apply(config_map("origin", {"value": AWKWARD_TEXT}))
    client = map_entry("client", value("server", "web", "metadata.name"), data={"server": "!{server}"})
    client["spec"]["object"]["data"] |= {"text": AWKWARD_TEXT, "list": "[1, 2]"}
    made = [
        copier("copy", source("origin")),
        bundle(entry(deployment("web")), client),
        checks(),
        account("staging"),
        install(accounts={"enabled": True}),
    ]
    return {manifest["kind"]: manifest for manifest in made}


def assert_converged(kube, pingdom):
    assert kube.get("ConfigMap/copy")["data"] == {"value": AWKWARD_TEXT}
    assert kube.get("ConfigMap/client")["data"] == {"server": "web", "text": AWKWARD_TEXT, "list": "[1, 2]"}
    assert pingdom.only_check()["id"] == kube.get("Checks/shop")["status"]["ID"]
    assert {"spin-clouddriver", "spin-gate", "web"} <= kube.names("Deployment")
