"""Exposure on a real API server. The sandbox has no load balancer, so the tests give Services their addresses."""

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig
from tests.spinnaker.support import ingress, install, live, messages, only, settled
from tests.support.kube import eventually

TARGET = "SpinnakerService/main"
FRONT = only("gate", "deck")


def wait_url(kube, url):
    kube.wait(TARGET, lambda obj: dig(obj, "status", "apiUrl") == url)
    assert f'gateUrl: "{url}"' in live(kube).text("deck", "settings.js")


def ports(kube, name):
    return [(port["name"], port["port"], port["targetPort"]) for port in kube.get(f"Service/{name}")["spec"]["ports"]]


def test_urls_follow_the_load_balancer_and_the_certificate_service_follows_its_port(kube, operator):
    expose = {"type": "service", "allowAnonymous": True, "service": {"type": "LoadBalancer"}}
    kube.apply(install(profiles={"gate.default.apiPort": 8085}, settings=FRONT, expose=expose))
    kube.wait_ready(TARGET)
    assert ports(kube, "spin-gate-x509") == [("gate-x509", 443, 8085)]
    for host in ("first", "second"):
        kube.set_status("Service/spin-gate", {"loadBalancer": {"ingress": [{"hostname": host}]}})
        wait_url(kube, f"http://{host}")
    assert ports(kube, "spin-gate") == [("gate-tcp", 80, 8084)]
    eventually(
        lambda: "expose-service: the URL of gate is now http://second" in messages(kube, TARGET, "ConfigChanged")
    )

    kube.apply(install(settings=FRONT, expose=expose))
    kube.wait_gone("Service/spin-gate-x509")


def test_the_url_follows_a_port_that_only_a_patch_changes(kube, operator):
    def patched_to(port):
        patch = f"[{{op: replace, path: /spec/ports/0/port, value: {port}}}]"
        expose = {"type": "service", "service": {"type": "LoadBalancer"}}
        return install(
            settings=only("deck"), expose=expose, kustomize={"deck": {"service": {"patchesJson6902": patch}}}
        )

    def wait_ui_url(url):
        kube.wait(TARGET, lambda obj: dig(obj, "status", "uiUrl") == url)

    kube.wait_ready(kube.apply(patched_to(8001)))
    kube.set_status("Service/spin-deck", {"loadBalancer": {"ingress": [{"hostname": "host"}]}})
    wait_ui_url("http://host:8001")
    settled(kube, TARGET, operator)
    kube.apply(patched_to(8002))
    wait_ui_url("http://host:8002")


def test_a_given_url_sets_the_port_and_keeps_the_node_port(kube, operator):
    expose = {"type": "service", "allowAnonymous": True, "service": {"type": "NodePort"}}
    kube.apply(install(settings=FRONT, expose=expose))
    kube.wait_ready(TARGET)
    node_port = kube.get("Service/spin-gate")["spec"]["ports"][0]["nodePort"]
    kube.apply(
        install({"security.apiSecurity.overrideBaseUrl": "https://api.example.com"}, settings=FRONT, expose=expose)
    )
    wait_url(kube, "https://api.example.com")
    assert ports(kube, "spin-gate") == [("gate-tcp", 443, 8084)]
    assert kube.get("Service/spin-gate")["spec"]["ports"][0]["nodePort"] == node_port

    kube.apply(install(settings=FRONT))
    kube.wait_ready(TARGET)
    assert (ports(kube, "spin-gate"), kube.get("Service/spin-gate")["spec"]["type"]) == (
        [("http", 8084, 8084)],
        "ClusterIP",
    )


def test_an_ingress_that_appears_later_moves_gate_below_its_path(kube, operator):
    kube.apply(install(settings=FRONT, expose={"type": "ingress"}))
    settled(kube, TARGET, operator)
    kube.apply(ingress(("h", "/api", "spin-gate", {"name": "http"}), tls=["h"]))
    wait_url(kube, "https://h/api")
    made = live(kube)
    assert made.config("gate", "gate-local.yml")["server"]["servlet"] == {"contextPath": "/api"}
    assert made.container("gate")["readinessProbe"]["httpGet"]["path"] == "/api/health"
    assert "exec" not in made.container("gate")["readinessProbe"]


def test_a_public_gate_without_login_is_refused_when_new_and_kept_when_it_is_there(kube, operator):
    public = {"type": "service", "service": {"type": "LoadBalancer"}}
    kube.apply(install(settings=only("gate", "redis"), expose=public))
    assert "would put spin-gate on a public load balancer" in kube.wait_unready(TARGET, "InvalidConfiguration")
    assert kube.list("Service") == []

    kube.wait_ready(kube.apply(install(settings=only("gate", "redis"), expose=public | {"allowAnonymous": True})))
    kept = kube.wait_ready(kube.apply(install(profiles={"gate.a": 1}, settings=only("gate", "redis"), expose=public)))
    assert "has spin-gate on a public load balancer" in kept["status"]["warnings"][0]
    operator.settle()
    kube.delete("Service/spin-gate")
    assert kube.wait("Service/spin-gate")["spec"]["type"] == "LoadBalancer"


def test_source_ranges_that_someone_else_has_set_count_and_our_own_cannot_be_dropped(kube, operator):
    def published(annotations, **profile):
        expose = {"type": "service", "service": {"type": "LoadBalancer", "annotations": annotations}}
        return kube.apply(install(profiles=profile, settings=only("gate", "redis"), expose=expose))

    kube.wait_ready(published({"networking.gke.io/load-balancer-type": "Internal"}))
    assert "would put spin-gate" in kube.wait_unready(published({"a": "1"}), "InvalidConfiguration")
    kube.patch("Service/spin-gate", {"spec": {"loadBalancerSourceRanges": ["192.0.2.0/24"]}})
    assert "warnings" not in kube.wait_ready(published({"a": "1"}, gate={"a": 1}))["status"]
