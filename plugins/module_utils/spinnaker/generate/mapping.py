"""From `config`, with its defaults, to each JVM service's own file."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlsplit

from ...kube.objects import Obj, compact
from ..spec import sql
from ..spec.catalog import BAKING_PROVIDERS, CI_SYSTEMS, JVM_BASES, METRIC_STORES, MONITOR, PROVIDERS, STORES, is_on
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
# Properties that do not depend on `config`.
_FIXED = (
    ("integrations.gremlin.baseUrl", "https://api.gremlin.com/v1", ("gate", "orca")),
    ("spectator.applicationName", "${spring.application.name}", JVM_BASES),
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


class _Context(NamedTuple):
    install: Install
    services: Services
    service: Service


def _endpoint(context: _Context) -> Obj:
    return {"server": {"port": context.service.port, "address": context.service.host}}


def _metrics(context: _Context) -> Obj:
    """Turns the metrics endpoint on for any metric store, since something other than the daemon may scrape it."""
    has_store = any(is_on(context.install.config, f"metricStores.{name}") for name in METRIC_STORES)
    return nested("spectator.webEndpoint.enabled", has_store or context.services[MONITOR].enabled)


def _plugins(context: _Context) -> Obj:
    if context.service.base in context.install.release.without_plugins:
        return {}
    fixed = {"plugins-root-path": f"/opt/{context.service.base}/plugins", "strict-plugin-loading": False}
    return nested("spinnaker.extensibility", context.install.at("spinnaker.extensibility", {}) | fixed)


def _redis(context: _Context) -> Obj:
    return nested("redis.connection", context.services["redis"].base_url)


def _bakery(context: _Context) -> Obj:
    """With no base image listed here, Rosco keeps the stock ones of its image."""
    enabled = merged({name: context.install.at(f"providers.{name}") for name in BAKING_PROVIDERS})
    for provider in enabled.values():
        if provider.get("bakeryDefaults", {}).get("baseImages") == []:
            del provider["bakeryDefaults"]["baseImages"]
    return {name: provider for name, provider in enabled.items() if provider["enabled"]}


def _bake_stage(context: _Context) -> Obj:
    """Orca's defaults for the bake stage, for releases whose image lacks them."""
    if context.install.release.has_bakery_defaults:
        return {}
    return {"bakery": {"extractBuildDetails": True, "allowMissingPackageInstallation": False}}


def _aws_defaults(context: _Context) -> Obj:
    if not is_on(context.install.config, "providers.aws"):
        return {}
    account = nested("bake.account", context.install.at("providers.aws.primaryAccount"))
    return {"default": account | {"securityGroups": [], "vpc": {"securityGroups": []}}}


def _docker_polling(context: _Context) -> Obj:
    return nested("dockerRegistry.enabled", is_on(context.install.config, "providers.dockerRegistry") or None)


def _storage(context: _Context) -> Obj:
    storage = context.install.at("persistentStorage")
    stores = {name: storage.get(name, {}) | {"enabled": name == storage["persistentStoreType"]} for name in STORES}
    try:
        url = urlsplit(context.services["redis"].base_url)
        stores["redis"] = compact({"host": url.hostname, "port": url.port or 6379}) | stores["redis"]
    except ValueError:
        pass  # The URL holds a placeholder, which only Spring can fill.
    if _lacks_region(stores["s3"], context.install):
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


def _sql(context: _Context) -> Obj:
    return sql.properties(context.service.base, context.install)


def _basic_login(context: _Context) -> Obj:
    """No service reads these. Halyard wrote them, and removing them would restart Gate."""
    settings = context.service.settings
    if not settings.get("basicAuthEnabled", True):
        return nested("security.basic.enabled", False)
    user = compact({"name": settings.get("username"), "password": settings.get("password")})
    return {"security": {"basic": {"enabled": True}} | nested("user", user or None)}


def _login(context: _Context) -> Obj:
    return login.properties(context.install)


def _echo(context: _Context) -> Obj:
    # A private BOM's version may name a company, so it is not reported.
    version = "custom" if context.install.has_own_bom else context.install.version
    return nested("spinnaker.baseUrl", context.services["deck"].base_url) | nested("stats.spinnakerVersion", version)


def _canary(context: _Context) -> Obj:
    layers = []
    for integration in context.install.at("canary.serviceIntegrations", []):
        if name := integration.get("name"):
            layers.append({name: {"enabled": False} | picked(integration, "enabled accounts")})
            layers += [nested(to, integration.get(key)) for key, to in _CANARY_PARTS.get(name, {}).items()]
    return nested("kayenta", merged(*layers) or None)


# Functions that compute properties, and the services that get those.
_DERIVED: tuple[tuple[Callable[[_Context], Obj], tuple[str, ...]], ...] = (
    (_endpoint, JVM_BASES),
    (_metrics, JVM_BASES),
    (_plugins, JVM_BASES),
    (_redis, ("orca", "rosco")),
    (_bakery, ("rosco",)),
    (_bake_stage, ("orca",)),
    (_aws_defaults, ("orca",)),
    (_docker_polling, ("igor",)),
    (_storage, ("front50",)),
    (_sql, sql.SERVICES),
    (_basic_login, ("gate", "kayenta")),
    (_login, ("gate",)),
    (_echo, ("echo",)),
    (_canary, ("kayenta",)),
)


def own_file(service: Service, services: Services, install: Install) -> Obj:
    base, context = service.base, _Context(install, services, service)
    copied = ((to, install.at(source)) for source, to, takers in _COPIED if base in takers)
    return merged(
        *(nested(to, value) for to, value in copied if value != ""),
        *(nested(to, value) for to, value, takers in _FIXED if base in takers),
        *(derive(context) for derive, takers in _DERIVED if base in takers),
    )


def monitoring_file(services: Services, install: Install) -> Obj:
    stores, daemon = install.at("metricStores"), services[MONITOR]
    return merged(
        {name: stores[name] for name in METRIC_STORES},
        {"server": {"host": daemon.host, "port": daemon.port}},
        nested("monitor.period", stores["period"]),
        nested("monitor.metric_store", [name for name in METRIC_STORES if stores[name]["enabled"]]),
    )
