"""Changing any key that is accepted changes the manifests, or gives a finding."""

from functools import cache
from pathlib import Path

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec import schema
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.documents import merged, nested
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.shapes import (
    Choice,
    Either,
    MapOf,
    Open,
)
from tests.spinnaker.support import BASIC, ENDPOINTS, install, render_resource, tree
from tests.support.kube import config_map

CRD = next(yaml.safe_load_all((Path(__file__).parents[3] / "config/crd/schemas/spinnaker.yaml").read_text()))
ON = {"enabled": True}
CONFIG, SETTINGS = "spinnakerConfig.config", "spinnakerConfig.service-settings.gate"
OAUTH2 = ON | merged(ENDPOINTS, {"client": {"clientId": "id", "clientSecret": "key"}})
SIDECAR = {
    "dockerImage": "a",
    "configMapVolumeMounts": [{"configMapName": "a", "mountPath": "/a"}],
    "secretVolumeMounts": [{"secretName": "b", "mountPath": "/b"}],
}
CANARY = ON | {"serviceIntegrations": [ON | {"name": "aws", "accounts": [{"name": "a"}]}]}
BOM = config_map("bom", {"a.yml": "services: {}"})
# By section: the services that are deployed, which keeps each render small, and what makes the section usable.
SECTIONS = {
    f"{CONFIG}.artifacts": ("echo", {}),
    f"{CONFIG}.canary": ("deck kayenta", CANARY),
    f"{CONFIG}.ci": ("igor", {}),
    f"{CONFIG}.deploymentEnvironment.haServices.clouddriver": ("", ON),
    f"{CONFIG}.deploymentEnvironment.livenessProbeConfig": ("gate", ON | {"initialDelaySeconds": 1}),
    f"{CONFIG}.deploymentEnvironment.sidecars": ("gate", {"spin-gate": [SIDECAR]}),
    f"{CONFIG}.features": ("deck orca", {}),
    f"{CONFIG}.metricStores": ("gate", {"prometheus": ON}),
    f"{CONFIG}.notifications": ("echo", {}),
    f"{CONFIG}.persistentStorage": ("front50", {}),
    f"{CONFIG}.persistentStorage.sql": ("front50", {}),
    f"{CONFIG}.persistentStorage.sql.clouddriver": ("clouddriver", ON | {"jdbcUrl": "jdbc:mariadb://a/b"}),
    f"{CONFIG}.persistentStorage.sql.orca": ("orca", ON | {"jdbcUrl": "jdbc:mariadb://a/b"}),
    f"{CONFIG}.providers": ("clouddriver", {}),
    f"{CONFIG}.pubsub": ("echo", {}),
    f"{CONFIG}.repository": ("igor", {}),
    f"{CONFIG}.security.authn.iap": ("gate", ON | {"audience": "a"}),
    f"{CONFIG}.security.authn.ldap": ("gate", ON | {"url": "ldap://a", "userDnPattern": "a"}),
    f"{CONFIG}.security.authn.oauth2": ("gate", OAUTH2),
    f"{CONFIG}.security.authn.saml": ("gate", ON | {"metadataRemote": "https://idp"}),
    f"{CONFIG}.security.authn.x509": ("gate", ON),
    f"{CONFIG}.security.authz": ("fiat", {}),
    f"{CONFIG}.security.uiSecurity.ssl": ("deck", ON | {"sslCertificateFile": "a:", "sslCertificateKeyFile": "b:"}),
    f"{CONFIG}.stats": ("echo", {}),
    f"{CONFIG}.webhook": ("orca", {}),
    f"{SETTINGS}.kubernetes.volumes": ("gate", [{"id": "a", "mountPath": "/a"}]),
    "accounts": ("clouddriver", {}),
    "bomRef": ("gate", {"name": "bom"}),
    "expose": ("gate", {"type": "service", "service": {"type": "ClusterIP"}}),
    "redisVolume": ("redis", {}),
}
# What a section needs besides its own settings.
ALSO = {
    f"{CONFIG}.persistentStorage.sql": {
        f"{CONFIG}.persistentStorage": {"persistentStoreType": "sql", "sql": {"jdbcUrl": "jdbc:mariadb://a/b"}}
    },
    f"{CONFIG}.security.authn.x509": {f"{CONFIG}.security.apiSecurity.ssl": ON | {"clientAuth": "WANT"}},
    f"{SETTINGS}.monitored": {f"{CONFIG}.metricStores.prometheus": ON},
}
# These choose how findings are reported, and have tests of their own.
SWITCHES_FOR_CHECKS = (
    "expose.allowAnonymous",
    "validation.failOnError",
    "validation.providers.gate.enabled",
    "validation.providers.gate.failOnError",
)


def leaves(shape, path):
    """Each key's path, with two values to try: one of them differs from whatever the key has now."""
    if isinstance(shape, Either):
        shape = shape.as_map
    if isinstance(shape, Open):
        shape = shape.fields
    if isinstance(shape, MapOf):
        shape = {"spin-gate" if shape.keys else "gate": shape.value}
    if isinstance(shape, dict):
        for key, inner in shape.items():
            yield from leaves(inner, (*path, key))
    elif isinstance(shape, list):
        yield from leaves(shape[0], (*path, 0))
    elif isinstance(shape, Choice):
        yield path, shape.words[:2]
    else:
        yield path, {bool: (True, False), int: (7,)}.get(shape, ("other: a",))


def shape_of(field):
    if "properties" in field:
        return {key: shape_of(inner) for key, inner in field["properties"].items()}
    if "additionalProperties" in field:
        return MapOf(shape_of(field["additionalProperties"]))
    return [shape_of(field["items"])] if "items" in field else {"boolean": bool, "integer": int}.get(field.get("type"))


SHAPE = shape_of(CRD["spec"]) | {
    "spinnakerConfig": {"config": schema.CONFIG, "service-settings": {"gate": schema.SERVICE_SETTINGS}}
}
KEYS = {".".join(map(str, path)): (path, values) for path, values in leaves(SHAPE, ())}


def resource_for(section):
    running, usable = SECTIONS.get(section, ("gate", None))
    names = (*BASIC, "igor", "fiat", "kayenta")
    resource = install(settings={f"{name}.enabled": name in running.split() for name in names if name != "gate"})
    off = {} if "gate" in running else {f"{SETTINGS}.enabled": False}
    resource["spec"] = merged(resource["spec"], tree(off | ALSO.get(section, {})), nested(section, usable))
    return resource


def outcome(resource):
    try:
        made = render_resource(resource, [BOM])
    except Terminal as error:
        return None, [str(error)]
    return made.objects, made.warnings


@cache
def before(section):
    objects, findings = outcome(resource_for(section))
    assert objects, findings
    return objects, findings


def with_value(holder, path, value):
    if not path:
        return value
    if path[0] == 0:
        return [with_value(holder[0] if holder else None, path[1:], value)]
    return (holder or {}) | {path[0]: with_value(dig(holder, path[0]), path[1:], value)}


def has_effect(name):
    path, values = KEYS[name]
    section = max((each for each in SECTIONS | ALSO if f"{name}.".startswith(f"{each}.")), key=len, default="other")
    resource = resource_for(section)
    changed = (resource | {"spec": with_value(resource["spec"], path, value)} for value in values)
    return any(outcome(each) != before(section) for each in changed)


@pytest.mark.slow
@pytest.mark.parametrize(
    "group", [*(f"{CONFIG}.{name}" for name in schema.CONFIG), SETTINGS, *sorted(SHAPE.keys() - {"spinnakerConfig"})]
)
def test_each_key_changes_the_manifests_or_gives_a_finding(group):
    names = [name for name in KEYS if f"{name}.".startswith(f"{group}.") and name not in SWITCHES_FOR_CHECKS]
    assert names
    assert [name for name in names if not has_effect(name)] == []
