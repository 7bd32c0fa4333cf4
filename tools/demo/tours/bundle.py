from ansible_collections.watchbill.operator.plugins.module_utils.bundle.names import ENV_HASH
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, Scope, annotation, dig
from ansible_collections.watchbill.operator.plugins.module_utils.kube.readiness import judging
from tools.demo.guide import Guide
from tools.demo.tours import Tour


def walk(guide: Guide) -> None:
    web = guide.ref("apps/v1", "Deployment", "ledger-web")
    guide.step("A Bundle applies its objects in order: a ConfigMap and a Secret, a Deployment, then a Service.")
    [bundle] = guide.apply("bundle-rollout.yaml")
    _follow_events(guide, bundle, ["config", "credentials", "web", "service"])
    guide.wait_ready(bundle)
    guide.note("The Service takes its port from the live Deployment.")
    service = guide.ref("v1", "Service", "ledger")
    guide.expect(service, "targetPort", 8443, lambda obj: obj["spec"]["ports"][0]["targetPort"])

    guide.step("Change the Secret, and the Deployment rolls.")
    before = _checksum(guide.cluster.get(web))
    change = [{"op": "replace", "path": "/spec/resources/1/spec/object/stringData/token", "value": "t1"}]
    guide.action(f"kubectl edit bundle {bundle.name}  # token: t1")
    guide.cluster.patch(bundle, change)
    after = guide.wait(lambda: (now := _checksum(guide.cluster.get(web))) != before and now, "a new checksum")
    guide.result(f"the pods' envRefHash went from {before} to {after}")
    guide.wait(lambda: judging.judge(guide.cluster.get(web) or {}) == judging.READY, f"{web} to roll out")
    guide.expect(web, "revision", "2", lambda obj: annotation(obj, "deployment.kubernetes.io/revision"))
    guide.wait_ready(bundle)


def _checksum(deployment: Obj | None) -> str:
    return (annotation(dig(deployment, "spec", "template"), ENV_HASH) or "")[:12]


def _follow_events(guide: Guide, bundle: Ref, entries: list[str]) -> None:
    """Shows the Bundle's Events as they come, until each entry has been called ready."""
    shown: dict[str, str] = {}

    def all_ready() -> bool:
        for event in guide.cluster.list(Scope("v1", "Event", bundle.namespace)):
            entry = annotation(event, "smith.atlassian.com/ResourceName")
            if entry and event["involvedObject"]["name"] == bundle.name and event["metadata"]["name"] not in shown:
                shown[event["metadata"]["name"]] = entry if event["reason"] == "ResourceReady" else ""
                if event["reason"] == "ResourceReady":
                    guide.result(event["message"])
                else:
                    guide.note(f"{entry}: {event['message']}")
        return set(entries) <= set(shown.values())

    guide.wait(all_ready, "each entry to be ready")


TOUR = Tour("Bundle", 20, ("Bundle",), walk)
