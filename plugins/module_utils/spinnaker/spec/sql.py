"""From `persistentStorage.sql` to the Spring properties of Front50, Orca and Clouddriver."""

from __future__ import annotations

import re

from ...kube.objects import Obj, compact, dig
from .documents import merged, nested, picked
from .model import Install
from .properties import Properties
from .user_properties import user_properties

SECTION = "persistentStorage.sql"
_CONNECTION = "jdbcUrl user password"
# The part of a JDBC URL before the database's name, and that name.
_DATABASE = re.compile(r"^(jdbc:[a-z0-9:-]+://[^/?]+/)[^/?;]*")
_DIALECTS = {"mariadb": "MARIADB", "mysql": "MYSQL", "postgres": "POSTGRES"}
# What moves each service's data from Redis to SQL. Orca's queue and Clouddriver's scheduler stay on Redis.
_SWITCHES = {
    "front50": {},
    "orca": {
        "executionRepository.sql.enabled": True,
        "executionRepository.redis.enabled": False,
        "monitor.activeExecutions.redis": False,
    },
    "clouddriver": {
        "sql.cache.enabled": True,
        "sql.taskRepository.enabled": True,
        "redis.cache.enabled": False,
        "redis.taskRepository.enabled": False,
    },
}
SERVICES = tuple(_SWITCHES)


def is_chosen(base: str, install: Install) -> bool:
    if base == "front50":
        return bool(install.at("persistentStorage.persistentStoreType") == "sql")
    return install.at(f"{SECTION}.{base}.enabled") is True


def connection(base: str, install: Install) -> Obj:
    """Each service needs its own database. By default it has the service's name, on the same server as Front50's."""
    shared, own = install.at(SECTION, {}), install.at(f"{SECTION}.{base}", {})
    inherited = picked(shared, f"{_CONNECTION} dialect migration")
    if base != "front50":
        url, replaced = _DATABASE.subn(rf"\g<1>{base}", inherited.pop("jdbcUrl", ""))
        inherited |= {"jdbcUrl": url} if replaced else {}
        inherited["migration"] = picked(shared.get("migration", {}), "user password")
        implied, dialect = dialect_of(own.get("jdbcUrl", "")), inherited.get("dialect")
        if implied not in (None, dialect) and (implied, dialect) != ("MYSQL", "MARIADB"):
            inherited.pop("dialect", None)  # Front50's dialect is that of another kind of server.
    return merged(inherited, own)


def dialect_of(url: str) -> str | None:
    """As far as the URL tells. MariaDB is usually reached with jdbc:mysql too."""
    return next((name for start, name in _DIALECTS.items() if url.startswith(f"jdbc:{start}")), None)


def server_of(url: str) -> str:
    """The URL's host and port. Empty if it does not tell."""
    match = _DATABASE.match(url)
    return match[1].partition("://")[2].rstrip("/").removesuffix(":3306") if match else ""


def pools(service: Properties) -> list[str]:
    """The prefix of each connection pool. The first is the default one, whose dialect the service speaks."""
    if service.under("sql.connection-pool"):
        return ["sql.connection-pool"]
    names = dict.fromkeys(rest.partition(".")[0] for rest in service.under("sql.connection-pools"))
    found = [f"sql.connection-pools.{name}" for name in names or ["default"]]
    return sorted(found, key=lambda pool: not service.is_on(f"{pool}.default"))


def _for_stock_driver(account: Obj) -> Obj:
    """Spinnaker's images have no driver for jdbc:mariadb. MySQL's works with MariaDB."""
    return account | {
        key: re.sub("^jdbc:mariadb://", "jdbc:mysql://", url) for key, url in picked(account, "jdbcUrl").items()
    }


def properties(base: str, install: Install) -> Obj:
    if not is_chosen(base, install):
        return {}
    given = connection(base, install)
    if base == "front50" and "jdbcUrl" not in given:
        # The database is in the profile. If that turns SQL on too, adding to the file would only restart Front50.
        own = user_properties(base, install)
        switch = {} if own.find("sql.enabled") else nested("sql.enabled", True)
        pool = pools(own)[0]
        lacks_dialect = given.get("dialect") in ("MARIADB", "POSTGRES") and not own.find(f"{pool}.dialect")
        return merged(switch, nested(f"{pool}.dialect", given["dialect"]) if lacks_dialect else {})
    account = picked(given, _CONNECTION)
    migration = account | picked(given.get("migration", {}), _CONNECTION)
    implied = dialect_of(given.get("jdbcUrl", ""))
    # An earlier install's own image may have MariaDB's driver, and work as it is.
    if implied == "MARIADB" and dig(install.settings, base, "artifactId") and install.defaults_revision < 3:
        implied = None
    else:
        account, migration = _for_stock_driver(account), _for_stock_driver(migration)
    # MYSQL is the services' default, and writing it would only restart them.
    dialect = given.get("dialect") or (None if implied == "MYSQL" else implied)
    sql = {
        "enabled": True,
        "connectionPools": {"default": compact({"default": True, "dialect": dialect}) | account},
        "migration": migration,
    }
    return merged({"sql": sql}, *(nested(name, value) for name, value in _SWITCHES[base].items()))
