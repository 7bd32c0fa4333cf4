"""From `config`, with its defaults, to each JVM service's own file."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import urlsplit

from ...kube.objects import Obj, compact
from ..spec import sql
from ..spec.catalog import BAKING_PROVIDERS, CI_SYSTEMS, METRIC_STORES, MONITOR, PROVIDERS, STORES, is_on
from ..spec.documents import merged, nested, picked
from ..spec.model import Install
from ..spec.services import Service, Services
from ..spec.user_properties import user_properties
from . import login

# Copied unchanged: a field of `config`, the property that it becomes, and the services that get it.
_COPIED: tuple[tuple[str, str, tuple[str, ...]], ...] = (
    *((f"providers.{name}", name, ("clouddriver",)) for name in PROVIDERS),
    *((f"ci.{name}", name, ("igor",)) for name in CI_SYSTEMS),
    ("artifacts", "artifacts", ("clouddriver", "echo", "igor")),
    ("ci.gcb", "gcb", ("echo",)),
    ("features.gremlin", "integrations.gremlin.enabled", ("gate", "orca")),
    ("features.pipelineTemplates", "pipelineTemplate.enabled", ("orca",)),
    ("features.pipelineTemplates", "pipelineTemplates.enabled", ("orca",)),
    ("notifications.github-status", "github-status", ("echo",)),
    ("notifications.slack", "slack", ("echo",)),
    ("notifications.twilio", "twilio", ("echo",)),
    ("pubsub.google", "pubsub.google", ("echo",)),
    ("pubsub.google.enabled", "pubsub.enabled", ("echo",)),
    ("repository.artifactory", "artifactory", ("igor",)),
    ("repository.nexus", "nexus", ("igor",)),
    ("security.apiSecurity.corsAccessPattern", "cors.allowedOriginsPattern", ("gate",)),
    ("security.apiSecurity.ssl", "server.ssl", ("gate",)),
    ("security.authz", "auth", ("fiat",)),
    ("stats", "stats", ("echo",)),
    ("timezone", "global.spinnaker.timezone", ("echo",)),
    ("webhook", "webhook", ("orca",)),
)
# The fields of a canary integration that switch on another part of Kayenta.
_CANARY_PARTS = {
    "aws": {"s3Enabled": "s3.enabled"},
    "google": {
        "gcsEnabled": "gcs.enabled",
        "stackdriverEnabled": "stackdriver.enabled",
        "metadataCachingIntervalMS": "stackdriver.metadataCachingIntervalMS",
    },
    "prometheus": {"metadataCachingIntervalMS": "prometheus.metadataCachingIntervalMS"},
}


def _bakery(install: Install) -> Obj:
    """With no base image listed here, Rosco keeps the stock ones of its image."""
    enabled = merged({name: install.at(f"providers.{name}") for name in BAKING_PROVIDERS})
    for provider in enabled.values():
        if provider.get("bakeryDefaults", {}).get("baseImages") == []:
            del provider["bakeryDefaults"]["baseImages"]
    return {name: provider for name, provider in enabled.items() if provider["enabled"]}


def _storage(services: Services, install: Install) -> Obj:
    storage = install.at("persistentStorage")
    stores = {name: storage.get(name, {}) | {"enabled": name == storage["persistentStoreType"]} for name in STORES}
    try:
        url = urlsplit(services["redis"].base_url)
        stores["redis"] = compact({"host": url.hostname, "port": url.port or 6379}) | stores["redis"]
    except ValueError:
        pass  # The URL holds a placeholder, which only Spring can fill.
    if _lacks_region(stores["s3"], install):
        stores["s3"]["region"] = "us-east-1"
    return {"spinnaker": stores}


def _lacks_region(s3: Obj, install: Install) -> bool:
    """The AWS SDK wants a region even for a server that is not Amazon's. Such servers accept us-east-1."""
    if not (
        s3["enabled"] and s3.get("endpoint") and install.release.s3_needs_region and install.defaults_revision >= 2
    ):
        return False
    given = user_properties("front50", install)
    return not (s3.get("region") or given.has("spinnaker.s3.region") or given.has("AWS_REGION"))


def _basic_login(settings: Obj) -> Obj:
    """No service reads these. Halyard wrote them, and removing them would restart Gate."""
    if not settings.get("basicAuthEnabled", True):
        return nested("security.basic.enabled", False)
    user = compact({"name": settings.get("username"), "password": settings.get("password")})
    return {"security": {"basic": {"enabled": True}} | nested("user", user or None)}


def _canary(install: Install) -> Obj:
    layers = []
    for integration in install.at("canary.serviceIntegrations", []):
        if name := integration.get("name"):
            layers.append({name: {"enabled": False} | picked(integration, "enabled accounts")})
            layers += [nested(to, integration.get(key)) for key, to in _CANARY_PARTS.get(name, {}).items()]
    return nested("kayenta", merged(*layers) or None)


def own_file(service: Service, services: Services, install: Install) -> Obj:
    copied = ((to, install.at(source)) for source, to, takers in _COPIED if service.base in takers)
    return merged(*(nested(to, value) for to, value in copied if value != ""), *_derived(service, services, install))


def _derived(service: Service, services: Services, install: Install) -> Iterator[Obj]:
    """Keep the order. It decides that of the variables for secret references, and another would restart the pods."""
    base, config = service.base, install.config
    if base in ("gate", "orca"):
        yield nested("integrations.gremlin.baseUrl", "https://api.gremlin.com/v1")
    yield nested("spectator.applicationName", "${spring.application.name}")
    yield {"server": {"port": service.port, "address": service.host}}
    # Any metric store turns the metrics endpoint on, since something other than the daemon may scrape it.
    has_store = any(is_on(config, f"metricStores.{name}") for name in METRIC_STORES)
    yield nested("spectator.webEndpoint.enabled", has_store or services[MONITOR].enabled)
    if base not in install.release.without_plugins:
        fixed = {"plugins-root-path": f"/opt/{base}/plugins", "strict-plugin-loading": False}
        yield nested("spinnaker.extensibility", install.at("spinnaker.extensibility", {}) | fixed)
    if base in ("orca", "rosco"):
        yield nested("redis.connection", services["redis"].base_url)
    if base == "rosco":
        yield _bakery(install)
    if base == "orca" and not install.release.has_bakery_defaults:
        yield {"bakery": {"extractBuildDetails": True, "allowMissingPackageInstallation": False}}
    if base == "orca" and is_on(config, "providers.aws"):
        yield nested("default.bake.account", install.at("providers.aws.primaryAccount"))
        yield {"default": {"securityGroups": [], "vpc": {"securityGroups": []}}}
    if base == "igor" and is_on(config, "providers.dockerRegistry"):
        yield nested("dockerRegistry.enabled", True)
    if base == "front50":
        yield _storage(services, install)
    if base in sql.SERVICES:
        yield sql.properties(base, install)
    if base in ("gate", "kayenta"):
        yield _basic_login(service.settings)
    if base == "gate":
        yield login.properties(install)
    if base == "echo":
        yield nested("spinnaker.baseUrl", services["deck"].base_url)
        # A private BOM's version may name a company, so it is not reported.
        yield nested("stats.spinnakerVersion", "custom" if install.has_own_bom else install.version)
    if base == "kayenta":
        yield _canary(install)


def monitoring_file(services: Services, install: Install) -> Obj:
    stores, daemon = install.at("metricStores"), services[MONITOR]
    return merged(
        {name: stores[name] for name in METRIC_STORES},
        {"server": {"host": daemon.host, "port": daemon.port}},
        nested("monitor.period", stores["period"]),
        nested("monitor.metric_store", [name for name in METRIC_STORES if stores[name]["enabled"]]),
    )
