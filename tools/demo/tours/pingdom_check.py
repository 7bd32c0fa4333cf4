import time

from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import RECONCILE_AT
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.client import Client
from tools.demo.guide import Guide
from tools.demo.tours import Tour


def walk(guide: Guide) -> None:
    pingdom = Client(guide.environment["PINGDOM_BASE_URL"], guide.environment["PINGDOM_API_TOKEN"], timeout=30)

    def expect(setting: str, value: object) -> None:
        def holds() -> bool:
            check = pingdom.get(check_id)
            return check is not None and check.settings[setting] == value

        guide.wait(holds, f"check {check_id} to have {setting} = {value}")
        guide.result(f"check {check_id} has {setting} = {value}")

    guide.step("A Checks resource makes one uptime check.")
    guide.note("Pingdom is a stand-in on loopback here, and probes nothing.")
    # A real cluster's controllers would act on an Ingress.
    [resource] = guide.apply("checks-ingress.yaml" if guide.sandboxed else "checks-full.yaml")
    guide.wait_ready(resource)
    check_id = dig(guide.cluster.get(resource), "status", "ID")

    if guide.sandboxed:
        expect("hostname", "admin.example.com")
        guide.step("Its host is an Ingress's. Move that, and the same check follows.")
        ingress = guide.ref("networking.k8s.io/v1", "Ingress", "admin")
        guide.patch(ingress, {"spec": {"rules": [{"host": "console.example.com"}]}})
        expect("hostname", "console.example.com")

    guide.step("An edit made in Pingdom is undone at the next look, which is asked for here.")
    pingdom.update(check_id, {"resolution": 60})
    guide.note(f"Someone has set the resolution of check {check_id} to 60.")
    guide.patch(resource, {"metadata": {"annotations": {RECONCILE_AT: str(int(time.time()))}}})
    expect("resolution", 1)

    guide.step("Delete the resource, and the check goes too.")
    guide.delete(resource)
    guide.wait(lambda: pingdom.get(check_id) is None, f"check {check_id} to go")
    guide.result(f"check {check_id} has gone")


TOUR = Tour("Checks", 30, ("Checks",), walk)
