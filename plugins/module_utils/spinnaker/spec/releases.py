"""Everything that differs between Spinnaker's releases, in one table."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from .catalog import JVM_BASES
from .versions import Number, is_at_least

GOOGLE_REGISTRY = "us-docker.pkg.dev/spinnaker-community/docker"
GITHUB_REGISTRY = "ghcr.io/spinnaker"
PUBLIC_REGISTRIES = (GOOGLE_REGISTRY, GITHUB_REGISTRY, "gcr.io/spinnaker-marketplace")
# The newest release whose source was read. Rows after it come from Spinnaker's main branch and its announcements.
NEWEST_CHECKED: Number = (2026, 2, 3)


@dataclass(frozen=True)
class Release:
    """What holds from the release `since` until the next row of the table."""

    since: Number = (0, 0, 0)
    # Where the images are tagged with the release's version. Empty if the tags come only from a BOM.
    registry: str = ""
    # Gate reads `security.oauth2` (legacy) or `spring.security.oauth2.client` (spring).
    oauth2: Literal["legacy", "spring"] = "legacy"
    # Gate reads `saml.redirect*` (legacy), takes its address from the request (request), or reads
    # `spring.security.saml2` (spring).
    saml: Literal["legacy", "request", "spring"] = "legacy"
    has_header_login: bool = False
    # Gate does not start without the provider's user-info address, even if the ID token has all that it needs.
    openid_needs_user_info: bool = False
    # The services that load no plugins yet.
    without_plugins: tuple[str, ...] = JVM_BASES
    has_bakery_defaults: bool = False
    s3_needs_region: bool = False
    # Sections of `config` that no service reads any more.
    removed: tuple[str, ...] = ()
    # Front50 stores with which it cannot start.
    broken_stores: tuple[str, ...] = ()
    # Services that are announced to work with SQL alone.
    sql_only: tuple[str, ...] = ()
    # What an administrator has to do when an install is upgraded to or past `since`. Not inherited by later rows.
    upgrade_step: str = ""


def _table() -> list[Release]:
    sessions = "delete Gate's sessions (the keys spring:session*) from Redis, or users cannot log in"
    rows = [Release()]

    def since(*number: int, step: str = "", **changes: object) -> None:
        rows.append(replace(rows[-1], since=number, upgrade_step=step, **changes))  # type: ignore[arg-type]

    since(1, 19, 0, without_plugins=tuple(name for name in JVM_BASES if name != "orca"))
    since(1, 19, 4, without_plugins=("kayenta",))
    since(1, 20, 0, without_plugins=(), has_bakery_defaults=True)
    since(1, 26, 0, removed=("providers.dcos",))
    since(1, 35, 0, saml="request", step="if you use SAML, have your proxy send Gate the X-Forwarded headers")
    since(2025, 0, 0, registry=GOOGLE_REGISTRY)
    since(2025, 1, 0, has_header_login=True)
    since(2025, 2, 0, oauth2="spring", step=sessions)
    since(2025, 3, 0, registry=GITHUB_REGISTRY, s3_needs_region=True)
    since(2025, 4, 0, step=sessions)
    since(2026, 0, 0, openid_needs_user_info=True)
    since(2026, 1, 0, removed=("providers.dcos", "ci.wercker"))
    since(2026, 2, 0, broken_stores=("redis",), step="if you use MySQL, upgrade it to 8 or an equivalent MariaDB")
    since(2026, 3, 0, saml="spring", step="if you use SAML with a keystore, give Gate PEM credentials in its place")
    since(2027, 0, 0, sql_only=("front50", "orca"))
    return rows


RELEASES = _table()


@lru_cache(maxsize=32)
def of(version: str) -> Release:
    return next(row for row in reversed(RELEASES) if is_at_least(version, row.since))


def upgrade_steps(old: str, new: str) -> list[str]:
    passed = (row for row in RELEASES if is_at_least(new, row.since) and not is_at_least(old, row.since))
    return list(dict.fromkeys(row.upgrade_step for row in passed if row.upgrade_step))
