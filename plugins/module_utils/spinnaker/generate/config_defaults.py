"""The values that Halyard filled in, and that Spinnaker's services count on."""

from __future__ import annotations

import hashlib

from ...kube.objects import Obj
from ..spec import aws
from ..spec.catalog import CI_SYSTEMS, METRIC_STORES, PROVIDERS
from ..spec.documents import merged, nested
from ..spec.model import Install

_OFF_UNLESS_ENABLED = (
    *(f"providers.{name}" for name in PROVIDERS),
    *(f"ci.{name}" for name in CI_SYSTEMS),
    *(f"metricStores.{name}" for name in METRIC_STORES),
    "notifications.github-status",
    "notifications.slack",
    "notifications.twilio",
    "pubsub.google",
    "repository.artifactory",
    "repository.nexus",
    "security.apiSecurity.ssl",
    "security.authz",
    "webhook.trust",
)
_DEFAULTS = {
    "canary.defaultJudge": "NetflixACAJudge-v1.0",
    "canary.reduxLoggerEnabled": True,
    "canary.showAllConfigsEnabled": True,
    "canary.stagesEnabled": True,
    "canary.templatesEnabled": True,
    "features.gremlin": False,
    "features.pipelineTemplates": False,
    "metricStores.period": 30,
    "metricStores.prometheus.add_source_metalabels": True,
    "notifications.twilio.baseUrl": "https://api.twilio.com/",
    "persistentStorage.gcs.rootFolder": "front50",
    "persistentStorage.s3.rootFolder": "front50",
    "providers.aws.defaultKeyPairTemplate": "{{name}}-keypair",
    "providers.aws.defaultRegions": [{"name": "us-west-2"}],
    "providers.aws.defaults.iamRole": "BaseIAMRole",
    "security.authz.groupMembership.service": "EXTERNAL",
    "stats.connectionTimeoutMillis": 3000,
    "stats.enabled": True,
    "stats.endpoint": "https://stats.spinnaker.io",
    "stats.readTimeoutMillis": 5000,
    "timezone": "America/Los_Angeles",
}
_ACCOUNT_DEFAULTS: dict[str, Obj] = {
    "dockerRegistry": {
        "cacheIntervalSeconds": 30,
        "clientTimeoutMillis": 60000,
        "cacheThreads": 1,
        "paginateSize": 100,
    },
    "kubernetes": {"providerVersion": "V2", "cacheThreads": 1},
}
_CANARY_ACCOUNT_DEFAULTS = {"aws": {"rootFolder": "kayenta"}, "google": {"rootFolder": "kayenta"}}
_BENEATH = merged(
    *(nested(f"{section}.enabled", False) for section in _OFF_UNLESS_ENABLED),
    *(nested(path, value) for path, value in _DEFAULTS.items()),
)
_ULID_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def completed(install: Install) -> Obj:
    """A copy of `config` with its defaults."""
    config = merged(_BENEATH, nested("stats.instanceId", _instance_id(install)), install.config)
    environment = config.get("deploymentEnvironment", {})
    bootstrap_account = environment.get("accountName") if environment.get("bootstrapOnly") else None
    for name in PROVIDERS:
        provider = config["providers"][name]
        provider["accounts"] = [
            _ACCOUNT_DEFAULTS.get(name, {}) | account
            for account in provider.get("accounts", [])
            if not bootstrap_account or account.get("name") != bootstrap_account
        ]
        listed = provider["accounts"] + (install.accounts if name == "kubernetes" else [])
        names = [account["name"] for account in listed if "name" in account]
        primary = provider.pop("primaryAccount", None)
        # A SpinnakerAccount is primary only if primaryAccount names it, since it may be deleted at any time.
        if primary in names or (provider["accounts"] and names):
            provider["primaryAccount"] = primary if primary in names else names[0]
    for integration in config["canary"].get("serviceIntegrations", []):
        defaults = _CANARY_ACCOUNT_DEFAULTS.get(integration.get("name"), {})
        accounts = [defaults | account for account in integration.get("accounts", [])]
        integration["accounts"] = (
            [aws.canary_account(each) for each in accounts] if integration.get("name") == "aws" else accounts
        )
    return config


def _instance_id(install: Install) -> str:
    """A ULID that is the same in every run, or Echo would roll each time."""
    number = int.from_bytes(hashlib.sha256(f"{install.namespace}/{install.uid}".encode()).digest()[:16])
    return "".join(_ULID_ALPHABET[number >> shift & 31] for shift in range(125, -1, -5))
