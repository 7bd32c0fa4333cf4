"""What Deck is told: the values of settings.js, and the variables of its web server."""

from __future__ import annotations

from ...kube.objects import Obj, compact, dig
from ..spec.documents import picked
from ..spec.model import Install
from ..spec.services import Services, has_tls
from . import login

# Deck's name for each provider that has a default account, and its other defaults.
_PROVIDERS: dict[str, tuple[str, Obj]] = {
    "appengine": ("appengine", {}),
    "aws": ("aws", {}),
    "azure": ("azure", {"region": "westus"}),
    "cloudfoundry": ("cloudfoundry", {}),
    "cloudrun": ("cloudrun", {}),
    "dcos": ("dcos", {}),
    "ecs": ("ecs", {}),
    "google": ("gce", {"region": "us-central1", "zone": "us-central1-f"}),
    "huaweicloud": ("huaweicloud", {}),
    "oracle": ("oracle", {}),
    "tencentcloud": ("tencentcloud", {}),
}
_WITH_ACCOUNT_REGIONS = ("aws", "huaweicloud", "oracle", "tencentcloud")
# Flags that only the Deck of older releases reads. They are passed on when they are set.
_OLDER_FEATURES = "artifacts artifactsRewrite infrastructureStages managedPipelineTemplatesV2UI travis wercker"


def settings_values(services: Services, install: Install) -> Obj:
    canary = install.at("canary")
    return {
        "config": install.config,
        "gate_url": services["gate"].base_url.rstrip("/"),
        "has_login": bool(login.methods_in_use(install)),
        "canary": canary if canary.get("enabled") else picked(canary, "atlasWebComponentsUrl"),
        "older_features": picked(install.at("features"), _OLDER_FEATURES),
        "provider_defaults": {name: _defaults(key, install) | fixed for key, (name, fixed) in _PROVIDERS.items()},
    }


def _defaults(key: str, install: Install) -> Obj:
    provider = install.at(f"providers.{key}")
    primary = provider.get("primaryAccount", "")
    if key not in _WITH_ACCOUNT_REGIONS:
        return {"account": primary}
    account: Obj = next((each for each in provider["accounts"] if each.get("name") == primary), {})
    region = next(iter(account.get("regions", [])), account.get("region", ""))
    return {"account": primary, "region": dig(region, "name", default=region)}


def tls_variables(services: Services, install: Install) -> Obj:
    if not has_tls("deck", install):
        return {}
    ssl = install.at("security.uiSecurity.ssl")
    return compact(
        {
            "DECK_HOST": services["deck"].host,
            "DECK_PORT": str(services["deck"].port),
            "API_HOST": services["gate"].base_url,
            "DECK_CERT": ssl["sslCertificateFile"],
            "DECK_KEY": ssl["sslCertificateKeyFile"],
            "PASSPHRASE": ssl.get("sslCertificatePassphrase"),
        }
    )
