"""Pingdom checks that carry this cluster's tag, and have no resource."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, Scope, dig, uid_of
from ansible_collections.watchbill.operator.plugins.module_utils.kube.reader import Reader
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom import spec, tags
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api import access
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.client import Client


@dataclass
class Search:
    accounts: int = 0
    orphans: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def search(cluster: Cluster, everywhere: Scope, settings: Mapping[str, str]) -> Search:
    """Looks in the account of this environment's token, and in each one that a resource names."""
    found, resources = Search(), cluster.list(everywhere)
    own_root, allowed = access.own_root(), settings.get("WATCHBILL_PINGDOM_ALLOWED_BASE_URLS", "").split(",")
    own_token = access.own_token()
    accounts = (
        {(own_root, access.checked_token(own_token, "PINGDOM_API_TOKEN")): "PINGDOM_API_TOKEN"} if own_token else {}
    )
    reader = Reader(Run({}, {}), cluster)
    for resource in resources:
        ref, reference = Ref.of(resource), dig(resource, "spec", "tokenSecretRef")
        try:
            root = access.root_for(dig(resource, "spec", "base-url"), own_root, allowed)
            if reference:
                token = spec.secret_value("spec.tokenSecretRef", reference, ref.namespace, reader)
                accounts.setdefault((root, access.checked_token(token, "spec.tokenSecretRef")), str(ref))
            elif not own_token:
                found.skipped.append("the operator's own account was not searched: set PINGDOM_API_TOKEN here")
        except ReconcileError as error:
            found.skipped.append(f"the account of {ref} was not searched: {error}")
    cluster_id = settings.get("WATCHBILL_CLUSTER_ID") or uid_of(
        cluster.get(Ref("v1", "Namespace", "", "kube-system")) or {}
    )
    owned = {tags.owner_tag(cluster_id, ref.namespace, ref.name) for ref in map(Ref.of, resources)}
    for (root, token), source in accounts.items():
        try:
            checks = Client(root, token, access.DEFAULT_TIMEOUT).whole_account()
        except ReconcileError as error:
            found.skipped.append(f"the account of {source} was not searched: {str(error).replace(token, '***')}")
            continue
        found.accounts += 1
        for check in checks:
            ours = {tag for tag in check.tags if tag.startswith(tags.cluster_prefix(cluster_id))}
            if ours and not ours & (owned | set(map(tags.orphaned, owned))):
                why = "has no resource" if tags.claims(ours) else "was orphaned"
                name = f"check {check.id} ({check.settings['name']})"
                found.orphans.append(f"{name} {why}: apply its resource again, or delete it in Pingdom")
    found.orphans, found.skipped = list(dict.fromkeys(found.orphans)), list(dict.fromkeys(found.skipped))
    return found
