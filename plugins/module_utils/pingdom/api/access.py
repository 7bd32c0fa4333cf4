"""Which token goes to which server."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ...kube.errors import Retry, Terminal

PINGDOM = "https://api.pingdom.com/api/3.1"
DEFAULT_TIMEOUT = 15
_ROOT = re.compile(r"https?://[^\s/?#@\\]+(/[^\s?#]*)?")


def own_token() -> str:
    """The environment's token. It is read here so that it never becomes a variable of Ansible's."""
    if not (path := os.environ.get("PINGDOM_API_TOKEN_FILE")):
        return os.environ.get("PINGDOM_API_TOKEN", "").strip()
    try:
        return Path(path).read_text(errors="replace").strip()
    except OSError as error:
        raise Retry("TokenMissing", f"cannot read PINGDOM_API_TOKEN_FILE: {error.strerror}", slow=True) from None


def checked_token(token: str, source: str) -> str:
    if not re.fullmatch("[!-~]+", token := token.strip()):
        raise Retry("TokenMissing", f"{source} does not hold an API 3.1 token, which is one word of ASCII", slow=True)
    return token


def own_root(given: str | None = None) -> str:
    root = (given or os.environ.get("PINGDOM_BASE_URL") or PINGDOM).strip().rstrip("/")
    if not _ROOT.fullmatch(root):
        raise Terminal("InvalidSetting", f"{'base_url' if given else 'PINGDOM_BASE_URL'} must be a URL like {PINGDOM}")
    return root


def root_for(requested: str | None, own: str, allowed: Iterable[str]) -> str:
    """Where a resource with this `base-url` is served. The administrator must have listed the whole URL."""
    root = _modern(requested or own)
    if root in (PINGDOM, _modern(own)):
        return own
    if _ROOT.fullmatch(root) and root in map(_modern, allowed):
        return root
    raise Terminal(
        "BaseURLNotAllowed",
        "spec.base-url is not allowed, so no token is sent there: remove it, or have the administrator add it to "
        "WATCHBILL_PINGDOM_ALLOWED_BASE_URLS",
    )


def _modern(url: str) -> str:
    return re.sub(r"/api/2\.[01]$", "/api/3.1", url.strip().rstrip("/"))
