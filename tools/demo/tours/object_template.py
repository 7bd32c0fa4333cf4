import base64
import json

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig
from tools.demo.guide import Guide
from tools.demo.tours import Tour


def walk(guide: Guide) -> None:
    _follow_a_source(guide)
    _repair_drift(guide)
    if guide.sandboxed:
        guide.step("A ClusterObjectTemplate reads and writes across namespaces.")
        guide.wait_ready(*guide.apply("template-cluster-facts.yaml"))
        guide.expect(Ref("v1", "ConfigMap", "kube-public", "cluster-facts"), "gatewayPort", "8443")
        _serve_a_fleet(guide)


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


def _serve_a_fleet(guide: Guide) -> None:
    def password(secret: Obj) -> str:
        logins = json.loads(base64.b64decode(secret["data"][".dockerconfigjson"]))["auths"]
        return str(logins["registry.example"]["password"])

    def copy_in(namespace: str) -> Ref:
        return Ref("v1", "Secret", namespace, "registry-pull")

    def failed_members(template: Obj) -> list[str]:
        return [f"{each['name']} ({each['reason']})" for each in dig(template, "status", "members", "unready") or []]

    guide.step("With forEach, one template copies a pull secret into every labelled namespace.")
    template = Ref("package-operator.run/v1alpha1", "ClusterObjectTemplate", "", "registry-pull")
    guide.apply("fleet-pull-secret.yaml")
    guide.expect(copy_in("team-red"), "password", "example-only", password)

    guide.step("A second team joins, but has a Secret of that name already. It fails alone, and is named in status.")
    guide.store({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "registry-pull", "namespace": "team-blue"}})
    guide.patch(Ref("v1", "Namespace", "", "team-blue"), {"metadata": {"labels": {"registry.example/pull": "true"}}})
    guide.expect(template, "failed members", ["team-blue (NotOwned)"], failed_members)

    guide.step("A rotation still reaches the other team, and reaches this one once its Secret is out of the way.")
    login = json.dumps({"auths": {"registry.example": {"password": "rotated"}}})
    guide.patch(Ref("v1", "Secret", "default", "registry-pull-source"), {"stringData": {".dockerconfigjson": login}})
    guide.expect(copy_in("team-red"), "password", "rotated", password)
    guide.action("kubectl -n team-blue delete secret registry-pull")
    guide.cluster.delete(copy_in("team-blue"))
    guide.wait_ready(template)
    guide.expect(copy_in("team-blue"), "password", "rotated", password)


TOUR = Tour("ObjectTemplate", 10, ("ObjectTemplate",), walk)
