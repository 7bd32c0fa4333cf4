"""The services that make up Spinnaker, and the names and places that they share."""

from __future__ import annotations

from typing import NamedTuple

from ...kube.objects import Obj, controller_of, dig

API_VERSION = "spinnaker.io/v1alpha2"
LABELS = {"app": "spin"}
SELECTOR = ",".join(f"{key}={value}" for key, value in LABELS.items())
VERSION_LABEL = "app.kubernetes.io/version"
MONITOR = "monitoring-daemon"
X509 = "gate-x509"
REDIS_CLAIM = "spin-redis-data"

CONFIG_DIRECTORY = "/opt/spinnaker/config"
DEPENDENCIES_DIRECTORY = "/opt/spinnaker/dependencies"
MONITOR_DIRECTORY = "/opt/spinnaker-monitoring"

PROVIDERS = (
    "appengine",
    "aws",
    "azure",
    "cloudfoundry",
    "cloudrun",
    "dcos",
    "dockerRegistry",
    "ecs",
    "google",
    "huaweicloud",
    "kubernetes",
    "oracle",
    "tencentcloud",
)
BAKING_PROVIDERS = ("aws", "azure", "google", "huaweicloud", "oracle", "tencentcloud")
STORES = ("azs", "gcs", "oracle", "redis", "s3")
METRIC_STORES = ("datadog", "newrelic", "prometheus", "stackdriver")
CI_SYSTEMS = ("codebuild", "concourse", "gcb", "jenkins", "travis", "wercker")
CANARY_INTEGRATIONS = ("aws", "datadog", "google", "newrelic", "prometheus", "signalfx")
# The section of `security` that holds each public service's URL and TLS.
SECURITY_SECTIONS = {"gate": "apiSecurity", "deck": "uiSecurity"}

CLOUDDRIVER_HA = "deploymentEnvironment.haServices.clouddriver"
ECHO_HA = "deploymentEnvironment.haServices.echo"


def is_halyards(live: Obj | None) -> bool:
    """Whether it is a Deployment that Halyard made and that nobody has adopted yet."""
    has_label = dig(live, "metadata", "labels", "app.kubernetes.io/managed-by") == "halyard"
    return bool(live and has_label and not controller_of(live))


def is_on(config: Obj, section: str) -> bool:
    return dig(config, *section.split("."), "enabled") is True


class Entry(NamedTuple):
    # The service whose image and configuration it uses: itself, unless it is an HA variant.
    base: str
    port: int
    # It runs if one of these sections of `config` is enabled, or if none is named.
    needs: tuple[str, ...] = ()
    # A field of `config` that turns it off.
    unless: str = ""
    jvm: bool = True

    def wanted(self, config: Obj) -> bool:
        is_needed = not self.needs or any(is_on(config, section) for section in self.needs)
        return is_needed and not (self.unless and dig(config, *self.unless.split(".")))


SERVICES = {
    "clouddriver": Entry("clouddriver", 7002, unless=f"{CLOUDDRIVER_HA}.enabled"),
    "clouddriver-caching": Entry("clouddriver", 7002, (CLOUDDRIVER_HA,)),
    "clouddriver-ro": Entry("clouddriver", 7002, (CLOUDDRIVER_HA,)),
    "clouddriver-ro-deck": Entry("clouddriver", 7002, (CLOUDDRIVER_HA,), f"{CLOUDDRIVER_HA}.disableClouddriverRoDeck"),
    "clouddriver-rw": Entry("clouddriver", 7002, (CLOUDDRIVER_HA,)),
    "deck": Entry("deck", 9000, jvm=False),
    "echo": Entry("echo", 8089, unless=f"{ECHO_HA}.enabled"),
    "echo-scheduler": Entry("echo", 8089, (ECHO_HA,)),
    "echo-worker": Entry("echo", 8089, (ECHO_HA,)),
    "fiat": Entry("fiat", 7003, ("security.authz",)),
    "front50": Entry("front50", 8080),
    "gate": Entry("gate", 8084),
    "igor": Entry("igor", 8088, ("providers.dockerRegistry", *(f"ci.{name}" for name in CI_SYSTEMS))),
    "kayenta": Entry("kayenta", 8090, ("canary",)),
    MONITOR: Entry(MONITOR, 8008, tuple(f"metricStores.{name}" for name in METRIC_STORES), jvm=False),
    "orca": Entry("orca", 8083),
    "redis": Entry("redis", 6379, jvm=False),
    "rosco": Entry("rosco", 8087),
}
JVM_BASES = tuple(name for name, entry in SERVICES.items() if entry.jvm and entry.base == name)
