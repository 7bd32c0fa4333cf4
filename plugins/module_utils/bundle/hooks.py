"""When Helm or Argo CD would create an object, as its annotations say."""

from __future__ import annotations

from ..kube.objects import Obj
from .shapes import text_at

HELM_HOOK, ARGO_HOOK = "helm.sh/hook", "argocd.argoproj.io/hook"
BEFORE = ("pre-install", "pre-upgrade", "presync")
AFTER = ("post-install", "post-upgrade", "postsync")
_DURING = ("sync", "crd-install")


def events_of(manifest: Obj) -> set[str]:
    """Empty for an object that is no hook. Argo CD ignores Helm's annotation where it finds its own."""
    given = (text_at(manifest, "metadata", "annotations", key).strip() for key in (ARGO_HOOK, HELM_HOOK))
    return {event.strip().lower() for event in next(filter(None, given), "").split(",")} - {""}


def is_for_install_only(manifest: Obj) -> bool:
    """Whether Helm makes the object at an install, and leaves it alone at an upgrade."""
    events = events_of(manifest).intersection((*BEFORE, *_DURING, *AFTER))
    return bool(events) and events <= {"pre-install", "post-install"}


def other_occasion(manifest: Obj) -> str:
    """The events of a hook that belongs to no install or upgrade, such as a test or a deletion. Otherwise empty."""
    events = events_of(manifest)
    return ", ".join(sorted(events)) if events.isdisjoint((*BEFORE, *_DURING, *AFTER)) else ""
