import base64

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref
from tools.demo.guide import Guide
from tools.demo.tours import Tour


def walk(guide: Guide) -> None:
    _follow_a_source(guide)
    _repair_drift(guide)
    if guide.sandboxed:
        guide.step("A ClusterObjectTemplate reads and writes across namespaces.")
        guide.wait_ready(*guide.apply("template-cluster-facts.yaml"))
        guide.expect(Ref("v1", "ConfigMap", "kube-public", "cluster-facts"), "gatewayPort", "8443")


def _follow_a_source(guide: Guide) -> None:
    def dsn(secret: Obj) -> str:
        return base64.b64decode(secret["data"]["dsn"]).decode()

    output = guide.ref("v1", "Secret", "orders-dsn")
    guide.step("A template builds a Secret from a ConfigMap and another Secret.")
    guide.wait_ready(*guide.apply("template-secret-from-sources.yaml"))
    guide.expect(output, "dsn", "postgres://orders:example-only@db.default.svc:5432/orders", dsn)

    guide.step("Edit a source, and the output follows.")
    guide.patch(guide.ref("v1", "ConfigMap", "orders-db"), {"data": {"host": "replica.default.svc"}})
    guide.expect(output, "dsn", "postgres://orders:example-only@replica.default.svc:5432/orders", dsn)


def _repair_drift(guide: Guide) -> None:
    output = guide.ref("v1", "ConfigMap", "shop-settings")
    guide.step("Tamper with an output, and it is put back.")
    guide.wait_ready(*guide.apply("template-optional-source.yaml"))
    guide.patch(output, {"data": {"logLevel": "trace"}})
    guide.expect(output, "logLevel", "info")


TOUR = Tour("ObjectTemplate", 10, ("ObjectTemplate",), walk)
