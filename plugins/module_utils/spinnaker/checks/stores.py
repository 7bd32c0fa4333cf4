"""Front50 has exactly one store that works, and each service that uses SQL has a database."""

from __future__ import annotations

from ...kube.objects import dig
from ..spec import sql
from ..spec.catalog import STORES
from ..spec.findings import CONFIG, PROFILES, SETTINGS, Findings
from ..spec.model import Install
from ..spec.services import given_url
from ..transformers import final_properties
from .service import Configurations, Configured

_STORAGE = f"{CONFIG}.persistentStorage"
_TYPE = f"{_STORAGE}.persistentStoreType"
# Each store's required fields, and their properties.
_REQUIRED = {
    "azs": {"storageAccountName": "storage-account-name", "storageAccountKey": "storage-account-key"},
    "gcs": {"bucket": "bucket"},
    "oracle": {
        "namespace": "namespace",
        "tenancyId": "tenancy-id",
        "userId": "user-id",
        "fingerprint": "fingerprint",
        "sshPrivateKeyFilePath": "ssh-private-key-file-path",
    },
    "redis": {"host": "host"},
    "s3": {"bucket": "bucket"},
}
_SWITCHES = {name: f"spinnaker.{name}.enabled" for name in (*STORES, "swift")} | {"sql": "sql.enabled"}


def check(services: Configurations, install: Install, findings: Findings) -> None:
    if "front50" in services:
        _check_front50(services, install, findings)
    on_sql = [each for each in services.values() if each.base in sql.SERVICES and each.properties.is_on("sql.enabled")]
    mariadb_servers = {
        sql.server_of(str(each.properties.get(f"{pool}.jdbc-url")))
        for each in on_sql
        for pool in sql.pools(each.properties)
        if str(each.properties.get(f"{pool}.dialect")).upper() == "MARIADB"
    }
    for service in on_sql:
        _check_database(service, mariadb_servers - {""}, install, findings)
    orca = services.get("orca")
    if orca and "orca" in install.release.sql_only and not orca.properties.is_on("execution-repository.sql.enabled"):
        findings.warn(f"{CONFIG}.{sql.SECTION}.orca.enabled", f"is not true, but Orca {install.version} may need SQL")
    redis = install.settings.get("redis", {})
    gate = services.get("gate")
    if gate and redis.get("enabled") is False and not (given_url("redis", install) or redis.get("address")):
        has_own = gate.properties.has("redis.connection") or "//spin-redis." not in str(
            gate.properties.get("services.redis.base-url")
        )
        if not has_own:
            findings.warn(f"{SETTINGS}.redis.enabled", "is false, but Gate needs Redis: set overrideBaseUrl beside it")


def _check_front50(services: Configurations, install: Install, findings: Findings) -> None:
    front50, release = services["front50"], install.release
    properties = front50.properties
    stores = [name for name, switch in _SWITCHES.items() if properties.is_on(switch)]
    if not stores:
        chosen = install.at("persistentStorage.persistentStoreType")
        found = properties.find(_SWITCHES[chosen])
        cause = f"{found.source} turns it off" if found else "Front50's configuration does not turn it on"
        is_unsure = final_properties.has_unreadable_sources(front50.workload, properties)
        report = findings.warn if is_unsure else findings.fault
        report(_TYPE, f"is {chosen}, but {cause}, so Front50 has no store: set {_SWITCHES[chosen]} to true")
    elif len(stores) > 1 and not properties.under("spinnaker.migration"):
        findings.warn(f"{PROFILES}.front50", f"leaves the stores {' and '.join(stores)} both on: turn one off")
    for store in stores:
        for field, name in _REQUIRED.get(store, {}).items():
            front50.require(f"spinnaker.{store}.{name}", f"{_STORAGE}.{store}.{field}")
        if store in release.broken_stores:
            findings.fault(_TYPE, f"is {store}, with which Front50 {install.version} cannot start: use sql")
        elif store != "sql" and "front50" in release.sql_only:
            findings.warn(_TYPE, f"is {store}, but Front50 {install.version} is announced to have only SQL: use sql")
    if "redis" in stores and "fiat" in services:
        findings.fault(
            _TYPE, "is redis, which cannot hold service accounts, so Fiat (security.authz) never gets ready: use sql"
        )
    has_region = any(properties.has(name) for name in ("spinnaker.s3.region", "AWS_REGION"))
    if "s3" in stores and release.s3_needs_region and not has_region:
        findings.warn(
            f"{_STORAGE}.s3.region", f"is missing, and Front50 {install.version} needs it outside AWS: set it"
        )


def _check_database(service: Configured, mariadb_servers: set[str], install: Install, findings: Findings) -> None:
    properties, base = service.properties, service.base
    if properties.under("sql.connection-pools") and properties.under("sql.connection-pool"):
        findings.fault(
            f"{PROFILES}.{base}.sql.connectionPool",
            "is set beside sql.connectionPools, which stops the service: remove it",
        )
    names = sql.pools(properties)
    field = f"{CONFIG}.{sql.SECTION}.{'' if base == 'front50' else f'{base}.'}jdbcUrl"
    missing = [f"{name}.jdbc-url" for name in (*names, "sql.migration") if not properties.has(f"{name}.jdbc-url")]
    for name in missing[:1]:
        if base == "front50" or sql.is_chosen(base, install):
            service.require(name, field)
        else:
            # Published patches turn SQL on in one file, and leave the database to another.
            findings.warn(f"{PROFILES}.{base}.sql.enabled", f"is true, but without {name} the service cannot start")
    # Only Front50 reads a second dialect, for the database that it migrates from or to.
    for name in names if base == "front50" and len(names) == 2 else names[:1]:
        _check_dialect(name, service, mariadb_servers, install)
    for name in (*names, "sql.migration"):
        url = str(properties.get(f"{name}.jdbc-url"))
        if url.startswith("jdbc:mariadb") and not dig(install.settings, base, "artifactId"):
            findings.fault(
                _field(name, "jdbcUrl", service),
                "starts with jdbc:mariadb, for which Spinnaker has no driver: use jdbc:mysql, with the dialect MARIADB",
            )
            break


def _field(pool: str, key: str, service: Configured) -> str:
    """Where the user has set a pool's key, or would set it."""
    source = service.properties.find(f"{pool}.{key}") or service.properties.find(f"{pool}.jdbc-url")
    if source and source.source == f"{service.base}.yml":
        return f"{CONFIG}.{sql.SECTION}.{'' if service.base == 'front50' else f'{service.base}.'}{key}"
    return f"{PROFILES}.{service.base}.{pool}.{key}"


def _check_dialect(pool: str, service: Configured, mariadb_servers: set[str], install: Install) -> None:
    """With the wrong dialect a service starts and is healthy, and every save fails."""
    url, given = str(service.properties.get(f"{pool}.jdbc-url")), service.properties.find(f"{pool}.dialect")
    implied, dialect = sql.dialect_of(url), str(service.properties.get(f"{pool}.dialect") or "MYSQL").upper()
    path = _field(pool, "dialect", service)
    # MYSQL is not written beside a database that Front50's profile names.
    is_named = given or (service.base == "front50" and install.at(f"{sql.SECTION}.dialect"))
    is_mariadb = "maria" in url.partition("?")[0].lower() or sql.server_of(url) in mariadb_servers
    if implied and dialect in ("MARIADB", "MYSQL", "POSTGRES") and (implied == "POSTGRES") != (dialect == "POSTGRES"):
        cure = "POSTGRES" if implied == "POSTGRES" else "MYSQL or MARIADB, whichever the server is"
        service.findings.fault(
            path, f"is {dialect if given else 'missing'}, which does not fit the URL: set it to {cure}"
        )
    elif install.is_new and implied in ("MYSQL", None) and service.properties.has(f"{pool}.jdbc-url") and not is_named:
        cure = "set it to MYSQL, MARIADB or POSTGRES, since saves fail with the wrong one"
        service.findings.fault(path, f"is missing, and the URL does not tell the kind of server: {cure}")
    elif implied == "MYSQL" and not given and is_mariadb:
        service.findings.warn(path, "is missing, and the server looks like MariaDB: set it to MARIADB, or saves fail")
