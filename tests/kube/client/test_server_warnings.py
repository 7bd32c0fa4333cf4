from tests.support.kube import config_map


def test_each_warning_of_the_server_is_handed_over_once(kube):
    for name in ("first", "second"):
        kube.cluster.create(config_map(name, namespace=kube.namespace) | {"größe": 1, "other": 2})
    assert kube.cluster.transport.take_warnings() == ['unknown field "größe"', 'unknown field "other"']
    assert kube.cluster.transport.take_warnings() == []
