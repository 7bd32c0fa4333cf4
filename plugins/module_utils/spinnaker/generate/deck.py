"""What Deck is told: the values of settings.js, and the variables of its web server."""

from __future__ import annotations

from ...kube.objects import Obj, compact, dig
from ..spec import exposure, files, login_methods
from ..spec.catalog import is_on
from ..spec.documents import decoded, picked
from ..spec.model import Install
from ..spec.services import Services
from ..spec.user_properties import user_properties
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
        "has_login": _has_login(install),
        "canary": canary if canary.get("enabled") else picked(canary, "atlasWebComponentsUrl"),
        "older_features": picked(install.at("features"), _OLDER_FEATURES),
        "provider_defaults": {name: _defaults(key, install) | fixed for key, (name, fixed) in _PROVIDERS.items()},
    }


def _has_login(install: Install) -> bool:
    if login.methods_in_use(install):
        return True
    return install.defaults_revision >= 2 and login_methods.is_configured(
        user_properties("gate", install), install.release
    )


def is_told_of_login(install: Install) -> bool:
    """Whether Deck's authEnabled is true, or is set by a script of the user's."""
    given = files.profile_files(install)
    scripts = (decoded(given[name]) for name in ("settings.js", "settings-local.js") if name in given)
    lines = (line for script in scripts for line in script.splitlines() if not line.lstrip().startswith("//"))
    return _has_login(install) or any("authEnabled" in line for line in lines)


def _defaults(key: str, install: Install) -> Obj:
    provider = install.at(f"providers.{key}")
    primary = provider.get("primaryAccount", "")
    if key not in _WITH_ACCOUNT_REGIONS:
        return {"account": primary}
    account: Obj = next((each for each in provider["accounts"] if each.get("name") == primary), {})
    region = next(iter(account.get("regions", [])), account.get("region", ""))
    return {"account": primary, "region": dig(region, "name", default=region)}


def variables(services: Services, install: Install) -> Obj:
    deck, gate, ssl = services["deck"], services["gate"], install.at("security.uiSecurity.ssl")
    found: Obj = {}
    if is_on(install.config, "security.uiSecurity.ssl"):
        found = {
            "DECK_HOST": deck.host,
            "DECK_PORT": str(deck.port),
            "API_HOST": gate.base_url,
            "DECK_CERT": ssl["sslCertificateFile"],
            "DECK_KEY": ssl["sslCertificateKeyFile"],
            "PASSPHRASE": ssl.get("sslCertificatePassphrase"),
        }
    # Deck's web server passes /gate on to API_HOST.
    if gate.base_url.rstrip("/") == "/gate":
        found["API_HOST"] = exposure.gate_in_cluster(gate.port, install)
    return compact(found)
