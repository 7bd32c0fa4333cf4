"""`watchbill sandbox up --node real`: what works on the node, and that the host stays as it was."""

import gzip
import json
import subprocess
import uuid
from contextlib import closing

import psutil
import pytest
import requests

from tests.pod import host
from tests.pod.pods import TIMEOUT, UNTIL_STOPPED, pod, pod_template, ready_pods, shell
from tests.support.kube import Kube, eventually
from tests.support.operator import BIN
from tests.support.shipped import watchbill
from watchbill.sandbox.control import Sandbox
from watchbill.sandbox.real_node import namespaces
from watchbill.sandbox.real_node.configuration import BUSYBOX_IMAGE
from watchbill.sandbox.real_node.image_archive import Image, write_archive
from watchbill.sandbox.real_node.network import Relay


@pytest.fixture
def kube(real_node):
    made = Kube(real_node, f"test-{uuid.uuid4().hex[:10]}")
    yield made
    made.delete(f"Namespace/{made.namespace}")


def serve(kube, text):
    """A web server behind the Service `web`. It writes the text to its volume, unless the volume has one."""
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Mi"}}}
    kube.apply({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "pages"}, "spec": claim})
    script = f"[ -e /www/index.html ] || echo {text} > /www/index.html; httpd -p 8080 -h /www; {UNTIL_STOPPED}"
    mounts = [{"name": "pages", "mountPath": "/www"}]
    template = pod_template("web", BUSYBOX_IMAGE, script, volumeMounts=mounts)
    template["spec"]["volumes"] = [{"name": "pages", "persistentVolumeClaim": {"claimName": "pages"}}]
    kube.apply(pod("web", template))
    ready_pods(kube, "app=web")
    spec = {"selector": {"app": "web"}, "ports": [{"port": 80, "targetPort": 8080}]}
    return kube.apply({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": spec})


def assert_serves(kube, text):
    """To a pod, by the Service's name."""
    kube.apply(pod("client", pod_template("client", BUSYBOX_IMAGE, UNTIL_STOPPED)))
    [client] = ready_pods(kube, "app=client")
    request = r"printf 'GET / HTTP/1.0\r\n\r\n' | nc -w 5 web 80"
    eventually(lambda: shell(kube, client, request, check=False).endswith(text), TIMEOUT)


def test_services_dns_and_volumes_work(kube, real_node):
    service = serve(kube, "first")
    assert_serves(kube, "first")
    kube.delete("Pod/web")
    kube.wait_gone("Pod/web", TIMEOUT)
    serve(kube, "second")
    assert_serves(kube, "first")
    relay = Relay.into_node(int(real_node.details()["init_pid"]), (service["spec"]["clusterIP"], 80))
    with closing(relay), requests.Session() as session:
        session.trust_env = False
        assert session.get(f"http://127.0.0.1:{relay.port}", timeout=60).text == "first\n"


def test_the_node_has_no_route_out(real_node):
    def ip(*arguments):
        command = ["nsenter", f"--target={real_node.details()['init_pid']}", "--net", "--", "ip", "-json", *arguments]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    assert {route["dst"] for route in ip("route")} == {"10.88.0.0/24", "10.96.0.0/16"}
    assert {route["dst"] for route in ip("-6", "route")} <= {"fe80::/64", "::1"}
    # All the others lead to pods.
    assert {link["ifname"] for link in ip("link") if link.get("master") != "cni0" and "UP" in link["flags"]} == {
        "lo",
        "cni0",
    }


def test_an_image_is_loaded_from_a_compressed_archive_and_another_file_is_refused(kube, real_node, tmp_path):
    layer = namespaces.state_directory(real_node.directory) / "busybox-layer.tar"
    image = Image("example.invalid/greeter:1", [layer], env={"GREETING": "hello"}, user="1000")
    archive = tmp_path / "image.tar.gz"
    archive.write_bytes(gzip.compress(write_archive(tmp_path / "image.tar", [image]).read_bytes()))
    load = ("sandbox", "load", f"--dir={real_node.directory}")
    assert watchbill(real_node, *load, archive) == f"Loaded {image.name}\n"
    kube.apply(pod("greeter", pod_template("greeter", image.name, f"echo $GREETING; {UNTIL_STOPPED}")))
    ready_pods(kube, "app=greeter")
    eventually(lambda: kube.kubectl("logs", "greeter").stdout == "hello\n")

    archive.write_bytes(archive.read_bytes()[:100_000])
    for wrong in (archive, layer, real_node.kubeconfig):
        assert "must be an image archive" in watchbill(real_node, *load, wrong, status=2)


def test_the_api_server_can_be_restarted(kube, real_node):
    def api_server():
        port = real_node.details()["server"].rpartition(":")[2]
        named = (each for each in psutil.process_iter(["name", "cmdline"]) if each.info["name"] == "kube-apiserver")
        return {each.pid for each in named if f"--secure-port={port}" in (each.info["cmdline"] or ())}

    before = api_server()
    real_node.restart_api_server()
    eventually(lambda: api_server() - before)
    eventually(lambda: kube.kubectl("get", "--raw=/readyz", check=False).returncode == 0, TIMEOUT)
    assert len(before) == len(api_server()) == 1


@pytest.mark.parametrize("ending", ["down", "kill -9", "kill -9 of its children too, then down"])
def test_a_second_node_runs_beside_the_first_and_leaves_the_host_as_it_was(real_node, kube, tmp_path, ending):
    def command(*arguments):
        done = subprocess.run(
            [BIN / "watchbill", "sandbox", *arguments, f"--dir={second.directory}"], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    second, before, cgroups_before = Sandbox(tmp_path / "second"), host.state(), host.cgroups()
    try:
        exports = command("up", "--node=real")
        ask = f"{exports}\nkubectl --cache-dir={tmp_path} get node sandbox -o jsonpath={{.status.nodeInfo}}"
        assert "containerd://" in subprocess.run(["sh", "-c", ask], capture_output=True, text=True).stdout
        for each, text in ((kube, "first"), (Kube(second, "beside"), "second")):
            serve(each, text)
            assert_serves(each, text)
        assert host.state() == before

        supervisor = psutil.Process(int((second.directory / "watchbill-sandbox.pid").read_text()))
        processes = [supervisor, *supervisor.children(recursive=True)]
        assert {"kubelet", "containerd", "httpd"} <= {process.name() for process in processes if process.is_running()}
        assert host.cgroups() - cgroups_before
        if ending == "kill -9":
            supervisor.kill()
        elif ending != "down":
            # Suspended first, so that none of them can clean up after another.
            victims = [supervisor, *supervisor.children()]
            for step in (psutil.Process.suspend, psutil.Process.kill):
                for process in victims:
                    step(process)
        if ending != "kill -9":
            command("down")
            assert not second.directory.exists()

        eventually(lambda: not [process for process in processes if is_alive(process)], TIMEOUT)
        assert host.unused(host.cgroups() - cgroups_before) == []
        assert not namespaces.state_directory(second.directory).exists()
        assert host.state() == before
        assert_serves(kube, "first")
    finally:
        second.down()


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
