def workloads(kube):
    """Differs if a Deployment or a Pod has been replaced, or a Deployment's spec has changed."""
    objects = [*kube.list("Deployment"), *kube.list("Pod")]
    assert objects
    return {(obj["metadata"]["uid"], obj["metadata"].get("generation")) for obj in objects}


def converge(kube, operator, resources):
    for applied in [kube.apply(resource) for resource in resources]:
        kube.wait_ready(applied)
    operator.settle()
