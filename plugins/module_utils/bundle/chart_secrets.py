"""A chart makes up passwords and keys each time that it is rendered. They must not replace those in use."""

from __future__ import annotations

from ..kube.errors import Terminal
from ..kube.objects import Obj, annotation, dig
from ..kube.rules.preflight import fold_secret
from . import hooks
from .shapes import quoted

_HELM_RELEASE = "meta.helm.sh/release-name"


def keep_values(manifest: Obj, live: Obj, *, is_adoption: bool) -> None:
    fold_secret(manifest)
    wanted = manifest.get("data", {})
    in_use = {key: value for key, value in dig(live, "data", default={}).items() if value and key in wanted}
    changed = sorted(key for key, value in in_use.items() if wanted[key] not in ("", value))
    if hooks.is_for_install_only(manifest):
        wanted.update(in_use)
    elif changed and is_adoption and (annotation(live, _HELM_RELEASE) or hooks.events_of(live)):
        cure = "give the manifest the values in use, as `helm template --dry-run=server` may, or delete the Secret"
        raise Terminal("NotOwned", f"{cure}: adopting it would replace {quoted(changed)}, which Helm made")
