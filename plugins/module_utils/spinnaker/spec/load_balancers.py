"""Who can reach a Service through a load balancer."""

from __future__ import annotations

import ipaddress

from ...kube.objects import Obj, dig

SOURCE_RANGES = "service.beta.kubernetes.io/load-balancer-source-ranges"
_BETA = "service.beta.kubernetes.io"
# Each provider's annotation for an internal load balancer, with the values that ask for one.
_INTERNAL = {
    "cloud.google.com/load-balancer-type": ("internal",),
    "networking.gke.io/load-balancer-type": ("internal",),
    "oci-network-load-balancer.oraclecloud.com/internal": ("true",),
    "service.kubernetes.io/ibm-load-balancer-cloud-provider-ip-type": ("private",),
    f"{_BETA}/alibaba-cloud-loadbalancer-address-type": ("intranet",),
    f"{_BETA}/aws-load-balancer-internal": ("true", "0.0.0.0/0"),
    f"{_BETA}/aws-load-balancer-scheme": ("internal",),
    f"{_BETA}/azure-load-balancer-internal": ("true",),
    f"{_BETA}/cce-load-balancer-internal-vpc": ("true",),
    f"{_BETA}/do-loadbalancer-network": ("internal",),
    f"{_BETA}/oci-load-balancer-internal": ("true",),
    f"{_BETA}/openstack-internal-load-balancer": ("true",),
}
_INTERNAL_CLASSES = ("networking.gke.io/l4-regional-internal",)


def is_load_balancer(service: Obj | None) -> bool:
    return bool(dig(service, "spec", "type") == "LoadBalancer")


def is_on_nodes(service: Obj) -> bool:
    return bool(dig(service, "spec", "type") == "NodePort" or dig(service, "spec", "externalIPs"))


def is_public(service: Obj) -> bool:
    """Whether it is a load balancer that is not internal, and that takes requests from every address."""
    annotations = dig(service, "metadata", "annotations", default={})
    asks_for_internal = any(str(annotations.get(key)).lower() in values for key, values in _INTERNAL.items())
    # On AWS, the scheme wins over the older annotation.
    is_internal = asks_for_internal and annotations.get(f"{_BETA}/aws-load-balancer-scheme") != "internet-facing"
    if not is_load_balancer(service) or is_internal or dig(service, "spec", "loadBalancerClass") in _INTERNAL_CLASSES:
        return False
    ranges = dig(service, "spec", "loadBalancerSourceRanges") or str(annotations.get(SOURCE_RANGES, "")).split(",")
    try:
        networks = [ipaddress.ip_network(str(each).strip(), strict=False) for each in ranges]
    except (ValueError, TypeError):
        return True
    merged: list[ipaddress.IPv4Network | ipaddress.IPv6Network] = [
        *ipaddress.collapse_addresses(each for each in networks if isinstance(each, ipaddress.IPv4Network)),
        *ipaddress.collapse_addresses(each for each in networks if isinstance(each, ipaddress.IPv6Network)),
    ]
    return any(each.prefixlen == 0 for each in merged)
